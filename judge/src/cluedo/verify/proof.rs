//! The stages of a proof, from the quickest to the whole sweep.

use std::ops::ControlFlow;

use tokio_util::sync::CancellationToken;

use super::games::{Batch, Board, Family};
use super::pace::Pace;
use super::result::{Conclusion, NoProof, Refutation, Verification};
use super::sweep::{Findings, OnInconsistency, sweep};
use super::verifier::{Budget, DEFAULT_BUDGET, Verifier};
use super::{replay, stream};
use crate::cluedo::game::Rng;
use crate::cluedo::smallest_failing_test;
use crate::fault::{Blame, Fault, Result};
use crate::problem::Verdict;
use crate::process::pool;

/// About 10,000 games. A prime, so that it does not fall in step with the tree of replies.
const SAMPLE_STRIDE: u64 = 2311;

/// A proof that would take this many default budgets clearly cannot end within one.
const HOPELESS: u32 = 2;

pub fn total_games() -> u64 {
    Board::of_cluedo().games()
}

impl Verifier<'_> {
    /// Calls `progress` with the number of games that the sweep has covered.
    pub fn verify(
        self,
        interrupt: &CancellationToken,
        mut progress: impl FnMut(u64),
    ) -> Result<Verification> {
        let in_budget = interrupt.child_token();
        if let Some(budget) = self.budget.limit() {
            let token = in_budget.clone();
            let timer = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(budget);
                token.cancel();
            });
            timer.or_internal("start a thread")?;
        }
        let mut games = 0;
        let covered = |count| {
            games = count;
            progress(count);
        };
        match self.decide(interrupt, &in_budget, covered) {
            Err(Fault::Interrupted) => {
                let spent = self.budget.limit().filter(|_| !interrupt.is_cancelled());
                Ok(Verification::undecided(
                    games,
                    spent.map_or(NoProof::Interrupted, NoProof::Budget),
                ))
            }
            decided => decided,
        }
    }

    /// A failure that was found within the budget is followed up outside it.
    fn decide(
        self,
        interrupt: &CancellationToken,
        in_budget: &CancellationToken,
        mut progress: impl FnMut(u64),
    ) -> Result<Verification> {
        let runtime = pool::runtime()?;
        let (report, tally) =
            self.assessment.in_parallel(self.program, self.pool, in_budget, |_| {})?;
        if report.verdict() != Verdict::Ac {
            let test = runtime.block_on(smallest_failing_test(&tally, self.program, interrupt))?;
            return Ok(Verification::refuted(0, Refutation { report, test }));
        }
        let follow_up = |games, (batch, failure): (Batch, stream::BatchFailure)| {
            let reason = NoProof::Unconfirmed { cases: batch.count };
            Ok(match runtime.block_on(replay::confirm(self, batch, failure, interrupt))? {
                Some(refutation) => Verification::refuted(games, refutation),
                None => Verification::undecided(games, reason),
            })
        };

        let (all, positions) = (Batch::all(Family::Longest), Batch::all(Family::Positions));
        let sample = self.scattered(all);
        let largest = if self.dialect().no_count { 1 } else { self.max_cases };
        let pace = &mut Pace::new(self.program.spec.limits, largest);
        let mut inconsistency = None;
        // A program that asks on after the 0 cannot be checked with its replies sent ahead.
        for batch in [sample].into_iter().chain((!tally.asks_on).then_some(positions)) {
            let go_on = |_, _: &Pace| ControlFlow::Continue(());
            let found = sweep(self, batch, OnInconsistency::GoOn, pace, in_budget, go_on)?;
            match found.broken {
                Some(broken) => return follow_up(0, broken),
                None if found.games < batch.count => return Err(Fault::Interrupted),
                None => inconsistency = inconsistency.or(found.inconsistency),
            }
        }
        if let Some(inconsistency) = inconsistency {
            return Ok(Verification::undecided(0, NoProof::Inconsistent(inconsistency)));
        }

        let mut too_slow = self.hopeless_rate(pace);
        let watch = |games, pace: &Pace| {
            progress(games);
            too_slow = self.hopeless_rate(pace);
            too_slow.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        };
        let swept = match self.hopeless_rate(pace) {
            Some(_) => Findings::default(),
            None => sweep(self, all, OnInconsistency::Stop, pace, in_budget, watch)?,
        };
        let reason = match (swept.broken, swept.inconsistency, too_slow) {
            (Some(broken), ..) => return follow_up(swept.games, broken),
            (_, Some(inconsistency), _) => NoProof::Inconsistent(inconsistency),
            (.., None) if swept.games < all.count => return Err(Fault::Interrupted),
            _ if tally.asks_on => NoProof::AsksOn,
            (.., Some(games_per_second)) if swept.games < all.count => NoProof::TooSlow {
                scattered: sample.count,
                games_per_second,
                command: self.unlimited.to_owned(),
                style: self.program.style,
            },
            _ => return Ok(Verification { conclusion: Conclusion::Proved, games: all.count }),
        };
        Ok(Verification::undecided(swept.games, reason))
    }

    fn scattered(self, all: Batch) -> Batch {
        let seed = self.options.seed;
        let first = Rng::new(seed).below(SAMPLE_STRIDE as usize) as u64;
        let count = (all.count - first).div_ceil(SAMPLE_STRIDE);
        Batch { first, stride: SAMPLE_STRIDE, count, ..all }
    }

    /// The games that all cores play in a second, if that is too few for the default budget.
    fn hopeless_rate(self, pace: &Pace) -> Option<f64> {
        let rate = pace.games_per_second()? * self.pool.jobs as f64;
        let is_hopeless = total_games() as f64 / rate > (HOPELESS * DEFAULT_BUDGET).as_secs_f64();
        (is_hopeless && matches!(self.budget, Budget::Default)).then_some(rate)
    }
}
