//! Ends the refusal of a folder with the next step.
//!
//! `contents` lists what the folder holds, `referee` recognises the program that judges, and `guess`
//! puts the command together. `domjudge` knows that system's scripts, `task` the files that are named
//! after their task, and `foreign` the programs that no command can play. All of it rests on names and
//! on words in sources, so the command is only shown, and never run.

mod contents;
mod domjudge;
mod foreign;
mod guess;
mod inputs;
mod links;
mod referee;
mod task;

use std::path::{Path, PathBuf};

use cluedo_base::fault::Fault;
use cluedo_base::flag::Flag;
use cluedo_base::{files, text};
use contents::{Contents, unzip, unzip_into};
use guess::{Guess, RUN};
use itertools::Itertools;
pub use links::with_copying;
use referee::{HANDOUTS, Kind, Referee};

use super::folder::Folder;
use super::{System, markers};

/// How many of a folder's problems are named.
const MAX_NAMED: usize = 5;

/// Without an answer or a program, even the tests that are there could get a wrong verdict.
const MISSING_TEST: &str = r"(\.in|input\d+\.txt|tests/\d+) is missing$";

/// How the reader of Kattis's format refuses a problem of Code Jam's archive.
pub const CODE_JAM: &str = "this is a problem of Code Jam, whose judge has its tests built in and takes the number of a test set";

/// An attachment has a folder of one of these names for each language.
const LANGUAGE_FOLDERS: [&str; 8] = ["c", "cpp", "go", "java", "pas", "pascal", "py", "python"];

/// `path` is the folder or the zip, as the user named it.
pub fn no_package(folder: &Folder, path: &Path) -> Fault {
    let contents = Contents::of(folder, path);
    Fault::Setup(format!("this is no package{}", next_step(&contents)))
}

/// Adds a next step if a reader refused the package for something that the judge does not have, or
/// for a test that it lacks. Any other refusal names a mistake, which is to be mended.
pub fn after_refusal(fault: Fault, folder: &Folder, path: &Path, system: System) -> Fault {
    let (cause, is_incomplete) = match fault {
        Fault::Setup(cause) if cause == CODE_JAM => return code_jam(&Contents::of(folder, path)),
        Fault::Unsupported(cause) => (cause, false),
        Fault::Setup(cause) if referee::matches(MISSING_TEST, &cause) => (cause, true),
        Fault::Setup(cause) if cause.ends_with(" is missing") => {
            return with_attachment(cause, &Contents::of(folder, path));
        }
        other => return other,
    };

    let contents = Contents::of(folder, path);
    // In Kattis's format, that is the word for a program that adds up a group's scores.
    let is_scorer =
        |referee: &Referee| contents.has("problem.yaml") && referee.path.starts_with("graders");
    let guess = referee::find(&contents)
        .iter()
        .filter(|referee| !is_scorer(referee))
        .map(|referee| Guess::new(&contents, referee))
        .find(|guess| guess.has_tests);
    let step = match guess {
        Some(guess) if is_incomplete => format!(
            "Get that file from where the package came. Until then, the tests that it has may be played without its subtasks. {}",
            guess.show(&contents)
        ),
        None if is_incomplete => "Get that file from where the package came.".to_owned(),
        Some(guess) => format!(
            "It may be judged without its settings, but its subtasks are then lost. {}",
            guess.show(&contents)
        ),
        None => fetch_executables(&contents, path)
            .unwrap_or_else(|| format!("Judge it with {} instead.", own_tool(system))),
    };
    Fault::Setup(format!("{cause}\n{step}"))
}

/// A package that lacks one of the jury's programs or answers may still hold what contestants got.
fn with_attachment(cause: String, contents: &Contents) -> Fault {
    let referees = referee::find(contents);
    let graders = referees.iter().filter(|it| it.kind == Kind::Grader);
    let mut places = graders.filter_map(|grader| grader.path.iter().next());
    let Some(place) = places.find(|place| HANDOUTS.iter().any(|name| place == name)) else {
        return Fault::Setup(cause);
    };

    let mut commands = Vec::from_iter(contents.unpacking());
    commands.push(command_for(contents, place.as_ref()));
    Fault::Setup(format!(
        "{cause}\nGet that file from where the package came. Until then, its attachment may play the examples, with SOLUTION for your source:{}",
        indented(&commands)
    ))
}

fn code_jam(contents: &Contents) -> Fault {
    let judges = contents.files.iter().filter(|file| {
        file.starts_with("output_validators/validator") && contents::stem(file) == "judge"
    });
    let Some(path) = judges.min_by_key(|file| referee::language_rank(file)) else {
        return Fault::Setup(CODE_JAM.into());
    };

    let judge = Referee {
        kind: Kind::CodeJam,
        path: path.clone(),
        source: contents.text(path),
    };
    let step = Guess::new(contents, &judge).show(contents);
    Fault::Setup(format!("{CODE_JAM}\n{step}"))
}

