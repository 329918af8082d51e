//! Spreads a run of games over processes and cores, and joins up what they find.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tokio_util::sync::CancellationToken;

use super::Verifier;
use super::checker::{Inconsistency, Trace};
use super::games::Batch;
use super::stream::{self, BatchFailure, Clean};
use crate::cluedo::game::CASES_PER_TEST;
use crate::fault::{Fault, Result};
use crate::process::Usage;

#[derive(Default)]
pub struct Findings {
    /// Games from the start, with no gap, in which no theory was wasted.
    pub games: u64,
    pub inconsistency: Option<Inconsistency>,
    pub broken: Option<(Batch, BatchFailure)>,
}

/// Whether to look further once the same replies have drawn different theories.
#[derive(Clone, Copy, PartialEq)]
pub enum OnInconsistency {
    GoOn,
    Stop,
}

/// Stops at the first break, or on cancellation.
pub fn sweep(
    verifier: Verifier,
    all: Batch,
    on_inconsistency: OnInconsistency,
    cancel: &CancellationToken,
    mut progress: impl FnMut(u64),
) -> Result<Findings> {
    let (spec, dialect) =
        (&verifier.program.spec, verifier.assessment.problem.rules(verifier.program).dialect);
    let largest = if dialect.no_count { 1 } else { verifier.max_cases };
    let size = AtomicU64::new(largest.min(CASES_PER_TEST as u64));
    let mut dealt = 0;
    let batches = std::iter::from_fn(|| {
        let indices = dealt..all.count.min(dealt + size.load(Relaxed));
        dealt = indices.end;
        (!indices.is_empty()).then(|| all.part(indices))
    });
    // Twice the games cost at most twice the time and memory, so growth never passes a limit.
    let can_double = |usage: Usage| {
        spec.limits
            .is_none_or(|limits| usage.cpu < limits.cpu / 8 && usage.memory.0 < limits.memory.0 / 2)
    };

    let mut findings = Findings::default();
    let mut latest: Option<Trace> = None;
    let take = |batch: Batch, played: Result<Result<Clean, BatchFailure>>| {
        match played {
            Ok(Ok(Clean { first, last, inconsistency, usage })) => {
                let at_seam = latest.replace(last).and_then(|before| before.inconsistency(&first));
                findings.inconsistency =
                    findings.inconsistency.take().or(at_seam).or(inconsistency);
                if can_double(usage) {
                    size.fetch_max(largest.min(2 * batch.count), Relaxed);
                }
                if findings.inconsistency.is_none() || on_inconsistency == OnInconsistency::GoOn {
                    findings.games += batch.count;
                    progress(findings.games);
                    return Ok(ControlFlow::Continue(()));
                }
            }
            Ok(Err(failure)) => {
                findings.games += failure.index;
                findings.broken = Some((batch, failure));
            }
            Err(Fault::Interrupted) => {}
            Err(fault) => return Err(fault),
        }
        Ok(ControlFlow::Break(()))
    };
    let play = async |batch: &Batch, cancel: &CancellationToken| {
        stream::play(spec, dialect, *batch, cancel).await
    };
    verifier.pool.for_each(batches, cancel, play, take)?;
    Ok(findings)
}
