//! From what happened in a test to what it means. No I/O.
//!
//! `convention` reads a [`Ruling`] from the way in which an interactor ended. [`decide`] then weighs
//! that ruling against the solution's own ending, and gives the [`Cause`] of a failure.
//!
//! A referee is the interactor, or whatever else judges the solution, and a ruling is its verdict. An
//! ending is a program's exit, a limit that it exceeded, or its idleness.

pub mod convention;
pub(super) mod patterns;
pub(super) mod recognition;

use cluedo_problem::{Award, Verdict};
use cluedo_process::{Ending, Exceeded, Exit, Idleness};

/// All that the verdict learns from a referee.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    /// AC, WA, PE or QLE; or JE if the referee itself failed.
    pub verdict: Verdict,
    /// With an acceptance, if the referee scores the test.
    pub award: Option<Award>,
    pub message: String,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self {
            verdict,
            award: None,
            message: message.to_string(),
        }
    }

    /// For a referee that only accepts or rejects.
    pub fn pass_or_fail(accepts: bool, message: &str) -> Self {
        Self::new(if accepts { Verdict::Ac } else { Verdict::Wa }, message)
    }

    pub fn awarding(award: Award, message: &str) -> Self {
        Self {
            award: Some(award),
            ..Self::new(Verdict::Ac, message)
        }
    }

    /// What the referee did, if it accepted for less than full marks.
    pub fn what_it_gave(&self) -> &'static str {
        match self.award {
            Some(award) if award.number() == 0.0 => "gave no points",
            _ => "gave part of the points",
        }
    }
}

/// When the referee ruled: before or after it got EOF from the solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BeforeEof,
    AtEof,
}

/// Why a test failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("{}", .0.message)]
    Ruling(Ruling),
    #[error(transparent)]
    Exceeded(Exceeded),
    #[error(transparent)]
    Idleness(Idleness),
    #[error("the program {0}")]
    Crash(Exit),
}

/// The first that applies wins; `None` is AC. It goes by what the referee had seen, so the order
/// in which things died plays no part.
pub fn decide(ruling: &Ruling, moment: Moment, solution: &Ending) -> Option<Cause> {
    if ruling.verdict == Verdict::Ac {
        return failure_of(solution);
    }
    let rejection = Cause::Ruling(ruling.clone());
    match moment {
        Moment::BeforeEof => Some(rejection),
        Moment::AtEof => Some(failure_of(solution).unwrap_or(rejection)),
    }
}

/// What a program did wrong by itself, if anything.
pub fn failure_of(ending: &Ending) -> Option<Cause> {
    if let Some(limit) = ending.exceeded {
        return Some(Cause::Exceeded(limit));
    }
    if let Some(idleness) = ending.idleness {
        return Some(Cause::Idleness(idleness));
    }
    match ending.exit? {
        Exit::Code(0) => None,
        exit => Some(Cause::Crash(exit)),
    }
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Ruling(ruling) => ruling.verdict,
            Self::Exceeded(Exceeded::Cpu(_)) | Self::Idleness(Idleness::Backstop(_)) => {
                Verdict::Tle
            }
            Self::Exceeded(Exceeded::Queries(_)) => Verdict::Qle,
            // A fork bomb may reach the cap on tasks or on memory first, so they share a verdict.
            Self::Exceeded(_) => Verdict::Mle,
            Self::Idleness(_) => Verdict::Ile,
            Self::Crash(_) => Verdict::Re,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_first_that_applies_wins() {
        use Moment::{AtEof, BeforeEof};
        use Verdict::{Ac, Je, Pe, Qle, Wa};
        let memory = Some(Exceeded::Memory(Default::default()));
        let cpu = Some(Exceeded::Cpu(Duration::ZERO));
        let idle = Some(Idleness::Deadlock);
        let wall = Some(Idleness::Backstop(Duration::ZERO));
        let clean = Some(Exit::Code(0));
        let failed = Some(Exit::Code(3));
        let signal = Some(Exit::Signal(11));

        for (verdict, moment, exceeded, idleness, exit, expected) in [
            (Je, BeforeEof, memory, idle, signal, Verdict::Je),
            (Pe, BeforeEof, memory, idle, signal, Verdict::Pe),
            (Pe, BeforeEof, None, None, clean, Verdict::Pe),
            (Wa, BeforeEof, None, None, failed, Verdict::Wa),
            (Qle, BeforeEof, cpu, None, None, Verdict::Qle),
            (Wa, AtEof, memory, idle, signal, Verdict::Mle),
            (Ac, AtEof, memory, None, clean, Verdict::Mle),
            (Ac, BeforeEof, cpu, idle, None, Verdict::Tle),
            (Wa, AtEof, None, wall, None, Verdict::Tle),
            (Ac, BeforeEof, None, idle, None, Verdict::Ile),
            (Pe, AtEof, None, None, signal, Verdict::Re),
            (Je, AtEof, None, None, signal, Verdict::Re),
            (Ac, BeforeEof, None, None, failed, Verdict::Re),
            (Je, AtEof, None, None, clean, Verdict::Je),
            (Wa, AtEof, None, None, clean, Verdict::Wa),
            (Ac, BeforeEof, None, None, clean, Verdict::Ac),
            (Ac, AtEof, None, None, clean, Verdict::Ac),
        ] {
            let ending = Ending {
                exit,
                exceeded,
                idleness,
                ..Ending::default()
            };
            let cause = decide(&Ruling::new(verdict, ""), moment, &ending);
            let verdict = cause.map_or(Verdict::Ac, |cause| cause.verdict());
            assert_eq!(verdict, expected, "{verdict:?} {moment:?} {ending:?}");
        }
    }
}
