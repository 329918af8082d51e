//! `grade`: many submissions, one scoreboard.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use tokio_util::sync::CancellationToken;

use super::console::Console;
use super::judging::Judging;
use super::problem::AnyProblem;
use super::repeat::{Repeat, Target};
use super::{Status, outputs};
use crate::assessment::{Problem, Report};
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
    judging: Judging,
}

pub fn main(arguments: Arguments, matches: &ArgMatches, interrupt: &Interrupt) -> Result<Status> {
    let Arguments { paths, judging } = &arguments;
    let mut console =
        Console::open(judging.verbosity, judging.reports.paths().any(outputs::is_stdout));
    let cancel = interrupt.listen()?;
    let (problem, builder) =
        judging.prepare(true, paths.iter().map(PathBuf::as_path), None, matches, cancel)?;
    if let Some(gap) = builder.settings.sandbox.iter().flat_map(|layers| layers.gaps()).next() {
        refuse!("{gap}; to grade unconfined all the same, add --sandbox off");
    }
    let repeat = Repeat::as_typed(matches);
    let board = match &problem {
        AnyProblem::Cluedo(problem) => {
            grade(problem, &builder, &arguments, &repeat, &mut console, cancel)?
        }
        AnyProblem::External(problem) => {
            grade(&**problem, &builder, &arguments, &repeat, &mut console, cancel)?
        }
    };
    let written = judging.reports.write(Results::Grade(&board));
    console.conclude(&terminal::scoreboard(&board));
    written.and_then(|()| status(&board))
}

fn grade(
    problem: &impl Problem,
    builder: &Builder,
    Arguments { paths, judging }: &Arguments,
    repeat: &Repeat,
    console: &mut Console,
    cancel: &CancellationToken,
) -> Result<Scoreboard> {
    let mut board = Scoreboard::default();
    let files = class::list_files(paths, &problem.outline().own_files, &mut board.skipped)?;
    console.show_progress(files.len() as u64, "{pos}/{len} files, {eta} left");
    let grading = Grading {
        problem,
        builder,
        pool: judging.options.pool(judging.verbosity.verbose),
        keep_going: judging.selection.keep_going,
        transcripts: judging.reports.transcript.as_deref(),
    };
    grading.grade(&files, &mut board, cancel, |path: &Path, report: Option<&mut Report>| {
        report.into_iter().for_each(|report| repeat.fill_in(report, Target::Path(path)));
        console.progress.inc(1);
    })?;
    Ok(board)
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
