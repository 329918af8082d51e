//! `grade`: many submissions, one scoreboard. Submissions run in parallel and each one's tests in
//! order, so nothing that one does can change another's result.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::Args;
use tokio_util::sync::CancellationToken;

use super::console::{Console, Verbosity};
use super::options::ProgramOptions;
use super::outputs::{self, Reports};
use super::selection::Selection;
use super::{Status, Stop, subject};
use crate::assessment::{self, Assessment, Entry, Plan, Report};
use crate::process::{self, signals::Interrupt};
use crate::program::{self, Builder};
use crate::report::{LeftOut, Results, Scoreboard, terminal};
use crate::trial::Verdict;
use crate::{files, text};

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

enum Fate {
    Judged(Box<Report>),
    Skipped(String),
    Unjudged(String),
}

pub fn main(
    Arguments { paths, selection, options, reports, verbosity }: Arguments,
) -> Result<Status, Stop> {
    let mut console = Console::open(verbosity, reports.paths().any(outputs::is_stdout));
    let settings = options.settings(true)?;
    if let Some(gap) = settings.sandbox.iter().flat_map(|layers| layers.gaps()).next() {
        return Err(anyhow!("{gap}; to grade unconfined all the same, add --sandbox off").into());
    }
    let (plan, test_files) = selection.plan(options.dialect(), settings.sandbox)?;
    let mut board = Scoreboard {
        schema: 1,
        submissions: Vec::new(),
        skipped: Vec::new(),
        unjudged: Vec::new(),
    };
    let candidates = list(&paths, &mut board.skipped)?;
    let builder = Builder::new(settings);
    // Last week's report may lie among the submissions, and may be replaced.
    let at_risk: HashSet<_> = reports.paths().map(files::resolve).collect();
    let submissions = candidates
        .iter()
        .filter(|path| at_risk.contains(&files::resolve(path)) && builder.is_program(path));
    outputs::check(
        reports.paths(),
        submissions.chain(&test_files).chain(&options.languages).map(PathBuf::as_path),
    )?;
    reports.make_transcript_folder()?;
    let mut run_command = options.run_command();
    selection.spell(&mut run_command);

    let interrupt = Interrupt::listen()?;
    console.show_progress(candidates.len() as u64, "{pos}/{len} files, {eta} left");
    let work = async |path: &&PathBuf, cancel: &CancellationToken| {
        let transcripts = reports.transcript.as_ref().map(|folder| folder.join(as_subfolder(path)));
        let fate = judge(
            path,
            &builder,
            &plan,
            &subject::file_entry(path, run_command.clone(), transcripts),
            cancel,
        )
        .await;
        console.progress.inc(1);
        fate
    };
    let mut reached = 0;
    options.pool(verbosity.verbose).for_each(
        candidates.iter(),
        &interrupt.cancel,
        work,
        |path, fate| {
            reached += 1;
            match fate {
                Fate::Judged(report) => board.submissions.push(*report),
                Fate::Skipped(reason) => board.skipped.push(left_out(path, reason)),
                Fate::Unjudged(reason) => board.unjudged.push(left_out(path, reason)),
            }
            ControlFlow::Continue(())
        },
    )?;
    board.unjudged.extend(
        candidates[reached..]
            .iter()
            .map(|path| left_out(path, process::Error::Cancelled.to_string())),
    );
    drop(builder);

    let written = reports.write(Results::Grade(&board));
    console.conclude(&format!("{}\n{}", terminal::scoreboard(&board), terminal::totals(&board)));
    let status =
        written.map_err(Stop::from).and_then(|()| status(&board)).unwrap_or_else(Stop::report);
    interrupt.honour();
    Ok(status)
}

fn status(board: &Scoreboard) -> Result<Status, Stop> {
    if board.submissions.iter().any(|report| report.verdict == Verdict::Je) {
        Ok(Status::JudgeFailed)
    } else if !board.unjudged.is_empty() {
        Ok(Status::BadCall)
    } else if board.submissions.is_empty() {
        Err(anyhow!("no submissions were found").into())
    } else {
        Ok(Status::Success)
    }
}

async fn judge(
    path: &Path,
    builder: &Builder,
    plan: &Plan,
    entry: &Entry,
    cancel: &CancellationToken,
) -> Fate {
    let unplayed = |verdict, message, diagnostics| {
        Fate::Judged(Report::unplayed(plan, entry, verdict, message, diagnostics).into())
    };
    let error = match builder.file(path, cancel).await {
        Ok(program) => {
            match (Assessment { plan, entry, program: &program }).in_sequence(cancel).await {
                Ok(report) => return Fate::Judged(report.into()),
                Err(assessment::Error::Setup(error)) => error.into(),
                Err(assessment::Error::Process(error)) => error.into(),
            }
        }
        Err(error) => error,
    };
    match error {
        program::Error::NotAProgram(reason) => Fate::Skipped(reason),
        program::Error::Compile { message, diagnostics } => {
            unplayed(Verdict::Ce, message, diagnostics)
        }
        program::Error::Refused(message)
        | program::Error::Process(process::Error::CannotStart(message)) => {
            unplayed(Verdict::Ce, message, String::new())
        }
        program::Error::Process(process::Error::Supervision(cause)) => {
            unplayed(Verdict::Je, format!("the judge failed: {cause}"), String::new())
        }
        error => Fate::Unjudged(error.to_string()),
    }
}

/// Every file once, in a fixed order.
fn list(paths: &[PathBuf], skipped: &mut Vec<LeftOut>) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.metadata().with_context(|| text::name(path))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        for entry in files::walk(path).with_context(|| text::name(path))? {
            if entry.path_is_symlink() {
                // It could lead to another student's work, or to any file of the coach's.
                skipped.push(left_out(
                    entry.path(),
                    "a symbolic link; name it on the command line to have it judged".into(),
                ));
            } else {
                found.push(entry.into_path());
            }
        }
    }
    let mut seen = HashSet::new();
    found.retain(|path| {
        seen.insert((files::resolve(files::parent(path)), path.file_name().map(ToOwned::to_owned)))
    });
    Ok(found)
}

fn left_out(path: &Path, reason: String) -> LeftOut {
    LeftOut { path: text::name(path), reason: text::printable_lines(reason.as_bytes()) }
}

/// A path that stays below whatever it is joined to.
fn as_subfolder(path: &Path) -> PathBuf {
    let kept = path.components().filter_map(|part| match part {
        Component::Normal(name) => Some(name),
        Component::ParentDir => Some("_".as_ref()),
        _ => None,
    });
    kept.collect()
}
