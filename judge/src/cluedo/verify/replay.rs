//! Nothing is refuted on the word of a stream: the suspect games are played again live, under the
//! rules of `run`.

use std::ops::Range;

use cluedo_protocol::{Part, Reply, Theory};
use tokio_util::sync::CancellationToken;

use super::games::{Batch, Family, REFUTATIONS};
use super::stream::{self, BatchFailure};
use super::{Refutation, Verifier};
use crate::cluedo::game::{CASES_PER_TEST, JackPolicy, Test};
use crate::cluedo::selection::NamedTest;
use crate::cluedo::trial::play_unlogged;
use crate::cluedo::{engine, smallest_failing_test};
use crate::engine::Assessment;
use crate::fault::Result;
use crate::problem::Verdict;

/// `None` if every suspect game passes.
pub async fn confirm(
    verifier: Verifier<'_>,
    batch: Batch,
    failure: BatchFailure,
    cancel: &CancellationToken,
) -> Result<Option<Refutation>> {
    let (next, per_test) = (failure.index + 1, CASES_PER_TEST as u64);
    if batch.family == Family::Longest {
        // The game alone; with those before it, for stale state; then those that were sent ahead.
        let own = [failure.index..next, next.saturating_sub(per_test)..next];
        let later = (next..failure.suspect_until)
            .step_by(CASES_PER_TEST)
            .map(|start| start..failure.suspect_until.min(start + per_test));
        return first_refutation(verifier, batch, failure, own.into_iter().chain(later), cancel)
            .await;
    }
    // Each short game costs a process to find its secret, so only a few are played live.
    let own = |index: u64| [index..index + 1, index.saturating_sub(1)..index + 1];
    match first_refutation(verifier, batch, failure, own(failure.index), cancel).await? {
        None if failure.suspect_until > next => {
            let index = first_failing(verifier, batch, failure, cancel).await?;
            first_refutation(verifier, batch, failure, own(index), cancel).await
        }
        found => Ok(found),
    }
}

/// Bisects the games that were sent ahead.
async fn first_failing(
    verifier: Verifier<'_>,
    batch: Batch,
    failure: BatchFailure,
    cancel: &CancellationToken,
) -> Result<u64> {
    let mut suspects = failure.index..failure.suspect_until;
    while suspects.end - suspects.start > 1 {
        let middle = suspects.start.midpoint(suspects.end);
        let half = batch.part(suspects.start.saturating_sub(1)..middle);
        match stream::play(&verifier.program.spec, verifier.dialect(), half, cancel).await? {
            Ok(_) => suspects.start = middle,
            Err(_) => suspects.end = middle,
        }
    }
    Ok(suspects.start)
}

/// The secret for which the 0 follows these replies: what the program states next.
async fn theory_after(
    Verifier { options, program, .. }: Verifier<'_>,
    replies: &[Part],
    cancel: &CancellationToken,
) -> Result<Option<Theory>> {
    let mut test = Test::new(JackPolicy::Random, 0, []);
    test.push(None, script(replies));
    let trial = play_unlogged(&program.spec, test, options.rules(program), cancel).await?;
    let case = &trial.record.last;
    let is_possible = case.first_waste().is_none_or(|waste| waste.number > replies.len() + 1);
    Ok(case.stated().nth(replies.len()).filter(|_| is_possible))
}

fn script(replies: &[Part]) -> Vec<Reply> {
    replies.iter().copied().map(Reply::Wrong).collect()
}

/// Plays each range of the batch's games as one test.
async fn first_refutation(
    verifier: Verifier<'_>,
    batch: Batch,
    failure: BatchFailure,
    ranges: impl IntoIterator<Item = Range<u64>>,
    cancel: &CancellationToken,
) -> Result<Option<Refutation>> {
    for indices in ranges {
        let mut test = Test::new(JackPolicy::Random, verifier.options.seed, []);
        for (game, index) in batch.part(indices.clone()).scripts().zip(indices) {
            // From a wasted theory on, the adaptive Jack plays.
            let scripted = if index == failure.index { failure.replies } else { REFUTATIONS };
            let replies = game.replies().get(..scripted).unwrap_or(game.replies());
            let secret = match batch.family {
                Family::Positions if scripted > replies.len() => {
                    theory_after(verifier, replies, cancel).await?
                }
                _ => None,
            };
            test.push(secret, script(replies));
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
    Verifier { assessment, options, program, .. }: Verifier<'_>,
    test: Test,
    cancel: &CancellationToken,
) -> Result<Refutation> {
    let engine = &engine((vec![NamedTest::typed(test)], None), None, options)?;
    let (report, tally) = Assessment { engine, ..assessment }.in_sequence(program, cancel).await?;
    Ok(Refutation { report, test: smallest_failing_test(&tally, program, cancel).await? })
}
