//! Cluedo as a package for an online judge.

mod layout;
#[cfg(test)]
mod mirror_test;
mod own_statement;
mod package;
mod pdf;
mod statement;
mod tree;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use tree::{Tree, check_destination};

use crate::cluedo::game::Subtask;
use crate::fault::{Result, require};
use crate::flag::Flag;
use crate::process::Limits;
use crate::program::Style;
use package::Package;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Kattis,
    Icpc,
    Domjudge,
    Cms,
    Dmoj,
    Polygon,
    Hydro,
}

pub struct Options<'a> {
    pub host: Host,
    pub subtask: Option<Subtask>,
    pub seed: Option<u64>,
    /// In place of that in `limits`, which is lowered for a host that would refuse it.
    pub time_limit: Option<Duration>,
    pub limits: Limits,
    /// Test files and folders of them, in place of the built-in suite.
    pub tests: &'a [PathBuf],
    pub statement: Option<&'a Path>,
    pub style: Style,
}

pub struct Export {
    pub tree: Tree,
    /// What the organiser must do for the package to work as asked.
    pub warning: Option<String>,
}

impl Host {
    fn is_pass_fail(self) -> bool {
        matches!(self, Self::Icpc | Self::Domjudge)
    }

    /// Those in which it can take a `Solve`.
    fn function_languages(self) -> Option<&'static str> {
        match self {
            Self::Cms | Self::Hydro => Some("C, C++ or Pascal"),
            Self::Kattis | Self::Dmoj => Some("C or C++"),
            Self::Polygon => Some("C++"),
            Self::Icpc | Self::Domjudge => None,
        }
    }
}

/// The same options and files give the same bytes.
pub fn export(options: &Options) -> Result<Export> {
    let Options { host, time_limit, limits, .. } = *options;
    require!(
        host.is_pass_fail() || options.subtask.is_none(),
        "{} is for icpc and domjudge; this package scores both subtasks",
        Flag::Subtask
    );
    require!(
        options.style == Style::Stdio || host.function_languages().is_some(),
        "{} function cannot work here: DOMjudge and BAPCtools ignore `include/`, so they would build a \
         `Solve` without its grader. Contestants can join it with the attached grader themselves",
        Flag::Style
    );
    require!(
        time_limit.is_none_or(|limit| limit.subsec_nanos() % 1_000_000 == 0),
        "hosts take a time limit in whole milliseconds"
    );
    require!(limits.memory.as_mib().fract() == 0.0, "hosts take a memory limit in whole MiB");
    let mut package = Package::new(options)?;
    package.limits.cpu = time_limit.unwrap_or(layout::default_time_limit(&package));
    let mut export = layout::arrange(&package)?;
    if host == Host::Kattis && time_limit.is_some() {
        export.warning =
            Some("this format cannot fix a time limit, so ask your host to set it".into());
    }
    Ok(export)
}
