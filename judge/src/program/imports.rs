//! Which other files a source asks for, in any language, going by the words on its lines that
//! import something.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::source::read_bytes;
use crate::files;

const KEYWORDS: [&str; 7] = ["import", "include", "require", "uses", "mod", "source", "from"];
const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "ipp"];

/// In lower case.
pub struct Imports(HashSet<String>);

impl Imports {
    pub fn of(source: &[u8]) -> Self {
        let mut names = HashSet::new();
        for line in String::from_utf8_lossy(source).to_lowercase().lines().map(str::trim_start) {
            let is_word = |c: char| c.is_alphanumeric() || "_-+.".contains(c);
            let words: Vec<_> =
                line.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
            let imports = words.first().is_some_and(|first| KEYWORDS.contains(first))
                || words.contains(&"require");
            if imports && !line.starts_with("//") {
                // `a.b` may be a file, or a module in a package.
                let parts = words
                    .iter()
                    .filter(|_| !line.starts_with('#'))
                    .flat_map(|word| word.split('.'));
                names.extend(words.iter().copied().chain(parts).map(String::from));
            }
        }
        Self(names)
    }

    /// Whether it names this file, with or without its extension.
    pub fn names(&self, file: &Path) -> bool {
        let is_named = |name: Option<&std::ffi::OsStr>| {
            name.is_some_and(|name| self.0.contains(&name.to_string_lossy().to_lowercase()))
        };
        is_named(file.file_name()) || (!is_header(file) && is_named(file.file_stem()))
    }
}

pub fn is_header(file: &Path) -> bool {
    files::has_extension(file, &HEADERS)
}

/// The headers, and the sources of its own kind, that lie beside `source` and that it or they name.
pub fn beside(source: &Path) -> Vec<PathBuf> {
    let imports = |path: &Path| Imports::of(&read_bytes(path, path).unwrap_or_default());
    let entries = fs::read_dir(files::parent(source)).into_iter().flatten().flatten();
    let mut others: Vec<_> = entries
        .map(|entry| source.with_file_name(entry.file_name()))
        .filter(|path| {
            path != source && (is_header(path) || path.extension() == source.extension())
        })
        .collect();
    others.sort();
    let (mut found, mut pending) = (Vec::new(), vec![imports(source)]);
    while let Some(asked) = pending.pop() {
        for path in others.extract_if(.., |path| asked.names(path) && path.is_file()) {
            pending.push(imports(&path));
            found.push(path);
        }
    }
    found
}
