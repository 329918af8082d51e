//! What `judge.toml` adds to a bare interactor: a name, a sample, subtasks, a validator and solutions.
//!
//! Most of the file's keys are flags, so the command line parses it, and `bare` makes a problem of
//! those keys. The others come here as a [`Description`], which completes that problem.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use cluedo_base::fault::{Result, refuse, require};
use cluedo_base::flag::Flag;
use cluedo_base::text;

use super::bare;
use super::test_set::{MAX_TESTS, TestSet};
use crate::declared::{Declared, Rule, ScoreRule};
use crate::group::{Awards, Combine, Group, Member, Worth};
use crate::policy::PartialGroups;
use crate::validator::{Command, Validator};
use crate::{Coverage, Origin, Problem, Test, Verdict};

pub const FILE_NAME: &str = "judge.toml";
/// The name of the sample's test and of its group.
pub const SAMPLE: &str = "sample";

/// A test counts once for each subtask that has it.
const MAX_MEMBERSHIPS: usize = 1_000_000;
/// Reports round a score to two decimals, and people declare what they saw.
const ROUNDING: f64 = 0.005;

#[derive(Clone, Default)]
pub struct Description {
    /// The path of the file itself.
    pub path: PathBuf,
    pub name: String,
    pub statement: Option<PathBuf>,
    pub attachments: Vec<PathBuf>,
    pub validator: Option<PathBuf>,
    pub sample: Option<TestSet>,
    pub subtasks: Vec<Subtask>,
    pub solutions: Vec<Solution>,
    /// The user named other tests than the file's, so a score is not the problem's.
    pub has_other_tests: bool,
}

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// The indices of all the subtasks whose tests it has too, directly or through others.
    pub includes: BTreeSet<usize>,
    /// `None` if it has only the tests that it includes.
    pub tests: Option<TestSet>,
}

#[derive(Clone)]
pub struct Solution {
    pub path: PathBuf,
    /// Its path as the file spells it.
    pub name: String,
    pub expected: Expected,
}

#[derive(Clone, Copy)]
pub enum Expected {
    Score(f64),
    Verdict(Verdict),
}

impl Description {
    /// `problem` has the tests that stand at the top of the file, or the default seeds.
    pub fn complete(&self, problem: &mut Problem) -> Result<()> {
        problem.policy.states_scoring = true;
        problem.name = text::name(&self.name);
        problem.policy.partial_groups = self.partial_groups();
        problem.other_files.push(self.path.clone());
        problem.other_files.extend(self.statement.clone());
        problem.other_files.extend(self.validator.clone());
        if self.has_other_tests {
            problem.coverage = Some(Coverage::OwnTests);
        }

        // Every test of a bare problem has the same arguments, and its awards mean the same.
        let model = problem.tests[0].clone();
        if !self.subtasks.is_empty() {
            self.replace_by_subtasks(problem, &model)?;
        }
        if let Some(sample) = &self.sample {
            add_sample(problem, sample, &model).map_err(|fault| fault.about("the sample"))?;
        }

        bare::require_wanted_seeds(problem)?;

        problem.solutions = self.solutions.iter().map(Solution::declared).collect();
        if let Some(path) = &self.validator {
            problem
                .validators
                .push(validator(path, problem.tests.len()));
        }
        Ok(())
    }

    /// The sample's tests, and those of each subtask.
    pub fn test_sets(&self) -> impl Iterator<Item = &TestSet> {
        let of_subtasks = self
            .subtasks
            .iter()
            .filter_map(|subtask| subtask.tests.as_ref());
        self.sample.iter().chain(of_subtasks)
    }

    /// The first of those that are declared to earn the most.
    pub fn best_solution(&self) -> Option<&Solution> {
        let score = |solution: &Solution| match solution.expected {
            Expected::Verdict(Verdict::Ac) => f64::INFINITY,
            Expected::Verdict(_) => 0.0,
            Expected::Score(points) => points,
        };
        let earning = self
            .solutions
            .iter()
            .filter(|solution| score(solution) > 0.0);
        earning.min_by(|one, other| score(other).total_cmp(&score(one)))
    }

    fn partial_groups(&self) -> PartialGroups {
        if self.subtasks.is_empty() {
            PartialGroups::ScoreChosenTests
        } else {
            PartialGroups::EarnNothing
        }
    }

