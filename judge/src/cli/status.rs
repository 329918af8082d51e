//! How the judge ends: its exit codes, and the errors that lead to them.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::report::terminal::{BAD, paint};
use crate::trial::Verdict;
use crate::{assessment, process, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    LostPoints,
    BadCall,
    JudgeFailed,
    Undecided,
    /// A code that an online judge defines.
    Host(u8),
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::LostPoints => 1,
            Status::BadCall => 2,
            Status::JudgeFailed => 3,
            Status::Undecided => 4,
            Status::Host(code) => code,
        })
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Success,
            Verdict::Je => Self::JudgeFailed,
            _ => Self::LostPoints,
        }
    }
}

/// Why a subcommand has no result.
#[derive(Debug)]
pub enum Stop {
    BadCall(anyhow::Error),
    JudgeFailed(String),
}

impl Stop {
    pub fn report(self) -> Status {
        let (status, message) = match self {
            Self::BadCall(error) => (Status::BadCall, format!("{error:#}")),
            Self::JudgeFailed(cause) => (Status::JudgeFailed, format!("the judge failed: {cause}")),
        };
        let message = text::printable_lines(message.as_bytes());
        let _ = writeln!(anstream::stderr(), "{} {message}", paint(BAD, "error:"));
        status
    }
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::BadCall(error)
    }
}

/// An I/O error about a user's file always gets its context, and so arrives as an `anyhow::Error`.
impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::JudgeFailed(error.to_string())
    }
}

impl From<process::Error> for Stop {
    fn from(error: process::Error) -> Self {
        match error {
            process::Error::CannotStart(_) => Self::BadCall(error.into()),
            _ => Self::JudgeFailed(error.to_string()),
        }
    }
}

impl From<assessment::Error> for Stop {
    fn from(error: assessment::Error) -> Self {
        match error {
            assessment::Error::Process(error) => error.into(),
            assessment::Error::Setup(error) => error.into(),
        }
    }
}
