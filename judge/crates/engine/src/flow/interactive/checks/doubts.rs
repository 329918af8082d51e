//! Withholds a score where an interactor's ending may not mean what it seems to.
//!
//! A `plain` interactor has only its exit code with which to speak, and it is easy to get that wrong.
//! So an acceptance is refused if the rest of what the interactor did contradicts it, unless the
//! user has named the convention. A rejection or a deadlock becomes JE if the solution cannot have
//! caused it.
//! Nothing here turns one score into another.
//!
//! A convention is the way in which an interactor gives its verdict. A round is one play of a test.

use cluedo_base::fault::{Result, refuse, require};
use cluedo_base::flag::Flag;
use cluedo_base::text;
use cluedo_problem::interaction::Wiring;
use cluedo_problem::{Convention, Verdict};
use cluedo_process::{Idleness, Spec};

use crate::flow::convention::{STDOUT, TESTLIB_OUTPUT};
use crate::flow::interactive::pair::recording::Recording;
use crate::flow::interactive::referee::{Referee, unbuffered};
use crate::flow::interactive::result::RoundResult;
use crate::flow::interactive::round::Round;
use crate::flow::{Cause, Record, Side, patterns, recognition};

/// How the user can say what the interactor's verdict is.
pub fn advice(referee: &Referee) -> String {
    let convention = Flag::Convention;
    if referee.convention == Convention::Testlib && referee.checker.is_none() {
        return format!(
            "If it leaves the verdict to a checker, as many do, name that with {}. Only if the problem has no checker, add {convention} testlib",
            Flag::Checker
        );
    }
    if referee.convention == Convention::Testlib {
        return format!("If it is meant to, add {convention} testlib");
    }

    let trust = format!("if it is right to accept this, add {convention} plain");
    if referee.interaction.has_pattern() {
        return format!("Make your pattern tell this from an acceptance; or, {trust}");
    }
    format!(
        "Make it exit with 1 whenever it rejects, also when its input ends early. If it prints its verdict, give a pattern for that with {}, {} or {}. Or, {trust}",
        Flag::Accept,
        Flag::Reject,
        Flag::Score
    )
}

/// Whether the interactor may end a dialogue by telling the solution that it has lost. The judge
/// sees that only if it records.
pub fn may_reply_with_loss(referee: &Referee) -> bool {
    let source = source_of(referee);
    has_only_an_exit_code(referee)
        && source.is_none_or(|code| recognition::mentions_losing_reply(&code))
}

/// Refuses a verdict that is in doubt. Call this only if the convention was assumed.
pub fn require_clear_verdict(round: &Round, result: &RoundResult) -> Result<()> {
    let test = &round.test.name;
    let role = result.role;
    let convention = round.referee.convention;

    if result.failed_by_ruling() && result.ruling.verdict == Verdict::Wa {
        let words = &result.ruling.message;
        require!(
            !has_only_an_exit_code(round.referee) || !recognition::is_acceptance(words),
            "in test {test}, the {role} said {}, and yet exited with an error, which rejects. Make it exit with 0 when it accepts; or, if it is right to reject this, add {} plain",
            text::quote(words.as_bytes()),
            Flag::Convention
        );
        if round.referee.interaction.score.is_some()
            && let Some(figure) = patterns::unmatched_figure(words)
        {
            refuse!(
                "in test {test}, the {role} ended with {}, and nothing matches {}. If that is the score, change the pattern; or, if it is right to reject this, add {} plain",
                text::quote(figure.as_bytes()),
                Flag::Score,
                Flag::Convention
            );
        }
    }

    let doubt = match convention {
        _ if result.cause.is_some() => None,
        Convention::Testlib => unchecked_output(round),
        _ => contradiction(round, result),
    };
    if let Some(doubt) = doubt {
        refuse!(
            "in test {test}, the {role} {doubt}. {}",
            advice(round.referee)
        );
    }
    Ok(())
}

fn has_only_an_exit_code(referee: &Referee) -> bool {
    referee.convention == Convention::Plain && !referee.interaction.has_pattern()
}

/// The interactor's source and the files that go with it, as one text.
fn source_of(referee: &Referee) -> Option<String> {
    let source = referee.interactor.source.as_ref()?;
    let mut all = String::from_utf8_lossy(&source.bytes).into_owned();
    all.extend(
        source
            .companions
            .iter()
            .map(|part| String::from_utf8_lossy(&part.bytes)),
    );
    Some(all)
}

