//! The commands for what olympiads use: CMS's managers, tcframe's communicators and graders.

use std::path::{Path, PathBuf};

use cluedo_base::flag::Flag;
use cluedo_base::{files, text};

use super::{ALL_OR_NOTHING, Guess, included_headers, nearest};
use crate::format::advice::contents::{Contents, is_below, stem};
use crate::format::advice::referee::{
    Referee, is_grader, is_source, language_rank, matches, regex,
};
use crate::grading::code::OtherInput;
use crate::lfs;

const NOT_FETCHED: &str = "Its tests are still in Git LFS. Run `git lfs pull` in a clone of its repository, and ask again.";
const UNKNOWN_PROCESSES: &str = "The manager seems to talk to several processes of the solution. Put their number, from the statement, in place of N.";

impl Guess {
    pub(super) fn add_manager(&mut self, contents: &Contents, manager: &Referee) {
        self.add_interactor("a CMS manager", contents, manager);
        self.add(Flag::Convention, "cms");
        self.make_executable(contents, &manager.path);
        self.add_pass_fail();
        self.notes.push(ALL_OR_NOTHING.into());

        if let Some(count) = processes(contents, manager) {
            self.add(Flag::Processes, count.to_string());
        } else if takes_any_number(manager) {
            self.add(Flag::Processes, "N");
            self.notes.push(UNKNOWN_PROCESSES.into());
        }
        if let Some(OtherInput::File(name)) = manager.opened_files().input
            && name != "input.txt"
            && nearest(contents, &manager.path, &name).is_none()
        {
            self.obstacle = Some(format!(
                "{} opens the file {}, but a manager gets the test on stdin and in input.txt. Change that name in a copy of the folder, and ask again.",
                text::name(&manager.path),
                text::name(&name)
            ));
        }
        if let Some(stub) = stub(contents, manager) {
            self.add_stub(contents, stub);
        }
        // A manager that gives no score leaves this file for a checker.
        if manager.source.contains("output.txt") {
            self.add_checker(contents, manager);
        }
    }

    fn add_stub(&mut self, contents: &Contents, stub: &Path) {
        self.add(Flag::With, contents.shown(stub));
        self.notes.push(format!(
            "The stub {} suits only a solution in the same language.",
            text::file_name(stub)
        ));

        let source = contents.text(stub);
        for header in included_headers(contents, stub) {
            self.add(Flag::With, contents.shown(header));
        }
        if matches(
            r"(open|[sS]tream\b[^;\n]*)\s*\(\s*(sys\.)?arg[sv]\[",
            &source,
        ) {
            self.add(Flag::UserIo, "fifo_io");
        }
    }

    pub(super) fn add_tcframe(&mut self, contents: &Contents, interactor: &Referee) {
        self.add_interactor("an interactor that prints AC or WA", contents, interactor);
        // More may follow on the line, such as a count of queries.
        self.add(Flag::Accept, "^AC( |$)");
        // What follows OK counts within a subtask, which only the contest knows.
        if matches(r#"["']OK\b"#, &interactor.code()) {
            self.notes.push(ALL_OR_NOTHING.into());
        }
    }

    /// Adds the tests if each is compressed, as in `tc/1-01.in.gz`.
    pub(super) fn add_gzipped_tests(&mut self, contents: &Contents) {
        let mut files = contents.files.iter();
        let Some(first) = files.find(|file| text::name(file).ends_with(".in.gz")) else {
            return;
        };
        if contents.text(first).starts_with(lfs::POINTER) {
            // Only the samples would be left, and a poor solution passes those too.
            self.obstacle = Some(NOT_FETCHED.into());
            return;
        }

        let folder = contents.shown(first.parent().unwrap_or(first));
        let unpacked = folder.join("unpacked");
        let from = text::command([&folder]);
        let to = text::command([&unpacked]);
        self.preparation.push(format!(
            "mkdir -p {to} && cp {from}/*.in.gz {to} && gunzip -f {to}/*.gz"
        ));
        self.add(Flag::Tests, unpacked);
        self.has_tests = true;
    }
}

/// What is linked into the solution to talk to the manager. A contestant's sample grader is not.
fn stub<'a>(contents: &'a Contents, manager: &Referee) -> Option<&'a PathBuf> {
    let is_stub = |file: &&PathBuf| {
        let is_jurys_grader =
            is_grader(file) && file.starts_with(manager.folder()) && !stem(file).contains("sample");
        is_source(file) && (stem(file) == "stub" || is_jurys_grader)
    };
    contents.files.iter().filter(is_stub).min_by_key(|file| {
        let is_public = is_below(file, &["att", "attachment", "attachments", "public"]);
        (is_public, language_rank(file), is_grader(file))
    })
}

/// How many processes the manager talks to, if it is more than one.
fn processes(contents: &Contents, manager: &Referee) -> Option<usize> {
    let settings = contents.text("task.yaml") + &contents.text("problem.json");
    let stated = regex(r"num_processes\W+(\d+)").captures(&settings);
    let registered = regex(r#"registerManager\s*\("[^"]*",\s*(\d+)"#).captures(&manager.source);
    let count = match stated.or(registered) {
        Some(stated) => stated[1].parse().ok()?,
        None if takes_any_number(manager) => processes_in_script(contents, manager)?,
        None => {
            // Each process has two FIFOs.
            let argument = regex(r"argv\[(\d)\]");
            let indices = argument.captures_iter(&manager.source);
            let last: usize = indices.filter_map(|it| it[1].parse().ok()).max()?;
            last / 2
        }
    };
    (count > 1).then_some(count)
}

/// Whether the manager goes through its FIFOs in a loop.
fn takes_any_number(manager: &Referee) -> bool {
    let pairs = r"(argc|len\(sys\.argv\))[-\s\d)]*//?\s*2|argv\[[^\]]*(2\s*\*|\*\s*2)";
    matches(pairs, &manager.code())
}

/// Counts the FIFOs with which a script of the jury starts the manager.
fn processes_in_script(contents: &Contents, manager: &Referee) -> Option<usize> {
    let call = regex(r"(?m)^\s*\./manager((?: +[\w./-]+)+) *(?:$|[<>&])");
    let scripts = contents.files.iter().filter(|file| {
        files::has_extension(file, &["sh"]) && file.parent() == Some(manager.folder())
    });
    scripts.take(8).find_map(|script| {
        let script = contents.text(script);
        let fifos = call.captures(&script)?[1].split_whitespace().count();
        Some(fifos / 2)
    })
}
