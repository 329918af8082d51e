//! Hints about a program that hold for any problem. Each states only what its evidence shows.

use super::{Program, Source, imports};
use crate::fault::CompileError;
use crate::flag::Flag;
use crate::process::Exit;
use crate::text;

pub fn for_build(source: &Source, error: &CompileError) -> Option<String> {
    missing_file(source, error.diagnostics.as_deref()?)
}

/// `is_silent` says that the program wrote nothing to the referee.
pub fn for_run(
    program: &Program,
    exit: Option<Exit>,
    stderr: &[u8],
    is_silent: bool,
) -> Option<String> {
    let _ = (exit, is_silent);
    missing_file(program.source.as_ref()?, &text::printable_lines(stderr))
}

/// To follow "it must".
pub fn flush(program: &Program) -> String {
    match program.source.as_ref().and_then(|source| source.language.flush.as_ref()) {
        Some(how) => format!("flush its output before it reads: use {how}"),
        None => "flush its output before it reads".to_owned(),
    }
}

/// A file that the source asks for, that lies beside it, and that the error names.
fn missing_file(source: &Source, error: &str) -> Option<String> {
    let is_added = |name: &std::ffi::OsStr| {
        source.companions.iter().any(|it| it.name.file_name() == Some(name))
    };
    let mut missing = imports::beside(source.path.as_ref()?);
    missing.retain(|path| !path.file_name().is_some_and(is_added));
    let error = error.to_lowercase();
    let is_named = |path: &&std::path::PathBuf| {
        let stem = text::name(path.file_stem().unwrap_or_default()).to_lowercase();
        error.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == stem)
    };
    let first = text::name(missing.iter().find(is_named)?);
    let options: Vec<_> =
        missing.iter().map(|path| format!("{} {}", Flag::With, text::command([path]))).collect();
    Some(format!(
        "only the source itself is judged, and it needs {first}: add {}",
        options.join(" ")
    ))
}
