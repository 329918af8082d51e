//! What one test comes to, for any problem: the referee's ruling, the verdict and the transcript.

pub mod convention;
mod explanation;
pub mod interactive;
pub mod programs;
mod transcript;
mod verdict;

pub use explanation::{Candidate, Case, Dialogue, Explanation, Failure, Log, Panel, Row};
pub use transcript::{Side, Spool, Spooled, Transcript};
pub use verdict::{Cause, Moment, decide};

use crate::problem::Award;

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