/// How to put DOMjudge's executables into their package, if their zips lie beside it.
fn fetch_executables(contents: &Contents, package: &Path) -> Option<String> {
    let zips = domjudge::zips_beside(contents, package);
    if zips.is_empty() {
        return None;
    }

    let mut commands = Vec::from_iter(contents.unpacking());
    for (zip, role) in zips {
        commands.push(unzip_into(&zip, &contents.shown(role.as_ref())));
    }
    commands.push(command_for(contents, "".as_ref()));
    Some(format!(
        "Its run script seems to lie beside it. Unpack that into the package, and ask again:{}",
        indented(&commands)
    ))
}

fn own_tool(system: System) -> &'static str {
    match system {
        System::Kattis | System::Icpc | System::Domjudge => "problemtools or BAPCtools",
        System::Polygon => "Polygon",
        System::Cms => "CMS or the tool that made it",
        System::Dmoj => "DMOJ",
        System::Hydro => "Hydro",
    }
}

/// The rest of the sentence "this is no package", and what follows it.
fn next_step(contents: &Contents) -> String {
    if !contents.packages.is_empty() {
        let count = text::count(contents.packages.len(), "package");
        return choice(contents, &count, &contents.packages);
    }

    let referees = referee::find(contents);
    let problems = separate_problems(contents, &referees);
    if problems.len() > 1 {
        return choice(contents, "what look like several problems", &problems);
    }
    if let Some(refusal) = foreign::refusal_of_driver(contents) {
        return refusal;
    }
    if let Some(referee) = referees.first() {
        return format!(". {}", Guess::new(contents, referee).show(contents));
    }

    if let Some(refusal) = foreign::refusal(contents) {
        return refusal;
    }

    let mut jars = contents
        .files
        .iter()
        .filter(|file| files::has_extension(file, &["jar"]));
    if let Some(jar) = jars.find(|file| referee::has_role(file)) {
        return format!(
            ". It seems to hold a testing tool, {}, but a .jar does not show which arguments it takes. \
            Give them with {}, as in 'tool.jar {{test}} {{solution}}'.",
            text::name(jar),
            Flag::Tester
        );
    }

    let mut executables = contents.files.clone();
    executables.retain(|file| domjudge::is_zip_of_executable(file));
    if !executables.is_empty() && !inputs::all(contents).is_empty() {
        let mut commands = Vec::from_iter(contents.unpacking());
        commands.extend(executables.iter().map(|zip| unzip(&contents.shown(zip))));
        commands.push(command_for(contents, "".as_ref()));
        return format!(
            ". It seems to hold a run script of DOMjudge in a zip. Unpack that, and ask again:{}",
            indented(&commands)
        );
    }

    let mut zips = contents.files.clone();
    zips.retain(|file| !executables.contains(file));
    zips.retain(|file| {
        files::has_extension(file, &["zip", "kpp"]) && !inputs::is_zip_of_tests(file)
    });
    if !zips.is_empty() {
        let count = text::count(zips.len(), "zip");
        return choice(contents, &count, &zips);
    }

    format!(
        ": it has none of {}\n\
        Nothing in it looks like an interactor, a testing tool or a grader. If you have one, name it with {}, {} or {}. \
        If you have only the statement, `cluedo-judge new` starts an interactor for you to fill in.",
        markers().join(", "),
        Flag::Interactor,
        Flag::Tester,
        Flag::Grader
    )
}

/// Shows a command for each of the first few `places`. `what` says what they are.
fn choice(contents: &Contents, what: &str, places: &[PathBuf]) -> String {
    let mut commands = Vec::from_iter(contents.unpacking());
    for place in places.iter().take(MAX_NAMED) {
        commands.push(command_for(contents, place));
    }
    format!(
        ", but it holds {what}. Name the one that you mean, as in:{}",
        indented(&commands)
    )
}

fn command_for(contents: &Contents, place: &Path) -> String {
    let place = text::command([contents.shown(place)]);
    format!("{RUN} {} {place}", Flag::Problem)
}

/// The folders in which the referees lie, at the first level where their paths part. There are none
/// if those folders seem to be parts of one problem.
fn separate_problems(contents: &Contents, referees: &[Referee]) -> Vec<PathBuf> {
    let Some(best) = referees.first() else {
        return Vec::new();
    };
    let mut common = best.folder();
    while !referees.iter().all(|it| it.path.starts_with(common)) {
        common = common.parent().unwrap_or(Path::new(""));
    }

    let depth = common.iter().count() + 1;
    let mut folders: Vec<PathBuf> = referees
        .iter()
        .map(|referee| referee.folder().iter().take(depth).collect())
        .sorted()
        .dedup()
        .collect();
    folders.retain(|folder| !LANGUAGE_FOLDERS.contains(&&*text::file_name(folder)));

    let shares_tests = inputs::all(contents)
        .iter()
        .any(|input| !folders.iter().any(|folder| input.starts_with(folder)));
    let has_parts = folders.iter().any(|it| it == common || is_part(it));
    if shares_tests || has_parts {
        return Vec::new();
    }
    folders
}

/// Whether a folder is named for its role within a problem.
fn is_part(folder: &Path) -> bool {
    let name = text::file_name(folder).to_lowercase();
    let roles = ["attachment", "grader", "public", "tools", "validator"];
    HANDOUTS.contains(&&*name) || roles.iter().any(|role| name.contains(role))
}

/// Each command on a line of its own.
fn indented(commands: &[String]) -> String {
    commands.iter().map(|line| format!("\n    {line}")).join("")
}
