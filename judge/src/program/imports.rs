//! Which of the files around a source it imports.

use std::fs;
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::compile::Caching;
use super::language::{SOURCES, Toolchain};
use super::source::read_bytes;
use super::submission::is_binary;
use super::{Builder, Companion, Language, Languages, Source, Stubs};
use crate::fault::{Blame, Fault, Result};
use crate::units::Bytes;
use crate::{files, text};

const MAX_DATA: Bytes = Bytes::mib(64);

const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "ipp"];

const ASK_PYTHON: [&str; 3] = ["-I", "-c", include_str!("../../assets/imports/python.py")];
const ASK_NODE: [&str; 3] =
    ["--expose-internals", "-e", include_str!("../../assets/imports/node.js")];

pub fn is_header(file: &Path) -> bool {
    files::has_extension(file, &HEADERS)
}

/// The headers, and the sources of its own kind, that lie beside `source` and whose names occur
/// anywhere in it or in them. That is more than it needs, and a compiler takes what it does need.
pub fn beside(source: &Path) -> Vec<PathBuf> {
    let read = |path: &Path| {
        String::from_utf8_lossy(&read_bytes(path, path).unwrap_or_default())
            .replace('\0', "")
            .to_lowercase()
    };
    let entries = fs::read_dir(files::parent(source)).into_iter().flatten().flatten();
    let mut others: Vec<_> =
        entries.map(|entry| source.with_file_name(entry.file_name())).collect();
    others.retain(|path| {
        path != source && (is_header(path) || path.extension() == source.extension())
    });
    others.sort();
    // C and C++ name a file in full.
    let is_c = files::has_extension(source, &["c", "cc", "cpp", "cxx"]);
    let (mut found, mut pending) = (Vec::new(), vec![read(source)]);
    while let Some(text) = pending.pop() {
        let is_named = |path: &mut PathBuf| {
            let name = if is_c { path.file_name() } else { path.file_stem() };
            has_word(&text, &text::name(name.unwrap_or_default()).to_lowercase()) && path.is_file()
        };
        for path in others.extract_if(.., is_named) {
            pending.push(read(&path));
            found.push(path);
        }
    }
    found
}

/// The files beside `source` that are not code, and whose names it holds. One too many does no harm.
pub fn data_beside(source: &Source, languages: &Languages) -> Result<Vec<Companion>> {
    let (Some(own), text) = (&source.path, source.text()) else { return Ok(Vec::new()) };
    let entries = fs::read_dir(files::parent(own)).into_iter().flatten().flatten();
    let is_wanted = |path: &PathBuf| {
        let name = text::name(path.file_name().unwrap_or_default());
        let is_code = is_header(path) || languages.for_file(path).is_some() || is_binary(path);
        // A name without a dot could be any word of the source.
        let is_named =
            if name.contains('.') { has_word(&text, &name) } else { is_quoted(&text, &name) };
        is_named && path != own && path.is_file() && !is_code
    };
    let mut paths: Vec<_> =
        entries.map(|it| own.with_file_name(it.file_name())).filter(is_wanted).collect();
    paths.sort();
    let read = |path: PathBuf| {
        let bytes = fs::File::open(&path).and_then(|file| files::read(file, MAX_DATA));
        let (bytes, name) =
            (bytes.or_setup(text::name(&path))?, path.file_name().unwrap_or_default().into());
        Ok(Companion { name, bytes, is_compiled: false })
    };
    paths.into_iter().map(read).collect()
}

fn is_quoted(text: &str, name: &str) -> bool {
    text.split(['"', '\'', '/']).any(|piece| piece == name)
}

pub fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}

impl Builder {
    /// Pairs of the numbers of a file and of one that it imports, by the interpreter's own parser.
    /// A file is paired with itself if it asks whether it is the main one.
    pub(super) async fn imports(
        &self,
        language: &Language,
        files: Vec<(&Path, &[u8])>,
        cancel: &CancellationToken,
    ) -> Result<Vec<(usize, usize)>> {
        let question = match language.toolchain {
            Some(Toolchain::Python) => ASK_PYTHON,
            Some(Toolchain::Node) => ASK_NODE,
            _ => return Ok(Vec::new()),
        };
        let words = [&*language.build[0]].into_iter().chain(question).chain(["{program}", SOURCES]);
        let asker = Language { build: words.map(String::from).collect(), ..language.clone() };
        let (source, stubs) = (Source::new(asker, String::new(), Vec::new()), Stubs::default());
        let mut recipe = super::recipe::Recipe::new(&source, &stubs);
        recipe.units = files.iter().map(|&(name, _)| name.into()).collect();
        recipe.files.extend(files.iter().map(|&(name, bytes)| (name.into(), bytes)));
        recipe.name_output();
        let answer = match self.compile(&recipe, Caching::On, cancel).await {
            // Whichever of them is run will show what is wrong with the interpreter.
            Err(Fault::Solution(_) | Fault::Setup(_)) => return Ok(Vec::new()),
            entry => fs::read_to_string(entry?.files().join(&recipe.output)),
        };
        let pair = |line: &str| {
            let (importer, imported) = line.split_once(' ')?;
            importer.parse().ok().zip(imported.parse().ok())
        };
        Ok(answer.or_setup("cannot read a list of imports")?.lines().filter_map(pair).collect())
    }

    /// The files beside a source that it may need.
    pub async fn beside(
        &self,
        source: &Source,
        cancel: &CancellationToken,
    ) -> Result<Vec<Companion>> {
        let read = |path: PathBuf| Companion::read(&path, path.file_name().unwrap_or_default());
        // One that cannot be read may not be needed. If it is, the build names it.
        let paths = source.path.iter().flat_map(|path| beside(path));
        let found: Vec<_> = paths.filter_map(|path| read(path).ok()).collect();
        if found.is_empty() || source.language.toolchain != Some(Toolchain::Python) {
            return Ok(found);
        }
        // A module that is not imported could still hide one of Python's own.
        let others = found.iter().map(|file| (&*file.name, &*file.bytes));
        let files = others.chain([(&*source.place, &*source.bytes)]).collect();
        let mut imports = self.imports(&source.language, files, cancel).await?;
        let mut reached = vec![found.len()];
        while let Some(next) = imports.iter().position(|(importer, _)| reached.contains(importer)) {
            reached.push(imports.swap_remove(next).1);
        }
        let needed = found.into_iter().enumerate().filter(|(at, _)| reached.contains(at));
        Ok(needed.map(|(_, file)| file).collect())
    }
}
