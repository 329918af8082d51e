//! Which tests are played, and under which limit on theories.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::Words;
use crate::assessment::{Coverage, NamedTest, Plan};
use crate::cluedo::game::{Dialect, JackPolicy, Scheme, Subtask, Test, suite, test_file};
use crate::fault::{Blame, Fault, Result, require};
use crate::process::sandbox::Layers;
use crate::{files, text};

/// What problem packages keep beside their tests.
const NOT_TESTS: [&str; 11] =
    ["a", "ans", "out", "interaction", "download", "yaml", "yml", "md", "desc", "hint", "cpp"];

#[derive(Args)]
#[command(next_help_heading = "Tests")]
pub struct Selection {
    /// Judge one subtask: 1 allows 360 theories a case, and 2 allows 20
    #[arg(long, value_name = "1|2", value_parser = parse_subtask)]
    subtask: Option<Subtask>,
    /// Judge against a limit of your own
    #[arg(long, value_name = "N", conflicts_with = "subtask", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    max_queries: Option<u32>,
    /// A test file or a folder of them, in place of the built-in suite; may be repeated
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// Play this secret, or `*` for the adaptive Jack; `:1,3,2` after it scripts his first replies.
    /// Repeat it for more cases in one test
    #[arg(long, value_name = "M,L,W", value_parser = parse_secret)]
    secret: Vec<Secret>,
    /// Play only the tests whose names start with this
    #[arg(long, value_name = "PREFIX")]
    only: Option<String>,
    /// Which wrong part Jack names
    #[arg(long, value_enum, ignore_case = true)]
    jack: Option<JackPolicy>,
    /// The seed of the suite's order and of Jack's choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play every test, even once no point is left to win
    #[arg(long)]
    keep_going: bool,
}

/// One case, as typed and as understood.
#[derive(Clone)]
pub struct Secret {
    typed: String,
    pub case: Test,
}

pub fn parse_subtask(text: &str) -> Result<Subtask, &'static str> {
    text.parse().ok().and_then(Subtask::with_id).ok_or("the subtasks are 1 and 2")
}

pub fn parse_secret(text: &str) -> Result<Secret, String> {
    match test_file::parse(text).map_err(|error| error.cause) {
        Ok(case) if case.len() == 1 => Ok(Secret { typed: text.to_owned(), case }),
        Err(cause @ (test_file::Cause::OutOfRange(..) | test_file::Cause::NotAReply(_))) => {
            Err(cause.to_string())
        }
        _ => Err("expected murderer, location and weapon, such as 2,3,4".to_owned()),
    }
}

impl Selection {
    /// Also returns the files that were read.
    pub fn plan(&self, dialect: Dialect, sandbox: Option<Layers>) -> Result<(Plan, Vec<PathBuf>)> {
        let files = test_files(&self.tests)?;
        let seed = self.seed.unwrap_or_default();
        let mut tests = Vec::new();
        for (name, path) in &files {
            let mut test = read(path).or_setup(text::name(path))?;
            test.policy = self.jack.unwrap_or(test.policy);
            test.seed = self.seed.unwrap_or(test.seed);
            tests.push(named(name, test, "--tests", [path]));
        }
        if !self.secret.is_empty() {
            let mut test = Test::new(self.jack.unwrap_or_default(), seed, []);
            for case in self.secret.iter().flat_map(|secret| secret.case.cases()) {
                test.push(case.secret, case.script.to_vec());
            }
            tests.push(named(
                "secret",
                test,
                "--secret",
                self.secret.iter().map(|secret| &secret.typed),
            ));
        }
        let is_built_in = tests.is_empty();
        if is_built_in {
            tests = built_in(seed, self.jack);
        }
        make_names_unique(&mut tests);
        if let Some(prefix) = &self.only {
            let names: Vec<_> = tests.iter().take(20).map(|test| test.name.clone()).collect();
            tests.retain(|test| test.name.starts_with(prefix));
            require!(
                !tests.is_empty(),
                "no test's name starts with {}; there are {}",
                text::quote(prefix.as_bytes()),
                names.join(", ")
            );
        }
        let scheme = self
            .subtask
            .or(self.max_queries.map(Subtask::with_limit))
            .map_or(Scheme::Both, Scheme::Only);
        let (played, of) = (tests.len(), suite::TESTS);
        let coverage = if is_built_in {
            (played < of).then_some(Coverage::Part { played, of })
        } else {
            Some(Coverage::OwnTests)
        };
        let plan =
            Plan { tests, coverage, scheme, dialect, seed, keep_going: self.keep_going, sandbox };
        Ok((plan, files.into_iter().map(|(_, path)| path).collect()))
    }

    /// Adds the options that say how any one test is played.
    pub fn spell(&self, words: &mut Words) {
        words.option("--subtask", self.subtask.map(|subtask| subtask.id.to_string()));
        words.option("--max-queries", self.max_queries.map(|limit| limit.to_string()));
        words.option("--jack", self.jack.map(|policy| policy.to_string()));
        words.option("--seed", self.seed.map(|seed| seed.to_string()));
    }
}

pub fn built_in(seed: u64, only: Option<JackPolicy>) -> Vec<NamedTest> {
    suite::built_in(seed, only)
        .into_iter()
        .map(|(name, test)| named(&name, test, "--only", [&name]))
        .collect()
}

fn named(
    name: &str,
    test: Test,
    option: &str,
    values: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>,
) -> NamedTest {
    let mut selector = Words::default();
    selector.option(option, values);
    NamedTest { name: name.to_owned(), test, selector: selector.0 }
}

fn read(path: &Path) -> Result<Test> {
    File::open(path)
        .map_err(Fault::setup)
        .and_then(|file| test_file::read(file).map_err(Fault::setup))
}

/// Each file with its name: its path below the folder that was given, less `.in`.
fn test_files(paths: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    let mut add = |path: PathBuf, folder: &Path| {
        let name = text::name(
            path.strip_prefix(folder).ok().or(path.file_name().map(Path::new)).unwrap_or(&path),
        );
        found.push((name.strip_suffix(".in").unwrap_or(&name).to_owned(), path));
    };
    for path in paths {
        if !path.is_dir() {
            add(path.clone(), files::parent(path));
            continue;
        }
        let entries = files::walk(path).or_setup(text::name(path))?;
        let tests: Vec<_> = entries
            .into_iter()
            .map(|entry| entry.into_path())
            .filter(|path| is_test(path))
            .collect();
        require!(!tests.is_empty(), "{}: the folder holds no test files", text::name(path));
        tests.into_iter().for_each(|test| add(test, path));
    }
    Ok(found)
}

/// The 2010 data keeps `grader.expect.1` beside `grader.in.1`.
fn is_test(path: &Path) -> bool {
    let name = text::name(path.file_name().unwrap_or_default()).to_lowercase();
    let is_companion =
        name.rsplit_once('.').is_some_and(|(_, extension)| NOT_TESTS.contains(&extension));
    path.is_file() && !is_companion && !name.contains(".expect.") && !name.starts_with("readme")
}

/// A name is also the name of a transcript.
fn make_names_unique(tests: &mut [NamedTest]) {
    let mut taken = HashSet::new();
    for (test, number) in tests.iter_mut().zip(1..) {
        while !taken.insert(test.name.clone()) {
            test.name += &format!("~{number}");
        }
    }
}
