//! The one folder in which a confined program may write.

use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::tree::Process;
use super::{Folder, Spec};
use crate::units::Bytes;

/// What even an empty file is charged, so that the cap bounds their number too.
const LEAST_CHARGE: Bytes = Bytes::kib(16);

pub struct Scratch {
    path: PathBuf,
    pub keep: bool,
}

impl Scratch {
    pub fn for_spec(spec: &Spec) -> io::Result<Option<Self>> {
        let (path, keep) = match &spec.folder {
            Folder::Current if spec.sandbox.is_none() => return Ok(None),
            Folder::Lent(path) => (path.into(), true),
            _ => (
                tempfile::Builder::new()
                    .prefix("cluedo-")
                    .permissions(Permissions::from_mode(0o700))
                    .tempdir()?
                    .keep(),
                false,
            ),
        };
        Ok(Some(Self { path, keep }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Counts the folder, and the files that `processes` have deleted but still hold open.
    pub fn exceeds(&self, cap: Bytes, processes: &[Process]) -> bool {
        let mut total = 0;
        let mut over = |size: u64| {
            total += size.max(LEAST_CHARGE.0);
            total > cap.0
        };
        let listed = WalkDir::new(&self.path).min_depth(1).into_iter().any(|entry| {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => over(metadata.len()),
                // A folder that cannot be listed, being locked or too deep, could hold anything.
                Err(error) => error.io_error().is_some_and(|error| {
                    !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
                }),
            }
        });
        let descriptors = processes
            .iter()
            .filter_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid)).ok())
            .flatten();
        let mut counted = HashSet::new();
        let deleted = descriptors
            .filter_map(|entry| fs::metadata(entry.ok()?.path()).ok())
            .filter(|file| file.is_file() && file.nlink() == 0);
        listed
            || deleted
                .filter(|file| counted.insert((file.dev(), file.ino())))
                .any(|file| over(file.len()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.keep && fs::remove_dir_all(&self.path).is_err() {
            unlock(&self.path);
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// A program may have made folders that even their owner cannot enter.
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}
