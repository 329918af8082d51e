//! The build cache. An entry appears by one `rename`, with a manifest of its own files and of those
//! that its build read, and is used only while all of them are unchanged. A shared lock on its
//! folder keeps it from being removed while it is in use.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::key::{Key, Stamp};
use crate::fault::{Blame, Result, require};
use crate::process::machine;
use crate::text;
use crate::units::Bytes;

const MAX_SIZE: Bytes = Bytes::mib(1024);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const ENTRY_LIFE: Duration = DAY.saturating_mul(30);

const DRAFT_PREFIX: &str = "draft-";
/// Long enough for its maker to lock it.
const DRAFT_LIFE: Duration = Duration::from_secs(60);

/// This file gains a byte for each block that is stored. Measuring the whole cache is slow, so it
/// waits until that many have been added, or a day has passed.
const GROWTH: &str = "growth";
const BLOCK: Bytes = Bytes::kib(16);
const GROWTH_BETWEEN_SWEEPS: Bytes = Bytes::mib(64);

/// Opened on first use, so that judging an executable touches no folder.
#[derive(Default)]
pub struct Cache(OnceLock<Result<Root>>);

struct Root {
    path: PathBuf,
    /// For a user without a home to build in.
    _temporary: Option<TempDir>,
}

/// The files of one build. Unless it is stored, they go when it is dropped.
pub struct Entry {
    folder: PathBuf,
    /// What the build printed.
    pub output: String,
    /// The file names of the headers that the compiler read.
    pub headers: BTreeSet<String>,
    /// Whether the stub of an interface was linked in.
    pub has_stub: bool,
    /// The files outside it that the build read, if they are known.
    pub inputs: Option<Vec<PathBuf>>,
    draft: Option<TempDir>,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The entry's own files by relative paths, and others by absolute ones.
    stamps: Vec<(OsString, Option<Stamp>)>,
    output: String,
    headers: BTreeSet<String>,
    has_stub: bool,
}

impl Entry {
    pub fn is_stored(&self) -> bool {
        self.draft.is_none()
    }

    pub fn files(&self) -> PathBuf {
        self.folder.join("files")
    }
}

impl Cache {
    pub fn find(&self, key: &Key) -> Result<Option<Entry>> {
        let folder = self.root()?.join(key.name());
        let whole = || {
            let lock = File::open(&folder).ok()?;
            let _ = lock.lock_shared();
            let manifest = fs::read(folder.join("manifest")).ok()?;
            let Manifest { stamps, output, headers, has_stub } =
                serde_json::from_slice(&manifest).ok()?;
            let is_as_stored = lock.metadata().ok()?.ino() == folder.metadata().ok()?.ino()
                && stamps.iter().all(|(path, stamp)| Stamp::of(&folder.join(path)) == *stamp);
            // The sweep goes by the time of last use.
            let _ = lock.set_modified(SystemTime::now());
            let paths = stamps.into_iter().map(|(path, _)| PathBuf::from(path));
            let (folder, inputs) =
                (folder.clone(), Some(paths.filter(|path| path.is_absolute()).collect()));
            is_as_stored.then_some(Entry {
                folder,
                output,
                headers,
                has_stub,
                inputs,
                draft: None,
                _lock: lock,
            })
        };
        Ok(whole())
    }

    /// An empty entry to build in.
    pub fn draft(&self) -> Result<Entry> {
        let root = self.root()?;
        let make = || {
            let draft = TempDir::with_prefix_in(DRAFT_PREFIX, root)?;
            let lock = File::open(&draft)?;
            let _ = lock.lock_shared();
            let folder = draft.path().to_owned();
            let (output, headers, has_stub, inputs) = Default::default();
            let entry = Entry {
                folder,
                output,
                headers,
                has_stub,
                inputs,
                draft: Some(draft),
                _lock: lock,
            };
            fs::create_dir(entry.files()).map(|()| entry)
        };
        make().or_setup(cannot_write(root))
    }

    /// Keeps a draft for as long as the files in `read` stay as they are.
    pub fn store(&self, mut entry: Entry, key: &Key, read: Vec<PathBuf>) -> Result<Entry> {
        let root = self.root()?;
        let own = WalkDir::new(entry.files()).into_iter().flatten().map(|file| file.into_path());
        let stamps = own.chain(read).map(|path| {
            (path.strip_prefix(&entry.folder).unwrap_or(&path).into(), Stamp::of(&path))
        });
        let (output, headers) = (entry.output.clone(), entry.headers.clone());
        let manifest =
            Manifest { stamps: stamps.collect(), output, headers, has_stub: entry.has_stub };
        let manifest = serde_json::to_vec(&manifest).or_internal("write a manifest")?;
        fs::write(entry.folder.join("manifest"), manifest).or_setup(cannot_write(root))?;

        let place = root.join(key.name());
        remove_unless_used(&place, root);
        // If another judge is using what is there, ours stays a draft.
        if fs::rename(&entry.folder, &place).is_ok() {
            let _ = entry.draft.take().map(TempDir::keep);
            entry.folder = place;
            note_growth(root, size(&entry.folder));
        }
        Ok(entry)
    }

