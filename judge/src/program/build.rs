//! Builds a source into a program, and tells a source that is wrong from a toolchain that is.

use std::ffi::OsString;
use std::path::Path;

use tokio_util::sync::CancellationToken;

use super::compile::Caching;
use super::recipe::Recipe;
use super::toolchain::{self, Tool};
use super::{Builder, Companion, Language, Program, Source, Stubs, Style, class_file, diagnostics};
use crate::fault::{Fault, Result, refuse, require};
use crate::flag::Flag;
use crate::process::{Child, Exit, Folder, sandbox};
use crate::text;

/// The leak checker needs `ptrace`, and a leak is no fault here. Freed memory is held back only
/// briefly, or it would count against the memory limit. A failed assertion of the library names
/// only the library's line, so an abort gets a trace too.
const SANITIZER_OPTIONS: (&str, &str) =
    ("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:print_legend=0:handle_abort=1");

impl Builder {
    /// `stubs` gives the files that the problem adds to a source.
    #[tracing::instrument(skip_all, fields(language = %source.language.name))]
    pub async fn build(
        &self,
        source: &Source,
        stubs: impl Fn(&Source) -> Result<Stubs>,
        cancel: &CancellationToken,
    ) -> Result<Program> {
        let mut errors = Vec::new();
        for source in std::iter::successors(Some(source), |source| source.second_try.as_deref()) {
            self.check_options(&source.language)?;
            match self.build_reading(source, &stubs(source)?, cancel).await {
                Err(Fault::Solution(error)) => errors.push((source, *error)),
                built => return built,
            }
        }
        // A second reading in another language is the likelier one; one with fewer files is not.
        let (last, first) = (errors.len() - 1, &source.language.id);
        let (source, error) =
            errors.swap_remove(if errors[last].0.language.id == *first { 0 } else { last });
        self.check_toolchain(source, Caching::Off, cancel).await?;
        let error = self.explain(source, stubs(source)?, error, cancel).await?;
        Err(Fault::Solution(error.into()))
    }

    /// Where a source's text chose how to build it, the compiler has the last word.
    pub(super) async fn build_reading(
        &self,
        source: &Source,
        stubs: &Stubs,
        cancel: &CancellationToken,
    ) -> Result<Program> {
        let first = self.build_unchecked(source, stubs, Caching::On, cancel).await;
        let Err(Fault::Solution(error)) = &first else { return first };
        let (mut source, mut stubs) = (source.clone(), stubs.clone());
        if let Some(other) = stubs.otherwise.take() {
            stubs = *other;
        } else if let Some(name) = error.diagnostics.as_deref().and_then(diagnostics::wanted_name) {
            stubs.solution_name.get_or_insert(source.place.with_file_name(name));
        } else if !source.language.extra_build_words(&source.text()).is_empty() {
            source.language.build_if.clear();
        } else {
            return first;
        }
        match self.build_unchecked(&source, &stubs, Caching::On, cancel).await {
            Err(Fault::Solution(_)) => first,
            second => second,
        }
    }

    fn check_options(&self, language: &Language) -> Result<()> {
        let (settings, name) = (&self.settings, &language.name);
        require!(
            !settings.sanitize || !language.sanitize.is_empty(),
            "{} is for C and C++, and this is {name}",
            Flag::Sanitize
        );
        Ok(())
    }

    /// Call before a program is blamed for failing at the start: its runtime may be broken.
    pub async fn check_runtime(&self, program: &Program, cancel: &CancellationToken) -> Result<()> {
        let Some(source) = &program.source else { return Ok(()) };
        self.check_toolchain(source, Caching::On, cancel).await
    }

    /// Builds and runs the language's empty program, which only a fault of the set-up can stop.
    async fn check_toolchain(
        &self,
        failed: &Source,
        caching: Caching,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let language = &failed.language;
        let stubs = Stubs { flags: language.extra_build_words(&failed.text()), ..Stubs::default() };
        let key = (language.id.clone(), stubs.flags.clone(), caching == Caching::On);
        let working = || self.working.lock().expect("no holder of the lock can panic");
        let Some(empty) = language.empty.as_ref().filter(|_| !working().contains(&key)) else {
            return Ok(());
        };
        let mut source =
            Source::new(language.clone(), "an empty program".into(), empty.as_bytes().into());
        if language.is_c_family() && caching == Caching::Off {
            // A second source shows whether the compiler can make objects and link them.
            source.place = "first".into();
            source.companions.push(Companion {
                name: "second".into(),
                bytes: "int second;".into(),
                is_compiled: true,
            });
        }
        let broken = format!("{} does not work on this machine", language.name);
        let program = match self.build_unchecked(&source, &stubs, caching, cancel).await {
            Err(Fault::Solution(error)) => {
                refuse!("{broken}: {}\n{}", error.message, error.diagnostics.unwrap_or_default())
            }
            built => built?,
        };
        let ending = Child::run(&program.spec, cancel).await.map_err(|fault| match fault {
            Fault::Solution(error) => Fault::setup(error.message).about(&broken),
            other => other,
        })?;
        // It is the user's to choose limits that are too tight for a language.
        let has_crashed =
            ending.exceeded.is_none() && ending.exit.is_some_and(|exit| exit != Exit::Code(0));
        require!(
            !has_crashed,
            "{broken}: an empty program fails\n{}",
            diagnostics::output(&ending)
        );
        working().insert(key);
        Ok(())
    }

