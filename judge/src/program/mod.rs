//! From a file or a typed command to something that can be run: languages, builds and their cache.

mod build;
mod cache;
pub mod grader;
mod java;
mod language;
mod source;
mod tokens;
mod toolchain;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use tokio_util::sync::CancellationToken;

pub use grader::Style;
pub use language::{Language, Languages};

use crate::process::sandbox::{Layers, Policy};
use crate::process::{self, Folder, Limits, Spec};
use crate::text;
use cache::Cache;
use source::Kind;
use toolchain::Tool;

/// Only for running: a compiler that read one of these would never reach its end.
const DEVICES: [&str; 3] = ["/dev/random", "/dev/urandom", "/dev/zero"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Neither a source nor an executable.
    #[error("{0}")]
    NotAProgram(String),
    /// A program, but not one that can be accepted.
    #[error("{0}")]
    Refused(String),
    /// The CE verdict.
    #[error("{message}")]
    Compile { message: String, diagnostics: String },
    /// Something is missing from the machine or the command line.
    #[error("{0:#}")]
    Setup(#[from] anyhow::Error),
    #[error(transparent)]
    Process(#[from] process::Error),
}

pub struct Program {
    pub spec: Spec,
    pub language: Option<String>,
    pub style: Style,
    /// The source defines `Theory`, which is the grader's to define.
    pub has_own_theory: bool,
    /// The name of our copy of the source, and the user's name for it.
    alias: Option<(String, String)>,
}

impl Program {
    /// What the program wrote, with the user's own file name in it.
    pub fn restore_names(&self, text: String) -> String {
        match &self.alias {
            Some((ours, theirs)) => build::rename(&text, ours, theirs),
            None => text,
        }
    }
}

pub struct Settings {
    pub languages: Languages,
    pub language: Option<String>,
    /// `None` is `auto`.
    pub style: Option<Style>,
    pub sanitize: bool,
    pub limits: Option<Limits>,
    pub sandbox: Option<Layers>,
    pub allow_read: Vec<PathBuf>,
}

pub struct Builder {
    pub settings: Settings,
    cache: Cache,
}

impl Builder {
    pub fn new(settings: Settings) -> Self {
        Self { settings, cache: Cache::default() }
    }

    pub async fn file(&self, path: &Path, cancel: &CancellationToken) -> Result<Program, Error> {
        match source::identify(path, &self.settings)? {
            Kind::Executable(path) => {
                self.refuse_build_options("an executable")?;
                Ok(self.plain(Tool::alone(path), &[], Folder::Scratch))
            }
            Kind::Source(language, text) => {
                build::from_source(self, &language, &text, &text::name(path), cancel).await
            }
        }
    }

    pub fn is_program(&self, path: &Path) -> bool {
        !matches!(source::identify(path, &self.settings), Err(Error::NotAProgram(_)))
    }

    pub fn command(&self, program: &OsStr, args: &[OsString]) -> Result<Program, Error> {
        self.refuse_build_options("a command")?;
        let mut tool = Tool::alone(toolchain::find_command(program)?);
        if self.settings.sandbox.is_some() {
            // `python3 solution.py` should work, so the interpreter and its script can be read.
            if let Some(language) = self.settings.languages.for_interpreter(&tool.path) {
                tool = toolchain::locate(tool.path, language, &self.cache)?;
            }
            let script = args
                .iter()
                .find(|arg| !arg.as_encoded_bytes().starts_with(b"-"))
                .map(PathBuf::from);
            tool.readable.extend(script.filter(|script| {
                script.is_file() && self.settings.languages.for_file(script).is_some()
            }));
        }
        Ok(self.plain(tool, args, Folder::Current))
    }

    /// Where this language's tools are.
    pub fn tools(&self, language: &Language) -> anyhow::Result<Vec<PathBuf>> {
        let commands =
            [&language.build, &language.run].into_iter().filter_map(|command| command.first());
        let mut tools = Vec::new();
        for word in commands.filter(|word| !word.contains('{')) {
            tools.push(toolchain::resolve(word, language, &self.cache)?.path);
        }
        tools.dedup();
        Ok(tools)
    }

    fn refuse_build_options(&self, what: &str) -> anyhow::Result<()> {
        match &self.settings {
            Settings { sanitize: true, .. } => {
                Err(anyhow!("--sanitize needs a C or C++ source, and this is {what}"))
            }
            Settings { style: Some(Style::Function), .. } => {
                Err(anyhow!("--style function needs a source, and this is {what}"))
            }
            Settings { language: Some(_), .. } => {
                Err(anyhow!("--lang needs a source, and this is {what}"))
            }
            _ => Ok(()),
        }
    }

    fn plain(&self, tool: Tool, args: &[OsString], folder: Folder) -> Program {
        let sandbox = self.policy(tool.readable.into_iter().chain(DEVICES.map(PathBuf::from)));
        let spec = Spec {
            program: tool.path.into(),
            args: args.to_vec(),
            env: Vec::new(),
            folder,
            limits: self.settings.limits,
            sandbox,
        };
        Program { spec, language: None, style: Style::Stdio, has_own_theory: false, alias: None }
    }

    fn policy(&self, readable: impl IntoIterator<Item = PathBuf>) -> Option<Policy> {
        let readable = readable
            .into_iter()
            .chain(self.settings.allow_read.iter().cloned())
            .map(OsString::from)
            .collect();
        Some(Policy { layers: self.settings.sandbox?, readable })
    }
}
