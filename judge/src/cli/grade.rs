//! `grade`: many submissions, one scoreboard. Submissions run in parallel and each one's tests in
//! order, so nothing that one does can change another's result.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};

use clap::Args;
use tokio_util::sync::CancellationToken;

use super::console::{Console, Verbosity};
use super::options::ProgramOptions;
use super::outputs::{self, Reports};
use super::selection::Selection;
use super::{Status, subject};
use crate::assessment::{Assessment, Entry, Plan, Report};
use crate::fault::{Blame, Fault, Result};
use crate::process::signals::Interrupt;
use crate::program::{self, Builder, Kind};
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
) -> Result<Status> {
    let mut console = Console::open(verbosity, reports.paths().any(outputs::is_stdout));
    let settings = options.settings(true)?;
    if let Some(gap) = settings.sandbox.iter().flat_map(|layers| layers.gaps()).next() {
        return Err(Fault::Setup(format!(
            "{gap}; to grade unconfined all the same, add --sandbox off"
        )));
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
    outputs::check(
        reports.paths(),
        paths.iter().chain(&test_files).chain(&options.languages).map(PathBuf::as_path),
        &builder.settings,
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
        candidates[reached..].iter().map(|path| left_out(path, Fault::Interrupted.to_string())),
    );
    drop(builder);

    let written = reports.write(Results::Grade(&board));
    console.conclude(&format!("{}\n{}", terminal::scoreboard(&board), terminal::totals(&board)));
    let status = written.and_then(|()| status(&board)).unwrap_or_else(super::status::report);
    interrupt.honour();
    Ok(status)
}

fn status(board: &Scoreboard) -> Result<Status> {
    if board.submissions.iter().any(|report| report.verdict == Verdict::Je) {
        Ok(Status::JudgeFailed)
    } else if !board.unjudged.is_empty() {
        Ok(Status::BadCall)
    } else if board.submissions.is_empty() {
        Err(Fault::setup("no submissions were found"))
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
    let judged = async {
        if let Kind::NotAProgram(reason) = program::identify(path, &builder.settings)? {
            return Ok(Fate::Skipped(reason.to_owned()));
        }
        let program = &builder.file(path, cancel).await?;
        Ok(Fate::Judged(
            Assessment { plan, entry, program, builder }.in_sequence(cancel).await?.into(),
        ))
    };
    judged.await.unwrap_or_else(|fault| match Report::of_fault(plan, entry, fault) {
        Ok(report) => Fate::Judged(report.into()),
        Err(fault) => Fate::Unjudged(fault.to_string()),
    })
}

/// Every file once, in a fixed order.
fn list(paths: &[PathBuf], skipped: &mut Vec<LeftOut>) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.metadata().or_setup(text::name(path))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        for entry in files::walk(path).or_setup(text::name(path))? {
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
