//! The dialogue as it happens: `<` marks the judge's lines and `>` the contestant's, as in the
//! `.interaction` files of the ICPC package format.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use crate::{files, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Referee,
    Solution,
}

/// Feeds the live log, and a file if one was asked for.
#[derive(Default)]
pub struct Transcript {
    /// Nameless until it is saved, so that nothing half-written can be left.
    draft: Option<BufWriter<File>>,
    error: Option<io::Error>,
}

impl Transcript {
    pub fn drafted_in(folder: &Path) -> io::Result<Self> {
        Ok(Self { draft: Some(BufWriter::new(tempfile::tempfile_in(folder)?)), error: None })
    }

    pub fn note(&mut self, side: Side, line: &[u8]) {
        let mark = if side == Side::Referee { '<' } else { '>' };
        tracing::trace!(target: "dialogue", "{mark} {}", text::printable_lines(line));
        if let Some(draft) = &mut self.draft
            && let Err(error) = writeln!(draft, "{mark}{}", text::printable_lines(line))
        {
            self.error = Some(error);
        }
    }

    pub fn save(self, path: &Path) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)?;
        let Some(draft) = self.draft else { return Ok(()) };
        let mut draft = draft.into_inner()?;
        draft.rewind()?;
        files::write(path, |out| io::copy(&mut draft, out).map(drop))
    }
}
