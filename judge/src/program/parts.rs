//! The files of a folder or a zip, before it is known at which of them a program starts.

use std::path::{Path, PathBuf};

use super::bundle::Bundle;
use super::source::{Companion, Source, read_bytes};
use super::{Language, Languages, Settings, encoding, imports, recipe};
use crate::fault::{Fault, Result, require};
use crate::units::Bytes;
use crate::{files, text};

const MAX_TEXT: Bytes = Bytes::mib(16);

const BUILT: [&str; 7] = ["class", "exe", "gch", "jar", "ppu", "pyc", "dll"];

/// Sources that lie beside a solution to test it, or to stand in for the judge.
const AIDS: &str = "test tests grader graderlib sample_grader stub testing_tool interactor setup conftest __init__";

#[derive(Default)]
pub struct Part {
    pub name: PathBuf,
    /// With any `.txt` that an upload form asked for.
    pub saved_as: PathBuf,
    pub bytes: Vec<u8>,
    pub language: Option<Language>,
    pub is_aid: bool,
}

pub struct Parts {
    /// The user's name for what holds the files.
    pub folder: PathBuf,
    pub own: Vec<Part>,
    /// No program starts at these.
    pub added: Vec<Part>,
}

impl Part {
    /// Leaves out data that is too large for a build, and with `is_choosy` all that is not text.
    pub fn read_all(bundle: &Bundle, settings: &Settings, is_choosy: bool) -> Result<Vec<Self>> {
        let (mut parts, mut total) = (Vec::new(), 0);
        for file in &bundle.files {
            let language = settings.language_of_part(&file.name);
            let is_code = language.is_some() || imports::is_header(&file.name);
            let raw = match read_bytes(&file.path, &file.name) {
                Err(Fault::Solution(_)) if !is_code => continue,
                raw => raw?,
            };
            let fits = total + raw.len() as u64 <= MAX_TEXT.0 / 2;
            // What an earlier build left could be taken for what ours makes.
            let is_built = files::has_extension(&file.name, &BUILT) || raw.starts_with(b"\x7fELF");
            let is_data = !(is_code || is_choosy || is_built);
            if (is_code || fits) && (encoding::is_text(&raw) || is_data) {
                total += raw.len() as u64;
                require!(total <= MAX_TEXT.0, "the sources take more than {MAX_TEXT}");
                parts.push(Self {
                    name: if is_code { without_txt(&file.name) } else { &file.name }.to_owned(),
                    bytes: if is_code { encoding::prepare(&raw, language) } else { raw },
                    saved_as: file.name.clone(),
                    language: language.cloned(),
                    is_aid: is_aid(&file.name),
                });
            }
        }
        Ok(parts)
    }

    pub fn is_source(&self) -> bool {
        self.language.is_some() || self.bytes.starts_with(b"#!")
    }

    pub fn is_named_main(&self) -> bool {
        stem(&self.name).trim_matches('_').eq_ignore_ascii_case("main")
    }

    /// Whether a compiler's messages name this file.
    pub fn is_named_in(&self, printed: &str, language: &Language) -> bool {
        [&self.name, &recipe::name_of_copy(language, &self.name, &self.bytes)].iter().any(|name| {
            imports::has_word(printed, &text::name(name.file_name().unwrap_or_default()))
        })
    }

    /// It is compiled if that is wanted, and the tools of `entry` take it.
    pub fn companion(&self, entry: &Language, is_wanted: bool) -> Companion {
        let links = |own: &Language| own.id == entry.id || (own.is_c_family() && entry.is_cpp());
        let is_compiled = is_wanted && self.language.as_ref().is_some_and(links);
        Companion { name: self.name.clone(), bytes: self.bytes.clone(), is_compiled }
    }
}

impl Parts {
    /// The program that starts at file number `entry`, and is compiled with those in `with`.
    pub fn program(&self, entry: usize, with: &[usize], languages: &Languages) -> Result<Source> {
        let Part { name, bytes, language, .. } = &self.own[entry];
        let shown = text::name(self.folder.join(name));
        let mut source = Source::parse(bytes, shown, language.as_ref(), languages)?;
        source.place = name.clone();
        for (index, other) in self.own.iter().enumerate().filter(|(index, _)| *index != entry) {
            source.companions.push(other.companion(&source.language, with.contains(&index)));
        }
        add(&mut source, &self.added);
        Ok(source)
    }
}

pub fn add(source: &mut Source, parts: &[Part]) {
    let others = parts.iter().filter(|part| part.name != source.place);
    source.add_companions(others.map(|part| part.companion(&source.language, true)).collect());
}

/// Some upload forms take only `.txt`, so a source arrives as `a.cpp.txt`.
pub fn without_txt(name: &Path) -> &Path {
    let text = name.to_str().filter(|_| files::has_extension(name, &["txt"]));
    text.map_or(name, |text| Path::new(&text[..text.len() - ".txt".len()]))
}

fn stem(name: &Path) -> String {
    without_txt(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_aid(name: &Path) -> bool {
    let (stem, lower) = (stem(name), stem(name).to_lowercase());
    let is_in_tests =
        files::parent(name).iter().any(|folder| folder == "test" || folder == "tests");
    is_in_tests
        || AIDS.split(' ').any(|aid| aid == lower)
        || lower.starts_with("test_")
        || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
}
