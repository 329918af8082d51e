//! Confinement without root or namespaces: Landlock for files and signals, seccomp for the rest.

mod files;
mod syscalls;

use std::ffi::OsString;
use std::path::Path;

use itertools::chain;
use rustix::thread::{
    CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs,
};
use serde::{Deserialize, Serialize};

use super::{sys, tree};
use crate::fault::{Blame, Result};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Policy {
    pub layers: Layers,
    /// Files and folders that may be read and run, besides the system's.
    pub readable: Vec<OsString>,
    /// Folders of programs, before the system's.
    pub path: Vec<OsString>,
    /// `chmod` seems to succeed, in place of failing. It changes nothing either way.
    pub pretends_chmod: bool,
    /// It may not use the ways in which programs that read the same file can signal to each other.
    pub is_kept_apart: bool,
}

impl Policy {
    /// All that a confined program inherits, besides `HOME` and `TMPDIR`.
    pub(super) fn environment(&self) -> [(&str, OsString); 2] {
        [
            ("PATH", [&self.path[..], &[SYSTEM_PATH.into()]].concat().join(":".as_ref())),
            ("LANG", "C.UTF-8".into()),
        ]
    }
}

/// What this kernel offers. A layer that is listed must apply, or the program does not start.
#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Layers {
    /// The version of Landlock's interface; 0 for none.
    pub landlock: i32,
    pub seccomp: bool,
}

impl Layers {
    pub fn detect() -> Self {
        Self { landlock: sys::landlock_abi(), seccomp: sys::has_seccomp() }
    }

    pub fn names(self) -> Vec<&'static str> {
        let landlock = (self.landlock > 0).then_some("landlock");
        chain(landlock, self.seccomp.then_some("seccomp")).collect()
    }

    /// What a program can do here that it should not.
    pub fn gaps(self) -> Vec<&'static str> {
        let files = "this kernel has no Landlock, so a program can read and write your files";
        let calls = "this kernel has no seccomp, so a program can use the network and disturb other processes";
        chain((self.landlock == 0).then_some(files), (!self.seccomp).then_some(calls)).collect()
    }
}

pub fn allows_reading(policy: &Policy, path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let open = files::SYSTEM.iter().map(Path::new).chain(policy.readable.iter().map(Path::new));
    open.filter_map(|folder| folder.canonicalize().ok()).any(|folder| path.starts_with(folder))
}

/// Confines this process, for good.
pub(super) fn enter(policy: &Policy, scratch: &Path) -> Result<()> {
    // Whatever the judge's own caller left open would bypass every rule below.
    let open = tree::numbers_in("/proc/self/fd").or_internal("list descriptors")?;
    open.into_iter().filter(|&descriptor| descriptor > 2).for_each(sys::close_on_exec);
    // Required by both layers. It also stops root from regaining its capabilities at `exec`.
    set_no_new_privs(true).or_internal("forbid new privileges")?;
    // Root keeps only the power to reach a program in another user's folder; Landlock bounds it.
    let kept = capabilities(None).or_internal("read capabilities")?.permitted
        & CapabilitySet::DAC_READ_SEARCH;
    set_capabilities(
        None,
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() },
    )
    .or_internal("drop capabilities")?;
    if policy.layers.landlock > 0 {
        files::restrict(&policy.readable, scratch).or_internal("apply Landlock")?;
    }
    if policy.layers.seccomp {
        let filter =
            syscalls::filter(policy.layers.landlock, policy.pretends_chmod, policy.is_kept_apart);
        sys::install_seccomp(&filter).or_internal("apply seccomp")?;
    }
    Ok(())
}
