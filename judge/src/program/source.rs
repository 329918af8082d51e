//! A solution's sources, held in memory so that nothing can change them during the build.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::{Language, Languages, encoding};
use crate::fault::{Fault, Result};
use crate::units::Bytes;
use crate::{files, text};

const MAX_SOURCE: Bytes = Bytes::mib(1);

#[derive(Clone)]
pub struct Source {
    pub language: Language,
    /// The entry point, as the user knows it.
    pub name: String,
    /// Of the entry point.
    pub bytes: Vec<u8>,
    /// The entry point's name among its companions.
    pub place: PathBuf,
    pub companions: Vec<Companion>,
    /// The words of the `#!` line, where that chooses the interpreter.
    pub shebang: Vec<String>,
    /// The entry point's file, if the user named it alone.
    pub path: Option<PathBuf>,
    /// Another reading of the same files, to try if this one does not build.
    pub second_try: Option<Box<Source>>,
}

/// A header, a module, a data file or another source.
#[derive(Clone)]
pub struct Companion {
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// Named to the compiler, if the language's command takes several sources.
    pub is_compiled: bool,
}

impl Companion {
    /// A source or a header that is not compiled by itself.
    pub fn read(path: &Path, name: impl AsRef<Path>) -> Result<Self> {
        let bytes = encoding::prepare(&read_bytes(path, path).map_err(Fault::setup)?, None);
        Ok(Self { name: name.as_ref().to_owned(), bytes, is_compiled: false })
    }
}

impl Source {
    pub fn new(language: Language, name: String, bytes: Vec<u8>) -> Self {
        let (place, companions, shebang, path, second_try) = Default::default();
        Self { language, name, bytes, place, companions, shebang, path, second_try }
    }

    /// Without a language, the file must have a `#!` line.
    pub fn parse(
        raw: &[u8],
        name: String,
        language: Option<&Language>,
        languages: &Languages,
    ) -> Result<Self> {
        let bytes = encoding::prepare(raw, language);
        match language.filter(|language| !language.obeys_shebang || !bytes.starts_with(b"#!")) {
            Some(language) => Ok(Self::new(language.clone(), name, bytes)),
            None => Self::script(name, raw, languages),
        }
    }

    /// The entry point and the other compiled sources, one after another.
    pub fn text(&self) -> Cow<'_, str> {
        let compiled = self.companions.iter().filter(|companion| companion.is_compiled);
        compiled.fold(String::from_utf8_lossy(&self.bytes), |text, companion| {
            text + "\n" + String::from_utf8_lossy(&companion.bytes)
        })
    }

    /// They replace companions of the same names. A module is also put beside the entry point,
    /// where an import looks for it.
    pub fn add_companions(&mut self, added: Vec<Companion>) {
        self.companions.retain(|old| added.iter().all(|new| new.name != old.name));
        for companion in added {
            let beside = self.place.with_file_name(companion.name.file_name().unwrap_or_default());
            let is_free = beside != companion.name
                && beside != self.place
                && self.companions.iter().all(|it| it.name != beside);
            if is_free
                && !self.language.is_c_family()
                && !(companion.is_compiled && self.language.takes_several_sources())
            {
                self.companions.push(Companion {
                    name: beside,
                    bytes: companion.bytes.clone(),
                    is_compiled: false,
                });
            }
            self.companions.retain(|old| old.name != companion.name);
            self.companions.push(companion);
        }
    }

    /// Changes this reading of the files and the second one alike.
    pub fn each_try(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        self.second_try.iter_mut().for_each(|second| second.each_try(change));
    }

    fn script(name: String, raw: &[u8], languages: &Languages) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(raw).0;
        let line = text.split(['\r', '\n']).next().unwrap_or_default().trim_start_matches("#!");
        let mut shebang: Vec<_> = line.split_whitespace().map(String::from).collect();
        if shebang.first().is_some_and(|first| first.ends_with("/env")) {
            shebang.remove(0);
            shebang.retain(|word| word != "-S");
        }
        let interpreter = shebang.first().filter(|_| !line.contains('\0'));
        let interpreter = interpreter.ok_or_else(|| {
            Fault::solution(format!("{name}: the `#!` line names no interpreter"))
        })?;
        let known = languages.for_interpreter(interpreter.as_ref()).cloned().unwrap_or_default();
        let language = Language {
            name: "script".into(),
            run: vec!["{interpreter}".into(), "{source}".into()],
            locate: known.locate,
            read: known.read,
            env: known.env,
            ..Language::default()
        };
        let bytes = encoding::prepare(raw, Some(&language));
        Ok(Self { shebang, ..Self::new(language, name, bytes) })
    }
}

/// `name` is the user's for the file.
pub fn read_bytes(path: &Path, name: impl AsRef<std::ffi::OsStr>) -> Result<Vec<u8>> {
    File::open(path).and_then(|file| files::read(file, MAX_SOURCE)).map_err(|error| {
        match error.kind() {
            io::ErrorKind::FileTooLarge => {
                Fault::solution(format!("{}: {error}", text::name(name)))
            }
            _ => Fault::setup(error).about(text::name(name)),
        }
    })
}
