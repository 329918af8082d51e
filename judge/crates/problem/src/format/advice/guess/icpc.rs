//! The commands for the jury's programs of contests in the style of the ICPC.

use cluedo_base::files;
use cluedo_base::flag::Flag;

use super::{ALL_OR_NOTHING, Guess, checker, nearest};
use crate::format::advice::contents::Contents;
use crate::format::advice::domjudge;
use crate::format::advice::referee::{Kind, Referee, matches};

/// Opens its second argument for writing, in C, C++, Python or Java.
const WRITES_OUTPUT: &str = r#"argv\[2\]\s*,\s*["']w|ofstream\b[^;\n]*argv\[2\]|(Writer|OutputStream|PrintStream)\((new \w+\()*args\[1\]"#;

/// What testlib and Kattis's validators give points with.
const GIVES_POINTS: &str = r"quitp|_pc\b|_points|_partially|(?i:score_?\w*\.txt|_score\s*\(|withscore)|exit\s*\(\s*7\b|\x7fELF";

impl Guess {
    pub(super) fn add_testlib(&mut self, contents: &Contents, interactor: &Referee) {
        self.add_interactor("an interactor that uses testlib", contents, interactor);
        let header = nearest(contents, &interactor.path, "testlib.h");
        if header.is_some_and(|header| is_changed_for_domjudge(&contents.text(header))) {
            self.add(Flag::Convention, "kattis");
        } else if matches(r"\btout\b", &interactor.code()) {
            self.add_checker(contents, interactor);
        } else {
            // One that writes nothing for a checker has given the whole verdict.
            self.add(Flag::Convention, "testlib");
        }
        self.add_all_or_nothing(contents, interactor);
    }

    /// The rule by which the tests' points make the score is not known, so each test must get them all.
    /// With more than 1, a run stops and asks what full marks are.
    pub(super) fn add_all_or_nothing(&mut self, contents: &Contents, referee: &Referee) {
        let checker = checker(contents, referee).map(|file| contents.text(file));
        let sources = referee.code() + &checker.unwrap_or_default();
        self.add_pass_fail();
        if matches(GIVES_POINTS, &sources) {
            self.gives_points = true;
            self.add(Flag::TestPoints, "1");
            self.notes.push(format!(
                "It seems to give points. If full marks on a test are not 1, change {}.\n{ALL_OR_NOTHING} If the contest takes the average of the tests, leave out {}.",
                Flag::TestPoints,
                Flag::PassFail
            ));
        }
    }

    pub(super) fn add_testlib_header(&mut self, contents: &Contents, referee: &Referee) {
        match nearest(contents, &referee.path, "testlib.h") {
            Some(header) if header.parent() == Some(referee.folder()) => {}
            Some(header) => self.add(Flag::Testlib, contents.shown(header)),
            None => self.notes.push(format!(
                "It lacks testlib.h, so add {} with your copy.",
                Flag::Testlib
            )),
        }
    }

    /// Juries that do without testlib.h often keep to its arguments.
    pub(super) fn add_plain(&mut self, contents: &Contents, interactor: &Referee) {
        self.add_interactor("an interactor", contents, interactor);
        if !matches(WRITES_OUTPUT, &interactor.source) {
            return;
        }
        if checker(contents, interactor).is_some() {
            self.add(Flag::Convention, "testlib");
            self.add_checker(contents, interactor);
            self.add_all_or_nothing(contents, interactor);
        } else {
            self.add(Flag::InteractorArg, "output.txt");
        }
    }

    pub(super) fn add_runjury(&mut self, contents: &Contents, referee: &Referee) {
        self.referee = "a run script of DOMjudge";
        if referee.kind == Kind::RunScript {
            let folder = contents.shown(referee.folder());
            self.add_command(Flag::Tester, &folder, "{test} {output} {solution}");
        } else {
            self.add(Flag::Interactor, contents.shown(&referee.path));
        }
        self.add(Flag::Convention, "runjury");
        if let Some(script) = domjudge::compare_script(contents) {
            self.add(Flag::Checker, contents.shown(script));
        }

        let packages = contents.files.iter().filter(|file| {
            files::has_extension(file, &["zip"]) && !domjudge::is_zip_of_executable(file)
        });
        if packages.count() > 1 {
            self.notes.push(format!(
                "Its zips may be separate problems. This plays the tests of them all, and {} with a zip plays only its own.",
                Flag::Problem
            ));
        }
    }

    pub(super) fn add_kattis(&mut self, contents: &Contents, validator: &Referee) {
        self.add_interactor("an interactive Kattis validator", contents, validator);
        self.add(Flag::Convention, "kattis");
        self.add_all_or_nothing(contents, validator);
        if validator.source.contains("nextpass.in") {
            self.add(Flag::Passes, "2");
        }
    }
}

/// Such a copy of testlib.h always has the arguments and the exit codes of a Kattis validator.
fn is_changed_for_domjudge(header: &str) -> bool {
    let is_optional =
        header.contains("def DOMJUDGE") && !matches(r"(?m)^#define DOMJUDGE\b", header);
    matches(r"define\s+OK_EXIT_CODE\s+42", header) && !is_optional
}
