//! The classic mistakes, each recognised only from evidence in the dialogue.

use cluedo_protocol::{ParseError, Part, Prefix, Reply, Request, Theory};

use super::{CaseLog, Violation, named};

const ORDER: &str = "the order is murderer, location, weapon";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    #[error(
        "the program seems to count from 0; murderers, locations and weapons are numbered from 1"
    )]
    CountsFromZero,
    #[error(
        "location and weapon look swapped: {ORDER}; reply 2 names the location (1-10) and 3 the weapon (1-6)"
    )]
    Swapped,
    #[error(
        "state seems to be kept from the previous case, whose secret was {previous}: this one opens with {opening}; reset everything for each case"
    )]
    KeepsState { opening: Theory, previous: Theory },
    #[error("{}", never_tried(*.0, .1))]
    NeverTries(Part, Vec<u8>),
    #[error(
        "the program stopped before the 0: only {0} was left, but it must still state that theory"
    )]
    SkipsConfirmation(Theory),
    #[error("the program stopped before the 0; a case is solved only when Jack has replied 0")]
    StopsEarly,
    #[error(
        "the program went on asking after the 0; every theory counts, so stop as soon as Jack replies 0"
    )]
    AsksOn,
    #[error(
        "the program opened another case after the last: it plays more cases than the first line says"
    )]
    OpensExtraCase,
    #[error("a case ends with its 0, and the program must exit after the last case")]
    AsksAfterLastCase,
    #[error("there are 6 weapons and 10 locations, and {ORDER}")]
    WeaponSeven,
    #[error(
        "only the weapon ever changed, even when Jack named another part, so his replies are not acted on; there are 6 weapons"
    )]
    IgnoresReplies,
    #[error("there is no `!` line in this problem: the theory that gets a 0 is the answer")]
    AnnouncesAnswer,
    #[error("stdout is for theories only; print prompts and debug text to stderr")]
    DebugText,
}

impl Mistake {
    /// Looks at the case that failed. `opening` is the test's first theory, and `quit` says that
    /// the program exited cleanly with this case unsolved.
    pub fn recognise(
        case: &CaseLog,
        violation: Option<&Violation>,
        opening: Option<Theory>,
        quit: bool,
    ) -> Option<Self> {
        let out_of_range = match violation {
            Some(Violation::Malformed { error: ParseError::OutOfRange(values, _), .. }) => {
                Some(*values)
            }
            Some(Violation::Trailing(line)) if line.trim_ascii().starts_with(b"?") => {
                return Some(asks_at_the_end(line, case, opening));
            }
            Some(Violation::Malformed { line, .. } | Violation::Trailing(line)) => {
                return stray_line(line);
            }
            Some(Violation::TooMany { .. }) | None => None,
            Some(_) => return None,
        };
        if case.solved_early().is_some() {
            return Some(Self::AsksOn);
        }
        keeps_state(case, opening)
            .or_else(|| mixes_up_replies(case).then_some(Self::Swapped))
            .or_else(|| skips_confirmation(case, opening, quit))
            .or_else(|| out_of_range.and_then(|values| misreads_ranges(case, opening, values)))
            .or_else(|| never_tries(case, quit, out_of_range))
            .or_else(|| (quit && case.theories > 0).then_some(Self::StopsEarly))
    }
}

fn asks_at_the_end(line: &[u8], case: &CaseLog, opening: Option<Theory>) -> Mistake {
    let theory = Request::parse(line, Prefix::QuestionMark).ok().map(Request::theory);
    match (theory == opening, theory == Some(case.secret)) {
        (true, false) => Mistake::OpensExtraCase,
        (false, true) => Mistake::AsksOn,
        _ => Mistake::AsksAfterLastCase,
    }
}

fn stray_line(line: &[u8]) -> Option<Mistake> {
    match line.trim_ascii() {
        [b'!', ..] => Some(Mistake::AnnouncesAnswer),
        [b'?', ..] => None,
        text if text.contains(&0) => None,
        text => text.iter().any(u8::is_ascii_alphabetic).then_some(Mistake::DebugText),
    }
}

/// The case opens with values of the last secret, where the first case opened with others, and
/// the program never gets back to the right one.
fn keeps_state(case: &CaseLog, first: Option<Theory>) -> Option<Mistake> {
    let (first, opening, previous) = (first?, case.stated().next()?, case.previous_secret?);
    let mut changed = Part::ALL.into_iter().filter(|&part| opening.get(part) != first.get(part));
    let carried = changed.clone().all(|part| opening.get(part) == previous.get(part));
    let lost = changed.any(|part| !tried(case, part, case.secret.get(part)));
    (carried && lost).then_some(Mistake::KeepsState { opening, previous })
}

