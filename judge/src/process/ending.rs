//! How a program ended.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Contention, Idleness, Stderr};
use crate::units::Bytes;

#[derive(Debug, Clone, Default)]
pub struct Ending {
    /// `None` if we killed it.
    pub exit: Option<Exit>,
    pub exceeded: Option<Exceeded>,
    pub idleness: Option<Idleness>,
    pub usage: Usage,
    /// Measured only if we killed it.
    pub contention: Contention,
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
