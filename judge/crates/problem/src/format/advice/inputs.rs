//! Finds a folder's tests, and the fewest paths by which `--tests` can name them.

use std::path::{Path, PathBuf};

use cluedo_base::{files, text};
use itertools::Itertools;

use super::contents::{Contents, is_below, stem};
use super::referee::{HANDOUTS, Kind, Referee, is_source, matches};
use crate::format::file_kind;

/// In these, a test may have any name.
#[rustfmt::skip]
const TEST_FOLDERS: [&str; 13] = [
    "cases", "examples", "in", "input", "inputs", "samples", "secret", "tc", "test", "testcases",
    "test_in", "testdata", "tests",
];
const ANSWER_FOLDERS: [&str; 4] = ["out", "output", "outputs", "test_out"];

/// The most tests that are named one by one.
const MAX_NAMED: usize = 12;

/// Every file that looks like a test.
pub fn all(contents: &Contents) -> Vec<&PathBuf> {
    let mut candidates: Vec<_> = contents.files.iter().collect();
    candidates.retain(|file| !is_for_validators(file));
    if candidates.iter().any(|file| is_named_as_input(file)) {
        candidates.retain(|file| is_named_as_input(file));
    } else {
        candidates.retain(|file| is_among_tests(file));
    }
    candidates
}

fn is_named_as_input(file: &Path) -> bool {
    file_kind::is_input(file) || stem(file).ends_with("-in") || file.ends_with("in.txt")
}

fn is_among_tests(file: &Path) -> bool {
    is_below(file, &TEST_FOLDERS)
        && !is_below(file, &ANSWER_FOLDERS)
        && !file_kind::is_companion(file)
        && !is_source(file)
}

fn is_for_validators(file: &Path) -> bool {
    let folders = [
        "bad",
        "checker-tests",
        "fuzz",
        "testing_tool_test",
        "validator-tests",
    ];
    text::name(file).contains("valid_") || is_below(file, &folders)
}

/// The values of `--tests` for this referee.
pub fn places(contents: &Contents, referee: &Referee) -> Vec<PathBuf> {
    let mut inputs = all(contents);
    inputs.retain(|input| is_in_reach(input, referee));

    // What contestants get may read another format than the jury's tests have.
    let is_beside = |input: &&PathBuf| input.starts_with(referee.folder());
    if inputs.iter().any(is_beside) {
        inputs.retain(is_beside);
    } else if inputs.iter().any(|input| !is_handed_out(input)) {
        inputs.retain(|input| !is_handed_out(input));
    }

    let by_folder = inputs
        .into_iter()
        .cloned()
        .into_group_map_by(|input| top_folder(input).to_owned());

    let mut places = Vec::new();
    for (folder, inputs) in by_folder.into_iter().sorted() {
        if referee.kind == Kind::Grader {
            places.push(with_answers(folder));
        } else if inputs.len() <= MAX_NAMED && has_other_data(contents, &folder, &inputs) {
            places.extend(inputs);
        } else {
            places.push(folder);
        }
    }
    places
}

/// The folders of tests that lie beside one of `places`, and are not among them.
pub fn passed_over(contents: &Contents, places: &[PathBuf]) -> Vec<PathBuf> {
    let inputs = all(contents).into_iter();
    let unplayed = inputs.filter(|input| !is_handed_out(input));
    let unplayed = unplayed.filter(|input| !places.iter().any(|place| input.starts_with(place)));

    let folders = unplayed.map(|input| top_folder(input).to_owned()).unique();
    folders
        .filter(|folder| places.iter().any(|place| place.parent() == folder.parent()))
        .collect()
}

/// Whether a test may be this referee's, and not another problem's. The first folder that holds only
/// the test must be named for what it holds.
fn is_in_reach(input: &Path, referee: &Referee) -> bool {
    if input.starts_with(referee.folder()) {
        return true;
    }
    let own = input
        .ancestors()
        .skip(1)
        .take_while(|folder| !referee.path.starts_with(folder))
        .last();
    own.is_none_or(|folder| {
        let name = stem(folder);
        let words = ["attachment", "data", "public", "sample", "test"];
        TEST_FOLDERS.contains(&&*name) || words.iter().any(|word| name.contains(word))
    })
}

/// Such as `tc.zip`.
pub fn is_zip_of_tests(file: &Path) -> bool {
    let name = stem(file);
    // The word for tests starts alike in many languages.
    let is_named = name == "data"
        || TEST_FOLDERS.contains(&&*name)
        || (name.starts_with("test") && !matches("^test(er|ing|lib)", &name));
    files::has_extension(file, &["zip"]) && is_named
}

/// Whether there are tests, and all of them are among the contestants' files.
pub fn are_all_handed_out(contents: &Contents) -> bool {
    let inputs = all(contents);
    !inputs.is_empty() && inputs.iter().all(|input| is_handed_out(input))
}

fn is_handed_out(input: &Path) -> bool {
    is_below(input, &HANDOUTS)
}

/// The highest folder above a test that is named for tests, or else the test's own.
fn top_folder(input: &Path) -> &Path {
    let is_for_tests = |folder: &&Path| TEST_FOLDERS.contains(&&*stem(folder));
    let highest = input.ancestors().skip(1).filter(is_for_tests).last();
    highest.or(input.parent()).unwrap_or(input)
}

/// A grader is given the folder that holds both `in` and `out`.
fn with_answers(mut folder: PathBuf) -> PathBuf {
    if folder.ends_with("in") {
        folder.pop();
    }
    folder
}

/// Whether `--tests` would refuse the folder, or play files that are no tests.
fn has_other_data(contents: &Contents, folder: &Path, inputs: &[PathBuf]) -> bool {
    let mut others = contents.files.clone();
    others.retain(|file| file.starts_with(folder) && !inputs.contains(file));
    !file_kind::possible_tests(contents.root(), inputs, &others).is_empty()
}

/// A program that prints a test. A script of this name makes a whole suite instead.
pub fn generator(contents: &Contents) -> Option<&PathBuf> {
    contents.files.iter().find(|file| {
        let stem = stem(file);
        let is_named = stem == "gen" || stem.starts_with("gen_") || stem.starts_with("generator");
        is_named && is_source(file) && !files::has_extension(file, &["sh"])
    })
}
