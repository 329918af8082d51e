//! What GCC needs so that every version and installation of it builds the same programs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::recipe::Recipe;
use super::{Language, tokens};

/// From this version on, GCC refuses C that earlier ones only warned of.
const STRICT_C: u32 = 14;

pub const BIG_HEADER: &str = "bits/stdc++.h";

/// A distribution's own compiler, whose libraries every program finds.
pub fn is_system(compiler: &Path) -> bool {
    compiler
        .canonicalize()
        .is_ok_and(|real| real.starts_with("/usr/bin") || real.starts_with("/usr/lib"))
}

/// `version` is the answer to `-dumpversion`.
pub fn extra_flags(compiler: &Path, version: &str, language: &Language) -> Vec<OsString> {
    let major = version.trim().split('.').next().and_then(|major| major.parse::<u32>().ok());
    let flags = [
        (!language.is_cpp() && major >= Some(STRICT_C), "-fpermissive"),
        (!is_system(compiler), "-static-libgcc"),
        (!is_system(compiler) && language.is_cpp(), "-static-libstdc++"),
    ];
    flags.into_iter().filter(|(applies, _)| *applies).map(|(_, flag)| flag.into()).collect()
}

/// Its sysroot, and the folders that are named after its target, such as `x86_64-conda-linux-gnu`.
pub fn own_folders(home: &Path, sysroot: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(home).into_iter().flatten().flatten();
    let targets = entries.filter(|entry| entry.file_name().to_string_lossy().contains("-linux-"));
    let sysroot =
        Path::new(sysroot.trim()).canonicalize().ok().filter(|sysroot| sysroot.parent().is_some());
    targets.map(|entry| entry.path()).chain(sysroot).collect()
}

/// Whether reading the big header first, in every source, changes nothing. A macro or a pragma
/// above it could change its meaning, so only other standard headers and the stub's may be there.
pub fn starts_with_big_header(recipe: &Recipe) -> bool {
    let is_stubs = |name: &str| {
        let mut namesakes = recipe.files.keys().filter(|file| file.ends_with(name)).peekable();
        namesakes.peek().is_some() && namesakes.all(|file| recipe.stubs.holds(file))
    };
    let starts_so = |unit: &PathBuf| {
        let text = String::from_utf8_lossy(recipe.files.get(unit).copied().unwrap_or_default());
        let headers = tokens::leading_includes(&text);
        let mut above = headers.iter().take_while(|&&header| header != (BIG_HEADER, true));
        headers.contains(&(BIG_HEADER, true))
            && above.all(|&(name, is_system)| {
                is_stubs(name)
                    || (is_system
                        && !name.contains(['.', '/'])
                        && !recipe.files.keys().any(|file| file.ends_with(name)))
            })
    };
    recipe.language.is_cpp() && recipe.units.iter().all(starts_so)
}
