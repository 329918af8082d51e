//! Spreads a run of games over processes and cores, and joins up what they find.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tokio_util::sync::CancellationToken;

use super::Verifier;
use super::checker::{Inconsistency, Trace};
use super::games::{Batch, Family};
use super::pace::Pace;
use super::stream::{self, BatchFailure, Clean};
use crate::fault::{Fault, Result};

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

/// Stops at the first break, on cancellation, or when `progress` says so.
pub fn sweep(
    verifier: Verifier,
    all: Batch,
    on_inconsistency: OnInconsistency,
    pace: &mut Pace,
    cancel: &CancellationToken,
    mut progress: impl FnMut(u64, &Pace) -> ControlFlow<()>,
) -> Result<Findings> {
    let (spec, dialect) = (&verifier.program.spec, verifier.dialect());
    let size = AtomicU64::new(pace.batch_size());
    let mut dealt = 0;
    let batches = std::iter::from_fn(|| {
        let indices = dealt..all.count.min(dealt + size.load(Relaxed));
        dealt = indices.end;
        (!indices.is_empty()).then(|| all.part(indices))
    });
    let mut findings = Findings::default();
    let mut latest: Option<Trace> = None;
    let take = |batch: Batch, played: Result<Result<Clean, BatchFailure>>| {
        match played {
            Ok(Ok(Clean { first, last, inconsistency, usage })) => {
                let at_seam = latest.replace(last).and_then(|before| before.inconsistency(&first));
                findings.inconsistency =
                    findings.inconsistency.take().or(at_seam).or(inconsistency);
                pace.record(batch.count, usage, batch.family == Family::Longest);
                size.store(pace.batch_size(), Relaxed);
                if findings.inconsistency.is_none() || on_inconsistency == OnInconsistency::GoOn {
                    findings.games += batch.count;
                    return Ok(progress(findings.games, pace));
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