/// What an interactor that exited with 0 did that looks like a rejection.
fn contradiction(round: &Round, result: &RoundResult) -> Option<String> {
    let referee = round.referee;
    let said = |words: &str| {
        format!(
            "said {}, and yet exited with 0",
            text::quote(words.as_bytes())
        )
    };

    // The user's patterns explain the interactor's messages, but not an exception's stack trace.
    if let Some(exception) = referee
        .interactor
        .survived_exception(&result.interactor.stderr)
    {
        return Some(said(&exception));
    }
    // A pattern for rejections alone may have missed one.
    if referee.interaction.accept.is_some() || referee.interaction.score.is_some() {
        return None;
    }

    let stderr = text::printable_lines(&result.interactor.stderr.tail);
    let stdout = round.workdir.read_end(STDOUT).unwrap_or_default();
    if let Some(words) = recognition::rejection(&stderr).or(recognition::rejection(&stdout)) {
        return Some(said(words));
    }

    // Every dialogue is recorded only if `may_reply_with_loss` holds. Otherwise the reply is ignored,
    // or a refusal would depend on which dialogues happened to be recorded.
    let mut replies = result
        .recordings
        .iter()
        .filter_map(Recording::closing_reply);
    let reply = replies.find(|reply| recognition::is_losing_reply(reply))?;
    let quoted = text::quote(reply.as_bytes());
    may_reply_with_loss(referee)
        .then(|| format!("ended the dialogue with {quoted}, and yet exited with 0"))
}

/// A testlib interactor writes `TOUT` for a checker, which may judge the answer or the queries.
fn unchecked_output(round: &Round) -> Option<String> {
    let output = round.workdir.read_start(TESTLIB_OUTPUT)?;
    if round.referee.checker.is_some() || output.is_empty() {
        return None;
    }
    Some(format!(
        "wrote {} in TOUT, which nothing checks",
        text::quote(output.as_bytes())
    ))
}

/// Whether the interactor died of converting text that the solution never wrote.
pub async fn failed_on_own_text(
    round: &Round<'_>,
    result: &RoundResult,
    solution: &Spec,
) -> Result<bool> {
    let Some(quoted) = unconverted_text(round.referee, result) else {
        return Ok(false);
    };
    if !result.recordings.is_empty() {
        return Ok(!may_have_written(result, &quoted));
    }

    // The two were joined directly, so only a second play can show what the solution writes.
    let replayed = recorded(round)?.play_quietly(solution).await?;
    let quoted = unconverted_text(round.referee, &replayed);
    Ok(quoted.is_some_and(|quoted| !may_have_written(&replayed, &quoted)))
}

/// The text that the interactor's exception says it could not convert.
fn unconverted_text(referee: &Referee, result: &RoundResult) -> Option<String> {
    if result.ruling.verdict != Verdict::Wa {
        return None;
    }
    let ending = &result.interactor;
    referee
        .interactor
        .fatal_exception(ending.exit?, &ending.stderr, &referee.languages)?
        .text
}

/// Only letters and digits are compared, since a runtime escapes the rest, and an interactor may
/// have split or joined what it read.
fn may_have_written(result: &RoundResult, quoted: &str) -> bool {
    let outputs: Option<Vec<_>> = result
        .recordings
        .iter()
        .map(Recording::solution_output)
        .collect();
    let Some(outputs) = outputs else {
        return true;
    };
    let written = outputs
        .concat()
        .into_iter()
        .filter(u8::is_ascii_alphanumeric);
    let written = written.map(char::from).collect::<String>().to_lowercase();

    let escape = text::regex!(r"\\(x[0-9a-f]{0,2}|u\{?[0-9a-f]{0,4}|U[0-9a-f]{0,8}|.)");
    let unescaped = escape.replace_all(quoted, " ").to_lowercase();
    let mut words = unescaped.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.all(|word| written.contains(word))
}

/// Whether a deadlock goes away once the C library's buffer on the interactor's stdout is turned off.
pub async fn has_not_flushed(
    round: &Round<'_>,
    result: &RoundResult,
    solution: &Spec,
) -> Result<bool> {
    let interactor = &round.referee.interactor;
    let talks_on_stdout = round.referee.wiring == Wiring::Pipes;
    let may_use_libc = interactor
        .source
        .as_ref()
        .is_none_or(|source| source.language.is_c_family());
    let is_typed = round.options.typist.is_some();
    if !is_deadlock(result) || result.were_writing || !talks_on_stdout || !may_use_libc || is_typed
    {
        return Ok(false);
    }

    // A solution that flushes only sometimes must not pass for right in the second play.
    let is_its_turn = match result.recording() {
        Some(_) => is_interactor_s_turn(result),
        None => is_interactor_s_turn(&recorded(round)?.play_quietly(solution).await?),
    };
    if !is_its_turn {
        return Ok(false);
    }

    let mut again = round.afresh(None)?;
    again.interactor_override = unbuffered(interactor.spec.clone()).ok();
    let replayed = again.play_quietly(solution).await?;
    Ok(!is_deadlock(&replayed) && replayed.ruling.verdict != Verdict::Je)
}

fn is_deadlock(result: &RoundResult) -> bool {
    result.cause == Some(Cause::Idleness(Idleness::Deadlock))
}

fn is_interactor_s_turn(result: &RoundResult) -> bool {
    let last = result.recording().and_then(Recording::last);
    is_deadlock(result) && !matches!(last, Some((Side::Referee, _)))
}

/// Another round of the same test, whose dialogue is recorded.
fn recorded<'a>(like: &Round<'a>) -> Result<Round<'a>> {
    let mut round = like.afresh(None)?;
    round.options.record = Record::Always;
    Ok(round)
}
