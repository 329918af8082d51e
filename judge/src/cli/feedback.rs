//! The folder of `--feedback`: a page for each student.

use std::fs;
use std::path::{Path, PathBuf};

use super::outputs;
use crate::class::{Entrant, Scoreboard};
use crate::engine::Student;
use crate::fault::{Blame, Result, require};
use crate::output::{self, Claims};
use crate::report::html;
use crate::{files, text};

/// The details can show the problem's source and its secrets, so they stay in the coach's reports.
const JUDGE_FAILED: &str = "the judge itself failed, so you have no mark yet";

/// Finds out before the grading whether the pages can be written.
pub fn claim(
    folder: &Path,
    paths: &[PathBuf],
    entrants: &[Entrant],
    claims: &mut Claims,
) -> Result<()> {
    let (name, real) = (text::name(folder), files::resolve(folder));
    require!(
        paths.iter().all(|path| files::resolve(path) != real),
        "{name} holds the students' work; name another folder for the feedback"
    );
    claims.folder(folder)?;
    let mut students = entrants.iter().filter_map(Entrant::student);
    students
        .try_for_each(|student| claims.file_in_folder(&folder.join(&student.page), html::FEEDBACK))
}

/// Tries every page, even after one has failed. Of a grading that was cut short, only those who
/// have a mark get one, under its partial name.
pub fn write(folder: &Path, board: &Scoreboard, is_cut_short: bool) -> Result<()> {
    let judged = board
        .submissions
        .iter()
        .map(|report| (&report.student, report.score_text().map(|_| report).ok_or(JUDGE_FAILED)));
    let unjudged = board.unjudged.iter().filter(|_| !is_cut_short);
    let unjudged = unjudged.map(|work| (&work.student, Err(work.public_reason())));
    let write_page = |(student, judged): (&Option<_>, _)| {
        let Some(student @ Student { page, .. }) = student else { return Ok(()) };
        let page = folder.join(page);
        let partial = output::partial(&page);
        outputs::make_folder(files::parent(&page))?;
        // The folder is handed back whole, so a partial page must not outlive its use.
        if !is_cut_short && partial.is_file() && html::FEEDBACK.check(&partial).is_ok() {
            fs::remove_file(&partial)
                .or_setup(format!("cannot remove {}", text::name(&partial)))?;
        }
        let path = if is_cut_short { &partial } else { &page };
        html::FEEDBACK.write(path, |out| html::write_feedback(student, judged, out))
    };
    let written: Vec<_> = judged.chain(unjudged).map(write_page).collect();
    written.into_iter().collect()
}
