//! Runs a recipe's compiler in a folder of the cache, unless the result is there already.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::cache::Entry;
use super::key::{Key, Stamp};
use super::language::Toolchain;
use super::recipe::Recipe;
use super::{Builder, Style, diagnostics, gcc, inputs, toolchain};
use crate::fault::{Blame, Fault, Result, require};
use crate::process::{Child, Ending, Exit, Folder, Limits, Spec, machine};
use crate::units::Bytes;
use crate::{files, text};

pub const COMPILER_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    memory: Bytes::mib(1024),
    idle: Duration::from_secs(5),
    scratch: Bytes::mib(512),
};

#[derive(Clone, Copy, PartialEq)]
pub enum Caching {
    On,
    Off,
}

impl Builder {
    pub(super) async fn compile(
        &self,
        recipe: &Recipe<'_>,
        caching: Caching,
        cancel: &CancellationToken,
    ) -> Result<Entry> {
        let compiler = self.compiler(recipe, cancel).await?;
        let key = self.key(recipe, compiler.as_ref(), caching);
        if let Some(entry) = key.as_ref().map(|key| self.cache.find(key)).transpose()?.flatten() {
            tracing::debug!("using the cached build in {}", text::name(entry.files()));
            return Ok(entry);
        }
        let mut entry = self.cache.draft()?;
        copy_files(recipe.files.iter().map(|(name, &bytes)| (name, bytes)), &entry.files())
            .or_setup("cannot write in the build cache")?;
        match compiler {
            None => entry.inputs = Some(Vec::new()),
            Some(_) if recipe.links_apart => self.link(recipe, &mut entry, caching, cancel).await?,
            Some(compiler) => {
                let ending = self.run_fastest(recipe, &compiler, &entry, cancel).await?;
                if !ending.is_clean() {
                    return Err(Fault::Solution(
                        diagnostics::compile_error(&ending, &recipe.alias).into(),
                    ));
                }
                entry.output = diagnostics::output(&ending);
                let headers = inputs::take_headers(&entry.files());
                let names = headers.iter().flatten().filter_map(|header| header.file_name());
                entry.headers = names.map(|name| name.to_string_lossy().into_owned()).collect();
                let listed = headers.map(|it| inputs::outside(&entry.files(), it, &compiler.args));
                // Outside the sandbox it could have read anything, so only a full list will do.
                let sources = recipe.files.values().copied();
                entry.inputs = match compiler.sandbox {
                    Some(_) => Some(listed.unwrap_or_default()),
                    None => listed.filter(|_| !inputs::may_read_unlisted(sources, &compiler.args)),
                };
            }
        }
        tidy(&entry.files(), &recipe.output).or_setup("cannot finish the build")?;
        match key.zip(entry.inputs.clone()) {
            Some((key, read)) => self.cache.store(entry, &key, read),
            None => Ok(entry),
        }
    }

    /// `None` for a language that has no build step.
    pub(super) async fn compiler(
        &self,
        recipe: &Recipe<'_>,
        cancel: &CancellationToken,
    ) -> Result<Option<Spec>> {
        let language = recipe.language;
        let Some((word, args)) = language.build.split_first() else { return Ok(None) };
        let (mut readable, mut path, mut extra_flags) = (Vec::new(), Vec::new(), Vec::new());
        // A compiler may itself run on the language's runtime, as Kotlin's and C#'s do.
        for name in language.tool_names() {
            let tool = self.tool(name.as_ref(), language, cancel).await?;
            path.extend(
                tool.path.parent().filter(|_| !gcc::is_system(&tool.path)).map(OsString::from),
            );
            readable.extend(tool.readable);
        }
        let mut sandbox = self.policy(readable);
        sandbox.iter_mut().for_each(|policy| drop(policy.path.splice(..0, path.clone())));
        let tool = self.tool(word.as_ref(), language, cancel).await?;
        if language.toolchain == Some(Toolchain::Gcc) {
            let version =
                toolchain::remember(&tool.path, "-dumpversion", &self.cache, cancel).await?;
            extra_flags = gcc::extra_flags(&tool.path, &version, language);
        }
        let (here, limits) = (Path::new("."), Some(COMPILER_LIMITS));
        let mut env = recipe.environment(here, limits);
        env.extend(inputs::LIST_HEADERS.map(|(name, value)| (name.into(), value.into())));
        Ok(Some(Spec {
            program: tool.path.into(),
            args: [recipe.fill(args, here, limits), extra_flags, recipe.flags.clone()].concat(),
            env,
            limits: Some(COMPILER_LIMITS),
            sandbox,
            ..Spec::default()
        }))
    }

