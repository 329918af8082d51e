//! The one folder in which a confined program may write.

use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::tree::Process;
use super::{Breach, Folder, Spec};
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
    pub fn breach(&self, cap: Bytes, processes: &[Process]) -> Option<Breach> {
        let mut total = 0;
        let mut over = |size: u64| {
            total += size.max(LEAST_CHARGE.0);
            (total > cap.0).then_some(Breach::Scratch(cap))
        };
        let listed = WalkDir::new(&self.path).min_depth(1).into_iter().find_map(|entry| {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => over(metadata.len()),
                Err(error) => match error.io_error()?.kind() {
                    // The program is moving things about.
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => None,
                    _ => Some(Breach::UnlistableScratch),
                },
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
        listed.or_else(|| {
            deleted
                .filter(|file| counted.insert((file.dev(), file.ino())))
                .find_map(|file| over(file.len()))
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.keep && fs::remove_dir_all(&self.path).is_err() {
            let _ = flatten(&self.path);
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// Moves every folder to one level, and unlocks it. A program may have made folders that their
/// owner cannot enter, or nested them so deep that removing them would run out of descriptors.
fn flatten(root: &Path) -> io::Result<()> {
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    unlock(root)?;
    let heap = tempfile::tempdir_in(root)?.keep();
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() && entry.path() != heap {
                let moved = heap.join(entry.metadata()?.ino().to_string());
                unlock(&entry.path())?;
                fs::rename(entry.path(), &moved)?;
                pending.push(moved);
            }
        }
    }
    Ok(())
}
