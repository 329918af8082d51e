//! The organiser's own statement, which a package carries in place of ours.

use std::fs::File;
use std::path::Path;

use super::Host;
use crate::fault::{Blame, Result, refuse, require};
use crate::units::Bytes;
use crate::{files, text};

const MAX_SIZE: Bytes = Bytes::mib(32);

pub struct OwnStatement {
    pub extension: &'static str,
    /// From a name such as `problem.sv.tex`; else English.
    pub language: String,
    pub bytes: Vec<u8>,
}

impl OwnStatement {
    pub fn read(path: &Path, host: Host) -> Result<Self> {
        let (name, (taken, tex_command)) = (text::name(path), forms(host));
        let Some(&extension) = taken.iter().find(|&&it| files::has_extension(path, &[it])) else {
            refuse!("{name}: this host takes a statement as .{}", taken.join(" or ."))
        };
        let file = File::open(path).or_setup(&name)?;
        let bytes = if extension == "pdf" {
            let bytes = files::read(file, MAX_SIZE).or_setup(&name)?;
            require!(bytes.starts_with(b"%PDF"), "{name} is not a PDF");
            bytes
        } else {
            let text = files::read_text(file, MAX_SIZE).or_setup(&name)?;
            require!(!text.contains(['\0', '\u{fffd}']), "{name} is not UTF-8 text; save it so");
            require!(!text.trim().is_empty(), "{name} is empty");
            require!(
                extension != "tex" || text.contains(tex_command),
                "{name} needs `{tex_command}`; the statement of a plain export shows the form"
            );
            (text.replace("\r\n", "\n").replace('\r', "\n").trim_end().to_owned() + "\n").into()
        };
        let language = Path::new(path.file_stem().unwrap_or_default()).extension();
        let language = language.map(|code| text::name(code).to_lowercase());
        let is_code =
            |code: &String| code.len() == 2 && code.bytes().all(|it| it.is_ascii_lowercase());
        Ok(Self { extension, language: language.filter(is_code).unwrap_or("en".into()), bytes })
    }
}

/// The extensions that a host takes, and what it looks for in TeX.
fn forms(host: Host) -> (&'static [&'static str], &'static str) {
    match host {
        Host::Kattis => (&["tex", "pdf"], r"\problemname"),
        Host::Icpc => (&["tex", "md", "pdf"], r"\problemname"),
        Host::Polygon => (&["tex"], r"\begin{problem}"),
        Host::Domjudge => (&["pdf", "html", "txt"], ""),
        Host::Cms => (&["pdf"], ""),
        Host::Dmoj | Host::Hydro => (&["md"], ""),
    }
}
