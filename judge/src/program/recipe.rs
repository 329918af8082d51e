//! All that goes into one build: a solution's files, joined with those that its problem adds.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::diagnostics::Alias;
use super::template::Values;
use super::{Language, Source, Stubs, java};
use crate::process::Limits;
use crate::text;
use crate::units::Bytes;

pub const EXECUTABLE: &str = "program";

pub struct Recipe<'a> {
    pub language: &'a Language,
    pub files: BTreeMap<PathBuf, &'a [u8]>,
    /// The file that the commands name.
    pub entry: PathBuf,
    /// For the compiler, after the table's own.
    pub flags: Vec<OsString>,
    pub alias: Alias,
    classes: java::Classes,
}

impl<'a> Recipe<'a> {
    /// The compiler sees only a copy, under a name of our choosing, so the user's file name can
    /// neither break a tool nor pass for a flag.
    pub fn new(source: &'a Source, stubs: &'a Stubs) -> Self {
        let language = &source.language;
        let names_classes =
            language.source.iter().chain(&language.run).any(|word| word.contains("_class}"));
        let classes = if names_classes { java::classes(&source.text()) } else { <_>::default() };
        let copy: PathBuf =
            match (&stubs.solution_name, &language.source, language.extensions.first()) {
                (Some(name), ..) => name.clone(),
                (_, Some(name), _) => {
                    Values(vec![("public_class", classes.public.clone().into())]).fill(name).into()
                }
                (.., Some(extension)) => format!("submission.{extension}").into(),
                (.., None) => "submission".into(),
            };
        let mut files = BTreeMap::from([(copy.clone(), &*source.bytes)]);
        files.extend(stubs.files.iter().map(|(name, bytes)| (name.clone(), &**bytes)));
        Self {
            language,
            files,
            alias: Alias { ours: text::name(&copy), theirs: source.name.clone() },
            entry: stubs.entry.clone().unwrap_or(copy),
            flags: stubs.flags.clone(),
            classes,
        }
    }

    /// The placeholders' values for a command that finds the files in `folder`.
    pub fn values(&self, folder: &Path, limits: Option<Limits>) -> Values {
        // The JVM refuses a stack over 1 GiB. Without limits, the system's usual 8 MiB applies.
        let stack = limits.map_or(Bytes::mib(7), |limits| limits.memory.min(Bytes::mib(1024)));
        Values(vec![
            ("dir", folder.into()),
            ("source", folder.join(&self.entry).into()),
            ("program", folder.join(EXECUTABLE).into()),
            ("public_class", self.classes.public.clone().into()),
            ("main_class", self.classes.main.clone().into()),
            ("stack_kib", stack.as_kib().to_string().into()),
        ])
    }
}
