//! Holds a package's own solutions to what the package says of them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::tally::Tally;
use super::{Assessment, CheckedSolution, Problem, Report};
use crate::fault::{Fault, Result};
use crate::flow::Verdict;
use crate::flow::interactive::External;
use crate::problem::group::{Grade, Grader, Group, kattis_name};
use crate::process::pool::Pool;
use crate::program::{Builder, Program, Submission};
use crate::text;

/// The verdicts that packages tell apart, by Kattis's names.
pub const ANY: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

/// Declared scores are written with few decimals.
const TOLERANCE: f64 = 1e-3;

/// For the solutions from which the time limit is derived.
const GENEROUS_TIME: Duration = Duration::from_secs(60);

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
    fn limit(self, slowest: Duration) -> Duration {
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

    fn allows_verdicts(&self, seen: impl Iterator<Item = Verdict>) -> bool {
        let seen: Vec<_> = seen.map(kattis_name).collect();
        seen.iter().all(|name| self.permitted.contains(name))
            && (self.required.is_empty() || seen.iter().any(|name| self.required.contains(name)))
    }

    /// Where full marks are unknown, no score is held against a solution.
    fn allows_score(&self, points: f64, out_of: Option<f64>) -> bool {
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

/// `*` stands for any part of one name, and `{a,b}` for a choice.
pub fn matches_glob(pattern: &str, name: &str) -> bool {
    let piece = |letter| match letter {
        '*' => "[^/]*".to_owned(),
        '{' => "(?:".to_owned(),
        '}' => ")".to_owned(),
        ',' => "|".to_owned(),
        other => regex_lite::escape(&other.to_string()),
    };
    regex_lite::Regex::new(&format!("^(?:{})$", pattern.chars().map(piece).collect::<String>()))
        .is_ok_and(|regex| regex.is_match(name))
}

pub struct Checking<'a> {
    pub problem: &'a External,
    pub builder: &'a Builder,
    pub pool: Pool,
    /// Set if the time limit is to be derived.
    pub time_rule: Option<TimeRule>,
}

impl Checking<'_> {
    /// Calls `announce` with each solution's result, and returns the time limit if it was derived.
    pub fn check(
        &self,
        solutions: &[Declared],
        cancel: &CancellationToken,
        mut announce: impl FnMut(CheckedSolution),
    ) -> Result<Option<Duration>> {
        let (first, rest): (Vec<_>, Vec<_>) = solutions
            .iter()
            .partition(|solution| solution.sets_time_limit && self.time_rule.is_some());
        let mut built = Vec::new();
        let build = async |solution: &&Declared, cancel: &CancellationToken| {
            self.build(solution, cancel).await
        };
        // All are built before any is timed, so that no core waits for the limit.
        self.pool.for_each(
            first.iter().chain(&rest).copied(),
            cancel,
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
        let split = built
            .iter()
            .filter(|(solution, _)| solution.sets_time_limit && self.time_rule.is_some())
            .count();
        let (first, rest) = built.split_at_mut(split);
        let slowest = self.play_all(first, Some(GENEROUS_TIME), cancel, &mut announce)?;
        let derived = self.time_rule.filter(|_| !first.is_empty()).map(|rule| rule.limit(slowest));
        self.play_all(rest, derived, cancel, &mut announce)?;
        if cancel.is_cancelled() { Err(Fault::Interrupted) } else { Ok(derived) }
    }

    fn assessment<'a>(
        &'a self,
        solution: &'a Declared,
        keep_going: bool,
    ) -> Assessment<'a, External> {
        Assessment {
            problem: self.problem,
            builder: self.builder,
            name: &solution.name,
            keep_going,
            transcripts: None,
        }
    }

    async fn build(&self, solution: &Declared, cancel: &CancellationToken) -> Result<Program> {
        let mut submission =
            self.problem.outline().reader(&self.builder.settings).read(&solution.path)?;
        self.problem.definition.constants.apply_to(&mut submission);
        match &mut submission {
            Submission::Source(source) => source.name = solution.name.clone(),
            Submission::Several(parts) => parts.folder = solution.name.clone().into(),
            Submission::Executable(_) => {}
        }
        let assessment = self.assessment(solution, false);
        assessment.build(&submission, cancel).instrument(assessment.span()).await
    }

    /// Returns the longest time that any of them took on a test.
    fn play_all(
        &self,
        built: &mut [(&Declared, Program)],
        time: Option<Duration>,
        cancel: &CancellationToken,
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
            cancel,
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
        let assessment = self.assessment(solution, keep_going);
        let (report, tally) =
            assessment.in_sequence(program, cancel).instrument(assessment.span()).await?;
        let agrees = report.verdict() != Verdict::Je
            && solution.rules.iter().all(|rule| self.obeys(rule, &tally));
        Ok((report, agrees))
    }

    fn obeys(&self, rule: &Rule, tally: &Tally) -> bool {
        let (definition, answers) = (&self.problem.definition, self.problem.answers());
        let verdicts = |tests: Vec<usize>| {
            tests.into_iter().filter_map(|test| Some(tally.marks[test]?.verdict))
        };
        let is_obeyed_by = |group: &Group| {
            let grade = Grader::new(&tally.marks, &answers).grade(group).ok().flatten();
            let Some(Grade { verdict, points }) = grade else { return false };
            let tests = group.tests().into_iter().map(|(test, _)| test).collect();
            let are_allowed = if rule.is_about_whole {
                rule.allows_verdicts([verdict].into_iter())
            } else {
                rule.allows_verdicts(verdicts(tests))
            };
            are_allowed && rule.allows_score(points, group.out_of())
        };
        let Some(scope) = &rule.scope else { return is_obeyed_by(&definition.scoring) };
        let mut groups = definition.scoring.groups();
        groups.retain(|group| !group.name.is_empty() && matches_glob(scope, &group.name));
        if !groups.is_empty() {
            return groups.into_iter().all(is_obeyed_by);
        }
        let is_in_scope = |name: &str| {
            Path::new(name).ancestors().any(|path| matches_glob(scope, &path.to_string_lossy()))
        };
        rule.allows_verdicts(verdicts(
            (0..definition.tests.len())
                .filter(|&test| is_in_scope(&definition.tests[test].name))
                .collect(),
        ))
    }
}

fn result(solution: &Declared, judged: Result<(Report, bool)>) -> CheckedSolution {
    let expected = (!solution.rules.is_empty()).then(|| solution.label.clone());
    let judged = judged.map_err(|fault| text::printable_lines(fault.to_string().as_bytes()));
    CheckedSolution { path: solution.name.clone(), expected, judged }
}
