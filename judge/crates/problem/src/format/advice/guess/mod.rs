//! The command that would judge a solution with one referee, and what its user should know.

mod grader;
mod icpc;
mod limits;
mod olympiad;
mod score;
mod tools;
mod verdict;

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use cluedo_base::flag::Flag;
use cluedo_base::{files, text};
use itertools::Itertools;
use tools::tester_arguments;

use super::contents::{Contents, stem, unzip};
use super::referee::{Kind, Referee, is_program, is_source, language_rank, matches, regex};
use super::{MAX_NAMED, indented, inputs, task};
use crate::format::tcframe::{INSTALLING, MAKING_TESTS};

pub const RUN: &str = "cluedo-judge run SOLUTION";

const MAX_HEADERS: usize = 8;

const ALL_OR_NOTHING: &str =
    "This command gives 100 if every test gets full marks, and otherwise 0.";
const NOT_THE_SCORE: &str = "If the contest has subtasks or other rules for points, the score that this command shows is not the contest's.";

#[derive(Default)]
pub struct Guess {
    /// Such as "a CMS manager".
    referee: &'static str,
    /// Commands that must be run first.
    preparation: Vec<String>,
    options: Vec<String>,
    notes: Vec<String>,
    /// Why no command can be given.
    obstacle: Option<String>,
    gives_points: bool,
    pub has_tests: bool,
}

impl Guess {
    pub fn new(contents: &Contents, referee: &Referee) -> Self {
        let mut guess = Self::default();
        match referee.kind {
            Kind::Manager => guess.add_manager(contents, referee),
            Kind::Testlib => guess.add_testlib(contents, referee),
            Kind::Kattis => guess.add_kattis(contents, referee),
            Kind::Tcframe => guess.add_tcframe(contents, referee),
            Kind::AtCoder => guess.add_atcoder(contents, referee),
            Kind::Runjury | Kind::RunScript => guess.add_runjury(contents, referee),
            Kind::Plain => guess.add_plain(contents, referee),
            Kind::CodeJam => guess.add_code_jam(contents, referee),
            Kind::Topcoder => guess.add_topcoder(contents, referee),
            Kind::Tester => guess.add_tester(contents, referee),
            Kind::Grader => guess.add_grader(contents, referee),
        }

        if referee.kind != Kind::Grader && is_python_2(referee) {
            guess.add(Flag::InteractorLang, "python2");
        }
        if referee.source.contains("testlib.h") {
            guess.add_testlib_header(contents, referee);
        }
        if !guess.has_tests && referee.kind != Kind::Grader {
            guess.add_gzipped_tests(contents);
        }
        if !guess.has_tests {
            guess.add_tests(contents, referee);
        }
        guess.add_limits(contents);
        guess
    }

    /// The commands come last, where they are easy to copy.
    pub fn show(&self, contents: &Contents) -> String {
        if let Some(obstacle) = &self.obstacle {
            return format!(
                "It seems to hold {}, but no command can judge it as it is.\n{obstacle}",
                self.referee
            );
        }

        let mut commands = Vec::from_iter(contents.unpacking());
        commands.extend(self.preparation.iter().cloned());
        commands.push(format!("{RUN} {}", self.options.join(" ")));

        let mut lines = vec![format!("It seems to hold {}.", self.referee)];
        lines.extend(self.notes.iter().cloned());
        lines.push(NOT_THE_SCORE.into());
        lines.push("This is a guess from its files, with SOLUTION for your source:".into());
        lines.join("\n") + &indented(&commands)
    }

    fn add(&mut self, flag: Flag, value: impl AsRef<OsStr>) {
        self.options
            .push(format!("{flag} {}", text::command([value])));
    }

    /// For an option whose value is itself a command.
    fn add_command(&mut self, flag: Flag, program: &Path, arguments: &str) {
        self.add(flag, format!("{} {arguments}", text::command([program])));
    }

    fn add_interactor(&mut self, what: &'static str, contents: &Contents, referee: &Referee) {
        self.referee = what;
        self.add(Flag::Interactor, contents.shown(&referee.path));
    }

