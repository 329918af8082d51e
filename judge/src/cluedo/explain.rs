//! Puts a failed trial into words: what happened, and what to try.

use tokio_util::sync::CancellationToken;

use super::game::{CaseLog, Test, Violation, Waste};
use super::hints::hint;
use super::trial::{Trial, play_unlogged};
use super::{excerpt, shrink};
use crate::fault::Result;
use crate::flow::{Cause, Explanation, Failure, Log};
use crate::process::Idleness;
use crate::program::{Program, hints};
use crate::{problem, text};

/// `earlier` is the first trial with a case over the target.
pub async fn explain(
    test: &problem::Test,
    cases: &Test,
    trial: &Trial,
    earlier: Option<&Trial>,
    program: &Program,
    cancel: &CancellationToken,
) -> Result<Explanation> {
    let described = describe(trial).unwrap_or_default();
    let exception =
        trial.cause.as_ref().and_then(|_| hints::exception(program, trial.own_stderr(program)));
    Ok(Explanation {
        headline: format!("test {}, {}", test.name, described.headline),
        detail: described.detail.into_iter().chain(exception).reduce(|one, two| one + "; " + &two),
        hint: hint(program, trial, earlier, cancel).await?,
        failure: failure(test, trial, stderr(program, cases, trial, cancel).await?),
        ..Explanation::default()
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

fn failure(test: &problem::Test, trial: &Trial, log: Option<Log>) -> Option<Failure> {
    let case = trial.failed_case()?;
    Some(Failure {
        test: test.name.clone(),
        origin: test.origin.clone(),
        case: Some(excerpt::case(case)),
        dialogue: excerpt::dialogue(case, waste(case, trial), trial.record.violation.as_ref()),
        panel: Some(excerpt::notepad(case, waste(case, trial))),
        logs: log.into_iter().collect(),
    })
}

/// Play goes on after a case that is over the target, so its stderr takes a replay that ends there.
async fn stderr(
    program: &Program,
    test: &Test,
    trial: &Trial,
    cancel: &CancellationToken,
) -> Result<Option<Log>> {
    let went_on = |case: &&CaseLog| case.index < trial.record.last.index;
    let Some(case) = trial.failed_case().filter(went_on).filter(|_| !trial.stderr.is_empty())
    else {
        return Ok(Log::of_stderr("stderr", program, trial.own_stderr(program)));
    };
    let shorter = shrink::excerpt(test, 0, case);
    let replay = play_unlogged(&program.spec, &shorter, trial.rules, cancel).await?;
    Ok(
        if replay.record.last.index == case.index && replay.record.last.exchanges == case.exchanges
        {
            Log::of_stderr("stderr, up to the end of this case", program, &replay.stderr)
        } else {
            Log::of_stderr(
                "stderr of the test's last case, not of this one",
                program,
                &trial.stderr,
            )
        },
    )
}

/// A wasted theory is worth naming only where it cost points.
fn waste(case: &CaseLog, trial: &Trial) -> Option<Waste> {
    case.first_waste().filter(|_| case.theories > trial.rules.target)
}
