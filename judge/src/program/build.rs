//! Builds one source. The compiler sees only a copy, under a name of our choosing, so the user's
//! file name can neither break a tool nor pass for a flag.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow};
use tokio_util::sync::CancellationToken;

use super::cache::Cache;
use super::grader::Recipe;
use super::toolchain::{self, Tool};
use super::{Builder, Error, Language, Program, java};
use crate::process::{Breach, Child, Exit, Folder, Limits, Outcome, Spec, signal_name};
use crate::text;
use crate::units::{Bytes, seconds};

const COMPILER_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    memory: Bytes::mib(1024),
    idle: Duration::from_secs(5),
    scratch: Bytes::mib(512),
};

const EXECUTABLE: &str = "program";

/// The leak checker needs `ptrace`, and a leak is no fault here. Freed memory is held back only
/// briefly, or it would count against the memory limit.
const SANITIZER_OPTIONS: (&str, &str) =
    ("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:print_legend=0");

/// The values of the table's placeholders.
struct Words {
    source: String,
    classes: java::Classes,
    stack: Bytes,
}

impl Words {
    fn fill(&self, word: &str, folder: &Path) -> OsString {
        let word = word
            .replace("{source}", &format!("{{dir}}/{}", self.source))
            .replace("{program}", &format!("{{dir}}/{EXECUTABLE}"))
            .replace("{public_class}", &self.classes.public)
            .replace("{main_class}", &self.classes.main)
            .replace("{stack_kib}", &self.stack.as_kib().to_string());
        word.split("{dir}").map(OsString::from).collect::<Vec<_>>().join(folder.as_os_str())
    }
}

pub async fn from_source(
    builder: &Builder,
    language: &Language,
    text: &str,
    user_name: &str,
    cancel: &CancellationToken,
) -> Result<Program, Error> {
    let settings = &builder.settings;
    if settings.sanitize && language.sanitize.is_empty() {
        return Err(anyhow!("--sanitize is for C and C++, and this is {}", language.name).into());
    }
    let names_classes =
        language.source.iter().chain(&language.run).any(|word| word.contains("_class}"));
    let classes = if names_classes { java::classes(text) } else { java::Classes::default() };
    let source = match (&language.source, language.extensions.first()) {
        (Some(name), _) => name.replace("{public_class}", &classes.public),
        (None, Some(extension)) => format!("submission.{extension}"),
        (None, None) => "submission".to_owned(),
    };
    let mut recipe = Recipe::new(language, text, source, settings.style)?;
    if settings.sanitize {
        recipe.flags.extend(language.sanitize.iter().cloned());
    }
    // The JVM refuses a stack over 1 GiB. Without limits, the system's usual 8 MiB applies.
    let stack = settings.limits.map_or(Bytes::mib(7), |limits| limits.memory.min(Bytes::mib(1024)));
    let words = Words { source: recipe.entry.clone(), classes, stack };

    let resolve = |command: &[String]| {
        let installed = command.first().filter(|word| !word.contains('{'));
        installed.map(|word| toolchain::resolve(word, language, &builder.cache)).transpose()
    };
    let (compiler, runner) = (resolve(&language.build)?, resolve(&language.run)?);
    // What a build may read is part of its key: it could have copied that into its output.
    let reach = (
        settings.sandbox,
        settings.allow_read.iter().map(|path| toolchain::stamp(path)).collect::<Vec<_>>(),
    );
    let key = format!(
        "{:?}",
        (&recipe, language, compiler.as_ref().map(|tool| toolchain::stamp(&tool.path)), reach)
    );
    let entry = builder.cache.entry(&key)?;
    let mut env: Vec<_> =
        language.env.iter().map(|(key, value)| (key.clone(), value.into())).collect();

    if Cache::holds(&entry) {
        tracing::debug!("using the cached build in {}", text::name(&entry));
    } else {
        let draft = builder.cache.draft()?;
        for (name, contents) in &recipe.files {
            fs::write(draft.path().join(&**name), contents.as_bytes())
                .context("cannot copy the source")?;
        }
        if let Some(compiler) = compiler {
            let args: Vec<_> = language.build[1..]
                .iter()
                .chain(&recipe.flags)
                .map(|word| words.fill(word, Path::new(".")))
                .collect();
            tracing::debug!("building: {} {}", text::name(&compiler.path), text::command(&args));
            let (folder, sandbox) =
                (Folder::Lent(draft.path().into()), builder.policy(compiler.readable));
            let spec = Spec {
                program: compiler.path.into(),
                args,
                env: env.clone(),
                folder,
                limits: Some(COMPILER_LIMITS),
                sandbox,
            };
            let outcome = Child::run(&spec, cancel).await?;
            if !outcome.is_clean() {
                return Err(compile_error(&outcome, recipe.source(), user_name));
            }
            tidy(draft.path()).context("cannot finish the build")?;
        }
        if runner.is_none() && !Path::new(&words.fill(&language.run[0], draft.path())).is_file() {
            return Err(Error::Compile {
                message: format!("{user_name} has no main program"),
                diagnostics: String::new(),
            });
        }
        Cache::commit(draft, &entry)?;
    }

    let mut tool =
        runner.unwrap_or_else(|| Tool::alone(words.fill(&language.run[0], &entry).into()));
    tool.readable.push(entry.clone());
    let args: Vec<_> = language.run[1..].iter().map(|word| words.fill(word, &entry)).collect();
    if settings.sanitize {
        env.push((SANITIZER_OPTIONS.0.into(), SANITIZER_OPTIONS.1.into()));
    }
    Ok(Program {
        spec: Spec { env, ..builder.plain(tool, &args, Folder::Scratch).spec },
        language: Some(language.name.clone()),
        style: recipe.style,
        has_own_theory: recipe.has_own_theory,
        alias: Some((recipe.source().to_owned(), user_name.to_owned())),
    })
}

