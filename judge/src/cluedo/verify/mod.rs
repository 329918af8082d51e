//! Proves a program against every possible Jack.
//!
//! A program that stops at 0 stays within 20 theories exactly when it never states a value that is
//! already ruled out. Every run of refutations is the start of a longest game, so it is enough to
//! check those.

mod checker;
mod games;
mod replay;
mod result;
mod stream;
mod sweep;

use std::time::Duration;

use tokio_util::sync::CancellationToken;

pub use replay::Refutation;
pub use result::{NoProof, Outcome, Verification};

use super::Cluedo;
use crate::assessment::Assessment;
use crate::assessment::pool::{self, Pool};
use crate::cluedo::game::Rng;
use crate::fault::{Blame, Fault, Result};
use crate::program::Program;
use crate::trial::Verdict;
use games::{Batch, Board};
use sweep::{OnInconsistency, sweep};

/// About 10,000 games. A prime, so that it does not fall in step with the tree of replies.
const SAMPLE_STRIDE: u64 = 2311;

#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    /// Its tests are played first, to find common bugs early.
    pub assessment: &'a Assessment<'a, Cluedo>,
    pub program: &'a Program,
    pub pool: Pool,
    pub budget: Option<Duration>,
    /// For one process.
    pub max_cases: u64,
}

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
        if let Some(budget) = self.budget {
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
                let spent = self.budget.filter(|_| !interrupt.is_cancelled());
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
        progress: impl FnMut(u64),
    ) -> Result<Verification> {
        let runtime = pool::runtime()?;
        let (report, tally) =
            self.assessment.in_parallel(self.program, self.pool, in_budget, |_| {})?;
        if report.verdict() != Verdict::Ac {
            let test = runtime.block_on(self.assessment.problem.smallest_failing_test(
                &tally,
                self.program,
                interrupt,
            ))?;
            return Ok(Verification::refuted(0, Refutation { report, test }));
        }
        let follow_up = |games, (batch, failure): (Batch, stream::BatchFailure)| {
            let reason =
                NoProof::Unconfirmed { number: batch.number(failure.index), cases: batch.count };
            Ok(match runtime.block_on(replay::confirm(self, batch, failure, interrupt))? {
                Some(refutation) => Verification::refuted(games, refutation),
                None => Verification::undecided(games, reason),
            })
        };

        let total = total_games();
        let first =
            Rng::new(self.assessment.problem.options.seed).below(SAMPLE_STRIDE as usize) as u64;
        let sample =
            Batch { first, stride: SAMPLE_STRIDE, count: (total - first).div_ceil(SAMPLE_STRIDE) };
        let sampled = sweep(self, sample, OnInconsistency::GoOn, in_budget, |_| {})?;
        if let Some(broken) = sampled.broken {
            return follow_up(0, broken);
        }
        if let Some(inconsistency) = sampled.inconsistency {
            return Ok(Verification::undecided(0, NoProof::Inconsistent(inconsistency)));
        }

        let all = Batch { first: 0, stride: 1, count: total };
        let swept = sweep(self, all, OnInconsistency::Stop, in_budget, progress)?;
        match (swept.broken, swept.inconsistency) {
            (Some(broken), _) => follow_up(swept.games, broken),
            (_, Some(inconsistency)) => {
                Ok(Verification::undecided(swept.games, NoProof::Inconsistent(inconsistency)))
            }
            _ if swept.games < total => Err(Fault::Interrupted),
            _ if tally.asks_after_zero => Ok(Verification::undecided(total, NoProof::AsksOn)),
            _ => Ok(Verification::proved(total)),
        }
    }
}
