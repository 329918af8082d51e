//! The start and the end of a program's stderr, in bounded memory.

const KEPT_BYTES: usize = 4096;

#[derive(Debug, Clone, Default)]
pub struct Stderr {
    /// A compiler's first error is the one that matters.
    pub head: Vec<u8>,
    /// A crash is explained at the end.
    pub tail: Vec<u8>,
    pub is_cut: bool,
}

impl Stderr {
    pub fn contains(&self, words: &str) -> bool {
        [&self.head, &self.tail]
            .into_iter()
            .any(|kept| String::from_utf8_lossy(kept).contains(words))
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.head.extend(bytes.iter().take(KEPT_BYTES - self.head.len()));
        self.is_cut |= self.tail.len() + bytes.len() > KEPT_BYTES;
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
        if self.is_cut {
            let rest = self
                .tail
                .iter()
                .take(3)
                .take_while(|&&byte| crate::text::is_within_character(byte));
            self.tail.drain(..rest.count());
        }
    }
}
