//! The commands for the tools that contests hand out to their contestants.

use std::path::Path;

use cluedo_base::flag::Flag;
use cluedo_base::{files, text};

use super::verdict::{self, Sign};
use super::{Guess, is_python_2, limits, score};
use crate::format::advice::contents::Contents;
use crate::format::advice::referee::{Referee, matches, regex, writes_status};

impl Guess {
    pub(super) fn add_code_jam(&mut self, contents: &Contents, judge: &Referee) {
        self.add_interactor("a judge of Code Jam", contents, judge);
        self.add_test_sets(contents);

        if files::has_extension(&judge.path, &["py"]) && !is_python_2(judge) {
            self.notes.push(format!(
                "Add {} python2 if the judge is in Python 2.",
                Flag::InteractorLang
            ));
        }
        self.add_results_file(judge);
    }

    /// A solution that passes the first test set often fails the last, so their number is never assumed.
    fn add_test_sets(&mut self, contents: &Contents) {
        let statement = limits::statements(contents);
        let mention = regex(r"(?i)\btest set ([1-9])\b");
        let numbers = mention
            .captures_iter(&statement)
            .filter_map(|found| found[1].parse::<u32>().ok());

        let note = if let Some(count) = numbers.max() {
            self.add(Flag::Seeds, format!("0..{}", count - 1));
            "The seeds are the statement's test sets, counted from 0."
        } else {
            self.add(Flag::Seeds, "0..LAST");
            "The seeds are its test sets, counted from 0. Put the number of the last, such as 1 if there are two, in place of LAST."
        };
        self.notes.push(note.into());
        self.has_tests = true;
    }

    /// Some judges write the verdict to the file that their second argument names, and exit with 0.
    fn add_results_file(&mut self, judge: &Referee) {
        let code = judge.code();
        if !matches(r"args\[1\]|argv\[2\]", &code) {
            return;
        }
        if !writes_status(&code) {
            self.obstacle = Some(format!(
                "{} takes a second argument, and its source does not show what for. If that is a file for the verdict, use {} /dev/stderr, and {} with a pattern for its line of success.",
                text::name(&judge.path),
                Flag::InteractorArg,
                Flag::Accept
            ));
            return;
        }

        self.add(Flag::InteractorArg, "/dev/stderr");
        self.add(Flag::Accept, "^status: VALID");
        self.notes.push(
            "Its results file goes to stderr. Any status but VALID counts as WA, even one that reports the judge's own error.".into(),
        );
    }

    pub(super) fn add_topcoder(&mut self, contents: &Contents, jar: &Referee) {
        self.referee = "the tester of a Topcoder marathon";
        let arguments = "-novis -seed {seed} -exec {solution}";
        self.add_command(Flag::Tester, &contents.shown(&jar.path), arguments);
        self.add(Flag::Score, score::after("Score ="));
        self.add(Flag::Seeds, "1..10");
        self.has_tests = true;
    }

    pub(super) fn add_tester(&mut self, contents: &Contents, tool: &Referee) {
        self.referee = "a testing tool";
        let program = contents.shown(&tool.path);
        let code = tool.code();
        if let Some(command) = option(&code, "exec|command|cmd") {
            self.add_marathon(&program, &code, &command);
        } else {
            self.add_command(Flag::Tester, &program, tester_arguments(tool));
        }

        // A failure prints no score, so a pattern for the score tells the verdict too.
        let score = Flag::Score.to_string();
        let has_score = self.options.iter().any(|it| it.starts_with(&score));
        if !has_score && files::has_extension(&tool.path, &["py", "py2", "py3"]) {
            self.add_verdict(tool, &code);
        }
    }

    fn add_verdict(&mut self, tool: &Referee, code: &str) {
        match verdict::sign(code) {
            Sign::ExitCode => {}
            Sign::Accept(pattern) => self.add(Flag::Accept, pattern),
            Sign::Reject(pattern) => self.add(Flag::Reject, pattern),
            Sign::Unclear => {
                self.obstacle = Some(format!(
                    "{} seems to exit with 0 after a rejection, and its source does not show how every rejection starts. Name it with {}, and add {} or {} with a pattern for what it prints.",
                    text::name(&tool.path),
                    Flag::Tester,
                    Flag::Accept,
                    Flag::Reject
                ));
            }
        }
    }

