//! Recognises somebody's work, which no output may replace. It takes only a forgotten word, as in
//! `--csv class/*.c`, for a submission to be named as an output.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::files::has_extension;
use crate::program::Settings;
use crate::text;

const OUTPUTS: [&str; 7] = ["json", "csv", "xml", "html", "htm", "in", "txt"];

/// Besides those of the language table.
const SOURCES: [&str; 21] = [
    "h", "hh", "hpp", "hxx", "inc", "cs", "kt", "ts", "rb", "pl", "php", "hs", "ml", "lua",
    "scala", "swift", "d", "zig", "jl", "dpr", "ipynb",
];
const ARCHIVES: [&str; 9] = ["zip", "jar", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];

const SIGNATURES: [(&[u8], &str); 7] = [
    (b"#!", "a script"),
    (b"\xef\xbb\xbf#!", "a script"),
    (b"\x7fELF", "an executable"),
    (b"PK\x03\x04", "an archive"),
    (b"\x1f\x8b", "an archive"),
    (b"7z\xbc\xaf", "an archive"),
    (b"Rar!", "an archive"),
];

/// What the file at `path` is, if there is one and it must be kept.
pub fn kind_of(path: &Path, settings: &Settings) -> Option<&'static str> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    let path = path.canonicalize().ok()?;
    let mut start = Vec::new();
    let _ = File::open(&path).and_then(|file| file.take(8).read_to_end(&mut start));
    let name = text::name(path.file_name()?).to_lowercase();
    // A source is often sent as `a.cpp.txt`.
    let inner = Path::new(name.strip_suffix(".txt").unwrap_or(&name));
    // On a Windows disk every file has the run bit, last week's report too.
    let may_be_program = !has_extension(name.as_ref(), &OUTPUTS);
    let by_name = [
        (
            settings.languages.for_file(inner).is_some() || has_extension(inner, &SOURCES),
            "a source",
        ),
        (has_extension(inner, &ARCHIVES), "an archive"),
        (may_be_program && metadata.permissions().mode() & 0o111 != 0, "an executable"),
        (may_be_program && settings.language.is_some(), "a source"),
    ];
    let by_content = SIGNATURES.map(|(signature, kind)| (start.starts_with(signature), kind));
    by_content.into_iter().chain(by_name).find_map(|(is_it, kind)| is_it.then_some(kind))
}
