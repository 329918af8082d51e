//! Cluedo as a package for an online judge.

mod layout;
#[cfg(test)]
mod mirror_test;
mod package;
mod pdf;
mod statement;
mod tree;

pub use tree::{Tree, check_destination};

use crate::cluedo::game::Subtask;
use crate::fault::{Result, require};
use crate::flag::Flag;
use crate::process::Limits;
use package::Package;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Kattis,
    Icpc,
    Domjudge,
    Cms,
    Dmoj,
    Polygon,
    Hydro,
}

/// The same arguments give the same bytes.
pub fn export(host: Host, subtask: Option<Subtask>, seed: u64, limits: Limits) -> Result<Tree> {
    let is_pass_fail = matches!(host, Host::Icpc | Host::Domjudge);
    require!(
        is_pass_fail || subtask.is_none(),
        "{} is for icpc and domjudge; this package scores both subtasks",
        Flag::Subtask
    );
    let subtasks =
        if is_pass_fail { vec![subtask.unwrap_or(Subtask::HARD)] } else { Subtask::BOTH.to_vec() };
    layout::arrange(host, &Package::new(&subtasks, seed, limits))
}
