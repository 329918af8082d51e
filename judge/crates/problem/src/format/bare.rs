//! A problem that is only an interactor, with test files or seeds, as the command line describes it.
//!
//! `Bare` holds what the user said. Reading it refuses the settings that do not go together, finds the
//! tests, and scores them all in one group.
//!
//! A convention is the way in which an interactor is started and gives its verdict. A tester is a
//! contest's testing tool: an interactor that starts the solution itself.

use std::path::Path;

use cluedo_base::fault::{Result, refuse, require};
use cluedo_base::flag::Flag;
use cluedo_base::text;
use itertools::Itertools;

use super::test_set::{DEFAULT_SEEDS, TestSet};
use crate::Convention::{Cms, Kattis, Plain, Runjury, Testlib};
use crate::grading::GraderFiles;
use crate::group::{Awards, Combine, Group, Member, Worth};
use crate::interaction::Interaction;
use crate::{Convention, Objective, Problem, Programs, SolutionIo, Test};

#[derive(Clone)]
pub struct Bare<'a> {
    pub interactor: &'a Path,
    /// The rest of a tester's command.
    pub command: Option<Vec<String>>,
    /// They follow the convention's arguments.
    pub arguments: &'a [String],
    pub interaction: Interaction,

    pub convention: Option<Convention>,
    pub solution_io: Option<SolutionIo>,
    pub checker: Option<&'a Path>,
    /// A right solution, which makes the answers that the tests lack.
    pub model: Option<&'a Path>,
    pub grader_files: GraderFiles,
    pub tests: &'a TestSet,
    /// Full marks on one test.
    pub test_points: Option<f64>,
    /// The user wants no score between nothing and full marks.
    pub is_pass_fail: bool,
    pub objective: Objective,
}

/// How the tests of a bare problem make its score.
#[derive(Clone, Copy)]
enum Scoring {
    /// 100 if every test is accepted, and otherwise nothing.
    PassFail,
    /// The same, where a test that gets less than so many points counts as failed.
    AllOrNothing(f64),
    /// The sum of the interactor's points, which have no known maximum.
    Sum,
    /// The average percentage, where full marks on a test are so many points.
    OutOf(f64),
    /// The same, where a rejected test counts as 0 even if no test gave points.
    Average(f64),
    /// The percentage of the worst test, as in a subtask.
    Worst,
}

impl<'a> Bare<'a> {
    /// With no other option.
    pub fn of(interactor: &'a Path, tests: &'a TestSet) -> Self {
        Self {
            interactor,
            command: None,
            arguments: &[],
            interaction: Interaction::default(),
            convention: None,
            solution_io: None,
            checker: None,
            model: None,
            grader_files: GraderFiles::default(),
            tests,
            test_points: None,
            is_pass_fail: false,
            objective: Objective::Maximize,
        }
    }

    /// `usual` gives the convention to assume if the user named none.
    pub fn read(&self, usual: impl FnOnce() -> Result<Convention>) -> Result<Problem> {
        let convention = match self.convention {
            Some(named) => named,
            None => usual()?,
        };
        self.refuse_conflicts(convention)?;

        let scoring = self.scoring(convention);
        let mut tests = self.read_tests()?;
        for test in &mut tests {
            test.worth = scoring.worth();
            test.arguments = self.arguments.to_vec();
        }

        if convention == Runjury && self.checker.is_none() {
            require_answers(&tests)?;
        }

        let stem = self
            .interactor
            .file_stem()
            .unwrap_or(self.interactor.as_os_str());
        let problem = Problem {
            name: text::name(stem),
            scoring: scoring.group(tests.len(), convention),
            tests,
            programs: self.programs(convention),
            ..Problem::default()
        };
        require_wanted_seeds(&problem)?;
        Ok(problem)
    }

    /// Refuses a setting that means nothing under the convention, or that contradicts another.
    fn refuse_conflicts(&self, convention: Convention) -> Result<()> {
        let interaction = &self.interaction;

        require!(
            self.grader_files == GraderFiles::default(),
            "{} and {} go only with a grader",
            Flag::GraderInput,
            Flag::GraderOutput
        );
        if self.checker.is_some() {
            only_for(Flag::Checker, &[Testlib, Cms, Runjury], convention)?;
        }
        if self.model.is_some() {
            only_for(Flag::Model, &[Testlib], convention)?;
        }
        if self.test_points.is_some() {
            require!(
                interaction.score.is_some() || matches!(convention, Testlib | Kattis),
                "{} goes only with {}, or with {} testlib or kattis",
                Flag::TestPoints,
                Flag::Score,
                Flag::Convention
            );
        }
        if interaction.passes > 1 {
            only_for(Flag::Passes, &[Plain, Testlib, Kattis], convention)?;
        }
        if interaction.processes > 1 {
            only_for(Flag::Processes, &[Cms], convention)?;
        }
        if self.solution_io.is_some() {
            only_for(Flag::UserIo, &[Cms], convention)?;
        }
        if interaction.accept.is_some() {
            only_for(Flag::Accept, &[Plain], convention)?;
        }
        if interaction.reject.is_some() {
            only_for(Flag::Reject, &[Plain], convention)?;
        }
        if interaction.score.is_some() {
            only_for(Flag::Score, &[Plain], convention)?;
        }
        require!(
            !interaction.is_tester || matches!(convention, Plain | Runjury),
            "{} goes only with {} plain or runjury",
            Flag::Tester,
            Flag::Convention
        );
        Ok(())
    }

