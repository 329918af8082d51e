//! Translates between a `Problem` and the packages of contest systems, with one folder for each.
//! A format builds nothing, runs nothing and scores nothing.
//!
//! A wrong score is worse than none, so whatever could change the score and is not implemented is
//! refused by name.

mod advice;
pub mod bare;
mod cms;
mod dependencies;
mod dmoj;
mod examples;
mod file_kind;
mod folder;
pub mod grader;
mod host;
mod hydro;
mod ioi;
pub mod judge_toml;
mod kattis;
mod omegaup;
pub mod own;
mod pdf;
mod polygon;
mod settings;
mod shape;
pub mod statement;
mod tcframe;
pub mod test_files;
pub mod test_set;
#[cfg(test)]
mod tests;
mod tps;
mod tree;
mod unplayed;

use std::path::Path;

use bare::Bare;
use cluedo_base::fault::{Fault, Result, require};
use cluedo_base::{files, text};
use folder::Folder;
use host::Format;
pub use host::{Host, System};
use test_set::TestSet;
pub use tree::{Tree, check_destination};

use crate::policy::LimitSource;
use crate::{Problem, Warning};

/// The first row that matches is taken. omegaUp comes before Hydro, since both have a `config.yaml`,
/// Hydro before Kattis, since both have a `problem.yaml`, and TPS before the IOI's export, since
/// both have a `problem.json`.
///
/// Each format has the system that its packages are for, unless its reader names another. It has none
/// if the judge neither writes for that system nor probes by its rules.
const FORMATS: &[(Format, Option<System>)] = &[
    (omegaup::with_main("interactive/Main.cpp"), None),
    (omegaup::with_main("interactive/Main.c"), None),
    (omegaup::with_main("interactive/Main.java"), None),
    (omegaup::with_main("interactive/Main.py"), None),
    (hydro::FORMAT, Some(System::Hydro)),
    (polygon::FORMAT, Some(System::Polygon)),
    (kattis::FORMAT, Some(System::Kattis)),
    (kattis::DOMJUDGE_ONLY, Some(System::Domjudge)),
    (cms::FORMAT, Some(System::Cms)),
    (cms::TASK_MAKER, Some(System::Cms)),
    (cms::TASK_MAKER_TOML, Some(System::Cms)),
    (tps::FORMAT, Some(System::Cms)),
    (ioi::FORMAT, Some(System::Cms)),
    (dmoj::FORMAT, Some(System::Dmoj)),
    (hydro::TESTDATA, Some(System::Hydro)),
];

pub fn hosts() -> impl Iterator<Item = &'static Host> {
    FORMATS.iter().flat_map(|(format, _)| format.hosts)
}

/// The files by which a package is recognised.
pub fn markers() -> Vec<&'static str> {
    FORMATS.iter().map(|(format, _)| format.marker).collect()
}

/// Why a package could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
pub struct Refusal {
    pub fault: Fault,
    /// What the reader had noticed by then, which may be the cause.
    pub warnings: Vec<Warning>,
}

/// Reads the package at `path`, which is a folder or a zip in any of the formats.
pub fn read_package(path: &Path) -> Result<Problem, Refusal> {
    read_package_with(path, &Bare::of(path, &TestSet::default()))
}

/// The same. A contest's attachment says less than a package does, so `options` apply to one.
pub fn read_package_with(path: &Path, options: &Bare) -> Result<Problem, Refusal> {
    let (folder, index) =
        Folder::open(path, &markers()).map_err(|fault| refusal(path, fault, Vec::new()))?;

    let Some(index) = index else {
        let problem = read_unmarked(folder, path, options);
        return problem.map_err(|fault| refusal(path, fault, Vec::new()));
    };
    let (format, system) = &FORMATS[index];
    let result = read_as(format, &folder);
    let warnings = folder.take_warnings();
    let mut problem = match result {
        Ok(problem) => problem,
        Err(fault) => {
            let fault = match system {
                Some(system) => advice::after_refusal(fault, &folder, path, *system),
                None => fault,
            };
            return Err(refusal(path, fault, warnings));
        }
    };

    problem.host = problem.host.or(*system);
    problem.warnings = warnings;
    folder.hand_over(&mut problem);
    Ok(problem)
}

/// Reads a folder of a kind that no one file marks.
fn read_unmarked(folder: Folder, path: &Path, options: &Bare) -> Result<Problem> {
    if let Some(mut problem) = tcframe::read(&folder)? {
        problem.name = text::name(folder.name());
        folder.hand_over(&mut problem);
        return Ok(problem);
    }

    let Some(mut problem) = grader::read_attachment(&folder, options)? else {
        return Err(advice::no_package(&folder, path));
    };
    problem.name = text::name(files::resolve(path).file_stem().unwrap_or_default());
    // The task has limits that the attachment does not state, so ours must not give a verdict.
    problem.policy.limits = LimitSource::Problem;
    problem.package = Some(folder.into_package());
    Ok(problem)
}

fn read_as(format: &Format, folder: &Folder) -> Result<Problem> {
    let mut problem = (format.read)(folder)?;
    require!(
        !problem.tests.is_empty(),
        "there are no tests; if they must be generated, first run the format's own tool"
    );

    problem.name = text::name(&problem.name);
    problem.set_worths();
    Ok(problem)
}

fn refusal(path: &Path, fault: Fault, warnings: Vec<Warning>) -> Refusal {
    Refusal {
        fault: advice::with_copying(fault, path).about(text::name(path)),
        warnings,
    }
}
