//! The build cache. An entry appears by one `rename`, complete, so parallel judges need no lock
//! and an interrupted build leaves nothing that could be taken for one.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::{Context, anyhow};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::files;

const DRAFT_PREFIX: &str = "draft-";
const DRAFT_LIFE: Duration = Duration::from_secs(60 * 60);
const ENTRY_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Opened on first use, so that judging an executable touches no folder.
pub struct Cache {
    root: OnceLock<io::Result<Root>>,
    swept: Once,
}

enum Root {
    Lasting(PathBuf),
    /// For a user without a home to write in.
    Temporary(TempDir),
}

impl Default for Cache {
    fn default() -> Self {
        Self { root: OnceLock::new(), swept: Once::new() }
    }
}

impl Cache {
    /// Where the entry for `key` is or will be.
    pub fn entry(&self, key: &str) -> anyhow::Result<PathBuf> {
        let name: String =
            Sha256::digest(key).iter().take(16).map(|byte| format!("{byte:02x}")).collect();
        Ok(self.root()?.join(name))
    }

    /// Whether the entry exists. Asking counts as a use, which keeps it from being swept.
    pub fn holds(entry: &Path) -> bool {
        File::open(entry).map(|entry| entry.set_modified(SystemTime::now())).is_ok()
    }

    pub fn draft(&self) -> anyhow::Result<TempDir> {
        let root = self.root()?;
        self.swept.call_once(|| sweep(root));
        TempDir::with_prefix_in(DRAFT_PREFIX, root).context("cannot make a folder to build in")
    }

    pub fn commit(draft: TempDir, entry: &Path) -> anyhow::Result<()> {
        match fs::rename(&draft, entry) {
            Ok(()) => drop(draft.keep()),
            // Another judge built the same thing first.
            Err(_) if entry.is_dir() => {}
            Err(error) => return Err(error).context("cannot store the build"),
        }
        Ok(())
    }

    /// A short text that is slow to work out.
    pub fn remember(
        &self,
        key: &str,
        is_current: impl Fn(&str) -> bool,
        work_out: impl FnOnce() -> anyhow::Result<String>,
    ) -> anyhow::Result<String> {
        let entry = self.entry(key)?;
        if let Some(known) = fs::read_to_string(&entry).ok().filter(|known| is_current(known)) {
            return Ok(known);
        }
        let answer = work_out()?;
        files::write(&entry, |out| out.write_all(answer.as_bytes()))
            .context("cannot write to the build cache")?;
        Ok(answer)
    }

    fn root(&self) -> anyhow::Result<&Path> {
        let open = || match lasting_root() {
            Ok(path) => Ok(Root::Lasting(path)),
            Err(error) => {
                tracing::warn!(
                    "builds will not be cached: {error}; set XDG_CACHE_HOME to a folder that you can write in"
                );
                TempDir::with_prefix("cluedo-").map(Root::Temporary)
            }
        };
        match self.root.get_or_init(open) {
            Ok(Root::Lasting(path)) => Ok(path),
            Ok(Root::Temporary(folder)) => Ok(folder.path()),
            Err(error) => Err(anyhow!("cannot make a folder to build in: {error}")),
        }
    }
}

fn lasting_root() -> anyhow::Result<PathBuf> {
    let path = etcetera::choose_base_strategy()?.cache_dir().join("cluedo-judge");
    // It holds other people's submissions.
    DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
    rustix::fs::access(&path, rustix::fs::Access::WRITE_OK)?;
    Ok(path)
}

fn sweep(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes());
        let age = entry
            .metadata()
            .and_then(|entry| entry.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age > Some(if is_draft { DRAFT_LIFE } else { ENTRY_LIFE }) {
            // Renamed first, so that no judge finds half an entry.
            if let Ok(bin) = TempDir::with_prefix_in(DRAFT_PREFIX, root) {
                let _ = fs::rename(entry.path(), bin.path().join("old"));
            }
        }
    }
}