    /// `None` if the build must not be cached. What it may read is part of the key, since it could
    /// copy that into its output.
    pub(super) fn key(
        &self,
        recipe: &Recipe,
        compiler: Option<&Spec>,
        caching: Caching,
    ) -> Option<Key> {
        let command = compiler.map(|spec| {
            (Stamp::of(spec.program.as_ref()), &spec.program, &spec.args, &spec.env, &spec.sandbox)
        });
        let opened = inputs::stamp_all(&self.settings.allow_read)?;
        let style = (recipe.stubs.style == Style::Function, recipe.stubs.interface.is_some());
        (caching == Caching::On && !self.settings.rebuilds)
            .then(|| Key::of((&recipe.files, command, style, opened, inputs::search_paths())))
    }

    async fn run_fastest(
        &self,
        recipe: &Recipe<'_>,
        compiler: &Spec,
        entry: &Entry,
        cancel: &CancellationToken,
    ) -> Result<Ending> {
        if let Some(fast) = self.fast_build(recipe, compiler, &entry.files(), cancel).await? {
            let ending = self.run_compiler(&fast.compiler, entry, cancel).await?;
            // A message that traces its way through the headers would name our precompiled one.
            let traces_headers = ending.stderr.contains("included from") || ending.stderr.is_cut;
            if recipe.language.toolchain == Some(Toolchain::Go)
                || (ending.is_clean() && !traces_headers)
            {
                return Ok(ending);
            }
        }
        self.run_compiler(compiler, entry, cancel).await
    }

    /// Fails if the compiler did, and the machine may be the cause.
    pub(super) async fn run_compiler(
        &self,
        compiler: &Spec,
        entry: &Entry,
        cancel: &CancellationToken,
    ) -> Result<Ending> {
        tracing::debug!(
            "building: {} {}",
            text::name(&compiler.program),
            text::command(&compiler.args)
        );
        let spec = Spec { folder: Folder::Lent(entry.files().into()), ..compiler.clone() };
        let ending = Child::run(&spec, cancel).await?;
        if !ending.is_clean() {
            machine::check_after(&ending, spec.limits)?;
            self.cache.check_disk()?;
            // The codes with which a shell says that it could not run a command.
            let is_broken =
                matches!(ending.exit, Some(Exit::Code(126 | 127) | Exit::Signal(libc::SIGKILL)));
            require!(
                !is_broken,
                "{} does not work:\n{}",
                text::name(&spec.program),
                diagnostics::output(&ending)
            );
        }
        Ok(ending)
    }
}

pub fn copy_files<'a>(
    mut files: impl Iterator<Item = (&'a PathBuf, &'a [u8])>,
    folder: &Path,
) -> io::Result<()> {
    files.try_for_each(|(name, bytes)| {
        let copy = folder.join(name);
        fs::create_dir_all(files::parent(&copy))?;
        fs::write(copy, bytes)
    })
}

/// Drops the compiler's own caches, and sets the run bit, which the sandbox does not let it do.
fn tidy(folder: &Path, output: &str) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name() == output && entry.file_type()?.is_file() {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
        } else if entry.file_name().as_encoded_bytes().starts_with(b".")
            && entry.file_type()?.is_dir()
        {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
