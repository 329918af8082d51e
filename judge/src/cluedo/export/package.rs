//! The one description of the problem that every host's layout is cut from.

use std::fmt::Write;

use cluedo_protocol::Request;

use super::statement::Statement;
use crate::cluedo::game::{Referee, Rules, Subtask, Test, suite, test_file};
use crate::cluedo::stubs;
use crate::process::Limits;

pub const CHECKER: &str = include_str!("../../../assets/package/checker.cpp");

pub struct Solution {
    pub name: &'static str,
    pub source: &'static str,
    /// Its worst case; `None` if it leaves cases unsolved.
    pub theories: Option<u32>,
}

macro_rules! solution {
    ($name:literal, $theories:expr) => {
        Solution {
            name: $name,
            source: include_str!(concat!("../../../assets/package/solutions/", $name)),
            theories: $theories,
        }
    };
}

pub const SOLUTIONS: [Solution; 4] = [
    solution!("eliminate.cpp", Some(20)),
    solution!("eliminate.py", Some(20)),
    solution!("brute_force.cpp", Some(360)),
    solution!("gives_up.cpp", None),
];

/// What the one C++ source is compiled as.
#[derive(Clone, Copy)]
pub enum Role {
    Kattis,
    Testlib,
    Cms,
    Validator { exit_if_valid: u8 },
}

impl Role {
    pub fn source(self) -> String {
        let definition = match self {
            Self::Kattis => "KATTIS".to_owned(),
            Self::Testlib => "TESTLIB".to_owned(),
            Self::Cms => "CMS".to_owned(),
            Self::Validator { exit_if_valid } => format!("VALIDATOR {exit_if_valid}"),
        };
        format!(
            "#define CLUEDO_{definition}\n\n{}",
            include_str!("../../../assets/package/interactor.cpp")
        )
    }
}

pub struct TestFile {
    /// Such as `03-first-2`, so that names sort in the suite's order.
    pub name: String,
    pub text: String,
}

/// The whole suite, sample first, with one subtask's limit written into each test.
pub struct Group {
    pub subtask: Subtask,
    pub tests: Vec<TestFile>,
}

pub struct Package {
    /// The loosest limit comes first.
    pub groups: Vec<Group>,
    /// The sample as it is played: `<` marks Jack's lines and `>` Jill's.
    pub interaction: String,
    pub statement: Statement,
    pub limits: Limits,
}

impl Package {
    pub fn new(subtasks: &[Subtask], seed: u64, limits: Limits) -> Self {
        let suite = suite::built_in(seed, None);
        let group = |&subtask: &Subtask| {
            let file = |((name, test), number): (&(String, Test), u32)| {
                let mut test = test.clone();
                test.limit = Some(subtask.limit);
                TestFile { name: format!("{number:02}-{name}"), text: test_file::print(&test) }
            };
            Group { subtask, tests: suite.iter().zip(1..).map(file).collect() }
        };
        let interaction = play(&suite[0].1);
        let statement = Statement::new(subtasks, &interaction);
        Self { groups: subtasks.iter().map(group).collect(), interaction, statement, limits }
    }

    /// Every test of every group, in order.
    pub fn tests(&self) -> impl Iterator<Item = (Subtask, &TestFile)> {
        self.groups.iter().flat_map(|group| group.tests.iter().map(|test| (group.subtask, test)))
    }

    /// How many of the subtasks a solution passes.
    pub fn passed_by(&self, solution: &Solution) -> usize {
        let passes =
            |group: &&Group| solution.theories.is_some_and(|worst| worst <= group.subtask.limit);
        self.groups.iter().filter(passes).count()
    }

    /// The function interface's graders.
    pub fn attachments(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        stubs::C_FILES.into_iter().chain(stubs::PASCAL_FILES)
    }
}

/// The referee's dialogue with a Jill who always states the first secret that still fits.
fn play(test: &Test) -> String {
    let mut referee = Referee::new(test, Rules::strict(Subtask::HARD.limit));
    let mut lines = format!("<{}\n", referee.deal().unwrap_or_default());
    while !referee.is_satisfied() {
        let request = Request::Ask(referee.case().notepad(usize::MAX).first_fit());
        let reply = referee.answer(request).ok().flatten().expect("elimination stays within 20");
        let _ = writeln!(lines, ">{request}\n<{reply}");
    }
    lines
}
