//! How tests add up to a score: one tree of groups for every format. No I/O.

use std::collections::HashMap;

use crate::fault::{Result, refuse, require};
use crate::flag::Flag;
use crate::flow::{Award, Verdict};
use crate::units::Points;

/// Scores that differ by less are equal. Interactors print about six decimals.
pub const TOLERANCE: f64 = 1e-6;

/// What one test came to. The verdict is AC for any award.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub award: Option<Award>,
}

/// What a test or a group passes up to the group above it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub points: f64,
}

/// What a test is worth in one group.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Worth {
    /// When it is accepted without an award.
    pub accepted: f64,
    pub rejected: f64,
    pub awards: Awards,
}

/// What points from an interactor mean.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Awards {
    /// So many are full marks. The text says where that number comes from.
    OutOf(f64, String),
    /// They count as they are, and have no known maximum.
    Unbounded,
    /// The format gives no meaning to anything but full marks here.
    #[default]
    Undefined,
}

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub combine: Combine,
    pub accepts: Accepts,
    /// Members after the first that is rejected are left out.
    pub stops_at_rejection: bool,
    /// Only the last member that was graded counts.
    pub counts_last_only: bool,
    /// Tests that must all be accepted, or the group gets nothing.
    pub requires: Vec<usize>,
    /// The most that it says it can give.
    pub cap: Option<f64>,
    pub decimals: Option<i32>,
    /// It has a line in the report.
    pub is_shown: bool,
}

#[derive(Debug, Clone)]
pub enum Member {
    Test(usize, Worth),
    Group(Group),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Combine {
    #[default]
    Sum,
    Average,
    /// The average if any test got an award, and otherwise all or nothing.
    AverageIfAwarded,
    Min,
    Max,
    /// The product of the members, times these points.
    Product(f64),
    /// Nothing unless the group is accepted; then these points, or else the sum.
    IfAccepted(Option<f64>),
    /// By the package's own grader, with these arguments.
    Custom(Vec<String>),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Accepts {
    pub if_any: bool,
    pub always: bool,
    /// A rejected group takes its worst verdict, not its first.
    pub names_worst: bool,
}

/// A question for the package's grader: its arguments, and its input.
pub type Question = (Vec<String>, String);

/// One pass over the tree, with the marks that are known so far.
pub struct Grader<'a> {
    pub marks: &'a [Option<Mark>],
    pub answers: &'a HashMap<Question, Grade>,
    /// The tests that can still change the score.
    pub needed: Vec<bool>,
    pub questions: Vec<Question>,
}

impl Worth {
    pub fn of(points: f64) -> Self {
        Self { accepted: points, ..Self::default() }
    }

    pub fn points(&self, mark: Mark) -> Result<f64> {
        Ok(match (mark.award, &self.awards) {
            _ if mark.verdict != Verdict::Ac => self.rejected,
            (Some(Award::Points(points)), Awards::Unbounded) => points,
            _ if self.accepted == 0.0 => 0.0,
            (None, _) => self.accepted,
            (Some(Award::Points(points)), Awards::OutOf(most, source)) => {
                let (given, full) = (Points(points), Points(*most));
                require!(
                    (0.0..=most + TOLERANCE).contains(&points),
                    "the interactor gave {given} points, and a test is out of {full}; {source}"
                );
                self.accepted * (points / most).min(1.0)
            }
            (Some(Award::Fraction(share)), Awards::OutOf(..)) => self.accepted * share,
            (Some(Award::Fraction(1.0)), _) => self.accepted,
            (Some(Award::Points(points)), _) if points == self.accepted => points,
            (Some(Award::Points(number) | Award::Fraction(number)), _) => {
                refuse!(
                    "the interactor gave a score of {}, where the package or {} says only pass or fail",
                    Points(number),
                    Flag::PassFail
                )
            }
        })
    }

    /// The mark's verdict, or PA for part of the points.
    pub fn verdict(&self, mark: Mark) -> Verdict {
        let share = match (mark.award, &self.awards) {
            (Some(Award::Points(points)), Awards::OutOf(most, _)) => points / most,
            (Some(Award::Fraction(share)), _) => share,
            _ => 1.0,
        };
        if mark.verdict == Verdict::Ac && share < 1.0 - TOLERANCE / 1000.0 {
            Verdict::Pa
        } else {
            mark.verdict
        }
    }
}

impl Group {
    /// Out of 100, all or nothing.
    pub fn pass_fail(members: Vec<Member>) -> Self {
        Self {
            members,
            combine: Combine::IfAccepted(Some(100.0)),
            stops_at_rejection: true,
            ..Self::default()
        }
    }

