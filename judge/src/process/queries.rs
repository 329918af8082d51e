//! Counts the queries in a program's output: the lines that start with `?`, since the last that
//! started with `!`. No I/O.

#[derive(Debug, Clone, Copy, Default)]
pub struct QueryCount {
    pub limit: Option<u32>,
    /// The most that came before one answer.
    pub most: u32,
    pub has_answered: bool,
    asked: u32,
    is_within_line: bool,
}

impl QueryCount {
    pub fn new(limit: Option<u32>) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Returns the part of `bytes` that comes before the first query over the limit.
    pub fn admit<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        if self.passed_limit().is_some() {
            return &[];
        }
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'\n' => self.is_within_line = false,
                _ if self.is_within_line || byte.is_ascii_whitespace() => {}
                b'?' => {
                    (self.asked, self.is_within_line) = (self.asked.saturating_add(1), true);
                    self.most = self.most.max(self.asked);
                    if self.passed_limit().is_some() {
                        return &bytes[..at];
                    }
                }
                b'!' => (self.asked, self.has_answered, self.is_within_line) = (0, true, true),
                _ => self.is_within_line = true,
            }
        }
        bytes
    }

    pub fn passed_limit(&self) -> Option<u32> {
        self.limit.filter(|&limit| self.most > limit)
    }

    /// The count for two runs of a program.
    pub fn max(self, other: Self) -> Self {
        let has_answered = self.has_answered || other.has_answered;
        Self { most: self.most.max(other.most), has_answered, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_does_not_depend_on_how_the_output_is_cut() {
        let output = b"? 1\n ?2 ?\r\n! 3\nx ?\n? 1\n? 2\n? 3\n! 4\n";
        for size in 1..output.len() {
            let [mut free, mut limited] = [None, Some(2)].map(QueryCount::new);
            let admit = |count: &mut QueryCount| {
                output.chunks(size).flat_map(|piece| count.admit(piece)).count()
            };
            assert_eq!((admit(&mut free), free.most, free.has_answered), (output.len(), 3, true));
            assert_eq!((admit(&mut limited), limited.passed_limit()), (output.len() - 8, Some(2)));
        }
    }
}
