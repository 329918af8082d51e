//! The Landlock rules: what a confined program may read, run and write.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

/// Installed software, and the few files that runtimes consult. Not all of `/usr`, `/etc` or
/// `/proc`, which hold people's sources, passwords and command lines.
pub const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/share",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

pub fn restrict(readable: &[OsString], scratch: &Path) -> io::Result<()> {
    match apply(readable, scratch).map_err(io::Error::other)? {
        RulesetStatus::NotEnforced => Err(io::Error::other("the kernel did not enforce the rules")),
        _ => Ok(()),
    }
}

fn apply(readable: &[OsString], scratch: &Path) -> Result<RulesetStatus, RulesetError> {
    // The crate leaves out whatever an older kernel does not know.
    let abi = ABI::V6;
    let read = AccessFs::from_read(abi);
    let write =
        AccessFs::from_all(abi) & !(AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::IoctlDev);
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .handle_access(AccessNet::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], write))?
        // Writing there does nothing, but opening it for both is an old way to get memory.
        .add_rules(path_beneath_rules(["/dev/zero"], AccessFs::WriteFile))?
        .restrict_self()?;
    Ok(status.ruleset)
}
