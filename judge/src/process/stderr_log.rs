//! A program's stderr in the live log: whole lines, with the user's own file names.

use super::{Spec, pipe};
use crate::text::{self, Alias};

pub struct StderrLog {
    label: &'static str,
    alias: Alias,
    /// What it has written since its last newline.
    line: Vec<u8>,
}

impl StderrLog {
    /// `None` if nobody would see it.
    pub fn of(spec: &Spec) -> Option<Self> {
        tracing::enabled!(target: "stderr", tracing::Level::TRACE).then(|| Self {
            label: if spec.is_interactor { "interactor's stderr" } else { "stderr" },
            alias: spec.alias.clone(),
            line: Vec::new(),
        })
    }

    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            // A longer line is shown as several, so that memory stays flat.
            if piece.ends_with(b"\n") || self.line.len() >= pipe::READ_BYTES {
                self.flush();
            }
        }
    }

    pub fn flush(&mut self) {
        if !self.line.is_empty() {
            let line = self.alias.restore(&text::printable_lines(&self.line));
            tracing::trace!(target: "stderr", "{}: {line}", self.label);
            self.line.clear();
        }
    }
}
