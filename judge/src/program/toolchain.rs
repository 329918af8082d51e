//! Finds a compiler or an interpreter, and the folders that it needs inside the sandbox.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::Language;
use super::cache::Cache;
use super::key::{Key, Stamp};
use crate::fault::{Fault, Result, refuse, require};
use crate::process::{Child, Folder, Limits, Spec};
use crate::text;
use crate::units::Bytes;

/// The folders of an installation that a tool may read. Not all of it, since it may be `~/.local`.
const INSTALLED: [&str; 6] = ["bin", "conf", "include", "lib", "lib64", "libexec"];

/// For a tool that is asked where it is installed.
const QUESTION_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    memory: Bytes::mib(1024),
    idle: Duration::from_secs(10),
    scratch: Bytes(0),
};

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
}

impl Tool {
    pub fn alone(path: PathBuf) -> Self {
        Self { readable: vec![path.clone()], path }
    }
}

pub fn find_command(word: &OsStr) -> Result<PathBuf> {
    if let Some(found) = which::which(word).ok().and_then(|found| path::absolute(found).ok()) {
        return Ok(found);
    }
    let cause = match fs::metadata(word) {
        Ok(folder) if folder.is_dir() => "this is a folder",
        Ok(_) if word.as_encoded_bytes().contains(&b'/') => {
            "not executable; use `chmod +x` on it, or drop the `--` to have it built"
        }
        Ok(_) => "command not found; for the file of that name, put `./` before it",
        Err(_) => "command not found",
    };
    refuse!("{}: {cause}", text::name(word))
}

/// Finds the tool that a command in the language table starts with.
pub fn find_tool(word: &OsStr, language: &Language) -> Result<PathBuf> {
    let (name, tool) = (&language.name, text::name(word));
    find_command(word).map_err(|_| match &language.install {
        Some(package) => Fault::Setup(format!("{name} needs `{tool}`, which is not on PATH; install it (on Debian or Ubuntu: apt install {package})")),
        None => Fault::Setup(format!("this {name} program needs `{tool}`, which is not installed or not on PATH")),
    })
}

/// The tools that this process has located, so that a whole class is built with the same ones.
#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<(PathBuf, String), Tool>>);

impl Toolchains {
    /// Sees through the shims of version managers, which cannot work inside the sandbox.
    pub async fn locate(
        &self,
        found: PathBuf,
        language: &Language,
        cache: &Cache,
        cancel: &CancellationToken,
    ) -> Result<Tool> {
        let key = (found, language.id.clone());
        let known = || self.0.lock().expect("no holder of the lock can panic");
        if let Some(tool) = known().get(&key) {
            return Ok(tool.clone());
        }
        let tool = locate(&key.0, language, cache, cancel).await?;
        Ok(known().entry(key).or_insert(tool).clone())
    }
}

async fn locate(
    found: &Path,
    language: &Language,
    cache: &Cache,
    cancel: &CancellationToken,
) -> Result<Tool> {
    let (path, homes) = if language.locate.is_empty() {
        (found.to_owned(), own_home(found).into_iter().collect())
    } else {
        let homes = stated_homes(found, language, cache, cancel).await?;
        (behind_shim(found, &homes).unwrap_or(found.to_owned()), homes)
    };
    let mut tool = Tool::alone(path);
    for home in &homes {
        tool.readable.extend(INSTALLED.map(|folder| home.join(folder)));
        tool.readable.extend(
            language.read.iter().filter_map(|path| Some(home.join(path.strip_prefix("{home}/")?))),
        );
    }
    tool.readable.extend(language.read.iter().map(PathBuf::from).filter(|path| path.is_absolute()));
    Ok(tool)
}

/// The folder above the `bin` in which a tool really lies.
fn own_home(tool: &Path) -> Option<PathBuf> {
    let real = tool.canonicalize().ok()?;
    Some(real.parent().filter(|folder| folder.ends_with("bin"))?.parent()?.to_owned())
}

fn behind_shim(found: &Path, homes: &[PathBuf]) -> Option<PathBuf> {
    Some(homes.first()?.join("bin").join(found.file_name()?)).filter(|path| path.is_file())
}

/// Asks the tool. A shim's answer can change with any file or variable, so only the answer of the
/// real tool is cached.
async fn stated_homes(
    found: &Path,
    language: &Language,
    cache: &Cache,
    cancel: &CancellationToken,
) -> Result<Vec<PathBuf>> {
    let homes = |answer: &str| -> Vec<PathBuf> {
        answer.lines().map(PathBuf::from).filter(|home| home.is_absolute()).collect()
    };
    let key = Key::of((found, Stamp::of(found), &language.locate));
    if let Some(entry) = cache.find(&key)? {
        return Ok(homes(&entry.output));
    }
    let answer = ask(found, &language.locate, cancel).await?;
    let homes = homes(&answer);
    if behind_shim(found, &homes).is_some_and(|real| Stamp::of(&real) == Stamp::of(found)) {
        let mut entry = cache.draft()?;
        entry.output = answer;
        cache.store(entry, &key, homes.clone())?;
    }
    Ok(homes)
}

/// Runs a tool outside the sandbox, and returns all that it printed.
async fn ask(tool: &Path, args: &[String], cancel: &CancellationToken) -> Result<String> {
    let spec = Spec {
        program: tool.into(),
        args: args.iter().map(OsString::from).collect(),
        // A file in a folder of submissions must not select the toolchain.
        folder: Folder::Root,
        limits: Some(QUESTION_LIMITS),
        ..Spec::default()
    };
    let ending = Child::run(&spec, cancel).await?;
    let cause = match ending.exit {
        Some(_) => text::printable_lines(&ending.stderr.tail),
        None => "it gave no answer".to_owned(),
    };
    require!(ending.is_clean(), "{} does not work:\n{cause}", text::name(tool));
    Ok(String::from_utf8_lossy(&ending.stderr.head).into_owned())
}
