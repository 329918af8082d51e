//! How a program ended.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Contention;
use crate::units::Bytes;

/// The supervisor sends this once the whole tree is gone, and the judge adds what it alone knows.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Ending {
    /// `None` if we killed it.
    pub exit: Option<Exit>,
    pub exceeded: Option<Exceeded>,
    #[serde(skip)]
    pub idleness: Option<Idleness>,
    pub usage: Usage,
    /// This is measured only if we killed it.
    pub contention: Contention,
    #[serde(skip)]
    pub stderr: Stderr,
}

impl Ending {
    pub fn is_clean(&self) -> bool {
        self.exit == Some(Exit::Code(0)) && self.exceeded.is_none()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// A limit that the program passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    Memory(Bytes),
    Tasks,
    Scratch(Bytes),
    /// A folder that cannot be listed could hold anything.
    UnlistableScratch,
    Cpu(Duration),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Idleness {
    /// It waits for the other side, which waits for it.
    Deadlock,
    Idle {
        limit: Duration,
        unread_input: bool,
        /// It waits for input, though a timer could wake it too.
        is_reading: bool,
    },
    /// It wakes often enough to escape the idle limit, and uses too little CPU to reach that one.
    Backstop(Duration),
}

impl Idleness {
    /// Whether a missing flush could be why the program stands still.
    pub fn is_reading(self) -> bool {
        matches!(self, Self::Deadlock | Self::Idle { is_reading: true, .. })
    }
}

/// The start and the end of what a program wrote to stderr.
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
        [&self.head, &self.tail].iter().any(|kept| String::from_utf8_lossy(kept).contains(words))
    }
}
