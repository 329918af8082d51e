//! A problem as a package or the command line describes it, before anything is built.

pub mod additions;
pub mod declared;
pub mod group;
mod outcome;

pub use outcome::{Award, Outcome, Verdict, family};

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::format::Folder;
use crate::units::Bytes;
use additions::{Additions, Constants};
use group::{Group, Worth};

#[derive(Default)]
pub struct Definition {
    pub name: String,
    pub convention: Convention,
    /// Nobody named the convention, so the interactor must show that it can reject under it.
    pub is_convention_assumed: bool,
    pub interactor: PathBuf,
    /// Runs after a testlib interactor has accepted.
    pub checker: Option<PathBuf>,
    /// For the groups that `scoring` leaves to it.
    pub scorer: Option<PathBuf>,
    /// The solution that makes the answers which tests lack.
    pub answers_by: Option<PathBuf>,
    pub testlib: Option<PathBuf>,
    pub tests: Vec<Test>,
    pub scoring: Group,
    pub additions: Additions,
    pub constants: Constants,
    /// The solution gets the names of its two pipes as arguments.
    pub passes_fifos: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub interactor_time_limit: Option<Duration>,
    /// Keeps an unpacked zip from being removed.
    pub package: Option<Folder>,
}

pub struct Test {
    pub name: String,
    pub input: Input,
    pub answer: Option<PathBuf>,
    /// For the interactor, after those of its convention.
    pub arguments: Vec<String>,
    pub origin: Origin,
    /// In the first group where it counts.
    pub worth: Worth,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Input {
    /// Absolute.
    File(PathBuf),
    Seed(u64),
}

impl Definition {
    pub fn new(name: String, convention: Convention, interactor: PathBuf) -> Self {
        Self { name, convention, interactor, ..Self::default() }
    }

    /// Gives each test its worth in the first group where it has any.
    pub fn set_worths(&mut self) {
        for (test, worth) in self.scoring.tests() {
            if self.tests[test].worth.accepted == 0.0 {
                self.tests[test].worth = worth.clone();
            }
        }
    }
}

impl Test {
    pub fn new(name: String, input: Input) -> Self {
        Self {
            name,
            input,
            answer: None,
            arguments: Vec::new(),
            origin: Origin::Suite,
            worth: Worth::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Convention {
    #[default]
    Plain,
    Testlib,
    Kattis,
    Cms,
}

/// Where a test came from, so that it can be asked for again.
#[derive(Debug, Clone)]
pub enum Origin {
    Suite,
    File(PathBuf),
    Seed(u64),
    /// Typed out, case by case.
    Cases(Vec<String>),
}

#[derive(Debug, Clone, Copy)]
pub enum Coverage {
    Part { played: usize, of: usize },
    OwnTests,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Part { played, of } => {
                write!(f, "only part of the suite: {played} of its {of} tests")
            }
            Self::OwnTests => write!(f, "only your own cases, not the whole suite"),
        }
    }
}