    /// Every test in it, in order, with its worth.
    pub fn tests(&self) -> Vec<(usize, &Worth)> {
        let of_member = |member| match member {
            &Member::Test(test, ref worth) => vec![(test, worth)],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    /// This group and all below it.
    pub fn groups(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.groups(),
            Member::Test(..) => Vec::new(),
        });
        [self].into_iter().chain(below).collect()
    }

    pub fn subgroups_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.members.iter_mut().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Test(..) => None,
        })
    }

    pub fn has_custom_grader(&self) -> bool {
        self.groups().iter().any(|group| matches!(group.combine, Combine::Custom(_)))
    }

    /// Renumbers the tests. Those without a new number go, and so do groups that are then empty.
    pub fn retain(&mut self, numbers: &[Option<usize>]) {
        self.requires = self.requires.iter().filter_map(|&test| numbers[test]).collect();
        self.members.retain_mut(|member| match member {
            Member::Test(test, _) => numbers[*test].map(|number| *test = number).is_some(),
            Member::Group(group) => {
                group.retain(numbers);
                !group.members.is_empty()
            }
        });
    }

    /// Full marks, if they are known.
    pub fn out_of(&self) -> Option<f64> {
        let of_member = |member: &Member| match member {
            Member::Test(_, worth) => (worth.awards != Awards::Unbounded).then_some(worth.accepted),
            Member::Group(group) => group.out_of(),
        };
        let counted = &self.members
            [if self.counts_last_only { self.members.len().saturating_sub(1) } else { 0 }..];
        let best = match (&self.combine, counted.iter().map(of_member).collect::<Option<Vec<_>>>())
        {
            (Combine::IfAccepted(Some(points)), _) => Some(*points),
            (Combine::Custom(_), _) | (_, None) => None,
            (_, Some(most)) => Some(self.combine(&most, true)),
        };
        best.into_iter().chain(self.cap).reduce(f64::min)
    }

    fn combine(&self, points: &[f64], is_accepted: bool) -> f64 {
        let (each, sum) = (points.iter().copied(), points.iter().sum::<f64>());
        let total = match self.combine {
            Combine::Sum | Combine::Custom(_) => sum,
            Combine::AverageIfAwarded if !is_accepted => 0.0,
            Combine::Average | Combine::AverageIfAwarded => sum / points.len().max(1) as f64,
            Combine::Min => each.reduce(f64::min).unwrap_or_default(),
            Combine::Max => each.reduce(f64::max).unwrap_or_default(),
            Combine::Product(worth) => worth * each.product::<f64>(),
            Combine::IfAccepted(worth) if is_accepted => worth.unwrap_or(sum),
            Combine::IfAccepted(_) => 0.0,
        };
        self.decimals
            .map_or(total, |decimals| (total * 10f64.powi(decimals)).round() / 10f64.powi(decimals))
    }
}

impl<'a> Grader<'a> {
    pub fn new(marks: &'a [Option<Mark>], answers: &'a HashMap<Question, Grade>) -> Self {
        Self { marks, answers, needed: vec![false; marks.len()], questions: Vec::new() }
    }

