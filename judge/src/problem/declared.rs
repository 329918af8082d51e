//! What a package says of its own solutions.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Verdict, family};
use crate::text;

/// The verdicts that packages tell apart, by Kattis's names.
pub const ANY: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

/// Declared scores are written with few decimals.
const TOLERANCE: f64 = 1e-3;

pub struct Declared {
    pub path: PathBuf,
    /// Its path in the package.
    pub name: String,
    /// What is expected of it, in the package's own words.
    pub label: String,
    pub rules: Vec<Rule>,
    pub sets_time_limit: bool,
}

#[derive(Clone)]
pub struct Rule {
    /// A pattern for the names of groups or of tests. `None` is the whole problem.
    pub scope: Option<String>,
    /// It is about the one verdict of the whole, and not those of the tests.
    pub is_about_whole: bool,
    pub permitted: Vec<&'static str>,
    /// One of these must occur, if there are any.
    pub required: Vec<&'static str>,
    pub score: ScoreRule,
}

#[derive(Clone, Copy)]
pub enum ScoreRule {
    Any,
    Full,
    NotFull,
    Positive,
    /// Positive, and not full.
    Partial,
    Between(f64, f64),
}

/// The time limit is the slowest accepted solution's time, multiplied and rounded up to a step.
#[derive(Clone, Copy)]
pub struct TimeRule {
    pub multiplier: f64,
    pub step: Duration,
}

impl Default for TimeRule {
    fn default() -> Self {
        Self { multiplier: 5.0, step: Duration::from_secs(1) }
    }
}

impl TimeRule {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.step.as_secs_f64()).ceil();
        self.step * steps.clamp(1.0, 86_400.0) as u32
    }
}

impl Declared {
    pub fn new(path: PathBuf, name: &Path, label: &str) -> Self {
        let sets_time_limit = ["main", "accepted", "model_solution"].contains(&label);
        Self {
            path,
            name: text::name(name),
            label: text::name(label),
            rules: Vec::new(),
            sets_time_limit,
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            scope: None,
            is_about_whole: false,
            permitted: ANY.into(),
            required: Vec::new(),
            score: ScoreRule::Any,
        }
    }
}

impl Rule {
    pub fn only(verdict: &'static str) -> Self {
        Self::any_of(&[verdict])
    }

    /// One of them occurs, and no other failure does.
    pub fn any_of(verdicts: &[&'static str]) -> Self {
        Self {
            permitted: [&["AC"], verdicts].concat(),
            required: verdicts.into(),
            ..Self::default()
        }
    }

    pub fn full_marks() -> Self {
        Self { score: ScoreRule::Full, ..Self::only("AC") }
    }

    pub fn allows_verdicts(&self, seen: impl Iterator<Item = Verdict>) -> bool {
        let seen: Vec<_> = seen.map(family).collect();
        seen.iter().all(|name| self.permitted.contains(name))
            && (self.required.is_empty() || seen.iter().any(|name| self.required.contains(name)))
    }

    /// Where full marks are unknown, no score is held against a solution.
    pub fn allows_score(&self, points: f64, out_of: Option<f64>) -> bool {
        let is_full = out_of.map(|most| points >= most - TOLERANCE);
        match self.score {
            ScoreRule::Any => true,
            ScoreRule::Full => is_full != Some(false),
            ScoreRule::NotFull => is_full != Some(true),
            ScoreRule::Positive => points > 0.0,
            ScoreRule::Partial => points > 0.0 && is_full != Some(true),
            ScoreRule::Between(least, most) => {
                (least - TOLERANCE..=most + TOLERANCE).contains(&points)
            }
        }
    }
}
