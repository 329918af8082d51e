//! The folder of `--feedback`: a page for each student.

use std::fs;
use std::path::{Path, PathBuf};

use super::outputs;
use crate::assessment::Student;
use crate::class::Scoreboard;
use crate::fault::{Blame, Result, require};
use crate::report::html;
use crate::{files, text};

/// Finds out before the grading whether the pages can be written.
pub fn prepare(folder: &Path, paths: &[PathBuf]) -> Result<()> {
    let (name, real) = (text::name(folder), files::resolve(folder));
    require!(
        paths.iter().all(|path| files::resolve(path) != real),
        "{name} holds the students' work; name another folder for the feedback"
    );
    fs::create_dir_all(folder)
        .and_then(|()| files::check_writable(&folder.join("feedback.html")))
        .or_setup(format!("cannot write in {name}"))
}

/// Tries every page, even after one has failed.
pub fn write(folder: &Path, board: &Scoreboard) -> Result<()> {
    let judged = board.submissions.iter().map(|report| (&report.student, Ok(report)));
    let unjudged = board.unjudged.iter().map(|work| (&work.student, Err(&*work.reason)));
    let write_page = |(student, judged): (&Option<_>, _)| {
        let Some(student @ Student { page, .. }) = student else { return Ok(()) };
        let path = folder.join(page);
        fs::create_dir_all(files::parent(&path))
            .or_setup(format!("cannot write {}", text::name(&path)))?;
        outputs::write(&path, |out| html::write_feedback(student, judged, out))
    };
    let written: Vec<_> = judged.chain(unjudged).map(write_page).collect();
    written.into_iter().collect()
}
