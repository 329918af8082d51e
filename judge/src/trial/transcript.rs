//! The dialogue as it happens: `<` marks the judge's lines and `>` the contestant's, as in the
//! `.interaction` files of the ICPC package format.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use crate::{files, text};

/// A longer line is written as several, so that memory stays flat.
const MAX_LINE_BYTES: usize = 1 << 20;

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
    /// What each side has written since its last newline.
    pieces: [Vec<u8>; 2],
}

impl Transcript {
    pub fn drafted_in(folder: &Path) -> io::Result<Self> {
        Ok(Self { draft: Some(BufWriter::new(tempfile::tempfile_in(folder)?)), ..Self::default() })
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

    /// For output that comes in pieces of any size.
    pub fn note_piece(&mut self, side: Side, bytes: &[u8]) {
        if !self.is_saved() && !tracing::enabled!(target: "dialogue", tracing::Level::TRACE) {
            return;
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.pieces[side as usize];
            line.extend(piece);
            if piece.ends_with(b"\n") || line.len() >= MAX_LINE_BYTES {
                let line = std::mem::take(line);
                self.note(side, &line);
            }
        }
    }

    /// Notes the lines that never got their newline.
    pub fn flush_pieces(&mut self) {
        for (side, line) in
            [Side::Referee, Side::Solution].into_iter().zip(std::mem::take(&mut self.pieces))
        {
            if !line.is_empty() {
                self.note(side, &line);
            }
        }
    }

    pub fn is_saved(&self) -> bool {
        self.draft.is_some()
    }

    pub fn save(self, path: &Path) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)?;
        let Some(draft) = self.draft else { return Ok(()) };
        let mut draft = draft.into_inner()?;
        draft.rewind()?;
        files::write(path, |out| io::copy(&mut draft, out).map(drop))
    }
}
