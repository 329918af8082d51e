//! `grade`: many submissions, one scoreboard.

use std::path::PathBuf;

use clap::{ArgMatches, Args, ValueEnum};
use tokio_util::sync::CancellationToken;

use super::console::Console;
use super::judging::Judging;
use super::problem::AnyProblem;
use super::repeat::{Repeat, Target};
use super::{Status, feedback, outputs};
use crate::assessment::Problem;
use crate::class::{self, Grading, Scoreboard};
use crate::fault::{Fault, Result, refuse, require};
use crate::files;
use crate::process::signals::Interrupt;
use crate::program::Builder;
use crate::report::{Results, terminal};
use crate::trial::Verdict;

#[derive(Args)]
pub struct Arguments {
    /// Submissions, or folders or zips of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What gets one mark
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    by: By,
    #[command(flatten)]
    judging: Judging,
    /// With --by student, write a page for each student in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    feedback: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum By {
    /// Each file, at any depth
    #[default]
    File,
    /// Each student of a Moodle or Canvas download, or each folder or file directly under PATH
    Student,
}

pub fn main(arguments: Arguments, matches: &ArgMatches, interrupt: &Interrupt) -> Result<Status> {
    let Arguments { paths, by, judging, feedback } = &arguments;
    require!(feedback.is_none() || *by == By::Student, "--feedback needs --by student");
    let mut console =
        Console::open(judging.verbosity, judging.reports.paths().any(outputs::is_stdout));
    let cancel = interrupt.listen()?;
    let (problem, builder) =
        judging.prepare(true, paths.iter().map(PathBuf::as_path), None, matches, cancel)?;
    if let Some(gap) = builder.settings.sandbox.iter().flat_map(|layers| layers.gaps()).next() {
        refuse!("{gap}; to grade unconfined all the same, add --sandbox off");
    }
    feedback.iter().try_for_each(|folder| feedback::prepare(folder, paths))?;
    problem.vet(cancel)?;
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
    let handed_back = feedback.iter().try_for_each(|folder| feedback::write(folder, &board));
    console.conclude(&terminal::scoreboard(&board));
    written.and(handed_back).and_then(|()| status(&board))
}

fn grade(
    problem: &impl Problem,
    builder: &Builder,
    Arguments { paths, by, judging, feedback }: &Arguments,
    repeat: &Repeat,
    console: &mut Console,
    cancel: &CancellationToken,
) -> Result<Scoreboard> {
    let mut board = Scoreboard { is_by_student: *by == By::Student, ..Scoreboard::default() };
    let own_files = &problem.outline().own_files;
    let entrants = if board.is_by_student {
        let others = judging.others().chain(feedback.as_deref()).map(files::resolve);
        let excluded: Vec<_> = others.chain(own_files.iter().cloned()).collect();
        class::list_students(paths, &excluded, &mut board.skipped)?
    } else {
        class::list_files(paths, own_files, &mut board.skipped)?
    };
    console.show_progress(entrants.len() as u64, "{pos}/{len} judged, {eta} left");
    let grading = Grading {
        problem,
        builder,
        pool: judging.options.pool(judging.verbosity.verbose),
        keep_going: judging.selection.keep_going,
        transcripts: judging.reports.transcript.as_deref(),
    };
    grading.grade(&entrants, &mut board, cancel, |repeatable| {
        repeatable
            .into_iter()
            .for_each(|(path, report)| repeat.fill_in(report, Target::Path(path)));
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
