//! What many builds share and is slow to make: C++'s big header, and Go's standard library.
//!
//! Only the judge makes these, from its own and the toolchain's sources, and a build can only read
//! them. If one cannot be had, the build goes without it and is only slower.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use walkdir::WalkDir;

use super::cache::Entry;
use super::compile::{COMPILER_LIMITS, copy_files};
use super::key::{Key, Stamp};
use super::language::Toolchain;
use super::recipe::{EXECUTABLE, Recipe};
use super::{Builder, Source, Stubs, gcc, inputs};
use crate::fault::{Blame, Result};
use crate::process::{Child, Folder, Limits, Spec};

const LIMITS: Limits = Limits { cpu: Duration::from_secs(120), ..COMPILER_LIMITS };

const HEADER: &str = "precompiled.h";
const HEADER_TEXT: &str = include_str!("../../assets/precompiled.h");

/// Flags of the user's that mean the same to a header as to a source.
const HARMLESS_FLAGS: [&str; 3] = ["-std=", "-O", "-D"];

/// Nearly any Go solution needs all that these import, so the first build does no extra work.
const GO_PACKAGES: [&str; 6] = ["bufio", "fmt", "os", "sort", "strconv", "strings"];
const GO_CACHE: &str = ".go-cache";

/// A compiler's command that uses something prebuilt.
pub struct FastBuild {
    pub compiler: Spec,
    _in_use: Entry,
}

/// One thing to make.
struct Job<'a> {
    command: Spec,
    files: &'a [(PathBuf, Vec<u8>)],
    /// The name to give what the command builds.
    output: Option<String>,
    waits_for_second_use: bool,
}

impl Builder {
    /// `folder` is where `compiler` is to run.
    pub(super) async fn fast_build(
        &self,
        recipe: &Recipe<'_>,
        compiler: &Spec,
        folder: &Path,
        cancel: &CancellationToken,
    ) -> Result<Option<FastBuild>> {
        let (mut fast, args) = (compiler.clone(), &self.settings.build_args);
        let are_harmless = args
            .iter()
            .all(|arg| HARMLESS_FLAGS.iter().any(|flag| arg.to_string_lossy().starts_with(flag)));
        let in_use = match recipe.language.toolchain {
            Some(Toolchain::Gcc) if are_harmless && gcc::starts_with_big_header(recipe) => {
                let Some(header) = self.header(recipe, cancel).await? else { return Ok(None) };
                fast.args.splice(
                    ..0,
                    ["-fpch-deps".into(), "-include".into(), header.files().join(HEADER).into()],
                );
                header
            }
            Some(Toolchain::Go) => {
                let Some(entry) = self.go_library(compiler, cancel).await? else { return Ok(None) };
                link_all(&entry.files().join(GO_CACHE), &folder.join(GO_CACHE))
                    .or_setup("cannot write in the build cache")?;
                fast.env.push(("GOCACHE".into(), folder.join(GO_CACHE).into()));
                entry
            }
            _ => return Ok(None),
        };
        if let Some(policy) = &mut fast.sandbox {
            policy.readable.push(in_use.files().into());
        }
        Ok(Some(FastBuild { compiler: fast, _in_use: in_use }))
    }

    /// It takes twice as long as a build, so it is made only when a second build wants it.
    async fn header(
        &self,
        wanted_by: &Recipe<'_>,
        cancel: &CancellationToken,
    ) -> Result<Option<Entry>> {
        let source = Source::new(wanted_by.language.clone(), String::new(), Vec::new());
        let stubs = Stubs::default();
        let recipe = Recipe { units: vec![HEADER.into()], ..self.recipe(&source, &stubs) };
        let Some(command) = self.compiler(&recipe, cancel).await? else { return Ok(None) };
        let (files, output) =
            (&[(HEADER.into(), HEADER_TEXT.into())], Some(format!("{HEADER}.gch")));
        self.prebuild(
            Job { command, files, output, waits_for_second_use: true },
            |_, _| Ok(()),
            cancel,
        )
        .await
    }

    async fn go_library(
        &self,
        compiler: &Spec,
        cancel: &CancellationToken,
    ) -> Result<Option<Entry>> {
        let args = ["build"].into_iter().chain(GO_PACKAGES).map(OsString::from).collect();
        let prepare = |folder: &Path, spec: &mut Spec| {
            spec.env.push(("GOCACHE".into(), folder.join(GO_CACHE).into()));
            fs::create_dir(folder.join(GO_CACHE))
        };
        let command = Spec { args, ..compiler.clone() };
        self.prebuild(
            Job { command, files: &[], output: None, waits_for_second_use: false },
            prepare,
            cancel,
        )
        .await
    }

    async fn prebuild(
        &self,
        job: Job<'_>,
        prepare: impl FnOnce(&Path, &mut Spec) -> io::Result<()>,
        cancel: &CancellationToken,
    ) -> Result<Option<Entry>> {
        let Job { command: mut spec, files, output, waits_for_second_use } = job;
        let command = (
            Stamp::of(spec.program.as_ref()),
            &spec.program,
            &spec.args,
            &spec.env,
            &spec.sandbox,
            files,
            inputs::search_paths(),
        );
        let (key, request_key) =
            (Key::of(("prebuilt", &command)), Key::of(("requested", &command)));
        if let Some(entry) = self.cache.find(&key)? {
            // A failure is kept too, so that every build does not pay for it again.
            return Ok(Some(entry).filter(|entry| entry.output.is_empty()));
        }
        let (request, is_first) = match self.cache.find(&request_key)? {
            Some(request) => (request, false),
            None => (self.cache.store(self.cache.draft()?, &request_key, Vec::new())?, true),
        };
        // Whoever holds this lock is making it. Losing the race to ask first counts as asking second.
        let lock = File::open(request.files()).ok().filter(|lock| lock.try_lock().is_ok());
        if lock.is_none() || (is_first && waits_for_second_use && request.is_stored()) {
            return Ok(None);
        }
        let mut entry = self.cache.draft()?;
        let folder = entry.files();
        copy_files(files.iter().map(|(name, bytes)| (name, &**bytes)), &folder)
            .and_then(|()| prepare(&folder, &mut spec))
            .or_setup("cannot write in the build cache")?;
        tracing::debug!("prebuilding in {}", crate::text::name(&folder));
        let spec =
            Spec { folder: Folder::Lent(folder.clone().into()), limits: Some(LIMITS), ..spec };
        let is_made = Child::run(&spec, cancel).await?.is_clean()
            && output
                .is_none_or(|name| fs::rename(folder.join(EXECUTABLE), folder.join(name)).is_ok());
        let headers = inputs::take_headers(&folder).unwrap_or_default();
        let read = inputs::outside(&folder, headers, &spec.args);
        if !is_made {
            entry = self.cache.draft()?;
            entry.output = "failed".to_owned();
        }
        Ok(Some(self.cache.store(entry, &key, read)?).filter(|_| is_made))
    }
}

/// Go must be able to add to its cache, so it gets folders of its own with links to our files.
fn link_all(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let place = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        // The files at the top are Go's own records, which it rewrites.
        match (entry.file_type().is_dir(), entry.depth()) {
            (true, _) => fs::create_dir(place)?,
            (false, 1) => {}
            (false, _) => symlink(entry.path(), place)?,
        }
    }
    Ok(())
}