    /// `None` while a mark or an answer is missing.
    pub fn grade(&mut self, group: &Group) -> Result<Option<Grade>> {
        let required = group.requires.iter().map(|&test| self.marks[test].map(|mark| mark.verdict));
        if let Some(verdict) = required.clone().flatten().find(|&verdict| verdict != Verdict::Ac) {
            return Ok(Some(Grade { verdict, points: 0.0 }));
        }
        let mut is_complete = required.clone().all(|verdict| verdict.is_some());
        group.requires.iter().for_each(|&test| self.needed[test] = true);
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Group(group) => self.grade(group)?,
                Member::Test(test, worth) => {
                    self.needed[*test] = true;
                    self.marks[*test]
                        .map(|mark| {
                            Ok(Grade { verdict: mark.verdict, points: worth.points(mark)? })
                        })
                        .transpose()?
                }
            };
            is_complete &= grade.is_some();
            grades.extend(grade);
            if group.stops_at_rejection && grade.is_some_and(|grade| grade.verdict != Verdict::Ac) {
                break;
            }
        }
        Ok(is_complete.then(|| self.combine(group, &grades)).flatten())
    }

    fn combine(&mut self, group: &Group, grades: &[Grade]) -> Option<Grade> {
        if let Combine::Custom(arguments) = &group.combine {
            let lines = grades
                .iter()
                .map(|grade| format!("{} {:?}\n", kattis_name(grade.verdict), grade.points));
            let question = (arguments.clone(), lines.collect());
            let answer = self.answers.get(&question).copied();
            self.questions.extend(answer.is_none().then_some(question));
            return answer;
        }
        let grades =
            &grades[if group.counts_last_only { grades.len().saturating_sub(1) } else { 0 }..];
        let mut rejections =
            grades.iter().map(|grade| grade.verdict).filter(|&verdict| verdict != Verdict::Ac);
        let Accepts { if_any, always, names_worst } = group.accepts;
        let severity = |&verdict: &Verdict| {
            ["RTE", "TLE", "WA"].iter().position(|&name| name == kattis_name(verdict))
        };
        let is_excused = always || (if_any && rejections.clone().count() < grades.len());
        let rejection =
            if names_worst { rejections.min_by_key(severity) } else { rejections.next() };
        let rejection = rejection.filter(|_| !is_excused);
        let points: Vec<_> = grades.iter().map(|grade| grade.points).collect();
        let is_averaged = group.combine == Combine::AverageIfAwarded
            && self.marks.iter().flatten().any(|mark| mark.award.is_some());
        Some(Grade {
            verdict: rejection.unwrap_or(Verdict::Ac),
            points: group.combine(&points, rejection.is_none() || is_averaged),
        })
    }
}

/// Kattis tells fewer verdicts apart than we do.
pub fn kattis_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac | Verdict::Pa => "AC",
        Verdict::Wa | Verdict::Pe | Verdict::Qle => "WA",
        Verdict::Tle | Verdict::Ile => "TLE",
        Verdict::Re | Verdict::Mle => "RTE",
        Verdict::Ce => "CE",
        Verdict::Je => "JE",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a` is accepted, `h` gets half, `w` and `t` are rejected, and `.` has not been played.
    fn mark(letter: char) -> Option<Mark> {
        let verdict =
            [('a', Verdict::Ac), ('h', Verdict::Ac), ('w', Verdict::Wa), ('t', Verdict::Tle)];
        let award = (letter == 'h').then_some(Award::Fraction(0.5));
        verdict.into_iter().find(|row| row.0 == letter).map(|(_, verdict)| Mark { verdict, award })
    }

    #[test]
    fn each_rule_gives_its_score_and_needs_only_its_tests() {
        let worth = Worth { awards: Awards::OutOf(1.0, String::new()), ..Worth::of(10.0) };
        let group = |combine, stops_at_rejection| {
            let members = (1..4).map(|test| Member::Test(test, worth.clone())).collect();
            Group { members, combine, stops_at_rejection, ..Group::default() }
        };
        let dependent = Group { requires: vec![0], ..group(Combine::Sum, false) };
        for (group, marks, points, needed) in [
            (group(Combine::Sum, false), ".awh", Some(15.0), "-+++"),
            (group(Combine::Sum, true), ".aw.", Some(10.0), "-++-"),
            (group(Combine::Sum, true), "..wa", None, "-++-"),
            (group(Combine::Average, false), ".awh", Some(5.0), "-+++"),
            (group(Combine::Min, true), ".aha", Some(5.0), "-+++"),
            (group(Combine::Max, false), ".wht", Some(5.0), "-+++"),
            (group(Combine::IfAccepted(None), true), ".aaa", Some(30.0), "-+++"),
            (group(Combine::IfAccepted(Some(7.0)), true), ".at.", Some(0.0), "-++-"),
            (
                Group { decimals: Some(2), ..group(Combine::Average, false) },
                ".aaw",
                Some(6.67),
                "-+++",
            ),
            (
                Group { counts_last_only: true, ..group(Combine::Sum, false) },
                ".wah",
                Some(5.0),
                "-+++",
            ),
            (dependent.clone(), "aaaa", Some(30.0), "++++"),
            (dependent.clone(), ".aaa", None, "++++"),
            (dependent, "w...", Some(0.0), "----"),
        ] {
            let (known, answers) = (marks.chars().map(mark).collect::<Vec<_>>(), HashMap::new());
            let mut grader = Grader::new(&known, &answers);
            assert_eq!(grader.grade(&group).unwrap().map(|grade| grade.points), points, "{marks}");
            let found: String =
                grader.needed.iter().map(|&is_needed| if is_needed { '+' } else { '-' }).collect();
            assert_eq!(found, needed, "{marks}");
        }
    }
}
