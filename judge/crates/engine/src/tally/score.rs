//! Turns a full [`Tally`] into a [`Score`]: each group's points and verdict, and the decisive test.
//!
//! The decisive test is the failure that gives the solution its verdict, and that the report explains.
//! `scoring` does the arithmetic.

use cluedo_base::fault::Result;
use cluedo_base::units::Points;
use cluedo_problem::group::{Awards, Combine, Group, TOLERANCE};
use cluedo_problem::policy::PartialGroups;
use cluedo_problem::{Test, Verdict};

use super::Tally;
use crate::report::{GroupResult, Queries, Score, WithoutSubtasks};
use crate::scoring::Subtotal;

/// People see no more than these, unless the package states a finer precision.
const USUAL_DECIMALS: usize = 2;

impl<'a> Tally<'a> {
    /// The final score. It also sets `decisive`.
    pub(crate) fn score(&mut self) -> Result<Score> {
        let mut failures = self.failures.iter();
        if let Some((&test, _)) = failures.find(|(_, trial)| trial.outcome.verdict == Verdict::Je) {
            self.decisive = Some(test);
            return Ok(self.unplayed(Verdict::Je));
        }

        // The first subtask that lost points decides. One that is worth nothing cannot lose any.
        let mut score = self.unplayed(Verdict::Ac);
        let mut decisive = None;
        for (result, group) in score.groups.iter_mut().zip(self.shown()) {
            let failure = self.fill_in(result, group)?;
            if decisive.is_none() && result.out_of != Some(Points(0.0)) {
                decisive = failure;
            }
        }

        let mut whole = blank(&self.problem.scoring, 0, Verdict::Ac);
        let failure = self.fill_in(&mut whole, &self.problem.scoring)?;
        self.decisive = match whole.verdict {
            Verdict::Ac => None,
            _ => decisive.or(failure),
        };

        score.verdict = match self.decisive {
            Some(test) => self.verdict(test, self.failures[&test].outcome),
            None => whole.verdict,
        };
        if score.verdict == Verdict::Ac
            && let Some((test, trial)) = self.undecided.take()
        {
            self.failures.insert(test, trial);
            self.decisive = Some(test);
            return Ok(self.unplayed(Verdict::Un));
        }

        if !score.is_forfeited() {
            score.points = self.round(whole.points);
        }
        score.out_of = whole.out_of.map(|most| self.round(most));
        Ok(score)
    }

    /// To the package's precision. Like Python's `round`, it takes a tie to the even number.
    fn round(&self, Points(exact): Points) -> Points {
        match self.problem.decimals {
            Some(decimals) => Points(format!("{exact:.decimals$}").parse().unwrap_or(exact)),
            None => Points(exact),
        }
    }

