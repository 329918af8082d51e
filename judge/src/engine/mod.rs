//! Judges one solution on a problem's tests. Results are taken in the tests' order, so the report
//! is the same however many are played at once.

pub mod check;
mod problem;
mod report;
pub mod scoring;
pub mod tally;

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use tokio_util::sync::CancellationToken;
use tracing::Instrument;

pub use problem::{Outline, Problem};
pub use report::{
    CheckedSolution, GroupResult, Histogram, Queries, Report, Score, Student, TestResult,
};

use crate::fault::{Blame, CompileError, Fault, Result};
use crate::flow::{Explanation, Spool, Spooled, Transcript};
use crate::problem::Verdict;
use crate::process::pool::{self, Pool};
use crate::program::{Builder, Program, Submission};
use crate::text;

pub struct Assessment<'a, P> {
    pub problem: &'a P,
    pub builder: &'a Builder,
    /// The solution, as its user knows it.
    pub name: &'a str,
    /// Play even the tests that cannot change the score.
    pub keep_going: bool,
    pub transcripts: Option<&'a Path>,
}

/// The tests that have been recorded.
struct Progress<P: Problem> {
    tally: P::Tally,
    results: Vec<TestResult>,
    /// No test before this one is still wanted.
    next: usize,
}

impl<P: Problem> Assessment<'_, P> {
    pub fn span(&self) -> tracing::Span {
        tracing::info_span!("submission", path = %self.name)
    }

    pub async fn build(
        &self,
        submission: &Submission,
        cancel: &CancellationToken,
    ) -> Result<Program> {
        let stubs = |source: &_| self.problem.stubs(source);
        match submission {
            Submission::Executable(path) => self.builder.executable(path.clone()),
            Submission::Source(source) => self.builder.build(source, stubs, cancel).await,
            Submission::Several(parts) => {
                let source = self.builder.only_program(parts, &stubs, cancel).await?;
                self.builder.build(&source, stubs, cancel).await
            }
        }
    }

    /// Calls `announce` with each result, in the tests' order.
    pub fn in_parallel(
        &self,
        program: &Program,
        pool: Pool,
        cancel: &CancellationToken,
        mut announce: impl FnMut(&TestResult),
    ) -> Result<(Report, P::Tally)> {
        let (progress, spool) = (Mutex::new(self.start()), &Spool::default());
        let locked = || progress.lock().expect("a panic ends the judge");
        let play = async |&test: &usize, cancel: &CancellationToken| {
            let is_wanted = self.wants(&locked(), test);
            if is_wanted { Some(self.play(program, test, spool, cancel).await) } else { None }
        };
        let take = |test, played: Option<Result<_>>| {
            let mut progress = locked();
            // An earlier test may have made this one needless while it was being played.
            if let Some(played) = played.filter(|_| test == progress.next) {
                announce(self.record(&mut progress, played?)?);
            }
            Ok(if progress.next < self.count() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        };
        pool.for_each(0..self.count(), cancel, play, take)?;
        let progress = progress.into_inner().expect("a panic ends the judge");
        pool::runtime()?.block_on(self.conclude(progress, program, cancel))
    }

    pub async fn in_sequence(
        &self,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<(Report, P::Tally)> {
        let (mut progress, spool) = (self.start(), &Spool::default());
        while progress.next < self.count() {
            let played = self.play(program, progress.next, spool, cancel).await?;
            self.record(&mut progress, played)?;
        }
        self.conclude(progress, program, cancel).await
    }

    /// The report of a fault that has a verdict: CE or JE. Any other fault is passed on.
    pub fn report_fault(&self, fault: Fault) -> Result<Report> {
        let headline = text::printable_lines(fault.to_string().as_bytes());
        let (verdict, error) = match fault {
            Fault::Solution(error) => (Verdict::Ce, *error),
            Fault::Judge(_) => (Verdict::Je, CompileError::default()),
            Fault::Setup(_) | Fault::Interrupted => return Err(fault),
        };
        let CompileError { diagnostics, first_error: detail, hint, language, is_refusal, .. } =
            error;
        let explanation =
            Explanation { headline, detail, hint, diagnostics, ..Explanation::default() };
        Ok(Report {
            language,
            is_refusal,
            ..self.report(self.problem.unplayed(verdict), explanation, Vec::new())
        })
    }

    fn count(&self) -> usize {
        self.problem.outline().tests.len()
    }

    fn start(&self) -> Progress<P> {
        Progress { tally: self.problem.tally(), results: Vec::new(), next: 0 }
    }

    fn wants(&self, progress: &Progress<P>, test: usize) -> bool {
        let has_failed = progress.results.last().is_some_and(|last| last.verdict == Verdict::Je);
        !has_failed && (self.keep_going || self.problem.needs(&progress.tally, test))
    }

    async fn play(
        &self,
        program: &Program,
        test: usize,
        spool: &Spool,
        cancel: &CancellationToken,
    ) -> Result<(P::Trial, Option<Spooled>)> {
        let name = &self.problem.outline().tests[test];
        tracing::debug!("test {name}");
        let mut transcript = match self.transcripts {
            Some(folder) => fs::create_dir_all(folder)
                .and_then(|()| Transcript::drafted_in(folder))
                .or_setup(format!("cannot write in {}", text::name(folder)))?,
            None => Transcript::default(),
        };
        let playing = self.problem.play(program, test, &mut transcript, cancel);
        let trial = playing.instrument(tracing::info_span!("test", %name)).await?;
        Ok((
            trial,
            spool.add(transcript).or_setup(format!("cannot write the transcript of {name}"))?,
        ))
    }

    /// Records the next test.
    fn record<'p>(
        &self,
        progress: &'p mut Progress<P>,
        (trial, transcript): (P::Trial, Option<Spooled>),
    ) -> Result<&'p TestResult> {
        let result = self.problem.record(&mut progress.tally, progress.next, trial);
        tracing::info!(test = %result.name, verdict = %result.verdict, cpu = ?result.usage.cpu, "judged");
        if let Some((folder, transcript)) = self.transcripts.zip(transcript) {
            transcript.save(&Transcript::path(folder, &result.name))?;
        }
        progress.results.push(result);
        let mut later = progress.next + 1..self.count();
        progress.next = later.find(|&test| self.wants(progress, test)).unwrap_or(self.count());
        Ok(&progress.results[progress.results.len() - 1])
    }

    async fn conclude(
        &self,
        Progress { tally, results, .. }: Progress<P>,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<(Report, P::Tally)> {
        if cancel.is_cancelled() {
            return Err(Fault::Interrupted);
        }
        if results
            .first()
            .is_some_and(|first| matches!(first.verdict, Verdict::Re | Verdict::Pe | Verdict::Wa))
        {
            self.builder.check_runtime(program, cancel).await?;
        }
        let (score, mut explanation) = self.problem.conclude(&tally, program, cancel).await?;
        explanation.warnings = program.warnings.clone().filter(|_| explanation.failure.is_some());
        let language = program.source.as_ref().map(|source| source.language.name.clone());
        Ok((
            Report {
                language,
                style: Some(program.style),
                ..self.report(score, explanation, results)
            },
            tally,
        ))
    }

    fn report(&self, score: Score, explanation: Explanation, tests: Vec<TestResult>) -> Report {
        let outline = self.problem.outline();
        Report {
            problem: outline.name.clone(),
            path: self.name.to_owned(),
            student: None,
            language: None,
            style: None,
            score,
            explanation,
            reproduce: None,
            skipped_tests: self.count() - tests.len(),
            tests,
            seed: outline.seed,
            coverage: outline.coverage,
            sandbox: self.builder.settings.sandbox.map(|layers| layers.names()).unwrap_or_default(),
            is_refusal: false,
        }
    }
}
