//! The files outside its own folder that a build has read. Its cached result holds only while they
//! are unchanged.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::key::Stamp;

/// With this variable set, GCC lists each header that it reads in the file that it names.
pub const HEADER_LIST: (&str, &str) = ("SUNPRO_DEPENDENCIES", ".headers");

/// Past this, looking at every file would cost more than building again.
const MAX_STAMPS: usize = 20_000;

/// Everything in the folders that the user has opened. `None` if there is too much of it.
pub fn stamp_all(paths: &[PathBuf]) -> Option<Vec<(PathBuf, Option<Stamp>)>> {
    let files = paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
    let stamped = files.map(|file| (file.path().to_owned(), Stamp::of(file.path())));
    Some(stamped.take(MAX_STAMPS).collect::<Vec<_>>()).filter(|stamps| stamps.len() < MAX_STAMPS)
}

/// The headers that the compiler listed in `folder`, and the files that its arguments name. `None`
/// if it left no list.
pub fn listed(folder: &Path, args: &[OsString]) -> Option<Vec<PathBuf>> {
    let list = folder.join(HEADER_LIST.1);
    let rules = fs::read_to_string(&list).ok()?;
    let _ = fs::remove_file(list);
    // These are rules for `make`, which escapes a space as a shell does.
    let words =
        rules.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let headers = words.split_whitespace().map(|word| PathBuf::from(word.replace('\0', " ")));
    let named = headers.chain(args.iter().map(PathBuf::from));
    let outside = named.filter(|path| path.is_absolute() || path.starts_with(".."));
    let mut files: Vec<_> = outside.map(|path| folder.join(path)).collect();
    files.sort();
    files.dedup();
    Some(files)
}

/// Whether the assembler or the linker may have read a file that the list of headers does not show.
pub fn may_read_unlisted<'a>(
    mut sources: impl Iterator<Item = &'a [u8]>,
    args: &[OsString],
) -> bool {
    let embeds = |source: &[u8]| {
        let text = String::from_utf8_lossy(source);
        text.contains(".incbin") || text.contains(".include")
    };
    sources.any(embeds) || args.iter().any(|arg| arg.as_encoded_bytes().starts_with(b"-L"))
}

/// Where a compiler looks for headers and libraries, outside the sandbox.
pub fn search_paths() -> [Option<OsString>; 4] {
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"].map(std::env::var_os)
}
