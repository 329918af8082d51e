//! Finds a compiler or an interpreter, and the folders that it needs inside the sandbox.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::cache::Cache;
use super::key::{Key, Stamp};
use super::language::Toolchain;
use super::{Language, gcc};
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

impl Language {
    pub fn check_installed(&self) -> Result<()> {
        self.tool_names().try_for_each(|word| find_tool(word.as_ref(), self).map(drop))
    }
}

/// The folders of PATH that hold packages, on NixOS, where the usual ones are empty.
pub fn nix_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let is_nix = Path::new("/nix/store").exists();
    folders
        .into_iter()
        .filter(move |_| is_nix)
        .filter_map(|folder| folder.canonicalize().ok())
        .filter(|real| real.starts_with("/nix/store"))
}

/// Where `pip install --user` puts packages: the variable that tells Python, and their folders.
pub fn user_packages(language: &Language) -> Option<((String, OsString), Vec<PathBuf>)> {
    const VARIABLE: &str = "PYTHONUSERBASE";
    language.toolchain.filter(|&toolchain| toolchain == Toolchain::Python)?;
    let stated = std::env::var_os(VARIABLE).filter(|base| !base.is_empty()).map(PathBuf::from);
    let base =
        path::absolute(stated.or_else(|| Some(std::env::home_dir()?.join(".local")))?).ok()?;
    let versions = fs::read_dir(base.join("lib")).ok()?.flatten();
    let folders = versions.map(|version| version.path().join("site-packages"));
    Some(((VARIABLE.into(), base.into()), folders.filter(|folder| folder.is_dir()).collect()))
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
    let stated = stated_homes(found, language, cache, cancel).await?;
    let mut tool = Tool::alone(behind_shim(found, &stated).unwrap_or(found.to_owned()));
    let homes = if stated.is_empty() { own_home(found).into_iter().collect() } else { stated };
    if language.toolchain == Some(Toolchain::Gcc) && !gcc::is_system(found) {
        let sysroot = remember(found, "-print-sysroot", cache, cancel).await?;
        tool.readable.extend(homes.iter().flat_map(|home| gcc::own_folders(home, &sysroot)));
    }
    tool.readable.extend(libraries(&tool.path, cache, cancel).await?);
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
    let is_java = found.file_name().is_some_and(|name| name == "java" || name == "javac");
    if language.locate.is_empty() {
        let is_shim =
            is_java && own_home(found).is_none_or(|home| !home.join("lib/modules").exists());
        return if is_shim {
            java_home(&found.with_file_name("java"), cancel).await
        } else {
            Ok(Vec::new())
        };
    }
    let homes = |answer: &str| -> Vec<PathBuf> {
        answer.lines().map(PathBuf::from).filter(|home| home.is_absolute()).collect()
    };
    let key = Key::of((found, Stamp::of(found), &language.locate));
    if let Some(entry) = cache.find(&key)? {
        return Ok(homes(&entry.output));
    }
    let answer = ask(found, &language.locate, None, cancel).await?;
    let homes = homes(&answer);
    if behind_shim(found, &homes).is_some_and(|real| Stamp::of(&real) == Stamp::of(found)) {
        let mut entry = cache.draft()?;
        entry.output = answer;
        cache.store(entry, &key, homes.clone())?;
    }
    Ok(homes)
}

/// The JDK has no option that prints only its folder.
async fn java_home(java: &Path, cancel: &CancellationToken) -> Result<Vec<PathBuf>> {
    if !java.exists() {
        return Ok(Vec::new());
    }
    let settings = ask(java, &["-XshowSettings:properties", "-version"], None, cancel).await?;
    Ok(settings
        .lines()
        .filter_map(|line| line.trim().strip_prefix("java.home = "))
        .take(1)
        .map(PathBuf::from)
        .collect())
}

/// The shared libraries of a tool that is not the system's. They may lie anywhere.
async fn libraries(tool: &Path, cache: &Cache, cancel: &CancellationToken) -> Result<Vec<PathBuf>> {
    if gcc::is_system(tool) || !super::submission::is_binary(tool) {
        return Ok(Vec::new());
    }
    let paths = |list: &str| -> Vec<PathBuf> {
        let path = |line: &str| Some(PathBuf::from(line[line.find('/')?..].rsplit_once(" (")?.0));
        list.lines().filter_map(path).collect()
    };
    let key = Key::of(("libraries", tool, Stamp::of(tool)));
    if let Some(entry) = cache.find(&key)? {
        return Ok(paths(&entry.output));
    }
    // With this variable the loader lists them and stops. A static tool runs, and may complain.
    let mut entry = cache.draft()?;
    entry.output = match ask(tool, &["-h"], Some("LD_TRACE_LOADED_OBJECTS"), cancel).await {
        Err(Fault::Setup(_)) => String::new(),
        list => list?,
    };
    let found = paths(&entry.output);
    cache.store(entry, &key, found.clone()).map(|_| found)
}

/// A tool's answer to one option, which holds for as long as its file is unchanged.
pub async fn remember(
    tool: &Path,
    option: &str,
    cache: &Cache,
    cancel: &CancellationToken,
) -> Result<String> {
    let key = Key::of((option, tool, Stamp::of(tool)));
    if let Some(entry) = cache.find(&key)? {
        return Ok(entry.output);
    }
    let mut entry = cache.draft()?;
    // A tool that cannot answer is broken, or another than we think. Its build will show which.
    match ask(tool, &[option], None, cancel).await {
        Err(Fault::Setup(_)) => return Ok(String::new()),
        answer => entry.output = answer?,
    }
    Ok(cache.store(entry, &key, Vec::new())?.output)
}

/// Runs a tool outside the sandbox, and returns all that it printed.
async fn ask(
    tool: &Path,
    args: &[impl AsRef<OsStr>],
    variable: Option<&str>,
    cancel: &CancellationToken,
) -> Result<String> {
    let spec = Spec {
        program: tool.into(),
        args: args.iter().map(OsString::from).collect(),
        env: variable.map(|name| (name.to_owned(), "1".into())).into_iter().collect(),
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
    let answer = [
        &ending.stderr.head[..],
        b"\n",
        if ending.stderr.is_cut { &ending.stderr.tail } else { &[] },
    ]
    .concat();
    Ok(String::from_utf8_lossy(&answer).into_owned())
}
