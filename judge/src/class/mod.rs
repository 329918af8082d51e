//! Grades many submissions. They run in parallel and each one's tests in order, so nothing that one
//! does can change another's result.

mod by_file;

use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};

use tokio_util::sync::CancellationToken;
use tracing::Instrument;

pub use by_file::list_files;

use crate::assessment::pool::Pool;
use crate::assessment::{Assessment, Problem, Report};
use crate::fault::{Fault, Result};
use crate::program::Builder;
use crate::text;

#[derive(Default)]
pub struct Scoreboard {
    pub submissions: Vec<Report>,
    /// Files that are no submissions.
    pub skipped: Vec<LeftOut>,
    /// Submissions that the set-up kept from being judged, or that an interruption came before.
    pub unjudged: Vec<LeftOut>,
}

pub struct LeftOut {
    pub path: String,
    pub reason: String,
}

impl LeftOut {
    fn new(path: &Path, reason: impl ToString) -> Self {
        Self {
            path: text::name(path),
            reason: text::printable_lines(reason.to_string().as_bytes()),
        }
    }
}

pub struct Grading<'a, P> {
    pub problem: &'a P,
    pub builder: &'a Builder,
    pub pool: Pool,
    pub keep_going: bool,
    pub transcripts: Option<&'a Path>,
}

impl<P: Problem> Grading<'_, P> {
    /// Adds each file to the scoreboard. `finish` gets its report first, if it has one.
    pub fn grade(
        &self,
        files: &[PathBuf],
        board: &mut Scoreboard,
        cancel: &CancellationToken,
        mut finish: impl FnMut(&Path, Option<&mut Report>),
    ) -> Result<()> {
        let mut reached = 0;
        let judge =
            async |path: &&PathBuf, cancel: &CancellationToken| self.judge(path, cancel).await;
        self.pool.for_each(files.iter(), cancel, judge, |path, mut judged| {
            reached += 1;
            finish(path, judged.as_mut().ok().and_then(|judged| judged.as_mut().ok()));
            match judged {
                Ok(Ok(report)) => board.submissions.push(report),
                Ok(Err(reason)) => board.skipped.push(LeftOut::new(path, reason)),
                Err(fault) => board.unjudged.push(LeftOut::new(path, fault)),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        board
            .unjudged
            .extend(files[reached..].iter().map(|path| LeftOut::new(path, Fault::Interrupted)));
        Ok(())
    }

    /// The inner `Err` says why the file is no submission.
    async fn judge(
        &self,
        path: &Path,
        cancel: &CancellationToken,
    ) -> Result<Result<Report, String>> {
        let transcripts = self.transcripts.map(|folder| folder.join(as_subfolder(path)));
        let Self { problem, builder, keep_going, .. } = *self;
        let name = &text::name(path);
        let assessment =
            Assessment { problem, builder, name, keep_going, transcripts: transcripts.as_deref() };
        let judging = async {
            let submission = match problem.outline().reader(&builder.settings).read_file(path)? {
                Ok(submission) => submission,
                Err(reason) => return Ok(Err(reason)),
            };
            let program = assessment.build(&submission, cancel).await?;
            Ok(Ok(assessment.in_sequence(&program, cancel).await?.0))
        };
        judging
            .instrument(assessment.span())
            .await
            .or_else(|fault| assessment.report_fault(fault).map(Ok))
    }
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
