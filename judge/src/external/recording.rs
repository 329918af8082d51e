//! The end of a dialogue, in bounded memory whatever its size.

use std::collections::VecDeque;

use crate::assessment::{Dialogue, Row};
use crate::text;
use crate::trial::Side;

const KEPT_BYTES: usize = 8192;
const ROWS: usize = 24;
const ESSENTIAL_ROWS: usize = 10;

#[derive(Default, Clone)]
pub struct Recording {
    tail: VecDeque<(Side, u8)>,
    is_cut: bool,
    lines: u64,
    /// How often something was written.
    pub writes: u64,
    pub solution_has_written: bool,
}

impl Recording {
    pub fn push(&mut self, side: Side, bytes: &[u8]) {
        self.writes += 1;
        self.solution_has_written |= side == Side::Solution;
        self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.is_cut |= self.tail.len() + bytes.len() > KEPT_BYTES;
        self.tail.extend(
            bytes[bytes.len().saturating_sub(KEPT_BYTES)..].iter().map(|&byte| (side, byte)),
        );
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    /// Who wrote last, and whether that ended a line.
    pub fn last(&self) -> Option<(Side, bool)> {
        self.tail.back().map(|&(side, byte)| (side, byte == b'\n'))
    }

    pub fn dialogue(&self) -> Dialogue {
        let (mut lines, mut open) = (Vec::new(), [Vec::new(), Vec::new()]);
        open[self.tail.front().map_or(0, |&(side, _)| side as usize)].extend(if self.is_cut {
            &b"..."[..]
        } else {
            b""
        });
        for &(side, byte) in &self.tail {
            match byte {
                b'\n' => lines.push((side, std::mem::take(&mut open[side as usize]), "")),
                _ => open[side as usize].push(byte),
            }
        }
        let first = self.lines - lines.len() as u64 + 1;
        let unfinished = [Side::Referee, Side::Solution]
            .into_iter()
            .zip(open)
            .filter(|(_, line)| !line.is_empty());
        lines.extend(unfinished.map(|(side, line)| (side, line, "(no newline)")));
        let row = |(index, (side, line, note)): (usize, &(Side, Vec<u8>, &str))| {
            let mut cells = [String::new(), String::new()];
            cells[*side as usize] = text::shorten(line);
            let is_essential = index + ESSENTIAL_ROWS >= lines.len();
            Row {
                number: first + index as u64,
                cells,
                note: (*note).to_owned(),
                is_fault: false,
                is_essential,
            }
        };
        let rows =
            lines.iter().enumerate().skip(lines.len().saturating_sub(ROWS)).map(row).collect();
        Dialogue { headings: ["interactor", "solution"], rows }
    }
}