    /// The average of the tests would look like the contest's score.
    fn add_pass_fail(&mut self) {
        self.options.push(Flag::PassFail.to_string());
    }

    /// An archive often loses the permission to run a file.
    fn make_executable(&mut self, contents: &Contents, program: &Path) {
        let metadata = contents.root().join(program).metadata();
        let may_run = metadata.is_ok_and(|it| it.permissions().mode() & 0o100 != 0);
        if !may_run && contents.text(program).starts_with("\x7fELF") {
            let program = text::command([contents.shown(program)]);
            self.preparation.push(format!("chmod +x {program}"));
        }
    }

    fn add_checker(&mut self, contents: &Contents, referee: &Referee) {
        if let Some(checker) = checker(contents, referee) {
            self.make_executable(contents, checker);
            self.add(Flag::Checker, contents.shown(checker));
            self.add_model(contents, checker);
        }
    }

    /// Adds the jury's solution, if a checker of testlib reads answers that the folder lacks.
    fn add_model(&mut self, contents: &Contents, checker: &Path) {
        let reads_answer = matches(
            r"\bans\s*\.\s*read|\(\s*ans\s*[,)]",
            &contents.text(checker),
        );
        let is_answer = |file: &PathBuf| files::has_extension(file, &["a", "ans", "out"]);
        if !reads_answer || contents.files.iter().any(is_answer) {
            return;
        }

        let models = contents
            .files
            .iter()
            .filter(|file| ["model", "sol", "solution"].contains(&&*stem(file)) && is_source(file));
        if let Some(model) = models.min_by_key(|file| language_rank(file)) {
            self.add(Flag::Model, contents.shown(model));
        }
    }

    fn add_tests(&mut self, contents: &Contents, referee: &Referee) {
        let mut places = inputs::places(contents, referee);
        let zip = contents.files.iter().find(|it| inputs::is_zip_of_tests(it));
        let has_only_samples = places
            .iter()
            .all(|place| text::name(place).contains("sample"));
        if has_only_samples && let Some(zip) = zip {
            places.clear();
            self.preparation.push(unzip(&contents.shown(zip)));
            places.push(zip.with_extension(""));
        } else {
            self.add_zip_of_task(contents, referee, &mut places);
        }
        self.name_other_tests(contents, &places);

        // Contests give no points for a sample, and some interactors do that by scoring it 0.
        let is_sample = |place: &PathBuf| stem(place).contains("sample");
        if self.gives_points && !places.iter().all(is_sample) {
            places.retain(|place| !is_sample(place));
        }
        for place in &places {
            self.add(Flag::Tests, contents.shown(place));
        }

        if !places.is_empty() {
            self.has_tests = true;
        } else if let Some(generator) = inputs::generator(contents) {
            self.add_generator(contents, generator);
            self.has_tests = true;
        } else if needs_test_file(referee) {
            self.add(Flag::Tests, "TESTS");
            let note = if contents.has("spec.cpp") {
                format!(
                    "Its tests are made from spec.cpp by {MAKING_TESTS}. Put their folder, tc, in place of TESTS. {INSTALLING}."
                )
            } else {
                "It seems to have no tests. Write one, and put its file in place of TESTS.".into()
            };
            self.notes.push(note);
        } else if referee.kind == Kind::Tester {
            self.add(Flag::Seeds, "1");
        }
    }

    /// A jury may keep an earlier form of its tests, which its programs cannot read.
    fn name_other_tests(&mut self, contents: &Contents, places: &[PathBuf]) {
        let others = inputs::passed_over(contents, places);
        if others.is_empty() {
            return;
        }
        let shown = others.iter().take(MAX_NAMED).map(|it| contents.shown(it));
        self.notes.push(format!(
            "It also has tests in {}. If the jury's program cannot read those below, give these to {}.",
            shown.map(text::name).join(" and "),
            Flag::Tests
        ));
    }

