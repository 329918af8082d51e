//! A problem as a value, whether Cluedo, the flags or a package made it. Nothing here runs a program.

pub mod additions;
pub mod declared;
pub mod group;
mod outcome;
pub mod publication;

pub use outcome::{Award, Outcome, Verdict, family};

use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use crate::fault::{Result, require};
use crate::text;
use crate::units::Bytes;
use additions::{Additions, Constants};
use declared::{Declared, TimeRule};
use group::{Group, Worth};

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub tests: Vec<Test>,
    pub scoring: Group,
    /// Set unless the tests are the problem's whole suite.
    pub coverage: Option<Coverage>,
    /// What the tests were drawn from, if they were.
    pub seed: Option<u64>,
    /// The problem's own word for a query, if its referee counts them.
    pub query_noun: Option<&'static str>,
    pub programs: Programs,
    pub additions: Additions,
    pub constants: Constants,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    /// For a problem that states no time limit.
    pub time_rule: TimeRule,
    pub solutions: Vec<Declared>,
    pub package: Option<Package>,
    /// Only a problem that is being exported has one.
    pub publication: Option<publication::Publication>,
}

/// The programs that judge a solution. A problem whose referee is part of the judge has none.
#[derive(Default)]
pub struct Programs {
    pub interactor: Option<PathBuf>,
    pub convention: Convention,
    /// Nobody named the convention, so the interactor must show that it can reject under it.
    pub is_convention_assumed: bool,
    /// The solution gets the names of its two pipes as arguments.
    pub passes_fifos: bool,
    /// Runs after a testlib interactor has accepted.
    pub checker: Option<PathBuf>,
    /// Adds up the groups that have no rule of ours.
    pub scorer: Option<PathBuf>,
    /// The solution that makes the answers which tests lack.
    pub answers_by: Option<PathBuf>,
    pub testlib: Option<PathBuf>,
    pub time_limit: Option<Duration>,
}

/// Where a problem was read from.
pub struct Package {
    /// The real path of the folder or the zip that the user named.
    pub place: PathBuf,
    /// Keeps the files of a zip from being removed.
    pub _unpacked: Option<TempDir>,
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub input: Input,
    pub answer: Option<PathBuf>,
    /// For the interactor, after those of its convention.
    pub arguments: Vec<String>,
    pub origin: Origin,
    /// What it can earn in the first group where it earns anything.
    pub worth: Worth,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Input {
    /// The path is absolute.
    File(PathBuf),
    Seed(u64),
    /// Its number among the tests that a referee within the judge holds.
    Held(usize),
}

impl Problem {
    pub fn new(name: String, convention: Convention, interactor: PathBuf) -> Self {
        let programs = Programs { convention, interactor: Some(interactor), ..Programs::default() };
        Self { name, programs, ..Self::default() }
    }

    pub fn test_names(&self) -> Vec<String> {
        self.tests.iter().map(|test| test.name.clone()).collect()
    }

    /// Keeps the tests whose names start with `prefix`, of which there must be one.
    pub fn keep_only(&mut self, prefix: &str) -> Result<()> {
        let (is_kept, mut numbers) = (|test: &Test| test.name.starts_with(prefix), 0..);
        require!(
            self.tests.iter().any(is_kept),
            "no test's name starts with {}; there are {}",
            text::quote(prefix.as_bytes()),
            self.test_names()[..self.tests.len().min(20)].join(", ")
        );
        let kept: Vec<_> =
            self.tests.iter().map(|test| is_kept(test).then(|| numbers.next()).flatten()).collect();
        self.scoring.retain(&kept);
        self.tests.retain(is_kept);
        let played = self.tests.len();
        self.coverage = match self.coverage {
            Some(Coverage::Part { of, .. }) => Some(Coverage::Part { played, of }),
            None if played < kept.len() => Some(Coverage::Part { played, of: kept.len() }),
            other => other,
        };
        Ok(())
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

#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum Coverage {
    #[error("only part of the suite: {played} of its {of} tests")]
    Part { played: usize, of: usize },
    #[error("only your own cases, not the whole suite")]
    OwnTests,
}
