//! Nothing is refuted on the word of a stream: the suspect games are played again live, under the
//! rules of `run`.

use cluedo_protocol::Reply;
use tokio_util::sync::CancellationToken;

use super::Verifier;
use super::games::{Batch, Board, REFUTATIONS};
use super::stream::BatchFailure;
use crate::assessment::{Assessment, Report};
use crate::cluedo::Cluedo;
use crate::cluedo::game::{CASES_PER_TEST, JackPolicy, Test};
use crate::cluedo::selection::NamedTest;
use crate::fault::Result;
use crate::trial::Verdict;

/// A failure, and the fewest cases that show it.
pub struct Refutation {
    pub report: Report,
    pub test: Option<Test>,
}

/// `None` if every suspect game passes.
pub async fn confirm(
    verifier: Verifier<'_>,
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
        let mut test = Test::new(JackPolicy::Random, verifier.assessment.problem.options.seed, []);
        for (game, index) in
            batch.part(indices.clone()).games::<REFUTATIONS>(Board::of_cluedo()).zip(indices)
        {
            // From a wasted theory on, the adaptive Jack plays.
            let scripted = if index == failure.index { failure.replies } else { REFUTATIONS };
            test.push(None, game[..scripted].iter().map(|&part| Reply::Wrong(part)).collect());
        }
        let found = judge(verifier, test, cancel).await?;
        if found.report.verdict() == Verdict::Ac {
            continue;
        }
        // Judged once more as cut down, so that the message and the command are about that test.
        let Some(smallest) = found.test.clone() else { return Ok(Some(found)) };
        let report = judge(verifier, smallest, cancel).await?.report;
        return Ok(Some(if report.verdict() == found.report.verdict() {
            Refutation { report, ..found }
        } else {
            found
        }));
    }
    Ok(None)
}

async fn judge(
    Verifier { assessment, program, .. }: Verifier<'_>,
    test: Test,
    cancel: &CancellationToken,
) -> Result<Refutation> {
    let problem = &Cluedo::new(vec![NamedTest::typed(test)], None, assessment.problem.options);
    let (report, tally) =
        Assessment { problem, ..*assessment }.in_sequence(program, cancel).await?;
    Ok(Refutation { report, test: problem.smallest_failing_test(&tally, program, cancel).await? })
}
