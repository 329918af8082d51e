//! All that goes into one build: a solution's files, joined with those that its problem adds.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::language::SOURCES;
use super::template::Values;
use super::{Language, Source, Stubs, imports, java};
use crate::process::Limits;
use crate::text::{self, Alias};
use crate::units::Bytes;

/// The name of what is built.
pub const EXECUTABLE: &str = "program";

/// What a runtime with a garbage collector needs besides its heap.
const RUNTIME_OVERHEAD: Bytes = Bytes::mib(48);
const LEAST_HEAP: Bytes = Bytes::mib(32);

pub struct Recipe<'a> {
    pub language: &'a Language,
    pub files: BTreeMap<PathBuf, &'a [u8]>,
    /// The sources to compile, the entry point first.
    pub units: Vec<PathBuf>,
    /// For the compiler, after the table's own.
    pub flags: Vec<OsString>,
    pub stubs: &'a Stubs,
    pub alias: Alias,
    pub classes: java::Classes,
}

impl<'a> Recipe<'a> {
    pub fn new(source: &'a Source, stubs: &'a Stubs) -> Self {
        let language = &source.language;
        let copy = stubs.solution_name.clone().unwrap_or_else(|| {
            // A source on its own gets a name of our choosing, which can break no tool.
            let name = if source.companions.is_empty() && stubs.entry.is_none() {
                Path::new("submission")
            } else {
                &source.place
            };
            name_of_copy(language, name, &source.bytes)
        });
        let support = language.files.iter().map(|(name, text)| (name.into(), text.as_bytes()));
        let (mut files, mut units) =
            (support.collect::<BTreeMap<PathBuf, _>>(), vec![copy.clone()]);
        for companion in source.companions.iter().filter(|it| !it.name.starts_with(EXECUTABLE)) {
            let name = if companion.is_compiled {
                name_of_copy(language, &companion.name, &companion.bytes)
            } else {
                companion.name.clone()
            };
            units.extend(companion.is_compiled.then(|| name.clone()));
            files.insert(name, &companion.bytes);
        }
        files.insert(copy.clone(), &source.bytes);
        files.extend(stubs.files.iter().map(|(name, bytes)| (name.clone(), &**bytes)));
        // A build script would have told the compiler which folders hold headers.
        for (name, bytes) in files
            .clone()
            .into_iter()
            .filter(|(name, _)| imports::is_header(name) && !stubs.holds(name))
        {
            files.entry(name.file_name().unwrap_or_default().into()).or_insert(bytes);
        }
        let mut units: Vec<_> =
            stubs.entry.iter().chain(&units).chain(&stubs.compiled).cloned().collect();
        let mut seen = std::collections::HashSet::new();
        units.retain(|unit| seen.insert(unit.clone()));
        let classes = java::classes(&String::from_utf8_lossy(
            files.get(&units[0]).copied().filter(|_| language.names_classes()).unwrap_or_default(),
        ));
        let alias = Alias { ours: text::name(&copy), theirs: source.name.clone() };
        Self { language, stubs, files, units, flags: stubs.flags.clone(), alias, classes }
    }

    /// The table's words, for a command that finds the files in `folder`.
    pub fn fill(&self, words: &[String], folder: &Path, limits: Option<Limits>) -> Vec<OsString> {
        let values = self.values(folder, limits);
        let fill = |word: &String| match word.as_str() {
            SOURCES => self.units.iter().map(|unit| folder.join(unit).into()).collect(),
            word => vec![values.fill(word)],
        };
        words.iter().flat_map(fill).collect()
    }

    pub fn environment(&self, folder: &Path, limits: Option<Limits>) -> Vec<(String, OsString)> {
        let values = self.values(folder, limits);
        self.language.env.iter().map(|(name, value)| (name.clone(), values.fill(value))).collect()
    }

    fn values(&self, folder: &Path, limits: Option<Limits>) -> Values {
        // The JVM refuses a stack over 1 GiB. Without limits, the system's usual 8 MiB applies.
        let stack = limits.map_or(Bytes::mib(7), |limits| limits.memory.min(Bytes::mib(1024)));
        let memory =
            limits.map_or(Bytes::mib(4096), |limits| limits.memory.min(Bytes::mib(1 << 16)));
        let heap = memory.0.saturating_sub(RUNTIME_OVERHEAD.0).max(LEAST_HEAP.0);
        Values(vec![
            ("dir", folder.into()),
            ("source", folder.join(&self.units[0]).into()),
            ("program", folder.join(EXECUTABLE).into()),
            ("public_class", self.classes.public.clone().into()),
            ("main_class", self.classes.main.clone().into()),
            ("stack_kib", stack.as_kib().to_string().into()),
            ("heap_mib", (heap >> 20).to_string().into()),
        ])
    }
}

/// `name`, changed as the language's tools insist.
fn name_of_copy(language: &Language, name: &Path, bytes: &[u8]) -> PathBuf {
    match (&language.source, language.extensions.first()) {
        (Some(template), _) => {
            let classes = java::classes(&String::from_utf8_lossy(bytes));
            if language.names_classes() && !classes.has_public && name.extension().is_some() {
                return name.with_extension(Path::new(template).extension().unwrap_or_default());
            }
            name.with_file_name(
                Values(vec![("public_class", classes.public.into())]).fill(template),
            )
        }
        // A C++ compiler takes `.c` too.
        (None, Some(usual))
            if name.extension().is_none_or(|own| {
                own != "c" && language.extensions.iter().all(|listed| own != &**listed)
            }) =>
        {
            name.with_extension(usual)
        }
        _ => name.to_owned(),
    }
}
