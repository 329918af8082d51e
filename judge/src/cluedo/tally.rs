//! Adds up trials into a score. Each test is played once, and decides both subtasks.

use super::game::{Scheme, Subtask};
use super::trial::Trial;
use crate::engine::{GroupResult, Histogram, Queries, Score};
use crate::problem::Verdict;
use crate::units::Points;

/// Trials are kept with their tests' indices.
#[derive(Default)]
pub struct Tally {
    /// The first test that ended early, which loses every subtask.
    pub fatal: Option<(usize, Trial)>,
    /// The first test with a case over the target, if nothing was fatal before that case.
    pub over: Option<(usize, Trial)>,
    pub worst: u32,
    pub asks_after_zero: bool,
    histogram: Histogram,
}

impl Tally {
    pub fn add(&mut self, test: usize, trial: Trial) {
        for (&theories, &cases) in &trial.record.histogram {
            *self.histogram.entry(theories).or_default() += cases;
        }
        self.worst = self.worst.max(trial.record.worst);
        self.asks_after_zero |= trial.record.has_extras;
        if trial.record.first_over.is_some() && self.over.is_none() && self.fatal.is_none() {
            self.over = Some((test, trial.clone()));
        }
        if trial.cause.is_some() && self.fatal.is_none() {
            self.fatal = Some((test, trial));
        }
    }

    /// The test that the verdict is about.
    pub fn decisive(&self) -> Option<&(usize, Trial)> {
        self.fatal.as_ref().or(self.over.as_ref())
    }

    pub fn score(&self, scheme: Scheme) -> Score {
        let verdict = self.decisive().map_or(Verdict::Ac, |(_, trial)| trial.verdict());
        self.score_by(scheme, verdict, |subtask| match (&self.over, &self.fatal) {
            (Some(_), _) if subtask.limit == scheme.target() => Verdict::Qle,
            (_, Some(_)) => verdict,
            (_, None) => Verdict::Ac,
        })
    }

    pub fn score_by(
        &self,
        scheme: Scheme,
        verdict: Verdict,
        verdict_of: impl Fn(Subtask) -> Verdict,
    ) -> Score {
        let group = |subtask @ Subtask { id, limit, points }| GroupResult {
            id: id.into(),
            name: if id == 0 { "your limit".to_owned() } else { format!("subtask {id}") },
            verdict: verdict_of(subtask),
            points: Points(if verdict_of(subtask) == Verdict::Ac { points.into() } else { 0.0 }),
            out_of: Points(points.into()),
            query_limit: Some(limit),
        };
        let groups: Vec<_> = scheme.subtasks().into_iter().map(group).collect();
        let histogram = self.histogram.clone();
        Score {
            verdict,
            points: Points(groups.iter().map(|group| group.points.0).sum()),
            out_of: Points(groups.iter().map(|group| group.out_of.0).sum()),
            groups,
            queries: Some(Queries {
                noun: "theory",
                worst: self.worst,
                limit: scheme.target(),
                histogram,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluedo::game::{CaseLog, Record, Rules};
    use crate::flow::Cause;
    use crate::process::Exit;

    /// `o` has a case over the target, `c` crashes, and `b` does both.
    fn trial(letter: char) -> Trial {
        let first_over = "ob".contains(letter).then(CaseLog::default);
        let cause = "cb".contains(letter).then_some(Cause::Crash(Exit::Code(1)));
        Trial {
            record: Record { first_over, ..Record::default() },
            cause,
            ..Trial::unplayed(Rules::strict(20))
        }
    }

    #[test]
    fn a_long_case_costs_one_subtask_and_any_other_failure_both() {
        use Verdict::{Ac, Qle, Re};
        for (tests, verdicts, points, decisive) in [
            ("...", [Ac, Ac, Ac], 100.0, None),
            (".oo", [Qle, Ac, Qle], 50.0, Some(1)),
            (".cc", [Re, Re, Re], 0.0, Some(1)),
            ("o.c", [Re, Re, Qle], 0.0, Some(2)),
            ("c.o", [Re, Re, Re], 0.0, Some(0)),
            ("..b", [Re, Re, Qle], 0.0, Some(2)),
        ] {
            let mut tally = Tally::default();
            tests.chars().enumerate().for_each(|(test, letter)| tally.add(test, trial(letter)));
            let score = tally.score(Scheme::Both);
            assert_eq!(
                [score.verdict, score.groups[0].verdict, score.groups[1].verdict],
                verdicts,
                "{tests}"
            );
            assert_eq!(
                (score.points.0, tally.decisive().map(|found| found.0)),
                (points, decisive),
                "{tests}"
            );
        }
    }
}
