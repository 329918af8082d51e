//! A problem as a package or the command line describes it, before anything is built.

use std::path::PathBuf;
use std::time::Duration;

use super::scoring::{Group, Worth};
use crate::assessment::Origin;
use crate::trial::convention::Convention;
use crate::units::Bytes;

pub struct Definition {
    pub name: String,
    pub convention: Convention,
    pub interactor: PathBuf,
    /// Runs after a testlib interactor has accepted.
    pub checker: Option<PathBuf>,
    pub tests: Vec<Test>,
    pub scoring: Group,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
}

pub struct Test {
    pub name: String,
    pub input: Input,
    pub answer: Option<PathBuf>,
    /// For the interactor, after those of its convention.
    pub arguments: Vec<String>,
    pub origin: Origin,
    /// In the group where it counts for most.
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
        let (checker, tests, scoring, time_limit, memory_limit) = Default::default();
        Self { name, convention, interactor, checker, tests, scoring, time_limit, memory_limit }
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
