//! Reads the packages that contests publish: one file for each format.
//!
//! A wrong score is worse than none, so whatever could change the score and is not implemented is
//! refused by name.

pub mod bare;
mod cms;
mod config;
mod folder;
mod ioi;
mod kattis;
mod polygon;
pub mod test_files;

use std::path::Path;

pub use folder::Folder;

use crate::fault::{Fault, Result, refuse, require};
use crate::flag::Flag;
use crate::problem::Problem;
use crate::text;

type Read = fn(&Folder) -> Result<Problem>;

/// The file by which each format is known. Hydro has a `problem.yaml` too, so it comes first.
const FORMATS: [(&str, Read); 7] = [
    ("testdata/config.yaml", hydro),
    ("problem.xml", polygon::read),
    ("problem.yaml", kattis::read),
    ("task.yaml", cms::read),
    ("problem.json", ioi::read),
    ("init.yml", dmoj),
    ("config.yaml", hydro),
];

pub fn read(path: &Path) -> Result<Problem> {
    let read = || {
        let folder = Folder::open(path, &FORMATS.map(|(marker, _)| marker))?;
        let (_, read) =
            FORMATS.into_iter().find(|(marker, _)| folder.has(marker)).unwrap_or(FORMATS[0]);
        let mut problem = read(&folder)?;
        require!(
            !problem.tests.is_empty(),
            "there are no tests; a package whose tests must be generated is not supported"
        );
        problem.name = text::name(&problem.name);
        problem.set_worths();
        problem.package = Some(folder.into_package());
        Ok(problem)
    };
    read().map_err(|fault: Fault| fault.about(text::name(path)))
}

fn hydro(_: &Folder) -> Result<Problem> {
    unsupported("Hydro", "config.yaml", "testdata")
}

fn dmoj(_: &Folder) -> Result<Problem> {
    unsupported("DMOJ", "init.yml", "tests")
}

fn unsupported(host: &str, file: &str, tests: &str) -> Result<Problem> {
    refuse!(
        "{host}'s packages are not supported. For verdicts without its scoring, take the interactor that {file} names: {} interactor.cpp {} testlib {} {tests}",
        Flag::Interactor,
        Flag::Convention,
        Flag::Tests
    )
}
