//! What a cache entry depends on.
//!
//! A compiler's own file says little about its assembler, its linker and the libraries that they
//! read. A package manager replaces such a file by renaming, which changes the stamp of its folder,
//! or it runs `ldconfig`. So a key also holds the stamps of those few places, and the judge's version.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const SYSTEM: [&str; 8] = [
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
];

/// The name of a cache entry. It is a secure digest, so no submission can take another's entry.
pub struct Key(Sha256);

impl Key {
    pub fn of(inputs: impl Hash) -> Self {
        let system = SYSTEM.map(|path| Stamp::of(path.as_ref()));
        Self::lasting((env!("CARGO_PKG_VERSION"), system, inputs))
    }

    /// For what stays true when the judge or the system is updated.
    pub fn lasting(inputs: impl Hash) -> Self {
        let mut key = Self(Sha256::new());
        inputs.hash(&mut key);
        key
    }

    /// The key of a tool's answer to a question.
    pub fn about(tool: &Path, question: impl Hash) -> Self {
        Self::of((tool, Stamp::of(tool), question))
    }

    /// The key of a file's contents, wherever it lies.
    pub fn of_contents(path: &Path) -> io::Result<Self> {
        let mut key = Self(Sha256::new());
        let mut file = BufReader::new(File::open(path)?);
        loop {
            let part = file.fill_buf()?;
            if part.is_empty() {
                return Ok(key);
            }
            key.write(part);
            let length = part.len();
            file.consume(length);
        }
    }

    pub fn name(&self) -> String {
        self.0
            .clone()
            .finalize()
            .iter()
            .take(16)
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0
            .clone()
            .finalize()
            .iter()
            .fold(0, |hash, &byte| hash << 8 | u64::from(byte))
    }
}

/// A file's inode, size, mode and time of change. It changes whenever the contents or permissions do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(u64, u64, u32, i64, i64);

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        // Unlike the time of modification, the time of change cannot be set back.
        Some(Self(
            file.ino(),
            file.len(),
            file.mode(),
            file.ctime(),
            file.ctime_nsec(),
        ))
    }
}