    async fn build_unchecked(
        &self,
        source: &Source,
        stubs: &Stubs,
        caching: Caching,
        cancel: &CancellationToken,
    ) -> Result<Program> {
        let language = &source.language;
        let mut recipe = self.recipe(source, stubs);
        // Found first, so that a missing one is reported before a long build.
        let runner = self.runner(source, cancel).await?;
        let entry = self.compile(&recipe, caching, cancel).await?;
        if language.names_classes()
            && let Some(class) = class_file::main_class(&entry.files(), &recipe.units[0])
        {
            recipe.main_class = class;
        }
        let mut words = recipe.fill(&language.run, &entry.files(), self.settings.limits);
        let first = words.remove(0);
        words.splice(..0, source.shebang.iter().skip(1).map(OsString::from));
        let mut tool = match runner {
            Some(tool) => tool,
            None if Path::new(&first).is_file() => Tool::alone(first.into()),
            None => return Err(Fault::solution(format!("{} has no main program", source.name))),
        };
        tool.readable.push(entry.files());
        // What was built may need its compiler's libraries.
        if let Some(compiler) = language.build.first().filter(|_| language.is_c_family()) {
            tool.readable.extend(self.tool(compiler.as_ref(), language, cancel).await?.readable);
        }
        let packages = toolchain::user_packages(language);
        tool.readable.extend(packages.iter().flat_map(|(_, folders)| folders.clone()));
        let mut program = self.plain(tool, &words, Folder::Scratch);
        program.spec.env = recipe.environment(&entry.files(), self.settings.limits);
        program.spec.env.extend(
            self.settings
                .sanitize
                .then(|| (SANITIZER_OPTIONS.0.into(), SANITIZER_OPTIONS.1.into())),
        );
        program.spec.alias = recipe.alias.clone();
        program.spec.env.extend(packages.map(|(variable, _)| variable));
        program.spec.out_of_memory = language.out_of_memory.clone();
        Ok(Program {
            source: Some(source.clone()),
            style: if entry.has_stub { Style::Function } else { stubs.style },
            warnings: diagnostics::warnings(&entry.output, &recipe.alias),
            built: Some(entry),
            ..program
        })
    }

    /// With the user's own flags.
    pub(super) fn recipe<'a>(&self, source: &'a Source, stubs: &'a Stubs) -> Recipe<'a> {
        let mut recipe = Recipe::new(source, stubs);
        recipe.flags.extend(source.language.extra_build_words(&source.text()));
        if self.settings.sanitize {
            recipe.flags.extend(source.language.sanitize.iter().map(OsString::from));
        }
        recipe.flags.extend(self.settings.build_args.iter().cloned());
        recipe
    }

    /// The installed tool that runs a program; `None` if what was built runs by itself.
    async fn runner(&self, source: &Source, cancel: &CancellationToken) -> Result<Option<Tool>> {
        let language = &source.language;
        match (source.shebang.first(), &language.run[0]) {
            (Some(word), _) => self.interpreter(word, language, cancel).await.map(Some),
            (None, built) if built.contains('{') => Ok(None),
            (None, word) => self.tool(word.as_ref(), language, cancel).await.map(Some),
        }
    }

    /// A `#!` line is the submission's to write, so it may only choose among installed programs.
    async fn interpreter(
        &self,
        word: &str,
        language: &Language,
        cancel: &CancellationToken,
    ) -> Result<Tool> {
        let not_installed = || {
            let word = text::quote(word.as_bytes());
            Fault::solution(format!(
                "the `#!` line names {word}, which is not an installed program"
            ))
        };
        let is_relative = word.contains('/') && !word.starts_with('/');
        if self.settings.sandbox.is_some() && (is_relative || word.contains('{')) {
            return Err(not_installed());
        }
        let path = toolchain::find_tool(word.as_ref(), language)?;
        if path.file_name().and_then(|name| which::which(name).ok()).as_ref() == Some(&path) {
            return self.toolchains.locate(path, language, &self.cache, cancel).await;
        }
        match self.policy([]) {
            Some(policy) if !sandbox::allows_reading(&policy, &path) => Err(not_installed()),
            _ => Ok(Tool { path, readable: Vec::new() }),
        }
    }
}
