//! Nothing is refuted on the word of a stream: the suspect games are played again live, under the
//! rules of `run`.

use std::ffi::OsString;

use cluedo_protocol::{Part, Reply};
use tokio_util::sync::CancellationToken;

use super::games::{Batch, Board, REFUTATIONS};
use super::stream::BatchFailure;
use crate::assessment::{Assessment, NamedTest, Plan, Report, smallest_failing_test};
use crate::cluedo::game::{CASES_PER_TEST, JackPolicy, Test};
use crate::fault::Result;
use crate::trial::Verdict;

/// A failure, and the fewest cases that show it.
pub struct Refutation {
    pub report: Report,
    pub test: Option<Test>,
}

/// `None` if every suspect game passes.
pub async fn confirm(
    assessment: Assessment<'_>,
    batch: Batch,
    failure: BatchFailure,
    cancel: &CancellationToken,
) -> Result<Option<Refutation>> {
    let (next, per_test) = (failure.index + 1, CASES_PER_TEST as u64);
    // The game alone; with those before it, for stale state; then those that were sent ahead.
    let own = [failure.index..next, next.saturating_sub(per_test)..next];
    let later = (next..failure.suspect_until)
        .step_by(CASES_PER_TEST)
        .map(|start| start..failure.suspect_until.min(start + per_test));
    for indices in own.into_iter().chain(later) {
        let mut test = Test::new(JackPolicy::Random, assessment.plan.seed, []);
        for (game, index) in
            batch.part(indices.clone()).games::<REFUTATIONS>(Board::of_cluedo()).zip(indices)
        {
            // From a wasted theory on, the adaptive Jack plays.
            let scripted = if index == failure.index { failure.replies } else { REFUTATIONS };
            test.push(None, game[..scripted].iter().map(|&part| Reply::Wrong(part)).collect());
        }
        let found = judge(assessment, test, cancel).await?;
        if found.report.verdict == Verdict::Ac {
            continue;
        }
        // Judged once more as cut down, so that the message and the command are about that test.
        let Some(smallest) = found.test.clone() else { return Ok(Some(found)) };
        let report = play(assessment, &plan_of(assessment.plan, smallest), cancel).await?;
        return Ok(Some(if report.verdict == found.report.verdict {
            Refutation { report, ..found }
        } else {
            found
        }));
    }
    Ok(None)
}

async fn judge(
    assessment: Assessment<'_>,
    test: Test,
    cancel: &CancellationToken,
) -> Result<Refutation> {
    let plan = &plan_of(assessment.plan, test);
    let report = play(assessment, plan, cancel).await?;
    let test = smallest_failing_test(Assessment { plan, ..assessment }, &report, cancel).await?;
    Ok(Refutation { report, test })
}

async fn play(
    assessment: Assessment<'_>,
    plan: &Plan,
    cancel: &CancellationToken,
) -> Result<Report> {
    Assessment { plan, ..assessment }.in_sequence(cancel).await
}

/// The plan that `run --secret ...` would make of this test.
fn plan_of(plan: &Plan, test: Test) -> Plan {
    let mut selector = Vec::new();
    for case in test.cases() {
        let secret =
            case.secret.map(|secret| Part::ALL.map(|part| secret.get(part).to_string()).join(","));
        let replies: Vec<_> = case.script.iter().map(Reply::to_string).collect();
        let typed = format!("{}:{}", secret.as_deref().unwrap_or("*"), replies.join(","));
        selector.extend(["--secret", typed.trim_end_matches(':')].map(OsString::from));
    }
    Plan { tests: vec![NamedTest { name: "secret".to_owned(), test, selector }], ..*plan }
}
