//! Puts a failed trial into words: what happened, and what to try.

use tokio_util::sync::CancellationToken;

use super::game::{CaseLog, Mistake, Violation, Waste};
use super::selection::NamedTest;
use super::tally::Tally;
use super::trial::Trial;
use super::{dialect, excerpt, stubs};
use crate::assessment::{Explanation, Failure, Log};
use crate::fault::Result;
use crate::process::Idleness;
use crate::program::Program;
use crate::text;
use crate::trial::{Cause, Verdict};

const FLUSH: &str = "flush stdout after each theory, and read one reply at a time (in C, `scanf(\"%d\\n\")` waits for more)";
const OWN_THEORY: &str = "the source defines its own `Theory` and never stated a theory to the judge; \
    to use the function interface, remove that `Theory` and keep `Solve`";

pub async fn explain(
    tests: &[NamedTest],
    tally: &Tally,
    program: &Program,
    cancel: &CancellationToken,
) -> Result<Explanation> {
    let Some((test, trial)) = tally.decisive() else {
        let worst = text::count(tally.worst, "theory");
        let headline = format!("every case was solved; the worst took {worst}");
        return Ok(Explanation { headline, ..Explanation::default() });
    };
    let (test, described) = (&tests[*test], describe(trial).unwrap_or_default());
    let earlier = tally.over.as_ref().map(|(_, trial)| trial);
    Ok(Explanation {
        headline: format!("test {}, {}", test.name, described.headline),
        hint: dialect::hint(program, trial, cancel)
            .await?
            .or_else(|| hint(program, trial, earlier)),
        failure: failure(program, test, trial),
        ..described
    })
}

/// The headline and the detail. `None` for AC.
pub fn describe(trial: &Trial) -> Option<Explanation> {
    let (case, record, target) = (trial.failed_case()?, &trial.record, trial.rules.target);
    let is_about_a_case = trial.cause.is_none()
        || record.solved < record.cases
        || matches!(record.violation, Some(Violation::TooMany { .. }));
    let place = if is_about_a_case {
        format!("case {} of {}", case.index + 1, record.cases)
    } else {
        "with every case solved".to_owned()
    };
    let mut headline = match &trial.cause {
        Some(cause @ Cause::Idleness(Idleness::Deadlock)) => {
            format!("{place}: {cause} while the judge waits for a theory")
        }
        Some(cause) => format!("{place}: {cause}"),
        None => format!("{place}: {} theories, over the limit of {target}", case.theories),
    };
    if matches!(trial.cause, Some(Cause::Idleness(_)))
        && !trial.unfinished_line.trim_ascii().is_empty()
    {
        headline += &format!("; its line {} has no newline", text::quote(&trial.unfinished_line));
    }
    let solved_early = case
        .solved_at()
        .filter(|&number| case.theories > target && number < case.theories as usize);
    let detail = (waste(case, trial).map(|waste| waste.to_string()))
        .or(solved_early.map(|number| format!("theory {number} had already got the 0")));
    Some(Explanation { headline, detail, ..Explanation::default() })
}

/// `earlier` is a trial with a case over the target, which may show the mistake more plainly.
fn hint(program: &Program, trial: &Trial, earlier: Option<&Trial>) -> Option<String> {
    let (record, quit) = (&trial.record, trial.verdict() == Verdict::Wa);
    let hint = match &trial.cause {
        Some(Cause::Exceeded(_) | Cause::Idleness(Idleness::Backstop(_))) => {
            return None;
        }
        Some(Cause::Idleness(_)) if record.solved == record.cases => {
            Some("exit after the last case".to_owned())
        }
        Some(Cause::Idleness(Idleness::Idle { unread_input: true, .. })) => {
            Some("read the reply to each theory".to_owned())
        }
        Some(Cause::Idleness(_)) if trial.unfinished_line.trim_ascii().is_empty() => {
            Some(FLUSH.to_owned())
        }
        Some(Cause::Idleness(_)) => {
            Some("end each theory with a newline, then flush stdout".to_owned())
        }
        _ => {
            let in_earlier = |trial: &Trial| {
                Mistake::recognise(
                    trial.record.first_over.as_ref()?,
                    None,
                    trial.record.opening,
                    false,
                )
            };
            let mistake = Mistake::recognise(
                trial.failed_case()?,
                record.violation.as_ref(),
                record.opening,
                quit,
            );
            mistake.or_else(|| in_earlier(earlier?)).map(|mistake| mistake.to_string())
        }
    };
    let is_mute =
        record.opening.is_none() && program.source.as_ref().is_some_and(stubs::has_own_theory);
    match hint {
        Some(hint) if is_mute => Some(format!("{hint}. Also, {OWN_THEORY}")),
        None if is_mute && quit => Some(OWN_THEORY.to_owned()),
        hint => hint,
    }
}

fn failure(program: &Program, test: &NamedTest, trial: &Trial) -> Option<Failure> {
    let case = trial.failed_case()?;
    Some(Failure {
        test: test.name.clone(),
        origin: test.origin.clone(),
        case: Some(excerpt::case(case)),
        dialogue: excerpt::dialogue(case, waste(case, trial), trial.record.violation.as_ref()),
        panel: Some(excerpt::notepad(case, waste(case, trial))),
        logs: Log::of_stderr("stderr", program, &trial.stderr).into_iter().collect(),
    })
}

/// A wasted theory is worth naming only where it cost points.
fn waste(case: &CaseLog, trial: &Trial) -> Option<Waste> {
    case.first_waste().filter(|_| case.theories > trial.rules.target)
}
