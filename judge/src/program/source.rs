//! What kind of program a file is.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{self, Path, PathBuf};

use rustix::fs::{Access, access};

use super::{Error, Language, Settings};
use crate::files;
use crate::units::Bytes;

const MAX_SOURCE: Bytes = Bytes::mib(1);

pub enum Kind {
    Executable(PathBuf),
    /// The text has LF line ends and no byte-order mark, which some tools would trip over.
    Source(Box<Language>, String),
}

pub fn identify(path: &Path, settings: &Settings) -> Result<Kind, Error> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::FileTooLarge => Error::Refused(error.to_string()),
        io::ErrorKind::NotFound if which::which(path).is_ok() => Error::NotAProgram(
            "no such file here; to judge the command of that name, put `--` before it".into(),
        ),
        _ => Error::Setup(error.into()),
    };
    // Checked first, because opening a FIFO would block.
    match fs::metadata(path).map_err(unreadable)? {
        folder if folder.is_dir() => {
            return Err(Error::NotAProgram(
                "this is a folder; `grade` judges the files in one".into(),
            ));
        }
        other if !other.is_file() => return Err(Error::NotAProgram("not a regular file".into())),
        _ => {}
    }
    let mut file = File::open(path).map_err(unreadable)?;
    let mut start = Vec::new();
    (&file).take(16).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(unreadable)?;
    let runnable = access(path, Access::EXEC_OK).is_ok();

    if start.starts_with(b"\x7fELF") {
        if !runnable {
            return Err(Error::NotAProgram(
                "a binary that is not executable; use `chmod +x` on it".into(),
            ));
        }
        return Ok(Kind::Executable(path::absolute(path).map_err(unreadable)?));
    }
    let language = match &settings.language {
        Some(name) => Some(settings.languages.named(name)?),
        None => settings.languages.for_file(path),
    };
    if language.is_none() && !encoding_rs::UTF_8.decode(&start).0.starts_with("#!") {
        return Err(Error::NotAProgram("not an executable, a script with a `#!` line, or a source in a known language (see --lang)".into()));
    }
    let text = files::read_text(file, MAX_SOURCE)
        .map_err(unreadable)?
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // `.sh` does not say which shell, and a `#!` line does.
    let language =
        match language.filter(|language| language.id != "shell" || !text.starts_with("#!")) {
            Some(language) => language.clone(),
            None => script_language(&text, settings)?,
        };
    Ok(Kind::Source(Box::new(language), text))
}

/// A table entry made from a `#!` line.
fn script_language(text: &str, settings: &Settings) -> Result<Language, Error> {
    let mut words: Vec<_> = text
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("#!")
        .split_whitespace()
        .collect();
    if words.first().is_some_and(|first| first.ends_with("/env")) {
        words.remove(0);
        words.retain(|&word| word != "-S");
    }
    let interpreter = Path::new(
        words.first().ok_or_else(|| Error::Refused("the `#!` line names no interpreter".into()))?,
    );
    let known = settings.languages.for_interpreter(interpreter).cloned().unwrap_or_default();
    Ok(Language {
        name: "script".into(),
        run: words.into_iter().chain(["{source}"]).map(String::from).collect(),
        locate: known.locate,
        read: known.read,
        env: known.env,
        ..Language::default()
    })
}