    /// Fails if a build could have failed for want of space.
    pub fn check_disk(&self) -> Result<()> {
        machine::check_disk(self.root()?).map_err(|fault| fault.about("the build cache"))
    }

    fn root(&self) -> Result<&Path> {
        let open = || {
            lasting_root().map(|path| Root { path, _temporary: None }).or_else(|fault| {
                tracing::warn!(
                    "builds will not be cached: {fault}; set XDG_CACHE_HOME to another folder"
                );
                let folder = TempDir::with_prefix("cluedo-")
                    .or_setup("cannot make a folder to build in; check TMPDIR")?;
                Ok(Root { path: usable(folder.path())?, _temporary: Some(folder) })
            })
        };
        self.0.get_or_init(open).as_ref().map(|root| &*root.path).map_err(Clone::clone)
    }
}

fn cannot_write(root: &Path) -> String {
    format!("cannot write in the build cache, {}", text::name(root))
}

fn lasting_root() -> Result<PathBuf> {
    let home = etcetera::choose_base_strategy().or_setup("no cache folder")?;
    let path = home.cache_dir().join("cluedo-judge");
    // It holds other people's submissions.
    DirBuilder::new().recursive(true).mode(0o700).create(&path).or_setup(text::name(&path))?;
    usable(&path)
}

fn usable(path: &Path) -> Result<PathBuf> {
    let name = text::name(path);
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).or_setup(&name)?;
    require!(!machine::is_noexec(path), "{name} is mounted `noexec`, so no build can run there");
    std::path::absolute(path).or_setup(name)
}

fn size(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten();
    files.filter_map(|file| Some(file.metadata().ok()?.blocks() * 512)).sum()
}

fn note_growth(root: &Path, added: u64) {
    let path = root.join(GROWTH);
    let grown = File::options().create(true).append(true).open(&path).and_then(|mut file| {
        file.write_all(&vec![0; added.div_ceil(BLOCK.0) as usize])?;
        file.metadata()
    });
    // A count that cannot be kept must not lift the bound on the cache's size.
    let is_due = grown.ok().is_none_or(|file| {
        let age = file.created().or(file.modified()).ok().and_then(|time| time.elapsed().ok());
        file.len() * BLOCK.0 > GROWTH_BETWEEN_SWEEPS.0 || age > Some(DAY)
    });
    if is_due && fs::remove_file(path).is_ok() {
        sweep(root, Bytes(MAX_SIZE.0 - GROWTH_BETWEEN_SWEEPS.0));
    }
}

/// Removes what is old, and then what was used longest ago, until the rest fits in `room`.
fn sweep(root: &Path, room: Bytes) {
    let aged = |entry: fs::DirEntry| {
        let age = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        Some((age, entry.file_name()))
    };
    let mut entries: Vec<_> =
        fs::read_dir(root).into_iter().flatten().flatten().filter_map(aged).collect();
    entries.sort();
    let mut total = 0;
    for (age, name) in entries {
        let is_draft = name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes());
        total += size(&root.join(&name));
        if if is_draft { age > DRAFT_LIFE } else { age > ENTRY_LIFE || total > room.0 } {
            remove_unless_used(&root.join(name), root);
        }
    }
}

fn remove_unless_used(entry: &Path, root: &Path) {
    let lock = File::open(entry);
    let is_used =
        lock.as_ref().is_ok_and(|it| matches!(it.try_lock(), Err(TryLockError::WouldBlock)));
    // Renamed first, so that no judge finds half an entry.
    if !is_used
        && entry.exists()
        && let Ok(bin) = TempDir::with_prefix_in(DRAFT_PREFIX, root)
    {
        let _ = fs::rename(entry, bin.path());
        let _ = fs::remove_file(entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_keeps_what_is_newest_or_in_use() {
        let root = tempfile::tempdir().unwrap();
        let entry = |name: &str, days| {
            let folder = root.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("program"), vec![1; 400 << 10]).unwrap();
            let folder = File::open(folder).unwrap();
            folder.set_modified(SystemTime::now() - days * DAY).unwrap();
            folder
        };
        let entries = [entry("a", 0), entry("b", 1), entry("c", 2), entry("d", 40), entry("e", 41)];
        entries[3].lock_shared().unwrap();
        for (room, kept) in [(100, "abcd"), (1, "abd")] {
            sweep(root.path(), Bytes::mib(room));
            let left = "abcde".chars().filter(|name| root.path().join(name.to_string()).exists());
            assert_eq!(left.collect::<String>(), kept);
        }
    }
}