    /// A script that writes files with the names of tests is run once, in a new folder.
    fn add_generator(&mut self, contents: &Contents, generator: &Path) {
        let writes_files = files::has_extension(generator, &["py"])
            && matches(r#"\.in["']"#, &contents.text(generator));
        if !writes_files {
            self.add_command(Flag::Generator, &contents.shown(generator), "{seed}");
            return;
        }

        let folder = contents.shown("generated".as_ref());
        let place = text::command([&folder]);
        let script = text::command([Path::new("..").join(generator)]);
        self.preparation.push(format!(
            "mkdir -p {place} && (cd {place} && python3 {script})"
        ));
        self.add(Flag::Tests, folder);
    }

    /// Adds the task's zip to `places`, if it has more tests than they do.
    fn add_zip_of_task(
        &mut self,
        contents: &Contents,
        referee: &Referee,
        places: &mut Vec<PathBuf>,
    ) {
        let Some((zip, zipped)) = task::zip_of_tests(contents, referee) else {
            return;
        };
        let unpacked = zip.with_extension("");
        let mut loose = inputs::all(contents);
        loose.retain(|input| places.iter().any(|place| input.starts_with(place)));
        if zipped.len() <= loose.len() {
            return;
        }

        // A name alone may be that of a sample and of another test, so the folder must agree too.
        let mut command = unzip(&contents.shown(zip));
        let doubles = zipped
            .iter()
            .filter(|entry| entry.iter().count() > 1)
            .filter(|entry| loose.iter().any(|input| input.ends_with(entry)));
        let patterns: Vec<_> = doubles.map(|entry| entry.with_extension("*")).collect();
        if !patterns.is_empty() {
            command += &format!(" -x {}", text::command(&patterns));
            self.notes.push(
                "Some tests are both in a zip and outside it, so the command below does not unpack those.".into(),
            );
        }
        self.preparation.push(command);
        places.push(unpacked);
    }
}

/// Luogu calls its interactor `checker.cpp` too.
fn checker<'a>(contents: &'a Contents, referee: &Referee) -> Option<&'a PathBuf> {
    if let Some(checker) = task::checker(contents, referee) {
        return Some(checker);
    }

    let checkers = contents.files.iter().filter(|file| {
        ["check", "checker", "chk", "spj"].contains(&&*stem(file))
            && (is_source(file) || (file.extension().is_none() && is_program(contents, file)))
            && !matches(
                r"registerInteraction\s*\(|\bfifo_?(in|out)",
                &contents.text(file),
            )
    });
    checkers.min_by_key(|file| !is_source(file))
}

/// The file of this name beside `source`, or else anywhere.
fn nearest<'a>(contents: &'a Contents, source: &Path, name: &str) -> Option<&'a PathBuf> {
    let namesakes = contents.files.iter().filter(|file| file.ends_with(name));
    namesakes.min_by_key(|file| file.parent() != source.parent())
}

/// The folder's files that a source includes in quotes.
fn included_headers<'a>(contents: &'a Contents, source: &Path) -> Vec<&'a PathBuf> {
    let code = contents.text(source);
    let includes = regex(r#"#\s*include\s*"([^"/]+)""#);
    let names = includes.captures_iter(&code).take(MAX_HEADERS);
    names
        .filter_map(|name| nearest(contents, source, &name[1]))
        .collect()
}

/// The others can play with a seed, or have their tests built in.
fn needs_test_file(referee: &Referee) -> bool {
    match referee.kind {
        Kind::Plain => matches(
            r"(open|stream\b[^;\n]*)\((sys\.)?argv\[1\]|(File\w*|get|of)\(args\[0\]",
            &referee.source,
        ),
        Kind::Tester => {
            tester_arguments(referee).contains("{test}")
                || matches(r"< *\S+\.in\b", &referee.source)
        }
        _ => true,
    }
}

fn is_python_2(referee: &Referee) -> bool {
    let old_syntax = r#"(?m)\A#!.*python2|^\s*print +(["']|>>|[\w.]+\s*$)|^\s*except \w+, *\w+:"#;
    let code = referee.code();
    // A source for both versions defines such a name, or asks whether it exists.
    let has_old_names = matches(r"\b(raw_input|xrange)\(", &code)
        && !matches(
            r"\b(raw_input|xrange)\s*=|NameError|version_info|\bsix\b",
            &code,
        );
    let is_old = has_old_names || matches(old_syntax, &referee.source);
    files::has_extension(&referee.path, &["py"]) && is_old
}
