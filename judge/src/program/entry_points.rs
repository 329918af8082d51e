//! The programs that a set of files holds: each entry point, with the files that go with it.

use std::path::Path;

use super::bundle::{Bundle, File};
use super::imports::{self, Imports};
use super::source::{Companion, Source, read_bytes};
use super::{Language, Settings, encoding, tokens};
use crate::fault::{Fault, Result, require};
use crate::units::Bytes;
use crate::{files, text};

const MAX_TEXT: Bytes = Bytes::mib(16);
const MAX_PROGRAMS: usize = 20;

/// Sources that lie beside a solution to test it, or to stand in for the judge.
const AIDS: [&str; 11] = [
    "test",
    "tests",
    "grader",
    "graderlib",
    "sample_grader",
    "stub",
    "testing_tool",
    "interactor",
    "setup",
    "conftest",
    "__init__",
];

/// Whether a source without a `main` is one that the problem's stub would start.
pub type IsCalledByStub = fn(&Language, &str) -> bool;

/// How likely an entry point is to be the one that was meant, the likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    CalledByStub,
    NamedMain,
    HasMain,
    /// A script that nothing imports.
    Script,
    /// No source of its language has a `main`, so a stub must supply one.
    NoMain,
    Aid,
}

/// A text file of the solution.
pub struct Part<'a> {
    pub file: &'a File,
    bytes: Vec<u8>,
    language: Option<&'a Language>,
    /// What it holds, if that makes it an entry point.
    start: Option<Rank>,
    is_aid: bool,
    is_imported: bool,
}

pub struct Parts<'a>(Vec<Part<'a>>);

impl<'a> Parts<'a> {
    /// Leaves out what is not text, and data files that are too large for a build.
    pub fn read(
        bundle: &'a Bundle,
        settings: &'a Settings,
        is_called: Option<IsCalledByStub>,
    ) -> Result<Self> {
        let (mut parts, mut total) = (Vec::new(), 0);
        for file in &bundle.files {
            let language = settings.language_of_part(&file.name);
            let is_code = language.is_some() || imports::is_header(&file.name);
            let raw = match read_bytes(&file.path, &file.name) {
                Err(Fault::Solution(_)) if !is_code => continue,
                raw => raw?,
            };
            if encoding::is_text(&raw) && (is_code || total + raw.len() as u64 <= MAX_TEXT.0 / 2) {
                total += raw.len() as u64;
                require!(total <= MAX_TEXT.0, "the sources take more than {MAX_TEXT}");
                let bytes = encoding::prepare(&raw, language);
                let start = language.and_then(|language| {
                    start(language, &String::from_utf8_lossy(&bytes), is_called)
                });
                parts.push(Part {
                    file,
                    bytes,
                    language,
                    start,
                    is_aid: is_called.is_some() && is_aid(&file.name),
                    is_imported: false,
                });
            }
        }
        let importers = parts.iter().enumerate().filter(|(_, part)| {
            !part.is_aid && (part.language.is_some() || imports::is_header(&part.file.name))
        });
        let imports: Vec<_> =
            importers.map(|(index, part)| (index, Imports::of(&part.bytes))).collect();
        for (index, part) in
            parts.iter_mut().enumerate().filter(|(_, part)| part.language.is_some())
        {
            part.is_imported =
                imports.iter().any(|(by, asked)| *by != index && asked.names(&part.file.name));
        }
        Ok(Self(parts))
    }

    /// Likeliest first.
    pub fn entry_points(&self) -> Result<Vec<(Rank, &Part<'a>)>> {
        let mut found: Vec<_> =
            self.0.iter().filter_map(|part| Some((self.rank(part)?, part))).collect();
        // A shell script beside other sources is there to build or start them.
        if found.iter().any(|(_, part)| !part.is_shell() && !part.is_aid) {
            found.retain(|(_, part)| !part.is_shell());
        }
        if found.iter().any(|&(rank, _)| rank < Rank::Aid) && found.len() > MAX_PROGRAMS {
            found.retain(|&(rank, _)| rank < Rank::Aid);
        }
        require!(found.len() <= MAX_PROGRAMS, "there are more than {MAX_PROGRAMS} programs");
        found.sort_by_key(|&(rank, _)| rank);
        Ok(found)
    }

