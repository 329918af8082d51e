//! From what happened to what it means: one pure function.

use std::fmt;

use crate::problem::{Award, Verdict};
use crate::process::{Ending, Exceeded, Exit, Idleness, MAX_TASKS, signal_name};
use crate::units::seconds;

/// All that the verdict learns from a referee.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    pub finding: Finding,
    /// With an acceptance, if the referee scores the test.
    pub award: Option<Award>,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    Accepted,
    WrongAnswer,
    ProtocolError,
    TooManyQueries,
    /// The referee itself failed.
    Failed,
}

impl Ruling {
    pub fn new(finding: Finding, message: impl ToString) -> Self {
        Self { finding, award: None, message: message.to_string() }
    }
}

/// When the referee ruled: before or after it was shown the end of the solution's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BeforeEnd,
    AtEnd,
}

/// Why a test failed.
#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Ruling(Ruling),
    Exceeded(Exceeded),
    Idleness(Idleness),
    Crash(Exit),
}

/// The first that applies wins; `None` is AC. It goes by what the referee had seen, so the order
/// in which things died plays no part.
pub fn decide(ruling: &Ruling, moment: Moment, solution: &Ending) -> Option<Cause> {
    let rejection = (ruling.finding != Finding::Accepted).then(|| Cause::Ruling(ruling.clone()));
    let crash = solution.exit.filter(|&exit| exit != Exit::Code(0));
    (rejection.clone().filter(|_| moment == Moment::BeforeEnd))
        .or(solution.exceeded.map(Cause::Exceeded))
        .or(solution.idleness.map(Cause::Idleness))
        .or(crash.map(Cause::Crash))
        .or(rejection)
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Ruling(ruling) => match ruling.finding {
                Finding::Accepted => Verdict::Ac,
                Finding::WrongAnswer => Verdict::Wa,
                Finding::ProtocolError => Verdict::Pe,
                Finding::TooManyQueries => Verdict::Qle,
                Finding::Failed => Verdict::Je,
            },
            // A fork bomb may reach either cap first, so they share a verdict.
            Self::Exceeded(
                Exceeded::Memory(_)
                | Exceeded::Tasks
                | Exceeded::Scratch(_)
                | Exceeded::UnlistableScratch,
            ) => Verdict::Mle,
            Self::Exceeded(Exceeded::Cpu(_)) | Self::Idleness(Idleness::Backstop(_)) => {
                Verdict::Tle
            }
            Self::Idleness(_) => Verdict::Ile,
            Self::Crash(_) => Verdict::Re,
        }
    }
}

/// Gives limits and no measurements, so that the same program always gets the same words.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ruling(ruling) => f.write_str(&ruling.message),
            Self::Exceeded(Exceeded::Memory(limit)) => {
                write!(f, "the program used more than {limit} of memory")
            }
            Self::Exceeded(Exceeded::Tasks) => {
                write!(f, "the program had more than {MAX_TASKS} processes and threads")
            }
            Self::Exceeded(Exceeded::Scratch(limit)) => {
                write!(f, "the program's files took more than {limit}")
            }
            Self::Exceeded(Exceeded::UnlistableScratch) => {
                f.write_str("the program's folders are too deep to measure, or locked")
            }
            Self::Exceeded(Exceeded::Cpu(limit)) => {
                write!(f, "the program used more than {} of CPU time", seconds(*limit))
            }
            Self::Idleness(Idleness::Backstop(limit)) => {
                write!(f, "the program was still going after {} on the wall clock", seconds(*limit))
            }
            Self::Idleness(Idleness::Deadlock) => {
                write!(f, "deadlock: the program waits for input")
            }
            Self::Idleness(Idleness::Idle { limit, .. }) => {
                write!(f, "the program was idle for {}", seconds(*limit))
            }
            Self::Crash(Exit::Code(code)) => write!(f, "the program exited with code {code}"),
            Self::Crash(Exit::Signal(signal)) => {
                write!(f, "the program died of {}", signal_name(*signal))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_first_that_applies_wins() {
        use Finding::{Accepted, Failed, ProtocolError, TooManyQueries, WrongAnswer};
        use Moment::{AtEnd, BeforeEnd};
        let (memory, cpu) =
            (Some(Exceeded::Memory(Default::default())), Some(Exceeded::Cpu(Duration::ZERO)));
        let (idle, wall) = (Some(Idleness::Deadlock), Some(Idleness::Backstop(Duration::ZERO)));
        let (clean, failed, signal) =
            (Some(Exit::Code(0)), Some(Exit::Code(3)), Some(Exit::Signal(11)));
        for (finding, moment, exceeded, idleness, exit, expected) in [
            (Failed, BeforeEnd, memory, idle, signal, Verdict::Je),
            (ProtocolError, BeforeEnd, memory, idle, signal, Verdict::Pe),
            (ProtocolError, BeforeEnd, None, None, clean, Verdict::Pe),
            (WrongAnswer, BeforeEnd, None, None, failed, Verdict::Wa),
            (TooManyQueries, BeforeEnd, cpu, None, None, Verdict::Qle),
            (WrongAnswer, AtEnd, memory, idle, signal, Verdict::Mle),
            (Accepted, AtEnd, memory, None, clean, Verdict::Mle),
            (Accepted, BeforeEnd, cpu, idle, None, Verdict::Tle),
            (WrongAnswer, AtEnd, None, wall, None, Verdict::Tle),
            (Accepted, BeforeEnd, None, idle, None, Verdict::Ile),
            (ProtocolError, AtEnd, None, None, signal, Verdict::Re),
            (Failed, AtEnd, None, None, signal, Verdict::Re),
            (Accepted, BeforeEnd, None, None, failed, Verdict::Re),
            (Failed, AtEnd, None, None, clean, Verdict::Je),
            (WrongAnswer, AtEnd, None, None, clean, Verdict::Wa),
            (Accepted, BeforeEnd, None, None, clean, Verdict::Ac),
            (Accepted, AtEnd, None, None, clean, Verdict::Ac),
        ] {
            let ending = Ending { exit, exceeded, idleness, ..Ending::default() };
            let cause = decide(&Ruling::new(finding, ""), moment, &ending);
            let verdict = cause.map_or(Verdict::Ac, |cause| cause.verdict());
            assert_eq!(verdict, expected, "{finding:?} {moment:?} {ending:?}");
        }
    }
}
