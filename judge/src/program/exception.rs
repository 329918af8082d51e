//! Reads, from a program's stderr, its runtime's report of an exception that nothing caught.

use super::{Language, Languages, Program};
use crate::process::Stderr;
use crate::text;

const MAX_NAME_CHARACTERS: usize = 200;

#[derive(Debug, Clone)]
pub struct Exception {
    /// The line that names it.
    pub name: String,
    /// It is a failed assertion, or a failure to read or parse the program's input.
    pub is_rejection: bool,
}

impl Program {
    /// Its stderr up to the report of an exception. Once the referee has closed the program's pipes,
    /// an exception is our doing and not its bug.
    pub fn before_exception<'a>(&self, stderr: &'a [u8]) -> &'a [u8] {
        let find = |marker: &String| {
            stderr.windows(marker.len()).position(|window| window == marker.as_bytes())
        };
        let start = self.language().and_then(|own| own.exception.iter().filter_map(find).min());
        let line_start =
            |at: usize| stderr[..at].iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
        &stderr[..start.map_or(stderr.len(), line_start)]
    }

    /// The line of its stderr that names an exception which nothing caught.
    pub fn uncaught_exception(&self, stderr: &[u8]) -> Option<String> {
        Some(self.exception_in(self.language()?, &[stderr])?.name)
    }

    /// An executable or a script may have been written in any of the `languages`.
    pub fn exception(&self, stderr: &Stderr, languages: &Languages) -> Option<Exception> {
        let own = self.language().filter(|own| !own.id.is_empty());
        (own.map_or(languages.all(), std::slice::from_ref).iter())
            .filter_map(|language| self.exception_in(language, &[&stderr.tail, &stderr.head]))
            .min_by_key(|exception| !exception.is_rejection)
    }

    pub fn turn_assertions_on(&mut self) {
        let words = self.language().map(|own| own.assertions.clone()).unwrap_or_default();
        self.spec.args.splice(..0, words.into_iter().map(Into::into));
    }

    fn language(&self) -> Option<&Language> {
        self.source.as_ref().map(|source| &source.language)
    }

    fn exception_in(&self, language: &Language, pieces: &[&[u8]]) -> Option<Exception> {
        let pieces: Vec<_> = pieces.iter().map(|piece| text::printable_lines(piece)).collect();
        let report = (language.exception.iter())
            .find_map(|marker| pieces.iter().find_map(|piece| last_report(piece, marker)))?;
        let names_it = |line: &&str| {
            !line.starts_with(' ')
                && ["Error", "Exception", "panic", "TimeoutExpired"]
                    .iter()
                    .any(|word| line.contains(word))
        };
        let name = report.lines().find(names_it).or(report.lines().next()).unwrap_or_default();
        let evidence = format!("{report}\n{}", self.code_at(name).unwrap_or_default());
        Some(Exception {
            name: self.restore_names(name.trim()).chars().take(MAX_NAME_CHARACTERS).collect(),
            is_rejection: language.rejects.iter().any(|kind| kind.is_match(&evidence)),
        })
    }

    /// The code that a line ending in `:LINE:COLUMN:` points at. Only this tells Rust's `assert!`
    /// with a message from any other panic.
    fn code_at(&self, place: &str) -> Option<String> {
        let mut numbers = place.rsplit(':').skip(1).map(|word| word.parse::<usize>().ok());
        let (column, line) = (numbers.next()??.checked_sub(1)?, numbers.next()??.checked_sub(1)?);
        let source = String::from_utf8_lossy(&self.source.as_ref()?.bytes);
        Some(source.lines().nth(line)?.chars().skip(column).collect())
    }
}

/// The last paragraph with the marker, from the marker's line on. Python puts an exception that
/// was being handled in an earlier paragraph.
fn last_report<'a>(stderr: &'a str, marker: &str) -> Option<&'a str> {
    let last = stderr.rfind(marker)?;
    let paragraph = stderr[..last].rfind("\n\n").map_or(0, |at| at + 2);
    let first = paragraph + stderr[paragraph..].find(marker)?;
    // A marker that starts a line is one of the trace, and the exception may be named well above it.
    let line = stderr[..first].rfind('\n').map_or(0, |at| at + 1);
    Some(&stderr[if marker.starts_with('\n') && paragraph > 0 { paragraph } else { line }..])
}
