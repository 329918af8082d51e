//! Finds a compiler or an interpreter, and the folders that it needs inside the sandbox.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, anyhow, bail, ensure};

use super::Language;
use super::cache::Cache;
use crate::text;

/// The folders of an installation that a tool may read. Not all of it, since it may be `~/.local`.
const INSTALLED: [&str; 6] = ["bin", "conf", "include", "lib", "lib64", "libexec"];

/// How pyenv, rustup, asdf and Go are told to switch versions.
const SWITCHING_VARIABLES: [&str; 6] =
    ["PATH", "PYENV_ROOT", "PYENV_VERSION", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "GOROOT"];
const SWITCHING_FILES: [(&str, &str); 5] = [
    ("HOME", ".pyenv/version"),
    ("PYENV_ROOT", "version"),
    ("HOME", ".rustup/settings.toml"),
    ("RUSTUP_HOME", "settings.toml"),
    ("HOME", ".tool-versions"),
];

pub struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
}

impl Tool {
    pub fn alone(path: PathBuf) -> Self {
        Self { readable: vec![path.clone()], path }
    }
}

/// Changes whenever the file does.
pub fn stamp(path: &Path) -> String {
    let file = fs::metadata(path)
        .ok()
        .map(|file| (file.ino(), file.len(), file.mtime(), file.mtime_nsec()));
    format!("{path:?} {file:?}")
}

pub fn find_command(word: &OsStr) -> anyhow::Result<PathBuf> {
    if let Ok(found) = which::which(word) {
        return Ok(path::absolute(found)?);
    }
    let cause = match fs::metadata(word) {
        Ok(folder) if folder.is_dir() => "this is a folder",
        Ok(_) if word.as_encoded_bytes().contains(&b'/') => {
            "not executable; use `chmod +x` on it, or drop the `--` to have it built"
        }
        Ok(_) => "command not found; for the file of that name, put `./` before it",
        Err(_) => "command not found",
    };
    bail!("{}: {cause}", text::name(word))
}

/// The tool that a command in the language table starts with.
pub fn resolve(word: &str, language: &Language, cache: &Cache) -> anyhow::Result<Tool> {
    let path = find_command(word.as_ref()).map_err(|_| match &language.install {
        Some(package) => anyhow!("{} needs `{word}`, which is not on PATH; install it (on Debian or Ubuntu: apt install {package})", language.name),
        None => anyhow!("this {} program needs `{word}`, which is not installed or not on PATH", language.name),
    })?;
    // A `#!` line is the submission's to write. It must not choose what we run or open up.
    let is_script = language.id.is_empty();
    if is_script
        && path.file_name().and_then(|name| which::which(name).ok()).as_ref() != Some(&path)
    {
        return Ok(Tool { path, readable: Vec::new() });
    }
    locate(path, language, cache)
}

/// Sees through the shims of version managers, which cannot work inside the sandbox.
pub fn locate(found: PathBuf, language: &Language, cache: &Cache) -> anyhow::Result<Tool> {
    let name = found.file_name().unwrap_or_default().to_owned();
    let homes: Vec<PathBuf> = if language.locate.is_empty() {
        let real = found.canonicalize()?;
        real.parent()
            .filter(|folder| folder.ends_with("bin"))
            .and_then(Path::parent)
            .map(PathBuf::from)
            .into_iter()
            .collect()
    } else {
        let is_current = |answer: &str| answer.lines().all(|home| Path::new(home).is_dir());
        cache
            .remember(&question(&found, language), is_current, || ask(&found, language))?
            .lines()
            .map(PathBuf::from)
            .collect()
    };
    let located = homes
        .first()
        .filter(|_| !language.locate.is_empty())
        .map(|home| home.join("bin").join(name));
    let mut tool = Tool::alone(located.filter(|path| path.is_file()).unwrap_or(found));
    for home in &homes {
        tool.readable.extend(INSTALLED.map(|folder| home.join(folder)));
        tool.readable.extend(
            language.read.iter().filter_map(|path| Some(home.join(path.strip_prefix("{home}/")?))),
        );
    }
    tool.readable.extend(language.read.iter().map(PathBuf::from).filter(|path| path.is_absolute()));
    Ok(tool)
}

/// All that the answer depends on. A shim can take 100 ms to give it, so it is cached.
fn question(tool: &Path, language: &Language) -> String {
    let variables = SWITCHING_VARIABLES.map(env::var_os);
    let files = SWITCHING_FILES.map(|(variable, file)| {
        env::var_os(variable).map(|folder| stamp(&Path::new(&folder).join(file)))
    });
    format!("{} {:?} {variables:?} {files:?}", stamp(tool), language.locate)
}

fn ask(tool: &Path, language: &Language) -> anyhow::Result<String> {
    // From `/`, because a file in a folder of submissions must not select the toolchain.
    let output =
        Command::new(tool).args(&language.locate).current_dir("/").stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {}", text::name(tool)))?;
    ensure!(
        output.status.success(),
        "{} does not work:\n{}",
        text::name(tool),
        text::printable_lines(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
