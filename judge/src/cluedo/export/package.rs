//! The one description of the problem that every host's layout is cut from.

use std::fmt::Write;

use cluedo_protocol::Request;

use super::own_statement::OwnStatement;
use super::statement::{Statement, TITLE};
use super::{Host, Options};
use crate::cluedo::game::{CASES_PER_TEST, Referee, Rules, Subtask, Test, suite, test_file};
use crate::cluedo::selection::TestChoice;
use crate::cluedo::stubs;
use crate::fault::{Result, require};
use crate::process::Limits;
use crate::program::Style;

const TESTING_TOOL: &str = include_str!("../../../assets/package/testing_tool.py");
pub const CHECKER: &str = include_str!("../../../assets/package/checker.cpp");

pub struct Solution {
    pub name: &'static str,
    pub source: &'static str,
    /// Its worst case; `None` if it leaves cases unsolved.
    pub theories: Option<u32>,
}

macro_rules! solution {
    ($folder:literal, $name:literal, $theories:expr) => {
        Solution {
            name: $name,
            source: include_str!(concat!("../../../assets/package/solutions/", $folder, $name)),
            theories: $theories,
        }
    };
}

const STDIO_SOLUTIONS: [Solution; 4] = [
    solution!("", "eliminate.cpp", Some(20)),
    solution!("", "eliminate.py", Some(20)),
    solution!("", "brute_force.cpp", Some(360)),
    solution!("", "gives_up.cpp", None),
];

const FUNCTION_SOLUTIONS: [Solution; 3] = [
    solution!("function/", "eliminate.cpp", Some(20)),
    solution!("function/", "brute_force.cpp", Some(360)),
    solution!("function/", "gives_up.cpp", None),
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

/// All the tests, sample first, with one subtask's limit written into each test.
pub struct Group {
    pub subtask: Subtask,
    pub tests: Vec<TestFile>,
}

pub struct Package {
    pub host: Host,
    style: Style,
    /// The loosest limit comes first.
    pub groups: Vec<Group>,
    /// The sample as it is played: `<` marks Jack's lines and `>` Jill's.
    pub interaction: String,
    pub statement: Statement,
    pub own_statement: Option<OwnStatement>,
    pub limits: Limits,
}

impl Package {
    pub fn new(options: &Options) -> Result<Self> {
        let Options { host, style, limits, .. } = *options;
        let only = [options.subtask.unwrap_or(Subtask::HARD)];
        let subtasks: &[_] = if host.is_pass_fail() { &only } else { &Subtask::BOTH };
        let tests = tests(options)?;
        let digits = tests.len().to_string().len().max(2);
        let group = |&subtask: &Subtask| {
            let file = |((name, test), number): (&(String, Test), u32)| {
                let mut test = test.clone();
                test.limit = Some(subtask.limit);
                TestFile {
                    name: format!("{number:0digits$}-{name}"),
                    text: test_file::print(&test),
                }
            };
            Group { subtask, tests: tests.iter().zip(1..).map(file).collect() }
        };
        let interaction = play(&tests[0].1);
        let languages = host.function_languages().filter(|_| style == Style::Function);
        Ok(Self {
            host,
            style,
            groups: subtasks.iter().map(group).collect(),
            statement: Statement::new(subtasks, &interaction, languages),
            own_statement: options
                .statement
                .map(|path| OwnStatement::read(path, host))
                .transpose()?,
            interaction,
            limits,
        })
    }

    pub fn is_function(&self) -> bool {
        self.style == Style::Function
    }

    fn strictest_limit(&self) -> u32 {
        self.groups[self.groups.len() - 1].subtask.limit
    }

    /// A contest may hold a pass-fail problem for each subtask, and must tell them apart.
    pub fn title(&self) -> &'static str {
        if self.strictest_limit() == Subtask::HARD.limit { TITLE } else { "Cluedo (easy)" }
    }

    pub fn short_name(&self) -> String {
        self.title().to_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "")
    }

    /// The first is the main one.
    pub fn solutions(&self) -> &'static [Solution] {
        if self.is_function() { &FUNCTION_SOLUTIONS } else { &STDIO_SOLUTIONS }
    }

    /// The organiser's statement if there is one, and otherwise `ours`.
    pub fn statement_or(&self, ours: impl Into<Vec<u8>>) -> Vec<u8> {
        self.own_statement.as_ref().map_or(ours.into(), |own| own.bytes.clone())
    }

    pub fn language(&self) -> &str {
        self.own_statement.as_ref().map_or("en", |own| &own.language)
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

    /// The function interface's graders, and the testing tool.
    pub fn attachments(&self) -> Vec<(&'static str, String)> {
        let tool =
            TESTING_TOOL.replace("LIMIT = 20", &format!("LIMIT = {}", self.strictest_limit()));
        let graders = stubs::C_FILES.into_iter().chain(stubs::PASCAL_FILES);
        graders.map(|(name, text)| (name, text.into())).chain([("testing_tool.py", tool)]).collect()
    }

    /// What the host builds a C or C++ `Solve` with: two headers, and the grader under this name.
    /// None in the stdio style.
    pub fn graders(&self, grader: &'static str) -> Vec<(&'static str, String)> {
        // A host forces in no header, so `Solve` and `Theory` may have the language's own linkage.
        let file = |(name, text): (&'static str, &str)| {
            let name = if name.ends_with(".c") { grader } else { name };
            (name, text.replace(r#"extern "C""#, r#"extern "C++""#))
        };
        stubs::C_FILES.into_iter().filter(|_| self.is_function()).map(file).collect()
    }

    /// The same for Pascal.
    pub fn pascal_graders(&self, grader: &'static str) -> Vec<(&'static str, String)> {
        let [(_, main), (name, library)] = stubs::PASCAL_FILES;
        let files = [(grader, main.into()), (name, library.into())];
        files.into_iter().filter(|_| self.is_function()).collect()
    }
}

/// The sample always comes first, since the statement shows it.
fn tests(options: &Options) -> Result<Vec<(String, Test)>> {
    let mut tests = suite::built_in(options.seed.unwrap_or_default(), None);
    if !options.tests.is_empty() {
        tests.truncate(1);
        let choice = TestChoice { paths: options.tests, seed: options.seed, ..<_>::default() };
        for own in choice.load()?.0 {
            require!(
                own.test.len() <= CASES_PER_TEST,
                "test {} has {} cases, and the statement promises at most {CASES_PER_TEST}",
                own.name,
                own.test.len()
            );
            // The name goes into file names, YAML and XML.
            let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
            tests.push((own.name.chars().map(plain).take(40).collect(), own.test));
        }
    }
    Ok(tests)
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