    fn replace_by_subtasks(&self, problem: &mut Problem, model: &Test) -> Result<()> {
        require!(
            !matches!(model.worth.awards, Awards::Unbounded { .. }),
            "with subtasks, {} needs {}, the full marks of a test",
            Flag::Score,
            Flag::TestPoints
        );
        problem.tests.clear();
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for subtask in &self.subtasks {
            let start = problem.tests.len();
            if let Some(set) = &subtask.tests {
                let about = format!("the subtask {}", text::name(&subtask.name));
                let tests = set.tests().map_err(|fault| fault.about(about))?;
                for test in tests {
                    problem.tests.push(in_group(test, &subtask.name, model));
                }
            }
            require!(
                problem.tests.len() <= MAX_TESTS,
                "the subtasks have more than {MAX_TESTS} tests"
            );
            ranges.push(start..problem.tests.len());
        }

        problem.scoring = Group::default();
        let mut memberships = 0;
        for (index, subtask) in self.subtasks.iter().enumerate() {
            let mut parts = subtask.includes.clone();
            parts.insert(index);
            let tests: Vec<_> = parts
                .into_iter()
                .flat_map(|part| ranges[part].clone())
                .collect();
            memberships += tests.len();
            require!(
                memberships <= MAX_MEMBERSHIPS,
                "with what they include, the subtasks have more than {MAX_MEMBERSHIPS} tests"
            );
            // So `--only NAME/` plays the tests that it includes too.
            for &test in tests.iter().filter(|test| !ranges[index].contains(test)) {
                problem.tests[test]
                    .aliases
                    .push(format!("{}/", subtask.name));
            }

            let worth = Worth {
                accepted: subtask.points,
                ..model.worth.clone()
            };
            problem.scoring.members.push(Member::Group(Group {
                members: Member::tests(tests, &worth),
                combine: Combine::Min,
                ..Group::subtask(subtask.name.clone(), subtask.points, [])
            }));
        }
        problem.set_worths();
        Ok(())
    }
}

/// The test as one of a subtask or of the sample. Its file alone no longer chooses it.
fn in_group(mut test: Test, group: &str, model: &Test) -> Test {
    test.name = format!("{group}/{}", test.name);
    test.arguments.clone_from(&model.arguments);
    test.origin = match test.origin.seed() {
        Some(seed) => Origin::SharedSeed(seed),
        None => Origin::Suite,
    };
    test
}

/// Puts the sample's tests before the others, in a group that earns nothing.
pub(super) fn add_sample(problem: &mut Problem, set: &TestSet, model: &Test) -> Result<()> {
    let mut set = set.clone();
    if set.uses_seeds() || !set.has_sources() {
        set.seeds = Some(0..=0);
    }
    let mut samples = Vec::new();
    for test in set.tests()? {
        samples.push(Test {
            worth: Worth::passing(),
            ..in_group(test, SAMPLE, model)
        });
    }
    if let [only] = &mut samples[..] {
        only.name = SAMPLE.to_owned();
    }
    let count = samples.len();

    for test in &mut problem.tests {
        if samples.iter().any(|sample| sample.name == test.name) {
            refuse!("another test is called {}; rename its file", test.name);
        }
        test.origin.share_seed();
    }

    let moved: Vec<_> = (0..problem.tests.len())
        .map(|index| Some(index + count))
        .collect();
    problem.scoring.retain(&moved);
    problem.tests.splice(..0, samples);

    let sample = Group {
        name: SAMPLE.to_owned(),
        members: Member::tests(0..count, &Worth::passing()),
        ..Group::default()
    };
    let scored = std::mem::take(&mut problem.scoring);
    problem.scoring.members = vec![Member::Group(sample), Member::Group(scored)];
    Ok(())
}

fn validator(path: &Path, test_count: usize) -> Validator {
    let command = Command {
        program: path.to_owned(),
        accepts: &[0, 42],
        wants_unix_lines: false,
        calls: (0..test_count).map(|test| (test, Vec::new())).collect(),
    };
    Validator {
        name: text::file_name(path),
        command: Ok(command),
    }
}

impl Solution {
    fn declared(&self) -> Declared {
        let mut rule = Rule::default();
        let label = match self.expected {
            Expected::Score(points) => {
                rule.score = ScoreRule::Between(points - ROUNDING, points + ROUNDING);
                points.to_string()
            }
            Expected::Verdict(verdict) => {
                rule.verdict = Some(verdict);
                verdict.to_string()
            }
        };
        Declared {
            rules: vec![rule],
            ..Declared::new(self.path.clone(), self.name.as_ref(), &label)
        }
    }
}
