//! Finds the tests that the user named, for any problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::fault::{Blame, Result, require};
use crate::{files, text};

/// What problem packages keep beside their tests.
const NOT_TESTS: [&str; 11] =
    ["a", "ans", "out", "interaction", "download", "yaml", "yml", "md", "desc", "hint", "cpp"];

/// Each file with its name: its path below the folder that was given, less `.in`.
pub fn find(paths: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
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
pub fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut taken = HashSet::new();
    for (name, number) in names.zip(1..) {
        while !taken.insert(name.clone()) {
            *name += &format!("~{number}");
        }
    }
}

/// Keeps the tests whose names start with `prefix`, of which there must be one.
pub fn keep_only<T>(tests: &mut Vec<T>, prefix: &str, name: impl Fn(&T) -> &str) -> Result<()> {
    let names = tests.iter().take(20).map(&name).collect::<Vec<_>>().join(", ");
    tests.retain(|test| name(test).starts_with(prefix));
    require!(
        !tests.is_empty(),
        "no test's name starts with {}; there are {names}",
        text::quote(prefix.as_bytes())
    );
    Ok(())
}
