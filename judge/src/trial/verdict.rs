//! From what happened to what it means: one pure function.

use std::fmt;

use serde::Serialize;

use crate::cluedo::game::Violation;
use crate::process::{Ending, Exceeded, Exit, Idleness, MAX_TASKS, signal_name};
use crate::units::seconds;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Je,
    Ce,
    Pe,
    Qle,
    Mle,
    Tle,
    Ile,
    Re,
    Wa,
    Ac,
}

impl Verdict {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Je => "judge error",
            Self::Ce => "compile error",
            Self::Pe => "protocol error",
            Self::Qle => "query limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Tle => "time limit exceeded",
            Self::Ile => "idleness limit exceeded",
            Self::Re => "runtime error",
            Self::Wa => "wrong answer",
            Self::Ac => "accepted",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

/// Why a test failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Judge(String),
    Violation(Violation),
    Exceeded(Exceeded),
    Idleness(Idleness),
    Crash(Exit),
    Unsolved,
}

/// The first that applies wins; `None` is AC. Each input was settled before anything was killed,
/// so the order in which things died plays no part.
pub fn decide(violation: Option<&Violation>, ending: &Ending, solved: bool) -> Option<Cause> {
    let crash = ending.exit.filter(|&exit| exit != Exit::Code(0));
    (violation.cloned().map(Cause::Violation))
        .or(ending.exceeded.map(Cause::Exceeded))
        .or(ending.idleness.map(Cause::Idleness))
        .or(crash.map(Cause::Crash))
        .or((!solved).then_some(Cause::Unsolved))
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Judge(_) => Verdict::Je,
            Self::Violation(Violation::TooMany { .. }) => Verdict::Qle,
            Self::Violation(_) => Verdict::Pe,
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
            Self::Unsolved => Verdict::Wa,
        }
    }
}

/// Gives limits and no measurements, so that the same program always gets the same words.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Judge(cause) => write!(f, "the judge failed: {cause}"),
            Self::Violation(violation) => violation.fmt(f),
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
            Self::Idleness(Idleness::Deadlock) => write!(
                f,
                "deadlock: the program waits for input while the judge waits for a theory"
            ),
            Self::Idleness(Idleness::Idle { limit, .. }) => {
                write!(f, "the program was idle for {}", seconds(*limit))
            }
            Self::Crash(Exit::Code(code)) => write!(f, "the program exited with code {code}"),
            Self::Crash(Exit::Signal(signal)) => {
                write!(f, "the program died of {}", signal_name(*signal))
            }
            Self::Unsolved => write!(f, "the program exited with this case unsolved"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_first_that_applies_wins() {
        let (bad, many) = (Some(Violation::BlankFlood), Some(Violation::TooMany { limit: 20 }));
        let (memory, cpu) =
            (Some(Exceeded::Memory(Default::default())), Some(Exceeded::Cpu(Duration::ZERO)));
        let (idle, wall) = (Some(Idleness::Deadlock), Some(Idleness::Backstop(Duration::ZERO)));
        let (clean, failed, signal) =
            (Some(Exit::Code(0)), Some(Exit::Code(3)), Some(Exit::Signal(11)));
        for (violation, exceeded, idleness, exit, solved, expected) in [
            (&bad, memory, idle, signal, false, Verdict::Pe),
            (&bad, None, None, clean, true, Verdict::Pe),
            (&many, cpu, None, None, false, Verdict::Qle),
            (&None, memory, idle, signal, false, Verdict::Mle),
            (&None, memory, None, clean, true, Verdict::Mle),
            (&None, cpu, idle, None, true, Verdict::Tle),
            (&None, None, wall, None, false, Verdict::Tle),
            (&None, None, idle, None, true, Verdict::Ile),
            (&None, None, None, signal, false, Verdict::Re),
            (&None, None, None, failed, true, Verdict::Re),
            (&None, None, None, clean, false, Verdict::Wa),
            (&None, None, None, clean, true, Verdict::Ac),
        ] {
            let ending = Ending { exit, exceeded, idleness, ..Ending::default() };
            let verdict = decide(violation.as_ref(), &ending, solved)
                .map_or(Verdict::Ac, |cause| cause.verdict());
            assert_eq!(verdict, expected, "{violation:?} {ending:?}");
        }
    }
}