    /// The program that starts at `entry`. `folder` is the user's name for what holds the files.
    pub fn program(&self, entry: &Part, folder: &Path, settings: &Settings) -> Result<Source> {
        let (name, language) = (text::name(folder.join(&entry.file.name)), entry.language);
        let mut source = Source::read(&entry.file.path, name, language, &settings.languages)?;
        source.place = without_txt(&entry.file.name).to_owned();
        let others = self.0.iter().filter(|other| !std::ptr::eq(*other, entry));
        // A `main` of the solution's own may call what a stub would.
        let mut seen_callee = entry.start == Some(Rank::CalledByStub);
        for other in others {
            let is_first_callee = other.start == Some(Rank::CalledByStub)
                && !std::mem::replace(&mut seen_callee, true);
            let is_compiled = other.can_link_with(&source.language)
                && !other.is_aid
                && (other.start.is_none() || is_first_callee);
            let name = if other.language.is_some() {
                without_txt(&other.file.name)
            } else {
                &other.file.name
            };
            source.companions.push(Companion {
                name: name.to_owned(),
                bytes: other.bytes.clone(),
                is_compiled,
            });
        }
        // A stray draft must not sink a program that stands alone.
        if source.language.takes_several_sources()
            && source.companions.iter().any(|companion| companion.is_compiled)
        {
            let mut alone = source.clone();
            alone.companions.iter_mut().for_each(|companion| companion.is_compiled = false);
            source.second_try = Some(alone.into());
        }
        Ok(source)
    }

    /// These files as the companions of a source that the user named.
    pub fn companions(&self, language: &Language) -> Vec<Companion> {
        let companion = |part: &Part| Companion {
            name: part.file.name.clone(),
            bytes: part.bytes.clone(),
            is_compiled: part.can_link_with(language),
        };
        self.0.iter().map(companion).collect()
    }

    fn rank(&self, part: &Part) -> Option<Rank> {
        let has_shebang = part.bytes.starts_with(b"#!");
        let is_compiled = part.language.is_some_and(|language| language.main.is_some());
        let is_kin =
            |(a, b): (&Language, &Language)| a.id == b.id || (a.is_c_family() && b.is_c_family());
        let kin = || {
            self.0.iter().filter(|other| {
                !other.is_aid && other.language.zip(part.language).is_some_and(is_kin)
            })
        };
        let rank = match part.start {
            _ if part.language.is_none() && !has_shebang => return None,
            Some(rank) if is_compiled || !part.is_imported => rank,
            _ if is_compiled && kin().all(|other| other.start.is_none()) => {
                let first = kin().find(|other| !other.is_imported).or(kin().next());
                first.is_none_or(|first| std::ptr::eq(first, part)).then_some(Rank::NoMain)?
            }
            _ if is_compiled || (part.is_imported && !is_named_main(&part.file.name)) => {
                return None;
            }
            _ => Rank::Script,
        };
        Some(match rank {
            _ if part.is_aid => Rank::Aid,
            Rank::HasMain | Rank::Script if is_named_main(&part.file.name) => Rank::NamedMain,
            rank => rank,
        })
    }
}

impl Part<'_> {
    fn is_shell(&self) -> bool {
        self.language.is_none_or(|language| language.obeys_shebang)
    }

    /// A C source that another includes is already part of that one.
    fn can_link_with(&self, entry: &Language) -> bool {
        self.language.is_some_and(|own| {
            let is_c = own.is_c_family();
            (own.id == entry.id || (is_c && entry.is_cpp())) && !(is_c && self.is_imported)
        })
    }
}

fn start(language: &Language, text: &str, is_called: Option<IsCalledByStub>) -> Option<Rank> {
    let has_main = match &language.main {
        Some(name) => tokens::declares_function(
            &tokens::preprocess(text, language.predefined_macros()).code,
            name,
        ),
        None => text.contains("__main__"),
    };
    if is_called.is_some_and(|is_called| is_called(language, text)) {
        Some(Rank::CalledByStub)
    } else {
        has_main.then_some(Rank::HasMain)
    }
}

/// Some upload forms take only `.txt`, so a source arrives as `a.cpp.txt`.
pub fn without_txt(name: &Path) -> &Path {
    let text = name.to_str().filter(|_| files::has_extension(name, &["txt"]));
    text.map_or(name, |text| Path::new(&text[..text.len() - ".txt".len()]))
}

fn stem(name: &Path) -> String {
    without_txt(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_named_main(name: &Path) -> bool {
    stem(name).trim_matches('_').eq_ignore_ascii_case("main")
}

fn is_aid(name: &Path) -> bool {
    let (stem, lower) = (stem(name), stem(name).to_lowercase());
    let is_in_tests =
        files::parent(name).iter().any(|folder| folder == "test" || folder == "tests");
    is_in_tests
        || AIDS.contains(&&*lower)
        || lower.starts_with("test_")
        || ["_test", ".test", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
}
