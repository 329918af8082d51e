//! Hosting the problem on an online judge: an interactor to install there, and packages to upload.

mod layout;
#[cfg(test)]
mod mirror_test;
mod package;
mod pdf;
mod statement;
mod tree;

use clap::ValueEnum;

pub use tree::{Tree, check_destination};

use crate::cluedo::game::Subtask;
use crate::fault::{Result, require};
use crate::process::Limits;
use package::Package;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Host {
    /// The legacy problem package format, with both subtasks
    Kattis,
    /// Problem package format 2025-09, pass-fail
    Icpc,
    /// DOMjudge, pass-fail
    Domjudge,
    /// CMS, in the italy_yaml format
    Cms,
    /// DMOJ
    Dmoj,
    /// Polygon, for Codeforces
    Polygon,
    /// Hydro
    Hydro,
}

/// The same arguments give the same bytes.
pub fn export(host: Host, subtask: Option<Subtask>, seed: u64, limits: Limits) -> Result<Tree> {
    let is_pass_fail = matches!(host, Host::Icpc | Host::Domjudge);
    require!(
        is_pass_fail || subtask.is_none(),
        "--subtask is for icpc and domjudge; this package scores both subtasks"
    );
    let subtasks =
        if is_pass_fail { vec![subtask.unwrap_or(Subtask::HARD)] } else { Subtask::BOTH.to_vec() };
    layout::arrange(host, &Package::new(&subtasks, seed, limits))
}