/// Drops the compiler's own caches, and sets the run bit, which the sandbox does not let it do.
fn tidy(folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name() == EXECUTABLE && entry.file_type()?.is_file() {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
        } else if entry.file_name().as_encoded_bytes().starts_with(b".")
            && entry.file_type()?.is_dir()
        {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

fn compile_error(outcome: &Outcome, source: &str, user_name: &str) -> Error {
    let cause = match (outcome.breach, outcome.exit) {
        (Some(Breach::Memory(limit)), _) => {
            format!(": the compiler used more than {limit} of memory")
        }
        (Some(Breach::Scratch(limit)), _) => format!(": the compiler wrote more than {limit}"),
        (Some(Breach::UnlistableScratch), _) => ": the build folder cannot be listed".to_owned(),
        (Some(Breach::Cpu(limit)), _) => {
            format!(": the compiler used more than {} of CPU time", seconds(limit))
        }
        (Some(Breach::Tasks), _) => ": the compiler started too many processes".to_owned(),
        (None, None) => ": the compiler hung".to_owned(),
        (None, Some(Exit::Signal(signal))) => {
            format!(": the compiler died of {}", signal_name(signal))
        }
        (None, Some(Exit::Code(_))) => String::new(),
    };
    let diagnostics = text::printable_lines(&outcome.stderr.head);
    let more = if outcome.stderr.is_cut { "\n..." } else { "" };
    Error::Compile {
        message: format!("{user_name} did not build{cause}"),
        diagnostics: rename(&diagnostics, source, user_name) + more,
    }
}

/// Replaces the name of our copy, and any folders before it, with the user's name for the file.
pub fn rename(text: &str, ours: &str, theirs: &str) -> String {
    let mut renamed = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(ours) {
        let is_path = |c: char| !c.is_whitespace() && !"\"'`(".contains(c);
        renamed += if before.ends_with('/') { before.trim_end_matches(is_path) } else { before };
        renamed += theirs;
        rest = after;
    }
    renamed + rest
}
