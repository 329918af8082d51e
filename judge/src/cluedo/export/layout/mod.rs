//! Where each host wants the parts of a package.

mod cms;
mod dmoj;
mod hydro;
mod kattis;
mod polygon;

use std::time::Duration;

use askama::Template;

use super::package::{Package, Role};
use super::{Export, Host, Tree};
use crate::fault::Result;

#[derive(Template)]
#[template(path = "upload.md")]
struct Notes<'a> {
    package: &'a Package,
    warning: Option<&'a str>,
}

pub fn arrange(package: &Package) -> Result<Export> {
    let mut tree = match package.host {
        Host::Kattis => kattis::legacy(package),
        Host::Icpc => kattis::icpc(package),
        Host::Domjudge => kattis::domjudge(package),
        Host::Cms => cms::arrange(package)?,
        Host::Dmoj => dmoj::arrange(package),
        Host::Polygon => polygon::arrange(package),
        Host::Hydro => hydro::arrange(package),
    };
    let warning = hydro::warning(package).filter(|_| package.host == Host::Hydro);
    tree.add_notes(&format!("{}\n", Notes { package, warning: warning.as_deref() }));
    Ok(Export { tree, warning })
}

pub fn default_time_limit(package: &Package) -> Duration {
    let most = if package.host == Host::Hydro { hydro::most_time(package) } else { Duration::MAX };
    package.limits.cpu.min(most)
}

/// The parts that most hosts have no fixed place for. `root` is empty, or ends with a slash.
fn with_extras(package: &Package, root: &str, attachments: &str, validator: &str) -> Tree {
    let mut tree = Tree::default();
    tree.add_all(
        &format!("{root}solutions"),
        package.solutions().iter().map(|solution| (solution.name, solution.source)),
    );
    tree.add_all(&format!("{root}{attachments}"), package.attachments());
    tree.add(format!("{root}{attachments}/sample.interaction"), &*package.interaction);
    tree.add(format!("{root}{validator}"), Role::Validator { exit_if_valid: 0 }.source());
    tree
}