    fn programs(&self, convention: Convention) -> Programs {
        let solution_io = match convention {
            Cms => self.solution_io.unwrap_or(SolutionIo::AssumedStandard),
            _ => SolutionIo::Standard,
        };

        Programs {
            interactor: Some(self.interactor.to_owned()),
            convention,
            // Kattis's is chosen only for the library, whose verdicts leave no doubt.
            is_convention_assumed: self.convention.is_none() && convention != Kattis,
            arguments: self.command.clone(),
            interaction: self.interaction.clone(),
            solution_io,
            checker: self.checker.map(Path::to_owned),
            model: self.model.map(Path::to_owned),
            ..Programs::default()
        }
    }

    /// A problem is pass-fail only if its interactor is known to give no points, since any later test
    /// could bring some.
    fn scoring(&self, convention: Convention) -> Scoring {
        let has_score_pattern = self.interaction.score.is_some();
        // A manager's share is never more than 1.
        let full_marks = self.test_points.or((convention == Cms).then_some(1.0));
        if self.is_pass_fail
            && let Some(most) = full_marks
        {
            return Scoring::AllOrNothing(most);
        }

        let gives_no_points = matches!(convention, Plain | Runjury) && !has_score_pattern;
        if self.is_pass_fail || gives_no_points {
            return Scoring::PassFail;
        }

        // The library gives no score for a whole share, so the results cannot show whether it gives any.
        let is_library = self.convention.is_none() && convention == Kattis;
        let is_cost = self.objective == Objective::Minimize && convention != Cms;
        match self.test_points {
            Some(most) if is_library => Scoring::Average(most),
            None if is_library => Scoring::Worst,
            Some(most) => Scoring::OutOf(most),
            None if has_score_pattern || is_cost => Scoring::Sum,
            None => Scoring::OutOf(1.0),
        }
    }

    fn read_tests(&self) -> Result<Vec<Test>> {
        let mut set = self.tests.clone();
        // A generator that is the only source of tests is run for each seed, even if it takes none.
        if set.generators.len() == 1 && set.files.is_empty() && set.inputs.is_empty() {
            set.seeds.get_or_insert(DEFAULT_SEEDS);
        }
        set.tests()
    }
}

impl Scoring {
    /// What each test is worth.
    fn worth(self) -> Worth {
        let source = format!("{} says what full marks are", Flag::TestPoints);
        match self {
            Self::PassFail => Worth::of(100.0),
            Self::AllOrNothing(most) => Worth {
                awards: Awards::AllOrNothing(most, source),
                ..Worth::of(100.0)
            },
            Self::Sum => Worth {
                awards: Awards::Unbounded { is_required: true },
                ..Worth::default()
            },
            Self::Worst => Self::OutOf(1.0).worth(),
            Self::OutOf(most) | Self::Average(most) => Worth {
                awards: Awards::OutOf(most, source),
                ..Worth::of(100.0)
            },
        }
    }

    /// The one group that holds all the tests.
    fn group(self, test_count: usize, convention: Convention) -> Group {
        let members = Member::tests(0..test_count, &self.worth());
        let combine = match (self, convention) {
            (Self::PassFail, _) => return Group::pass_fail(members),
            (Self::Sum, _) => Combine::Sum,
            (Self::Worst | Self::AllOrNothing(_), _) => Combine::Min,
            (Self::Average(_), _) | (Self::OutOf(_), Plain | Cms) => Combine::Average,
            // Under the other conventions, only the results show whether the interactor gives points.
            (Self::OutOf(_), _) => Combine::AverageIfAwarded,
        };
        Group {
            members,
            combine,
            stops_at_rejection: matches!(self, Self::Worst | Self::AllOrNothing(_)),
            ..Group::default()
        }
    }
}

/// Refuses `flag` unless `convention` is among those that it is for.
fn only_for(flag: Flag, allowed: &[Convention], convention: Convention) -> Result<()> {
    let names = allowed
        .iter()
        .map(|each| format!("{each:?}").to_lowercase())
        .join(" or ");
    require!(
        allowed.contains(&convention),
        "{flag} is only for {} {names}",
        Flag::Convention
    );
    Ok(())
}

/// Without an answer, an interactor that wrote nothing would seem to accept.
fn require_answers(tests: &[Test]) -> Result<()> {
    match tests.iter().find(|test| test.answer.is_none()) {
        Some(test) => refuse!(
            "test {} has no answer with which to compare what the interactor writes; put a .ans file beside it, or name a compare script with {}",
            test.name,
            Flag::Checker
        ),
        None => Ok(()),
    }
}

/// Refuses a tester's command that has `{seed}`, if a test has no seed.
pub(super) fn require_wanted_seeds(problem: &Problem) -> Result<()> {
    let mut command = problem.programs.arguments.iter().flatten();
    let wants_seed = command.any(|word| word.contains("{seed}"));
    require!(
        !wants_seed
            || problem
                .tests
                .iter()
                .all(|test| test.origin.seed().is_some()),
        "{{seed}} does not go with {}, nor with another test that has no seed",
        Flag::Tests
    );
    Ok(())
}
