//! `grade`: many submissions, one scoreboard.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};

use super::Status;
use super::console::{Console, Verbosity};
use super::options::ProgramOptions;
use super::outputs::{self, Reports};
use super::repeat::{Repeat, Target};
use super::selection::Selection;
use crate::assessment::Report;
use crate::class::{self, Grading, Scoreboard};
use crate::fault::{Fault, Result, refuse};
use crate::process::signals::Interrupt;
use crate::program::Builder;
use crate::report::{Results, terminal};
use crate::trial::Verdict;

#[derive(Args)]
pub struct Arguments {
    /// Submissions, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: ProgramOptions,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn main(arguments: Arguments, matches: &ArgMatches, interrupt: &Interrupt) -> Result<Status> {
    let Arguments { paths, selection, options, reports, verbosity } = &arguments;
    let mut console = Console::open(*verbosity, reports.paths().any(outputs::is_stdout));
    let builder = Builder::new(options.settings(true, *verbosity)?);
    if let Some(gap) = builder.settings.sandbox.iter().flat_map(|layers| layers.gaps()).next() {
        refuse!("{gap}; to grade unconfined all the same, add --sandbox off");
    }
    let (problem, test_files) = selection.cluedo(options)?;
    let mut board = Scoreboard::default();
    let files = class::list_files(paths, &mut board.skipped)?;
    let inputs = paths.iter().chain(&test_files).chain(&options.languages);
    outputs::check(reports.paths(), inputs.map(PathBuf::as_path), &builder.settings)?;
    reports.make_transcript_folder()?;

    let cancel = interrupt.listen()?;
    console.show_progress(files.len() as u64, "{pos}/{len} files, {eta} left");
    let grading = Grading {
        problem: &problem,
        builder: &builder,
        pool: options.pool(verbosity.verbose),
        keep_going: selection.keep_going,
        transcripts: reports.transcript.as_deref(),
    };
    let repeat = Repeat::default().copy::<ProgramOptions>(matches).copy::<Selection>(matches);
    grading.grade(&files, &mut board, cancel, |path: &Path, report: Option<&mut Report>| {
        report.into_iter().for_each(|report| repeat.fill_in(report, Target::Path(path)));
        console.progress.inc(1);
    })?;
    let written = reports.write(Results::Grade(&board));
    console.conclude(&terminal::scoreboard(&board));
    written.and_then(|()| status(&board))
}

fn status(board: &Scoreboard) -> Result<Status> {
    if board.submissions.iter().any(|report| report.verdict() == Verdict::Je) {
        Ok(Status::JudgeFailed)
    } else if !board.unjudged.is_empty() {
        Ok(Status::BadCall)
    } else if board.submissions.is_empty() {
        Err(Fault::setup("no submissions were found"))
    } else {
        Ok(Status::Success)
    }
}
