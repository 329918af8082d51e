//! Recognises the programs that DOMjudge calls executables, and keeps apart from a problem's package.
//!
//! Each is a folder or a zip with a script `run`. One kind starts the solution, usually by joining it
//! to a program `runjury`. The other compares what that wrote with the answer.

use std::path::{Path, PathBuf};

use cluedo_base::{files, text};

use super::contents::{Contents, stem};
use super::referee::{Kind, Referee, has_kattis_codes, is_source, matches, regex};

const INI: &str = "domjudge-problem.ini";

/// The referees that the folder's `run` scripts stand for.
pub fn referees(contents: &Contents) -> Vec<Referee> {
    let scripts = contents.files.iter().filter(|file| file.ends_with("run"));
    scripts
        .filter_map(|script| referee_of(contents, script))
        .collect()
}

fn referee_of(contents: &Contents, script: &Path) -> Option<Referee> {
    let source = contents.text(script);
    if !source.contains("PROGOUT") {
        return None;
    }
    if !matches(r"(?m)^[^#\n]*runpipe", &source) {
        return Some(Referee {
            kind: Kind::RunScript,
            path: script.to_owned(),
            source,
        });
    }

    let path = runjury(contents, script.parent()?)?.clone();
    let kind = if source.contains("$FEEDBACK") {
        Kind::Kattis
    } else {
        Kind::Runjury
    };
    let source = contents.text(&path);
    Some(Referee { kind, path, source })
}

/// The source that `runjury` starts or is built from, or else that file itself.
fn runjury<'a>(contents: &'a Contents, folder: &Path) -> Option<&'a PathBuf> {
    let wrapper = folder.join("runjury");
    let scripts = contents.text(&wrapper) + &contents.text(folder.join("build"));
    let is_named = |file: &&PathBuf| {
        let is_mentioned = stem(file) == "runjury" || scripts.contains(&text::file_name(file));
        file.parent() == Some(folder) && is_source(file) && is_mentioned
    };
    let source = contents.files.iter().find(is_named);
    source.or(contents.files.iter().find(|file| **file == wrapper))
}

/// The folder of a compare script, or else its source.
pub fn compare_script(contents: &Contents) -> Option<&Path> {
    let is_named = |path: &Path| matches("compare|cmp|check", &stem(path));
    let scripts = contents
        .files
        .iter()
        .filter(|file| file.ends_with("run") || file.ends_with("build"));
    let mut folders = scripts.filter_map(|script| script.parent());
    if let Some(folder) = folders.find(|folder| is_named(folder)) {
        return Some(folder);
    }

    let mut sources = contents.files.iter().filter(|file| is_source(file));
    let source = sources.find(|file| is_named(file) && has_kattis_codes(&contents.text(file)))?;
    Some(source)
}

/// Such as `guess_run.zip`.
pub fn is_zip_of_executable(file: &Path) -> bool {
    files::has_extension(file, &["zip"]) && matches("(^|[-_])(run|compare|cmp)$", &stem(file))
}

/// The zips of the executables that the package's settings name, if they lie beside the package,
/// each with a name for its folder.
pub fn zips_beside(contents: &Contents, package: &Path) -> Vec<(PathBuf, &'static str)> {
    let mut zips = Vec::new();
    for role in ["run", "compare"] {
        if let Some(name) = setting(contents, &format!("special_{role}")) {
            zips.push((package.with_file_name(format!("{name}.zip")), role));
        }
    }
    zips.retain(|(zip, _)| zip.is_file());
    zips
}

/// A value of `domjudge-problem.ini` that is one plain word.
fn setting(contents: &Contents, key: &str) -> Option<String> {
    let line = regex(&format!(r#"(?m)^\s*{key}\s*=\s*["']?([\w.-]+)"#));
    Some(line.captures(&contents.text(INI))?[1].to_owned())
}
