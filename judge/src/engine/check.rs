//! Holds a package's own solutions to what the package says of them.

use std::path::Path;
use std::time::Duration;

use fast_glob::glob_match;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::scoring::Subtotal;
use super::tally::Tally;
use super::{Assessment, CheckedSolution, Engine, Report};
use crate::fault::{Fault, Result};
use crate::problem::Verdict;
use crate::problem::declared::{Declared, Rule, TimeRule};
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
    /// Each solution's result, and the time limit if it was derived. Calls `progress` for each result.
    pub fn check(
        &self,
        solutions: &[Declared],
        progress: impl Fn() + Sync,
    ) -> Result<(Vec<CheckedSolution>, Option<Duration>)> {
        let sets_limit = |solution: &Declared| solution.sets_time_limit && self.time_rule.is_some();
        let build = async |&solution: &&Declared, cancel: &CancellationToken| match self
            .build(solution, cancel)
            .await
        {
            Err(fault @ (Fault::Judge(_) | Fault::Interrupted)) => Err(fault),
            built => Ok(built),
        };
        // All are built before any is timed, so that no core waits for the limit.
        let built = self.pool.map(solutions.iter(), self.job.cancel, build)?;
        let (first, rest): (Vec<_>, _) =
            solutions.iter().zip(built).partition(|it| sets_limit(it.0));
        let mut checked = self.play_all(first, Some(GENEROUS_TIME), &progress)?;
        let times =
            checked.iter().filter_map(|it| Some(it.judged.as_ref().ok()?.0.peak_usage().cpu));
        let derived = self.time_rule.zip(times.max()).map(|(rule, slowest)| rule.limit(slowest));
        checked.extend(self.play_all(rest, derived, &progress)?);
        Ok((checked, derived))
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

    fn play_all(
        &self,
        mut built: Vec<(&Declared, Result<Program>)>,
        time: Option<Duration>,
        progress: &(impl Fn() + Sync),
    ) -> Result<Vec<CheckedSolution>> {
        let limits = built.iter_mut().filter_map(|it| it.1.as_mut().ok()?.spec.limits.as_mut());
        limits.for_each(|limits| limits.cpu = time.unwrap_or(limits.cpu));
        let play = async |(solution, built): &(&Declared, Result<Program>),
                          cancel: &CancellationToken| {
            let judged = match built {
                Ok(program) => Ok(self
                    .play(solution, program, cancel)
                    .await
                    .map_err(|it| it.about(&solution.name))?),
                Err(fault) => Err(text::printable_lines(fault.to_string().as_bytes())),
            };
            progress();
            let expected = (!solution.rules.is_empty()).then(|| solution.label.clone());
            Ok(CheckedSolution { path: solution.name.clone(), expected, judged })
        };
        self.pool.map(built.into_iter(), self.job.cancel, play)
    }

    /// Also says whether the solution agrees with its rules.
    async fn play(
        &self,
        solution: &Declared,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<(Report, bool)> {
        let judge = async |keep_going| {
            let assessment = Assessment { keep_going, ..self.assessment(solution, cancel) };
            let (report, tally) =
                assessment.in_sequence(program).instrument(assessment.span()).await?;
            let agrees = report.verdict() != Verdict::Je
                && solution.rules.iter().all(|rule| self.obeys(rule, &tally));
            Ok((report, agrees))
        };
        match judge(false).await {
            // What is required of it may lie in a test that the score did not need.
            Ok((report, false)) if report.skipped_tests > 0 => judge(true).await,
            judged => judged,
        }
    }

    fn obeys(&self, rule: &Rule, tally: &Tally) -> bool {
        let problem = &self.engine.problem;
        let verdicts = |tests: Vec<usize>| {
            tests.into_iter().filter_map(|test| Some(tally.outcomes[test]?.verdict))
        };
        let is_obeyed_by = |group: &Group| {
            let subtotal = tally.scoring().add_up(group).ok().flatten();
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
        groups.retain(|group| !group.name.is_empty() && glob_match(scope, &group.name));
        if !groups.is_empty() {
            return groups.into_iter().all(is_obeyed_by);
        }
        let is_in_scope = |name: &str| {
            Path::new(name)
                .ancestors()
                .any(|path| glob_match(scope, path.as_os_str().as_encoded_bytes()))
        };
        rule.allows_verdicts(verdicts(
            (0..problem.tests.len())
                .filter(|&test| is_in_scope(&problem.tests[test].name))
                .collect(),
        ))
    }
}
