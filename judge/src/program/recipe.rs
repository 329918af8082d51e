//! All that goes into one build: a solution's files, joined with those that its problem adds.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::language::SOURCES;
use super::template::Values;
use super::{Language, Source, Stubs, tokens};
use crate::process::Limits;
use crate::text::{self, Alias};
use crate::units::Bytes;

pub const EXECUTABLE: &str = "program";

/// For a Java source that has no public class.
const ANY_CLASS: &str = "Submission";

/// What a runtime with a garbage collector needs besides its heap.
const RUNTIME_OVERHEAD: Bytes = Bytes::mib(48);
const LEAST_HEAP: Bytes = Bytes::mib(32);

#[derive(Clone)]
pub struct Recipe<'a> {
    pub language: &'a Language,
    pub files: BTreeMap<PathBuf, &'a [u8]>,
    /// The sources to compile, the entry point first.
    pub units: Vec<PathBuf>,
    /// For the compiler, after the table's own.
    pub flags: Vec<OsString>,
    pub stubs: &'a Stubs,
    pub alias: Alias,
    /// Our copy of the solution's entry point.
    pub own: PathBuf,
    /// The name of what is built.
    pub output: String,
    /// Whether each source becomes an object first.
    pub links_apart: bool,
    pub main_class: String,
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
        for companion in &source.companions {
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
        let mut flags = Vec::new();
        // A build script would have told the compiler which folders hold headers.
        let folders = source.companions.iter().flat_map(|file| file.name.ancestors().skip(1));
        for folder in folders.filter(|_| language.is_c_family()).collect::<BTreeSet<_>>() {
            let folder = Path::new(".").join(folder).into_os_string();
            flags.extend(["-iquote".into(), folder.clone(), "-idirafter".into(), folder]);
        }
        flags.extend(stubs.flags.iter().cloned());
        let mut units: Vec<_> =
            stubs.entry.iter().chain(&units).chain(&stubs.compiled).cloned().collect();
        let mut seen = std::collections::HashSet::new();
        units.retain(|unit| seen.insert(unit.clone()));
        let links_apart = language.is_c_family() && (stubs.interface.is_some() || units.len() > 1);
        if language.is_c_family() && !language.takes_several_sources() {
            units.truncate(1);
        }

        let alias = Alias { ours: text::name(&copy), theirs: source.name.clone() };
        let main_class = text::name(units[0].file_stem().unwrap_or_default());
        let (own, output) = (copy, EXECUTABLE.into());
        let mut recipe = Self {
            language,
            stubs,
            files,
            units,
            flags,
            alias,
            own,
            output,
            links_apart,
            main_class,
        };
        recipe.name_output();
        recipe
    }

    /// What is built gives way to a file or a folder of the same name.
    pub fn name_output(&mut self) {
        while self.files.keys().any(|name| name.starts_with(&self.output)) {
            self.output.push('_');
        }
    }

    /// The table's words, for a command that finds the files in `folder`.
    pub fn fill(&self, words: &[String], folder: &Path, limits: Option<Limits>) -> Vec<OsString> {
        let values = self.values(folder, limits);
        let fill = |word: &String| match word.as_str() {
            SOURCES => {
                let mut units: Vec<_> =
                    self.units.iter().map(|unit| folder.join(unit).into()).collect();
                // The same classes come out wherever the program starts, so one build serves all.
                if self.language.names_classes() {
                    units.sort();
                }
                units
            }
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
            ("program", folder.join(&self.output).into()),
            ("public_class", self.units[0].file_stem().unwrap_or_default().into()),
            ("main_class", self.main_class.clone().into()),
            ("stack_kib", stack.as_kib().to_string().into()),
            ("heap_mib", (heap >> 20).to_string().into()),
        ])
    }
}

/// `name`, changed as the language's tools insist.
pub fn name_of_copy(language: &Language, name: &Path, bytes: &[u8]) -> PathBuf {
    match (&language.source, language.extensions.first()) {
        (Some(template), _) => {
            let text = String::from_utf8_lossy(bytes);
            let public = tokens::public_class(&text);
            if language.names_classes() && public.is_none() && name.extension().is_some() {
                return name.with_extension(Path::new(template).extension().unwrap_or_default());
            }
            let public = public.unwrap_or(ANY_CLASS).into();
            name.with_file_name(Values(vec![("public_class", public)]).fill(template))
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
