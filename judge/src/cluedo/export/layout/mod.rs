//! Where each host wants the parts of a package.

mod cms;
mod dmoj;
mod hydro;
mod kattis;
mod polygon;

use super::package::{Package, Role, SOLUTIONS};
use super::{Host, Tree};
use crate::fault::Result;

macro_rules! note {
    ($host:literal) => {
        include_str!(concat!("../../../../assets/package/notes/", $host, ".md"))
    };
}

pub fn arrange(host: Host, package: &Package) -> Result<Tree> {
    let (mut tree, note) = match host {
        Host::Kattis => (kattis::legacy(package), note!("kattis")),
        Host::Icpc => (kattis::icpc(package), note!("icpc")),
        Host::Domjudge => (kattis::domjudge(package), note!("domjudge")),
        Host::Cms => (cms::arrange(package)?, note!("cms")),
        Host::Dmoj => (dmoj::arrange(package), note!("dmoj")),
        Host::Polygon => (polygon::arrange(package), note!("polygon")),
        Host::Hydro => (hydro::arrange(package), note!("hydro")),
    };
    tree.add_notes(note);
    Ok(tree)
}

/// The parts that most hosts have no fixed place for. `root` is empty, or ends with a slash.
fn with_extras(package: &Package, root: &str, attachments: &str, validator: &str) -> Tree {
    let mut tree = Tree::default();
    tree.add_all(
        &format!("{root}solutions"),
        SOLUTIONS.map(|solution| (solution.name, solution.source)),
    );
    tree.add_all(&format!("{root}{attachments}"), package.attachments());
    tree.add(format!("{root}{attachments}/sample.interaction"), &*package.interaction);
    tree.add(format!("{root}{validator}"), Role::Validator { exit_if_valid: 0 }.source());
    tree
}
