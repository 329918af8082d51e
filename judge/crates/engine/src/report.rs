//! The result of judging one solution, from which every report format is made.
//!
//! A [`Report`] is plain data, and every string in it is already safe to print. The engine fills in
//! the score and the explanation. The caller adds what only it knows: the student, and the commands
//! that repeat a failure.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use cluedo_base::units::Points;
use cluedo_problem::{Coverage, Objective, Verdict};
use cluedo_process::Usage;
use cluedo_program::{Standard, Style};

use crate::flow::Explanation;

pub struct Report {
    pub problem: String,
    /// The solution, as its user knows it.
    pub path: String,
    pub student: Option<Student>,
    pub language: Option<String>,
    pub style: Option<Style>,
    pub standard: Option<Standard>,
    pub score: Score,
    pub explanation: Explanation,
    /// A command that repeats the failure.
    pub reproduce: Option<String>,
    /// How to repeat it with no judge.
    pub debugging: Option<String>,
    pub tests: Vec<TestResult>,
    pub skipped_tests: usize,
    pub seed: Option<u64>,
    /// Set if the user chose only some of the tests.
    pub coverage: Option<Coverage>,
    /// The names of the sandbox's layers that confined the solution.
    pub sandbox: Vec<&'static str>,
}

/// Whose work it is.
#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    /// Empty if the download gives none.
    pub id: String,
    pub is_late: bool,
    /// How many programs the work holds. The best counts.
    pub programs: usize,
    /// The program that counts, by the student's own name for it.
    pub file: String,
    /// The mark in the gradebook, such as `16.00 out of 20.00`. The teacher may have given it.
    pub mark: Option<String>,
    /// A command that grades only this student again.
    pub regrade: Option<String>,
    /// Within the feedback folder.
    pub page: PathBuf,
}

impl Student {
    /// Tells two students of one name apart.
    pub fn label(&self) -> String {
        if self.id.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}

/// One of a package's own solutions.
pub struct CheckedSolution {
    pub path: String,
    /// In the package's own words.
    pub expected: Option<String>,
    /// Its report, or why it could not be built here.
    pub judged: Result<Report, String>,
    /// `None` if nothing is expected of it, or it was not judged.
    pub agrees: Option<bool>,
    pub time_limit: Option<Duration>,
}

pub struct Score {
    pub verdict: Verdict,
    pub points: Points,
    /// `None` if the problem has no maximum.
    pub out_of: Option<Points>,
    pub objective: Objective,
    /// The most decimals that people are shown of any points.
    pub decimals: usize,
    pub groups: Vec<GroupResult>,
    /// For a problem whose referee counts them.
    pub queries: Option<Queries>,
    /// For any other, if the solution marks its queries.
    pub counted: Option<Counted>,
    /// Set if the score could be taken for that of a contest whose subtasks the judge was not given.
    pub without_subtasks: Option<WithoutSubtasks>,
}

/// How the tests make a score that knows no subtasks.
#[derive(Clone, Copy, PartialEq)]
pub enum WithoutSubtasks {
    Average,
    AllOrNothing,
}

impl Score {
    /// Where lower is better, a failed test would improve the total, so there is none.
    pub fn is_forfeited(&self) -> bool {
        self.objective == Objective::Minimize && self.verdict != Verdict::Ac
    }
}

/// The most lines with `?` that a solution wrote before one with `!`, in the tests that it passed.
#[derive(Clone, Copy, Default)]
pub struct Counted {
    pub worst: u32,
    /// It does not cover so many tests, whose dialogues were too long to record.
    pub unrecorded_tests: usize,
}

pub struct GroupResult {
    pub id: usize,
    pub name: String,
    pub verdict: Verdict,
    pub points: Points,
    pub out_of: Option<Points>,
    pub query_limit: Option<u32>,
}

/// How many cases took each number of queries.
pub type Histogram = BTreeMap<u32, u64>;

pub struct Queries {
    /// The problem's own word for a query.
    pub noun: &'static str,
    pub worst: u32,
    /// The lowest of the groups' limits.
    pub limit: u32,
    pub histogram: Histogram,
}

pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    pub message: Option<String>,
    /// What a contestant may be told of it.
    pub public_message: Option<String>,
    /// The referee's last line, if it accepted.
    pub remark: Option<String>,
    /// What the referee awarded, if it scores tests.
    pub points: Option<Points>,
    /// Its points, and the most that it can earn. `None` if only its group has points.
    pub earned: Option<(Points, Option<Points>)>,
    pub cases: Option<usize>,
    pub max_queries: Option<u32>,
}

impl TestResult {
    /// Whether it passed with a score that its verdict does not tell.
    pub fn has_own_score(&self) -> bool {
        let has_no_maximum = matches!(self.earned, Some((_, None)));
        self.verdict == Verdict::Pa || (self.verdict == Verdict::Ac && has_no_maximum)
    }
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        self.score.verdict
    }

    pub fn has_score(&self) -> bool {
        self.verdict().has_score() && !self.score.is_forfeited()
    }

    /// A number that is greater for the better of two reports.
    pub fn merit(&self) -> f64 {
        if self.score.is_forfeited() {
            return f64::NEG_INFINITY;
        }
        self.score.objective.merit(self.score.points.rounded())
    }

    /// Such as `50/100`. Not every report has one.
    pub fn score_text(&self) -> Option<String> {
        if !self.has_score() {
            return None;
        }
        Some(self.points_text(self.score.points, self.score.out_of))
    }

    /// Whether the referee awarded points for any test.
    pub fn has_scored_tests(&self) -> bool {
        self.tests.iter().any(|test| test.points.is_some())
    }

    pub fn group_text(&self, group: &GroupResult) -> String {
        self.points_text(group.points, group.out_of)
    }

    pub fn test_text(&self, test: &TestResult) -> Option<String> {
        test.earned
            .map(|(points, most)| self.points_text(points, most))
    }

    fn points_text(&self, points: Points, most: Option<Points>) -> String {
        points.of(most, self.score.decimals)
    }

    /// The most queries that one case took, if that is known of every test that was played.
    pub fn worst_queries(&self) -> Option<u32> {
        if let Some(queries) = &self.score.queries {
            return Some(queries.worst);
        }

        let counted = self.score.counted?;
        let are_accepted = self.tests.iter().all(|test| test.verdict.is_accepted());
        (are_accepted && counted.unrecorded_tests == 0).then_some(counted.worst)
    }

    /// Its name on a scoreboard.
    pub fn label(&self) -> String {
        match &self.student {
            Some(student) => student.label(),
            None => self.path.clone(),
        }
    }

    /// The command that judges it again.
    pub fn repeat_command(&self) -> Option<&String> {
        let regrade = self
            .student
            .as_ref()
            .and_then(|student| student.regrade.as_ref());
        regrade.or(self.reproduce.as_ref())
    }

    pub fn slowest_test(&self) -> Option<&TestResult> {
        self.tests.iter().max_by_key(|test| test.usage.cpu)
    }

    /// The most that any one test used.
    pub fn peak_usage(&self) -> Usage {
        self.tests
            .iter()
            .map(|test| test.usage)
            .fold(Usage::default(), Usage::max)
    }
}
