//! Holds a package's own solutions to what the package says of them.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::scoring::{Scoring, Subtotal};
use super::tally::Tally;
use super::{Assessment, CheckedSolution, Engine, Report};
use crate::fault::{Fault, Result};
use crate::problem::Verdict;
use crate::problem::declared::{Declared, Rule, TimeRule, matches_glob};
use crate::problem::group::Group;
use crate::process::pool::Pool;
use crate::program::{Job, Program, Submission};
use crate::text;

/// The limit for the solutions whose times set the real limit.
const GENEROUS_TIME: Duration = Duration::from_secs(60);

pub struct Checking<'a> {
    pub engine: &'a Engine,
    pub job: Job<'a>,
    pub pool: Pool,
    /// Set if the package states no time limit, so that it must be worked out from its solutions.
    pub time_rule: Option<TimeRule>,
}

impl Checking<'_> {
    /// Calls `announce` with each solution's result, and returns the time limit if it was derived.
    pub fn check(
        &self,
        solutions: &[Declared],
        mut announce: impl FnMut(CheckedSolution),
    ) -> Result<Option<Duration>> {
        let sets_limit = |solution: &Declared| solution.sets_time_limit && self.time_rule.is_some();
        let (first, rest): (Vec<_>, Vec<_>) = solutions.iter().partition(|it| sets_limit(it));
        let mut built = Vec::new();
        let build = async |solution: &&Declared, cancel: &CancellationToken| {
            self.build(solution, cancel).await
        };
        // All are built before any is timed, so that no core waits for the limit.
        self.pool.for_each(
            first.iter().chain(&rest).copied(),
            self.job.cancel,
            build,
            |solution, program| {
                match program {
                    Ok(program) => built.push((solution, program)),
                    Err(fault @ (Fault::Solution(_) | Fault::Setup(_))) => {
                        announce(result(solution, Err(fault)))
                    }
                    Err(fault) => return Err(fault),
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let split = built.partition_point(|(solution, _)| sets_limit(solution));
        let (first, rest) = built.split_at_mut(split);
        let slowest = self.play_all(first, Some(GENEROUS_TIME), &mut announce)?;
        let derived = self.time_rule.filter(|_| !first.is_empty()).map(|rule| rule.limit(slowest));
        self.play_all(rest, derived, &mut announce)?;
        if self.job.cancel.is_cancelled() { Err(Fault::Interrupted) } else { Ok(derived) }
    }

    fn assessment<'a>(
        &'a self,
        solution: &'a Declared,
        cancel: &'a CancellationToken,
    ) -> Assessment<'a> {
        let usual = Assessment::new(self.engine, self.job, &solution.name);
        Assessment { explains: false, ..usual.under(cancel) }
    }

    async fn build(&self, solution: &Declared, cancel: &CancellationToken) -> Result<Program> {
        let assessment = self.assessment(solution, cancel);
        let mut submission = assessment.reader().read(&solution.path)?;
        self.engine.problem.constants.apply_to(&mut submission);
        match &mut submission {
            Submission::Source(source) => source.name = solution.name.clone(),
            Submission::Several(parts) => parts.folder = solution.name.clone().into(),
            Submission::Executable(_) => {}
        }
        assessment.build(&submission).instrument(assessment.span()).await
    }

    /// Returns the longest time that any of them took on a test.
    fn play_all(
        &self,
        built: &mut [(&Declared, Program)],
        time: Option<Duration>,
        announce: &mut impl FnMut(CheckedSolution),
    ) -> Result<Duration> {
        let limits = built.iter_mut().filter_map(|(_, program)| program.spec.limits.as_mut());
        limits.for_each(|limits| limits.cpu = time.unwrap_or(limits.cpu));
        let play = async |(solution, program): &&(&Declared, Program),
                          cancel: &CancellationToken| {
            let judged = self.play(solution, program, false, cancel).await?;
            // What is required of it may lie in a test that the score did not need.
            if !judged.1 && judged.0.skipped_tests > 0 {
                self.play(solution, program, true, cancel).await
            } else {
                Ok(judged)
            }
        };
        let mut slowest = Duration::ZERO;
        self.pool.for_each(
            built.iter(),
            self.job.cancel,
            play,
            |(solution, _), judged: Result<(Report, bool)>| {
                let judged = judged.map_err(|fault| fault.about(&solution.name))?;
                slowest = slowest.max(judged.0.peak_usage().cpu);
                announce(result(solution, Ok(judged)));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(slowest)
    }

    /// Also says whether the solution agrees with its rules.
    async fn play(
        &self,
        solution: &Declared,
        program: &Program,
        keep_going: bool,
        cancel: &CancellationToken,
    ) -> Result<(Report, bool)> {
        let assessment = Assessment { keep_going, ..self.assessment(solution, cancel) };
        let (report, tally) = assessment.in_sequence(program).instrument(assessment.span()).await?;
        let agrees = report.verdict() != Verdict::Je
            && solution.rules.iter().all(|rule| self.obeys(rule, &tally));
        Ok((report, agrees))
    }

    fn obeys(&self, rule: &Rule, tally: &Tally) -> bool {
        let problem = &self.engine.problem;
        let verdicts = |tests: Vec<usize>| {
            tests.into_iter().filter_map(|test| Some(tally.outcomes[test]?.verdict))
        };
        let is_obeyed_by = |group: &Group| {
            let subtotal =
                Scoring::new(&tally.outcomes, &tally.answers).add_up(group).ok().flatten();
            let Some(Subtotal { verdict, points }) = subtotal else { return false };
            let tests = group.tests().into_iter().map(|(test, _)| test).collect();
            let are_allowed = if rule.is_about_whole {
                rule.allows_verdicts([verdict].into_iter())
            } else {
                rule.allows_verdicts(verdicts(tests))
            };
            are_allowed && rule.allows_score(points, group.out_of())
        };
        let Some(scope) = &rule.scope else { return is_obeyed_by(&problem.scoring) };
        let mut groups = problem.scoring.groups();
        groups.retain(|group| !group.name.is_empty() && matches_glob(scope, &group.name));
        if !groups.is_empty() {
            return groups.into_iter().all(is_obeyed_by);
        }
        let is_in_scope = |name: &str| {
            Path::new(name).ancestors().any(|path| matches_glob(scope, &path.to_string_lossy()))
        };
        rule.allows_verdicts(verdicts(
            (0..problem.tests.len())
                .filter(|&test| is_in_scope(&problem.tests[test].name))
                .collect(),
        ))
    }
}

fn result(solution: &Declared, judged: Result<(Report, bool)>) -> CheckedSolution {
    let expected = (!solution.rules.is_empty()).then(|| solution.label.clone());
    let judged = judged.map_err(|fault| text::printable_lines(fault.to_string().as_bytes()));
    CheckedSolution { path: solution.name.clone(), expected, judged }
}
