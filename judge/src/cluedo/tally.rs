//! Adds up trials, in the plan's order, into a score.

use std::ops::ControlFlow;

use tokio_util::sync::CancellationToken;

use super::trial::Trial;
use super::{dialect, explain};
use crate::assessment::{Assessment, NamedTest, Report, TestResult};
use crate::cluedo::game::{Histogram, Subtask};
use crate::fault::{Fault, Result};
use crate::text;
use crate::trial::Verdict;

pub struct Tally<'a> {
    assessment: Assessment<'a>,
    results: Vec<TestResult>,
    histogram: Histogram,
    /// The first test that ended early, which loses every subtask.
    fatal: Option<(&'a NamedTest, Trial)>,
    /// The first test with a case over the target, if nothing was fatal before that case.
    over: Option<(&'a NamedTest, Trial)>,
    has_extras: bool,
}

impl<'a> Tally<'a> {
    pub fn new(assessment: Assessment<'a>) -> Self {
        Self {
            assessment,
            results: Vec::new(),
            histogram: Histogram::new(),
            fatal: None,
            over: None,
            has_extras: false,
        }
    }

    /// Breaks once no point is left to win.
    pub fn add(&mut self, test: &'a NamedTest, trial: Trial) -> ControlFlow<()> {
        let verdict = trial.verdict();
        self.results.push(TestResult {
            name: test.name.clone(),
            verdict,
            cases: test.test.len(),
            max_queries: trial.record.worst,
            cpu_ms: trial.usage.cpu.as_millis() as u64,
            wall_ms: trial.usage.wall.as_millis() as u64,
            memory_kib: trial.usage.memory.as_kib(),
            message: explain::message(&trial, self.assessment.rules()),
        });
        for (&theories, &cases) in &trial.record.histogram {
            *self.histogram.entry(theories).or_default() += cases;
        }
        self.has_extras |= trial.record.has_extras;
        if trial.record.first_over.is_some() && self.over.is_none() && self.fatal.is_none() {
            self.over = Some((test, trial.clone()));
        }
        if verdict == Verdict::Je || (trial.cause.is_some() && self.fatal.is_none()) {
            self.fatal = Some((test, trial));
        }
        let goes_on =
            verdict != Verdict::Je && (self.fatal.is_none() || self.assessment.plan.keep_going);
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn latest(&self) -> &TestResult {
        self.results.last().expect("a test was just added")
    }

    pub async fn report(self, cancel: &CancellationToken) -> Result<Report> {
        if cancel.is_cancelled() {
            return Err(Fault::Interrupted);
        }
        let Assessment { plan, entry, program, builder } = self.assessment;
        if self
            .results
            .first()
            .is_some_and(|first| matches!(first.verdict, Verdict::Re | Verdict::Pe | Verdict::Wa))
        {
            builder.check_runtime(program, cancel).await?;
        }
        let rules = self.assessment.rules();
        let decisive = self.fatal.as_ref().or(self.over.as_ref());
        let verdict = decisive.map_or(Verdict::Ac, |(_, trial)| trial.verdict());
        let verdict_of = |subtask: Subtask| match &self.fatal {
            _ if verdict != Verdict::Je && self.over.is_some() && subtask.limit == rules.target => {
                Verdict::Qle
            }
            Some(_) => verdict,
            None => Verdict::Ac,
        };
        let mut report = Report::new(plan, entry, verdict, verdict_of);
        report.max_queries =
            self.results.iter().map(|result| result.max_queries).max().unwrap_or_default();
        if let Some((test, trial)) = decisive {
            let earlier = self.over.as_ref().map(|(_, trial)| trial);
            report.message = format!(
                "test {}, {}",
                test.name,
                explain::message(trial, rules).unwrap_or_default()
            );
            report.hint = dialect::hint(program, trial, rules, cancel)
                .await?
                .or_else(|| explain::hint(program, trial, earlier));
            report.failure = explain::failure(program, &test.name, trial, rules);
            report.reproduce = Some(text::command(entry.command.join(test.selector.as_slice())));
        } else {
            report.message = format!(
                "every case was solved; the worst took {}",
                text::count(report.max_queries, "theory")
            );
        }
        Ok(Report {
            language: program.language.as_ref().map(|language| language.name.clone()),
            style: Some(program.style),
            skipped_tests: plan.tests.len() - self.results.len(),
            tests: self.results,
            histogram: self.histogram,
            asks_after_zero: self.has_extras,
            ..report
        })
    }
}