    /// A group that got more than the maximum that the package states for it, which is the
    /// package's mistake. Its host keeps the score.
    pub(crate) fn over_its_cap(&self) -> Option<&'a Group> {
        for group in self.problem.scoring.groups() {
            if let Some(cap) = group.cap
                && let Ok(Some(subtotal)) = self.scoring().add_up(group)
                && subtotal.points > cap + TOLERANCE
            {
                return Some(group);
            }
        }
        None
    }

    /// No points, and this verdict for every group.
    pub(crate) fn unplayed(&self, verdict: Verdict) -> Score {
        let numbered = self.shown().zip(1..);
        let stated_decimals = self.problem.decimals.unwrap_or_default();

        Score {
            verdict,
            points: Points(0.0),
            out_of: self.problem.scoring.out_of().map(Points),
            objective: self.problem.objective,
            decimals: stated_decimals.max(USUAL_DECIMALS),
            groups: numbered
                .map(|(group, place)| blank(group, place, verdict))
                .collect(),
            queries: self.referee_queries(),
            counted: (self.counted.worst > 0).then_some(self.counted),
            without_subtasks: self.without_subtasks(),
        }
    }

    fn without_subtasks(&self) -> Option<WithoutSubtasks> {
        if self.shown().next().is_some() {
            return None;
        }

        let problem = self.problem;
        let drops_shares = |test: &Test| matches!(test.worth.awards, Awards::AllOrNothing(..));
        match problem.scoring.combine {
            Combine::Average | Combine::AverageIfAwarded => Some(WithoutSubtasks::Average),
            _ if problem.policy.states_scoring => None,
            Combine::IfAccepted(_) => Some(WithoutSubtasks::AllOrNothing),
            Combine::Min if problem.tests.iter().all(drops_shares) => {
                Some(WithoutSubtasks::AllOrNothing)
            }
            _ => None,
        }
    }

    /// `None` unless the problem's referee counts queries.
    fn referee_queries(&self) -> Option<Queries> {
        let counts = self
            .outcomes
            .iter()
            .flatten()
            .map(|outcome| outcome.queries);
        Some(Queries {
            noun: self.problem.query_noun?,
            limit: self.problem.scoring.query_limit?,
            worst: counts.max().unwrap_or_default(),
            histogram: self.histogram.clone(),
        })
    }

    /// The groups that reports list as subtasks.
    fn shown(&self) -> impl Iterator<Item = &'a Group> + use<'a> {
        self.problem
            .scoring
            .groups()
            .into_iter()
            .filter(|group| group.is_shown)
    }

    /// Gives a group its points and its verdict, and returns a test that cost it points.
    fn fill_in(&self, result: &mut GroupResult, group: &Group) -> Result<Option<usize>> {
        let subtotal = self.scoring().add_up(group)?;
        let failure = self.failure_in(group, subtotal);
        let points = subtotal.map_or(0.0, |subtotal| subtotal.points);
        result.points = Points(points);
        result.out_of = group.out_of().map(|most| Points(most.max(points)));

        // Where only some of the tests were chosen, passing them all is full marks. A package's
        // group that lacks a test is worth nothing instead.
        let goes_by_points = self.problem.coverage.is_none()
            || self.problem.policy.partial_groups == PartialGroups::EarnNothing;
        let is_full = match group.out_of() {
            Some(most) if most > 0.0 && goes_by_points => points >= most - TOLERANCE,
            _ => failure.is_none(),
        };
        if is_full {
            result.verdict = Verdict::Ac;
            return Ok(None);
        }

        result.verdict = match (failure, subtotal) {
            (Some((_, verdict)), _) => verdict,
            (None, Some(subtotal)) if subtotal.verdict != Verdict::Ac => subtotal.verdict,
            (None, _) => Verdict::Pa,
        };
        Ok(failure.map(|(test, _)| test))
    }

    /// The first or the shortest test that failed by this group's rules, with its verdict there. If the
    /// group earned nothing, a test that got part of its points is not the cause.
    fn failure_in(&self, group: &Group, subtotal: Option<Subtotal>) -> Option<(usize, Verdict)> {
        let mut tests: Vec<_> = group.requires.iter().map(|&(test, _)| test).collect();
        tests.extend(group.tests().into_iter().map(|(test, _)| test));
        if subtotal.is_none() {
            // A group that an earlier failure kept from being played takes that failure's verdict.
            tests.extend(self.failures.keys());
        }

        let failures = tests.into_iter().filter_map(|test| {
            let verdict = self.verdict_in(group, test, self.failures.get(&test)?.outcome);
            (verdict != Verdict::Ac).then_some((test, verdict))
        });
        let has_no_points = subtotal.is_some_and(|subtotal| subtotal.points == 0.0);
        failures.min_by_key(|&(test, verdict)| {
            let is_not_the_cause = has_no_points && verdict == Verdict::Pa;
            (is_not_the_cause, self.dialogue_length(test))
        })
    }
}

/// A group's result with no points. `place` is its number, unless the package gives one.
fn blank(group: &Group, place: usize, verdict: Verdict) -> GroupResult {
    GroupResult {
        id: group.id.unwrap_or(place),
        name: group.name.clone(),
        verdict,
        points: Points(0.0),
        out_of: group.out_of().map(Points),
        query_limit: group.query_limit,
    }
}
