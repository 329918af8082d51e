//! What the class was given. An unchanged copy of it is nobody's work.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::fault::{Blame, Fault, Result};
use crate::program::{Bundle, Source, Submission, read_bytes};
use crate::text;

/// The lines of each file, so that neither a new name nor an editor's line ends count as a change.
#[derive(Default)]
pub struct Handout(HashSet<Vec<String>>);

impl Handout {
    /// Each path is a file, a folder or a zip.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut handout = Self::default();
        for path in paths {
            let mut bundle = Bundle::new(&[]);
            let added = path
                .metadata()
                .or_setup("cannot read it")
                .and_then(|_| bundle.add(path, Path::new("")));
            added.map_err(|fault| fault.about(text::name(path)))?;
            for file in &bundle.files {
                match read_bytes(&file.path, &file.path) {
                    // It is too large to be a source.
                    Err(Fault::Solution(_)) => {}
                    bytes => _ = handout.0.insert(lines(&bytes?)),
                }
            }
        }
        Ok(handout)
    }

    /// If the program starts at a file of the handout: the same program, less the student's own files.
    pub fn share_of(&self, submission: &Submission) -> Option<Source> {
        let Submission::Source(source) = submission else { return None };
        let mut share = self.holds(&source.bytes).then(|| (**source).clone())?;
        share.each_try(&|source| source.companions.retain(|file| self.holds(&file.bytes)));
        Some(share)
    }

    /// Whether the student has changed and added nothing.
    pub fn is_all_of(&self, submission: &Submission) -> bool {
        matches!(submission, Submission::Source(source)
            if self.holds(&source.bytes) && source.companions.iter().all(|file| self.holds(&file.bytes)))
    }

    fn holds(&self, bytes: &[u8]) -> bool {
        !self.0.is_empty() && self.0.contains(&lines(bytes))
    }
}

/// Its lines that are not blank, with their indentation.
fn lines(bytes: &[u8]) -> Vec<String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let lines = text.split(['\n', '\r']).map(str::trim_end);
    lines.filter(|line| !line.is_empty()).map(String::from).collect()
}
