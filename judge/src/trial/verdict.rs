//! From what happened to what it means: one pure function.

use std::fmt;

use serde::Serialize;

use crate::cluedo::game::Foul;
use crate::process::{Breach, Exit, MAX_TASKS, Outcome, Stall, signal_name};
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
    Foul(Foul),
    Breach(Breach),
    Stall(Stall),
    Crash(Exit),
    Unsolved,
}

/// The first that applies wins; `None` is AC. Each input was settled before anything was killed,
/// so the order in which things died plays no part.
pub fn decide(foul: Option<&Foul>, outcome: &Outcome, solved: bool) -> Option<Cause> {
    let crash = outcome.exit.filter(|&exit| exit != Exit::Code(0));
    (foul.cloned().map(Cause::Foul))
        .or(outcome.breach.map(Cause::Breach))
        .or(outcome.stall.map(Cause::Stall))
        .or(crash.map(Cause::Crash))
        .or((!solved).then_some(Cause::Unsolved))
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Judge(_) => Verdict::Je,
            Self::Foul(Foul::TooMany { .. }) => Verdict::Qle,
            Self::Foul(_) => Verdict::Pe,
            // A fork bomb may reach either cap first, so they share a verdict.
            Self::Breach(
                Breach::Memory(_) | Breach::Tasks | Breach::Scratch(_) | Breach::UnlistableScratch,
            ) => Verdict::Mle,
            Self::Breach(Breach::Cpu(_)) | Self::Stall(Stall::Backstop(_)) => Verdict::Tle,
            Self::Stall(_) => Verdict::Ile,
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
            Self::Foul(foul) => foul.fmt(f),
            Self::Breach(Breach::Memory(limit)) => {
                write!(f, "the program used more than {limit} of memory")
            }
            Self::Breach(Breach::Tasks) => {
                write!(f, "the program had more than {MAX_TASKS} processes and threads")
            }
            Self::Breach(Breach::Scratch(limit)) => {
                write!(f, "the program's files took more than {limit}")
            }
            Self::Breach(Breach::UnlistableScratch) => {
                f.write_str("the program's folders are too deep to measure, or locked")
            }
            Self::Breach(Breach::Cpu(limit)) => {
                write!(f, "the program used more than {} of CPU time", seconds(*limit))
            }
            Self::Stall(Stall::Backstop(limit)) => {
                write!(f, "the program was still going after {} on the wall clock", seconds(*limit))
            }
            Self::Stall(Stall::Deadlock) => write!(
                f,
                "deadlock: the program waits for input while the judge waits for a theory"
            ),
            Self::Stall(Stall::Idle { limit, .. }) => {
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
        let (bad, many) = (Some(Foul::BlankFlood), Some(Foul::TooMany { limit: 20 }));
        let (memory, cpu) =
            (Some(Breach::Memory(Default::default())), Some(Breach::Cpu(Duration::ZERO)));
        let (idle, wall) = (Some(Stall::Deadlock), Some(Stall::Backstop(Duration::ZERO)));
        let (clean, failed, signal) =
            (Some(Exit::Code(0)), Some(Exit::Code(3)), Some(Exit::Signal(11)));
        for (foul, breach, stall, exit, solved, expected) in [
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
            let outcome = Outcome { exit, breach, stall, ..Outcome::default() };
            let verdict = decide(foul.as_ref(), &outcome, solved)
                .map_or(Verdict::Ac, |cause| cause.verdict());
            assert_eq!(verdict, expected, "{foul:?} {outcome:?}");
        }
    }
}