/// Every time Jack names the location or the weapon, the other one alone changes. A loop over all
/// theories can look like that for a few turns, but it also moves on when the murderer is named.
fn mixes_up_replies(case: &CaseLog) -> bool {
    let mut mix_ups = 0;
    for ((before, reply), after) in case.stated().zip(case.replies()).zip(case.stated().skip(1)) {
        let changed: Vec<_> =
            Part::ALL.into_iter().filter(|&part| before.get(part) != after.get(part)).collect();
        match (reply, changed.as_slice()) {
            (Reply::Wrong(Part::Murderer), [Part::Murderer]) => {}
            (Reply::Wrong(Part::Location), [Part::Weapon])
            | (Reply::Wrong(Part::Weapon), [Part::Location]) => mix_ups += 1,
            _ => return false,
        }
    }
    mix_ups >= 2
}

/// With one secret left, the program exits or starts over.
fn skips_confirmation(case: &CaseLog, opening: Option<Theory>, quit: bool) -> Option<Mistake> {
    let waste = case.first_waste();
    let notepad = case.notepad(waste.map_or(usize::MAX, |waste| waste.number - 1));
    let moves_on = waste.map_or(quit, |waste| Some(waste.theory) == opening);
    let deduced = !Part::ALL.into_iter().any(|part| notepad.is_open(part));
    (deduced && moves_on).then(|| Mistake::SkipsConfirmation(notepad.first_fit()))
}

fn misreads_ranges(case: &CaseLog, opening: Option<Theory>, values: [i64; 3]) -> Option<Mistake> {
    let [murderer, location, weapon] = values;
    let fits_from_0 =
        values.iter().zip(Part::ALL).all(|(value, part)| (0..part.count().into()).contains(value));
    // After a good start, a 0 is more likely read from past the end of a list.
    if opening.is_none() && values.contains(&0) && fits_from_0 {
        return Some(Mistake::CountsFromZero);
    }
    let first = case
        .stated()
        .next()
        .map(|theory| [Part::Murderer, Part::Location].map(|part| i64::from(theory.get(part))));
    let only_weapon_moves = first == Some([murderer, location])
        && case.stated().all(|theory| {
            Theory::new(murderer, location, theory.get(Part::Weapon).into()) == Ok(theory)
        });
    if only_weapon_moves && case.replies().any(|reply| reply != Reply::Wrong(Part::Weapon)) {
        return Some(Mistake::IgnoresReplies);
    }
    let fits_swapped = Theory::new(murderer, weapon, location).is_ok();
    let location_never_high =
        case.stated().all(|theory| theory.get(Part::Location) <= Part::Weapon.count());
    // A loop that goes one too far reaches 7 as well.
    (fits_swapped && location_never_high).then_some(if weapon == 7 {
        Mistake::WeaponSeven
    } else {
        Mistake::Swapped
    })
}

/// The program tried most values of a part, but not the right one, and then went back, gave up, or
/// left the range in that part alone.
fn never_tries(case: &CaseLog, quit: bool, out_of_range: Option<[i64; 3]>) -> Option<Mistake> {
    Part::ALL.into_iter().find_map(|part| {
        let untried: Vec<_> =
            (1..=part.count()).filter(|&value| !tried(case, part, value)).collect();
        let stated: Vec<_> = case.stated().collect();
        let first_uses = (1..=part.count())
            .filter_map(|value| stated.iter().position(|theory| theory.get(part) == value));
        let since = &stated[first_uses.max()?..];
        let goes_back = since
            .windows(2)
            .any(|pair| pair[0] == pair[1] || pair[0].get(part) != pair[1].get(part));
        let notepad = case.notepad(usize::MAX);
        let all_refuted = stated.iter().all(|theory| notepad.is_ruled_out(part, theory.get(part)));
        let runs_out = out_of_range.is_some_and(|values| {
            let is_outside =
                |each: Part| !(1..=each.count().into()).contains(&values[each as usize]);
            Part::ALL.into_iter().all(|each| is_outside(each) == (each == part))
        });
        // A loop over all theories reaches a new value within 60 of them.
        let stuck = (all_refuted && (quit || goes_back || runs_out)) || since.len() > 100;
        let most_tried = untried.len() * 2 < part.count().into();
        (stuck && most_tried && untried.contains(&case.secret.get(part)))
            .then_some(Mistake::NeverTries(part, untried))
    })
}

fn tried(case: &CaseLog, part: Part, value: u8) -> bool {
    case.stated().any(|theory| theory.get(part) == value)
}

fn never_tried(part: Part, values: &[u8]) -> String {
    let listed: Vec<_> = values.iter().map(u8::to_string).collect();
    let which = match *values {
        [value] => format!("{}, was", named(part, value)),
        _ => format!("{part}s {} were", listed.join(", ")),
    };
    let swapped = (values == [7, 8, 9, 10])
        .then(|| format!(" and 6 weapons, so the two may be swapped: {ORDER}"));
    format!(
        "{which} never tried; there are {} {part}s{}",
        part.count(),
        swapped.unwrap_or_default()
    )
}
