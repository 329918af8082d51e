//! Hints about a program that hold for any problem. Each states only what its evidence shows.

use super::{Source, imports};
use crate::fault::CompileError;
use crate::flag::Flag;
use crate::text;

pub fn for_build(source: &Source, error: &CompileError) -> Option<String> {
    missing_file(source, error.diagnostics.as_deref()?)
}

/// A file that the source asks for, that lies beside it, and that the error names.
pub fn missing_file(source: &Source, error: &str) -> Option<String> {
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
