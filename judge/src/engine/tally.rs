//! The marks so far, and the score and verdicts that they come to.

use std::collections::HashMap;

use super::scoring::{Question, Scoring, Subtotal};
use super::{GroupResult, Score};
use crate::fault::Result;
use crate::flow::interactive::jury::Trial;
use crate::problem::group::{Group, TOLERANCE};
use crate::problem::{Definition, Outcome, Verdict};
use crate::units::Points;

pub struct Tally {
    pub outcomes: Vec<Option<Outcome>>,
    pub needed: Vec<bool>,
    /// What happened in each test that did not get full marks.
    pub messages: HashMap<usize, String>,
    /// The first of those tests. Any other can be played again.
    pub first_failure: Option<(usize, Trial)>,
}

pub type Answers = HashMap<Question, Subtotal>;

impl Tally {
    pub fn new(tests: usize) -> Self {
        Self {
            outcomes: vec![None; tests],
            needed: vec![true; tests],
            messages: HashMap::new(),
            first_failure: None,
        }
    }

    /// Call after a rejection, which is all that can make a test needless.
    pub fn update_needed(&mut self, scoring: &Group) {
        let no_answers = Answers::new();
        let mut grader = Scoring::new(&self.outcomes, &no_answers);
        if grader.add_up(scoring).is_ok() {
            self.needed = grader.needed;
        }
    }

    /// Also returns the test that decided the verdict. With `is_partial`, the tests are only some of
    /// the problem's, and a solution that passes them all is AC.
    pub fn score(
        &self,
        definition: &Definition,
        answers: &Answers,
        is_partial: bool,
    ) -> Result<(Score, Option<usize>)> {
        let (mut groups, mut decisive) = (Vec::new(), None);
        for (group, id) in
            definition.scoring.groups().into_iter().filter(|group| group.is_shown).zip(1..)
        {
            let (result, failure) = self.result(definition, group, answers, is_partial)?;
            decisive = decisive.or(failure.filter(|_| result.out_of.0 > 0.0));
            groups.push(GroupResult { id, ..result });
        }
        let (whole, failure) = self.result(definition, &definition.scoring, answers, is_partial)?;
        let decisive = decisive.or(failure).filter(|_| whole.verdict != Verdict::Ac);
        let verdict =
            decisive.and_then(|test| self.verdict(definition, test)).unwrap_or(whole.verdict);
        Ok((
            Score { verdict, points: whole.points, out_of: whole.out_of, groups, queries: None },
            decisive,
        ))
    }

    fn verdict(&self, definition: &Definition, test: usize) -> Option<Verdict> {
        Some(definition.tests[test].worth.verdict(self.outcomes[test]?))
    }

    /// Also returns the first test that cost it points.
    fn result(
        &self,
        definition: &Definition,
        group: &Group,
        answers: &Answers,
        is_partial: bool,
    ) -> Result<(GroupResult, Option<usize>)> {
        let grade = Scoring::new(&self.outcomes, answers).add_up(group)?;
        let tests =
            group.requires.iter().copied().chain(group.tests().into_iter().map(|(test, _)| test));
        let mut failures = tests.filter(|test| self.messages.contains_key(test));
        // A group that an earlier failure kept from being played takes that failure's verdict.
        let failure = failures.next().or(self
            .first_failure
            .as_ref()
            .map(|first| first.0)
            .filter(|_| grade.is_none()));
        let points = grade.map_or(0.0, |grade| grade.points);
        let out_of = group.out_of();
        let is_full = match out_of {
            Some(most) if most > 0.0 && !is_partial => points >= most - TOLERANCE,
            _ => failure.is_none(),
        };
        let failure = failure.filter(|_| !is_full);
        let verdict = match (failure, grade) {
            _ if is_full => Verdict::Ac,
            (Some(test), _) => self.verdict(definition, test).unwrap_or(Verdict::Pa),
            (None, Some(grade)) if grade.verdict != Verdict::Ac => grade.verdict,
            (None, _) => Verdict::Pa,
        };
        let (points, out_of) = (Points(points), Points(out_of.unwrap_or(points).max(points)));
        Ok((
            GroupResult {
                id: 0,
                name: group.name.clone(),
                verdict,
                points,
                out_of,
                query_limit: None,
            },
            failure,
        ))
    }
}

pub fn unplayed(scoring: &Group, verdict: Verdict) -> Score {
    let out_of = |group: &Group| Points(group.out_of().unwrap_or_default());
    let shown = scoring.groups().into_iter().filter(|group| group.is_shown).zip(1..);
    let groups = shown.map(|(group, id)| GroupResult {
        id,
        name: group.name.clone(),
        verdict,
        points: Points(0.0),
        out_of: out_of(group),
        query_limit: None,
    });
    Score {
        verdict,
        points: Points(0.0),
        out_of: out_of(scoring),
        groups: groups.collect(),
        queries: None,
    }
}
