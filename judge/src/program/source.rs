//! What kind of program a file is.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{self, Path, PathBuf};

use rustix::fs::{Access, access};

use super::{Language, Settings};
use crate::fault::{Blame, Fault, Result};
use crate::flag::Flag;
use crate::units::Bytes;
use crate::{files, text};

const MAX_SOURCE: Bytes = Bytes::mib(1);

pub enum Submission {
    Executable(PathBuf),
    Source(Box<Source>),
}

#[derive(Clone)]
pub struct Source {
    pub language: Language,
    /// As the user knows it.
    pub name: String,
    /// With LF line ends and no byte-order mark, which some tools would trip over.
    pub bytes: Vec<u8>,
    /// The words of the `#!` line, where that chooses the interpreter.
    pub shebang: Vec<String>,
}

impl Source {
    pub fn new(language: Language, name: String, bytes: Vec<u8>) -> Self {
        Self { language, name, bytes, shebang: Vec::new() }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// The inner `Err` says what the file is, if it is no program.
pub fn identify(path: &Path, settings: &Settings) -> Result<Result<Submission, String>> {
    let name = text::name(path);
    // Checked first, because opening a FIFO would block.
    match fs::metadata(path) {
        Err(_) if which::which(path).is_ok() => {
            return Ok(Err(
                "no such file here; to judge the command of that name, put `--` before it".into(),
            ));
        }
        Ok(folder) if folder.is_dir() => {
            return Ok(Err("this is a folder; `grade` judges the files in one".into()));
        }
        Ok(other) if !other.is_file() => return Ok(Err("not a regular file".into())),
        _ => {}
    }
    let mut file = File::open(path).or_setup(&name)?;
    let mut start = Vec::new();
    (&file).take(16).read_to_end(&mut start).and_then(|_| file.rewind()).or_setup(&name)?;

    if start.starts_with(b"\x7fELF") {
        return Ok(match access(path, Access::EXEC_OK) {
            Ok(()) => Ok(Submission::Executable(path::absolute(path).or_setup(&name)?)),
            Err(_) => Err("a binary that is not executable; use `chmod +x` on it".into()),
        });
    }
    let language = match &settings.language {
        Some(name) => Some(settings.languages.named(name)?),
        None => settings.languages.for_file(path),
    };
    if language.is_none() && !encoding_rs::UTF_8.decode(&start).0.starts_with("#!") {
        return Ok(Err(format!(
            "not an executable, a script with a `#!` line, or a source in a known language (see {})",
            Flag::Lang
        )));
    }
    let text = files::read_text(file, MAX_SOURCE).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => Fault::refusal(format!("{name}: {error}")),
        _ => Fault::setup(error).about(&name),
    })?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let source =
        match language.filter(|language| !language.obeys_shebang || !text.starts_with("#!")) {
            Some(language) => Source::new(language.clone(), name, text.into()),
            None => script(name, text, settings)?,
        };
    Ok(Ok(Submission::Source(source.into())))
}

fn script(name: String, text: String, settings: &Settings) -> Result<Source> {
    let line = text.lines().next().unwrap_or_default().trim_start_matches("#!");
    let mut shebang: Vec<_> = line.split_whitespace().map(String::from).collect();
    if shebang.first().is_some_and(|first| first.ends_with("/env")) {
        shebang.remove(0);
        shebang.retain(|word| word != "-S");
    }
    let interpreter = shebang.first().filter(|_| !line.contains('\0'));
    let interpreter = interpreter
        .ok_or_else(|| Fault::refusal(format!("{name}: the `#!` line names no interpreter")))?;
    let known =
        settings.languages.for_interpreter(interpreter.as_ref()).cloned().unwrap_or_default();
    let language = Language {
        name: "script".into(),
        run: vec!["{interpreter}".into(), "{source}".into()],
        locate: known.locate,
        read: known.read,
        env: known.env,
        ..Language::default()
    };
    Ok(Source { shebang, ..Source::new(language, name, text.into()) })
}
