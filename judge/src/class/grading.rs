//! Judges each entrant. They run in parallel and each one's tests in order, so nothing that one does
//! can change another's result.

use std::ops::ControlFlow;
use std::path::Path;

use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::by_student::Item;
use super::{Entrant, Scoreboard, Work, as_subfolder};
use crate::assessment::pool::Pool;
use crate::assessment::{Assessment, Problem, Report, Student};
use crate::fault::{Fault, Result};
use crate::program::{Builder, Bundle, Rank, Submission};
use crate::text;
use crate::trial::Verdict;

pub struct Grading<'a, P> {
    pub problem: &'a P,
    pub builder: &'a Builder,
    pub pool: Pool,
    pub keep_going: bool,
    pub transcripts: Option<&'a Path>,
}

impl<P: Problem> Grading<'_, P> {
    /// Adds each entrant to the scoreboard. `finish` first gets the report, if `run` can repeat it.
    pub fn grade(
        &self,
        entrants: &[Entrant],
        board: &mut Scoreboard,
        cancel: &CancellationToken,
        mut finish: impl FnMut(Option<(&Path, &mut Report)>),
    ) -> Result<()> {
        let mut reached = 0;
        let judge = async |entrant: &&Entrant, cancel: &CancellationToken| match &entrant.work {
            Work::File(path, _) => self.judge_file(path, &entrant.name, cancel).await,
            Work::Student(student, items) => {
                self.judge_student(student, items, cancel).await.map(Ok)
            }
        };
        self.pool.for_each(entrants.iter(), cancel, judge, |entrant, mut judged| {
            reached += 1;
            let report = judged.as_mut().ok().and_then(|judged| judged.as_mut().ok());
            finish(report.and_then(|report| Some((entrant.runnable(report)?, report))));
            match judged {
                Ok(Ok(report)) => board.submissions.push(report),
                Ok(Err(reason)) => board.skipped.push(entrant.left_out(reason)),
                Err(fault) => board.unjudged.push(entrant.left_out(fault)),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        board
            .unjudged
            .extend(entrants[reached..].iter().map(|entrant| entrant.left_out(Fault::Interrupted)));
        Ok(())
    }

    /// The inner `Err` says why the file is no submission.
    async fn judge_file(
        &self,
        path: &Path,
        name: &Path,
        cancel: &CancellationToken,
    ) -> Result<Result<Report, String>> {
        let read = self.problem.outline().reader(&self.builder.settings).read_file(path);
        let mut submission = match read {
            Ok(Err(reason)) => return Ok(Err(reason)),
            Ok(Ok(submission)) => Ok(submission),
            Err(fault) => Err(fault),
        };
        if let Ok(Submission::Source(source)) = &mut submission {
            source.each_try(&|source| source.name = text::name(name));
        }
        self.judge(submission, name, cancel).await.map(Ok)
    }

    /// The best of the student's programs. There is no mark while one that could not be judged might be better.
    async fn judge_student(
        &self,
        student: &Student,
        items: &[Item],
        cancel: &CancellationToken,
    ) -> Result<Report> {
        let reader = self.problem.outline().reader(&self.builder.settings);
        let mut bundle = Bundle::new(reader.excluded);
        items.iter().try_for_each(|item| item.add_to(&mut bundle))?;
        let mut found = Vec::new();
        for (file, submission) in reader.read_bundle(&bundle, Path::new(""))? {
            let Submission::Several(parts) = &submission else {
                found.push((Rank::HasMain, file, submission));
                continue;
            };
            let stubs = |source: &_| self.problem.stubs(source);
            for (rank, source) in self.builder.programs(parts, &stubs, cancel).await? {
                let file = parts
                    .own
                    .iter()
                    .find(|part| part.name == source.place)
                    .map_or(file.clone(), |part| part.saved_as.clone());
                found.push((rank, file, Submission::Source(source.into())));
            }
        }
        let has_solution = found[0].0 != Rank::Aid;
        let programs =
            found.iter().filter(|(rank, ..)| *rank != Rank::Aid || !has_solution).count();
        let (mut best, mut doubt) = (None::<Report>, None);
        for (rank, file, submission) in found {
            // What looks like a test or a grader may be the solution, but counts only if it scores.
            let is_aid = rank == Rank::Aid && has_solution;
            let path = items.iter().find_map(|item| item.path_of(&file)).unwrap_or(file.clone());
            let student = Some(Student {
                programs: programs + usize::from(is_aid),
                file: text::name(&file),
                ..student.clone()
            });
            match self
                .judge(Ok(submission), &path, cancel)
                .await
                .map(|report| Report { student, ..report })
            {
                Ok(report) if report.verdict() == Verdict::Ac => return Ok(report),
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                judged
                    if is_aid
                        && !judged.as_ref().is_ok_and(|report| report.score.points.0 > 0.0) => {}
                Ok(report) if report.verdict() != Verdict::Je => {
                    let merit =
                        |report: &Report| (report.score.points.0, report.verdict() != Verdict::Ce);
                    best = best.filter(|best| merit(best) >= merit(&report)).or(Some(report));
                }
                failed => doubt = doubt.or(Some(failed)),
            }
        }
        doubt.or(best.map(Ok)).unwrap_or(Err(Fault::Interrupted))
    }

    async fn judge(
        &self,
        submission: Result<Submission>,
        path: &Path,
        cancel: &CancellationToken,
    ) -> Result<Report> {
        let transcripts = self.transcripts.map(|folder| folder.join(as_subfolder(path)));
        let Self { problem, builder, keep_going, .. } = *self;
        let name = &text::name(path);
        let assessment =
            Assessment { problem, builder, name, keep_going, transcripts: transcripts.as_deref() };
        let judging = async {
            let program = assessment.build(&submission?, cancel).await?;
            Ok(assessment.in_sequence(&program, cancel).await?.0)
        };
        judging.instrument(assessment.span()).await.or_else(|fault| assessment.report_fault(fault))
    }
}
