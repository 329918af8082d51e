//! How each family of online judges and its interactors tell each other a ruling.

use super::Finding;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Kattis,
    Testlib,
    Cms,
}

/// testlib's exit code for a finding, the start of its line on stderr, and its name in XML.
pub fn testlib_words(finding: Finding) -> (u8, &'static str, &'static str) {
    match finding {
        Finding::Accepted => (0, "ok", "accepted"),
        Finding::WrongAnswer | Finding::TooManyQueries => (1, "wrong answer", "wrong-answer"),
        Finding::ProtocolError => (2, "wrong output format", "presentation-error"),
        Finding::Failed => (3, "FAIL", "fail"),
    }
}

impl Convention {
    pub fn exit_code(self, finding: Finding) -> u8 {
        match (self, finding) {
            // Every host reads testlib's code for a failure as one.
            (Self::Testlib, _) | (_, Finding::Failed) => testlib_words(finding).0,
            (Self::Kattis, Finding::Accepted) => 42,
            (Self::Kattis, _) => 43,
            (Self::Cms, _) => 0,
        }
    }
}
