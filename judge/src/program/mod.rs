//! From a file or a typed command to something that can be run: languages, builds and their cache.

mod build;
mod build_hints;
mod bundle;
mod cache;
mod class_file;
mod compile;
mod diagnostics;
mod encoding;
mod exception;
mod gcc;
pub mod hints;
pub mod imports;
mod inputs;
mod key;
mod language;
mod modules;
mod objects;
mod parts;
mod prebuilt;
mod recipe;
mod scripted;
mod source;
mod starts;
mod stubs;
mod submission;
mod template;
pub mod tokens;
mod toolchain;

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tokio_util::sync::CancellationToken;

pub use bundle::{Bundle, File, is_passed_over};
pub use exception::Exception;
pub use language::{Language, Languages, StubKind};
pub use parts::Part;
pub use scripted::is_scripted;
pub use source::{Companion, Source, read_bytes};
pub use starts::Rank;
pub use stubs::{Interface, Stubs, Style, Symbols};
pub use submission::{Reader, Submission};

use crate::fault::{Result, require};
use crate::flag::Flag;
use crate::process::sandbox::{Layers, Policy};
use crate::process::{Folder, Limits, Spec};
use cache::Cache;
use toolchain::{Tool, Toolchains};

/// Only for running: a compiler that read one of these would never reach its end.
const DEVICES: [&str; 3] = ["/dev/random", "/dev/urandom", "/dev/zero"];

#[derive(Default)]
pub struct Program {
    pub spec: Spec,
    /// `None` for an executable or a command.
    pub source: Option<Source>,
    pub style: Style,
    /// What the compiler printed, if it warned.
    pub warnings: Option<String>,
    /// Keeps what was built from being removed.
    built: Option<cache::Entry>,
}

impl Program {
    /// Whether the compiler read a header of this file name when it built the program.
    pub fn has_read(&self, header: &str) -> bool {
        self.built.as_ref().is_some_and(|built| built.headers.contains(header))
    }

    /// The files that came with its source, and are not code.
    pub fn data_files(&self) -> impl Iterator<Item = &Companion> {
        self.source.iter().flat_map(|source| {
            source.companions.iter().filter(|file| {
                let extension = file.name.extension().unwrap_or_default().to_string_lossy();
                !imports::is_header(&file.name) && !source.language.claims(&extension)
            })
        })
    }

    /// What the program wrote, with the user's own file name in it.
    pub fn restore_names(&self, text: &str) -> String {
        self.spec.alias.restore(text)
    }
}

#[derive(Clone)]
pub struct Settings {
    pub languages: Languages,
    pub language: Option<String>,
    /// `None` is `auto`.
    pub style: Option<Style>,
    pub sanitize: bool,
    /// Files and folders that are added to every solution.
    pub extras: Vec<PathBuf>,
    /// For the compiler, after the table's own.
    pub build_args: Vec<OsString>,
    pub limits: Option<Limits>,
    pub sandbox: Option<Layers>,
    pub allow_read: Vec<PathBuf>,
    /// Somebody watches the dialogue as it happens.
    pub is_watched: bool,
    /// Trust no cached build.
    pub rebuilds: bool,
}

impl Settings {
    /// With none of the user's options for building.
    pub fn new(languages: Languages, limits: Limits, sandbox: Option<Layers>) -> Self {
        let (language, style, sanitize, extras, build_args, allow_read, is_watched) =
            Default::default();
        Self {
            languages,
            language,
            style,
            sanitize,
            extras,
            build_args,
            limits: Some(limits),
            sandbox,
            allow_read,
            is_watched,
            rebuilds: false,
        }
    }

    /// The language of one file among several. A chosen language takes only its own extensions.
    fn language_of_part(&self, name: &Path) -> Option<&Language> {
        let name = parts::without_txt(name);
        match &self.language {
            Some(chosen) => self.languages.named(chosen).ok().filter(|language| {
                name.extension()
                    .is_some_and(|extension| language.claims(&extension.to_string_lossy()))
            }),
            None => self.languages.second_choice(name).or(self.languages.for_file(name)),
        }
    }
}

