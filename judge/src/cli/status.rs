//! How the judge ends: its exit codes, and the errors that lead to them.

use std::io::Write;
use std::process::ExitCode;

use crate::engine::Report;
use crate::fault::Fault;
use crate::problem::Verdict;
use crate::report::terminal::{BAD, paint};
use crate::text;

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

impl Status {
    pub fn of(report: &Report) -> Self {
        match report.verdict() {
            Verdict::Ac => Self::Success,
            Verdict::Je => Self::JudgeFailed,
            _ => Self::LostPoints,
        }
    }
}

/// Prints why a subcommand has no result.
pub fn report(fault: Fault) -> Status {
    let message = text::printable_lines(fault.to_string().as_bytes());
    let _ = writeln!(anstream::stderr(), "{} {message}", paint(BAD, "error:"));
    match fault {
        Fault::Solution(_) | Fault::Setup(_) => Status::BadCall,
        Fault::Judge(_) | Fault::Interrupted => Status::JudgeFailed,
    }
}