    /// A tester that takes the solution by the option `command`, as those of marathon contests do.
    fn add_marathon(&mut self, program: &Path, code: &str, command: &str) {
        let mut arguments = Vec::from_iter(option(code, "novis"));
        let seed = option(code, "seed");
        if let Some(seed) = &seed {
            arguments.push(format!("{seed} {{seed}}"));
        } else if let Some(input) = option(code, "f|input") {
            arguments.push(format!("{input} {{test}}"));
        }
        arguments.push(format!("{command} {{solution}}"));

        self.add_command(Flag::Tester, program, &arguments.join(" "));
        self.add_score(code);
        if seed.is_some() {
            self.add(Flag::Seeds, "1..10");
            self.has_tests = true;
        }
    }

    fn add_score(&mut self, code: &str) {
        match score::pattern(code) {
            Some(pattern) => {
                self.add(Flag::Score, pattern);
                self.notes.push(format!("If a lower score is better, add {}.", Flag::Minimize));
            }
            None => self.notes.push(format!(
                "Its source does not show how it prints a score. If it prints one, add {} with a pattern for that line.",
                Flag::Score
            )),
        }
    }

    pub(super) fn add_atcoder(&mut self, contents: &Contents, tool: &Referee) {
        self.referee = "a tester of AtCoder, which must be built first";
        let project = tool.path.ancestors().nth(3).unwrap_or(Path::new(""));
        let tests = project.join("in");

        let place = text::command([contents.shown(project)]);
        // A contestant's workspace or settings may send the build elsewhere.
        let mut build = format!("cd {place} && cargo build --release --target-dir target");
        if !contents.files.iter().any(|file| file.starts_with(&tests)) {
            if !contents.has(project.join("seeds.txt")) {
                build += " && seq 0 99 > seeds.txt";
            }
            build += " && target/release/gen seeds.txt";

            let generator = contents.text(project.join("src/bin/gen.rs"));
            if let Some(folder) = other_output_folder(&generator) {
                self.notes.push(format!(
                    "Its generator seems to have been changed to write in {folder}/. Make the folders that it needs, and give {} the one with the tests.",
                    Flag::Tests
                ));
            }
        }
        self.preparation.push(format!("({build})"));

        let program = contents.shown(&project.join("target/release/tester"));
        self.add_command(Flag::Tester, &program, tester_arguments(tool));
        self.add_score(&tool.code());
        self.add(Flag::Tests, contents.shown(&tests));
        self.has_tests = true;
    }
}

/// The option of one of these names that a tool looks for, with its dashes.
fn option(code: &str, names: &str) -> Option<String> {
    let quoted = regex(&format!(r#"["'](--?(?:{names}))["']"#));
    Some(quoted.captures(code)?[1].to_owned())
}

/// The arguments that a tool's usage shows.
pub fn tester_arguments(tool: &Referee) -> &'static str {
    if matches(r#"["']-f["']"#, &tool.source) {
        return "-f {test} {solution}";
    }

    let usage = r"(?i)(tool\w*\.py|tester(\.py)?|usage: \S+) +(\[[^\]\n]*\] +)*<?(\S*\.in\b|in\.txt|input|data)";
    let first_positional = regex(r#"add_argument\(\s*["'](\w+)"#).captures(&tool.source);
    let takes_file = first_positional.is_some_and(|name| matches("^(in|data|test)", &name[1]));
    if takes_file || matches(usage, &tool.source) {
        "{test} {solution}"
    } else {
        "{solution}"
    }
}

/// A folder besides `in` that AtCoder's generator writes in. Contestants often change it so.
fn other_output_folder(generator: &str) -> Option<String> {
    let creation = regex(r#"create\(\s*format!\("(\w[\w{}]*)/"#);
    let mut folders = creation.captures_iter(generator).map(|it| it[1].to_owned());
    folders.find(|folder| folder != "in")
}