pub struct Builder {
    pub settings: Settings,
    cache: Cache,
    toolchains: Toolchains,
    /// The languages whose empty program has worked, with its flags and whether the cache was used.
    working: Mutex<HashSet<(String, Vec<OsString>, bool)>>,
}

impl Builder {
    pub fn new(settings: Settings) -> Self {
        let (cache, toolchains, working) = Default::default();
        Self { settings, cache, toolchains, working }
    }

    pub fn executable(&self, path: PathBuf) -> Result<Program> {
        self.refuse_build_options("an executable")?;
        let mut program = self.plain(Tool::alone(path), &[], Folder::Scratch);
        program.spec.is_submitted = true;
        Ok(program)
    }

    pub async fn command(
        &self,
        program: &OsStr,
        args: &[OsString],
        cancel: &CancellationToken,
    ) -> Result<Program> {
        self.refuse_build_options("a command")?;
        let mut tool = Tool::alone(toolchain::find_command(program)?);
        if self.settings.sandbox.is_some() {
            // `python3 solution.py` should work, so the interpreter and its script can be read.
            if let Some(language) = self.settings.languages.for_interpreter(&tool.path) {
                tool = self.toolchains.locate(tool.path, language, &self.cache, cancel).await?;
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
    pub async fn tools(
        &self,
        language: &Language,
        cancel: &CancellationToken,
    ) -> Result<Vec<PathBuf>> {
        let mut tools = Vec::new();
        for word in language.tool_names() {
            tools.push(self.tool(word.as_ref(), language, cancel).await?.path);
        }
        tools.dedup();
        Ok(tools)
    }

    async fn tool(
        &self,
        word: &OsStr,
        language: &Language,
        cancel: &CancellationToken,
    ) -> Result<Tool> {
        let found = toolchain::find_tool(word, language)?;
        // Kotlin runs on Java, whose entry knows what that needs.
        let owner =
            self.settings.languages.for_interpreter(&found).filter(|owner| owner.id != language.id);
        let shared = match owner.filter(|_| language.locate.is_empty()) {
            Some(owner) => {
                self.toolchains.locate(found.clone(), owner, &self.cache, cancel).await?.readable
            }
            None => Vec::new(),
        };
        let mut tool = self.toolchains.locate(found, language, &self.cache, cancel).await?;
        tool.readable.extend(shared);
        Ok(tool)
    }

    fn refuse_build_options(&self, what: &str) -> Result<()> {
        let Settings { sanitize, style, language, extras, build_args, .. } = &self.settings;
        require!(extras.is_empty(), "{} needs a source, and this is {what}", Flag::With);
        require!(build_args.is_empty(), "{} needs a source, and this is {what}", Flag::BuildArg);
        require!(!sanitize, "{} needs a C or C++ source, and this is {what}", Flag::Sanitize);
        require!(
            *style != Some(Style::Function),
            "{} function needs a source, and this is {what}",
            Flag::Style
        );
        require!(language.is_none(), "{} needs a source, and this is {what}", Flag::Lang);
        Ok(())
    }

    fn plain(&self, tool: Tool, args: &[OsString], folder: Folder) -> Program {
        let sandbox = self.policy(tool.readable.into_iter().chain(DEVICES.map(PathBuf::from)));
        let spec = Spec {
            program: tool.path.into(),
            args: args.to_vec(),
            folder,
            limits: self.settings.limits,
            is_watched: self.settings.is_watched,
            sandbox,
            ..Spec::default()
        };
        Program { spec, ..Program::default() }
    }

    fn policy(&self, readable: impl IntoIterator<Item = PathBuf>) -> Option<Policy> {
        let readable = readable
            .into_iter()
            .chain(self.settings.allow_read.iter().cloned())
            .map(OsString::from)
            .collect();
        Some(Policy {
            layers: self.settings.sandbox?,
            readable,
            path: toolchain::nix_path().map(OsString::from).collect(),
            pretends_chmod: false,
        })
    }
}
