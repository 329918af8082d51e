//! A class in which each file is a submission.

use std::collections::HashSet;
use std::path::PathBuf;

use super::LeftOut;
use crate::fault::{Blame, Result};
use crate::{files, text};

/// Every file once, in a fixed order.
pub fn list_files(
    paths: &[PathBuf],
    excluded: &[PathBuf],
    skipped: &mut Vec<LeftOut>,
) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.metadata().or_setup(text::name(path))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        for entry in files::walk(path).or_setup(text::name(path))? {
            if excluded.iter().any(|own| files::resolve(entry.path()).starts_with(own)) {
                skipped.push(LeftOut::new(entry.path(), "a file of the problem"));
            } else if entry.path_is_symlink() {
                // It could lead to another student's work, or to any file of the coach's.
                skipped.push(LeftOut::new(
                    entry.path(),
                    "a symbolic link; name it on the command line to have it judged",
                ));
            } else {
                found.push(entry.into_path());
            }
        }
    }
    let mut seen = HashSet::new();
    found.retain(|path| {
        seen.insert((files::resolve(files::parent(path)), path.file_name().map(ToOwned::to_owned)))
    });
    Ok(found)
}
