//! What `verify` found, and how it is put into words.

use std::fmt;
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration};

use super::checker::Inconsistency;
use super::games::{Batch, Board, Family};
use crate::cluedo::game::{CASES_PER_TEST, Test};
use crate::engine::Report;
use crate::flag::Flag;
use crate::program::Style;
use crate::units::seconds;

pub struct Verification {
    pub conclusion: Conclusion,
    /// Games of the sweep that passed. Those that are played before it do not count.
    pub games: u64,
}

pub enum Conclusion {
    Proved,
    Refuted(Box<Refutation>),
    Undecided(NoProof),
}

/// A failure, and the fewest cases that show it.
pub struct Refutation {
    pub report: Report,
    pub test: Option<Test>,
}

/// Why there is neither a proof nor a refutation.
pub enum NoProof {
    Budget(Duration),
    Interrupted,
    Inconsistent(Inconsistency),
    AsksOn,
    /// A process that was dealt `cases` failed in a game that then passed live.
    Unconfirmed {
        cases: u64,
    },
    TooSlow {
        scattered: u64,
        games_per_second: f64,
        command: String,
        style: Style,
    },
}

impl Verification {
    pub fn refuted(games: u64, refutation: Refutation) -> Self {
        Self { conclusion: Conclusion::Refuted(refutation.into()), games }
    }

    pub fn undecided(games: u64, reason: NoProof) -> Self {
        Self { conclusion: Conclusion::Undecided(reason), games }
    }

    pub fn message(&self) -> String {
        let (games, total) = (HumanCount(self.games), Board::of_cluedo().games());
        match &self.conclusion {
            Conclusion::Proved => format!(
                "no theory was wasted in any of the {games} longest games. So no Jack can force more than 20, \
                 if the theories depend only on the case's replies and the program stops at 0. \
                 A 0 before theory 20 was only sampled: in {} games, which cover every position",
                HumanCount(Batch::all(Family::Positions).count)
            ),
            Conclusion::Refuted(refutation) => refutation.report.explanation.message(),
            Conclusion::Undecided(reason @ NoProof::TooSlow { .. }) => reason.to_string(),
            Conclusion::Undecided(reason) => {
                // Rounded down, so that 100% is never claimed early.
                let share = (self.games * 10_000 / total) as f64 / 100.0;
                format!(
                    "{reason}; the sweep covered {games} of {} games ({share:.2}%)",
                    HumanCount(total)
                )
            }
        }
    }
}

impl fmt::Display for NoProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Budget(budget) => {
                write!(
                    f,
                    "no fault was found, but the budget of {} ran out (`{} none` lifts it)",
                    seconds(*budget),
                    Flag::Budget
                )
            }
            Self::Interrupted => write!(f, "interrupted"),
            Self::Inconsistent(Inconsistency { replies, theories: [one, other] }) => {
                write!(
                    f,
                    "the same replies drew different theories, so the program is random or remembers earlier cases: "
                )?;
                if replies.is_empty() {
                    write!(f, "one case opened with {one} and another with {other}")
                } else {
                    let replies: Vec<_> = replies.iter().map(u8::to_string).collect();
                    write!(
                        f,
                        "after {} it stated {one} once and {other} another time",
                        replies.join(" ")
                    )
                }
            }
            Self::AsksOn => write!(
                f,
                "the program goes on asking after the 0, and the proof holds only for one that stops"
            ),
            Self::TooSlow { scattered, games_per_second, command, style } => {
                let faster = match style {
                    Style::Stdio => {
                        "In the function style, a solution in C, C++ or Pascal is proved in seconds. "
                    }
                    Style::Function => "",
                };
                let total = Board::of_cluedo().games();
                write!(
                    f,
                    "no fault was found in the built-in suite, in {} scattered games, or in {} that \
                     cover every position. A proof plays {} and would take about {}: the program \
                     plays {} a second, as is usual for one that flushes each line or is interpreted. \
                     {faster}To wait for it: {command}",
                    HumanCount(*scattered),
                    HumanCount(Batch::all(Family::Positions).count),
                    HumanCount(total),
                    HumanDuration(Duration::from_secs_f64(total as f64 / games_per_second)),
                    HumanCount(*games_per_second as u64),
                )
            }
            Self::Unconfirmed { cases } => {
                write!(
                    f,
                    "the program failed with its replies sent ahead, but not when played live"
                )?;
                if *cases > CASES_PER_TEST as u64 {
                    write!(
                        f,
                        "; it had {} cases, and `{} {CASES_PER_TEST}` keeps to the task's limit",
                        HumanCount(*cases),
                        Flag::MaxCases
                    )?;
                }
                Ok(())
            }
        }
    }
}
