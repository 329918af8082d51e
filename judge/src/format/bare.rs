//! A problem that is only an interactor, with tests or seeds.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::test_files;
use crate::fault::{Blame, Result, require};
use crate::flag::Flag;
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::problem::{Convention, Input, Origin, Problem, Test};
use crate::{files, text};

const ANSWERS: [&str; 3] = ["ans", "a", "out"];

pub struct Bare<'a> {
    pub interactor: &'a Path,
    pub convention: Option<Convention>,
    pub checker: Option<&'a Path>,
    /// If there are none, the seeds are played.
    pub tests: &'a [PathBuf],
    pub seeds: RangeInclusive<u64>,
    /// Full marks on one test.
    pub test_points: Option<f64>,
    /// The user says that the interactor gives no points.
    pub is_pass_fail: bool,
}

impl Bare<'_> {
    /// `usual` is the convention to assume if the user named none.
    pub fn read(&self, usual: impl FnOnce() -> Result<Convention>) -> Result<Problem> {
        let convention = self.convention.map_or_else(usual, Ok)?;
        require!(
            self.checker.is_none() || convention == Convention::Testlib,
            "{} is only for {} testlib",
            Flag::Checker,
            Flag::Convention
        );
        let takes_points = matches!(convention, Convention::Testlib | Convention::Kattis);
        require!(
            self.test_points.is_none() || takes_points,
            "{} is only for {} testlib or kattis",
            Flag::TestPoints,
            Flag::Convention
        );

        let mut tests = self.tests()?;
        // Unless it is known to give none, a later test may yet bring points.
        let is_pass_fail = self.is_pass_fail || convention == Convention::Plain;
        let source = format!("{} says what full marks are", Flag::TestPoints);
        let awards = match is_pass_fail {
            true => Awards::Undefined,
            false => Awards::OutOf(self.test_points.unwrap_or(1.0), source),
        };
        let worth = Worth { awards, ..Worth::of(100.0) };
        tests.iter_mut().for_each(|test| test.worth = worth.clone());
        let members = Member::tests(0..tests.len(), &worth);
        let scoring = match convention {
            _ if is_pass_fail => Group::pass_fail(members),
            Convention::Cms => Group { members, combine: Combine::Average, ..Group::default() },
            _ => Group { members, combine: Combine::AverageIfAwarded, ..Group::default() },
        };

        let name = text::name(self.interactor.file_stem().unwrap_or(self.interactor.as_os_str()));
        let mut problem =
            Problem { tests, scoring, ..Problem::new(name, convention, self.interactor.into()) };
        problem.programs.checker = self.checker.map(Path::to_owned);
        problem.programs.is_convention_assumed = self.convention.is_none();
        Ok(problem)
    }

    fn tests(&self) -> Result<Vec<Test>> {
        if self.tests.is_empty() {
            let seeded = |seed| Test {
                origin: Origin::Seed(seed),
                ..Test::new(format!("seed-{seed}"), Input::Seed(seed))
            };
            return Ok(self.seeds.clone().map(seeded).collect());
        }
        let mut tests = Vec::new();
        for (name, path) in test_files::find(self.tests)? {
            let real = |path: &Path| path.canonicalize().or_setup(text::name(path));
            require!(real(&path)?.is_file(), "{}: not a regular file", text::name(&path));
            let names = |&end| [files::with_suffix(&path, end), path.with_extension(end)];
            let answer = ANSWERS.iter().flat_map(names).find(|it| *it != path && it.is_file());
            let test = Test::new(name, Input::File(real(&path)?));
            tests.push(Test {
                answer: answer.as_deref().map(real).transpose()?,
                origin: Origin::File(path),
                ..test
            });
        }
        test_files::make_unique(tests.iter_mut().map(|test| &mut test.name));
        Ok(tests)
    }
}
