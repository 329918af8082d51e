//! `export`: write a problem package.

use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::console::{Console, Verbosity};
use super::options::DEFAULT_LIMITS;
use super::selection::parse_subtask;
use super::spelling::{Choice, one_of};
use crate::cluedo::export::{self, Host};
use crate::cluedo::game::Subtask;
use crate::fault::{Fault, Result};
use crate::process::signals::Interrupt;
use crate::text;

const HOSTS: [Choice<Host>; 7] = [
    ("kattis", "The legacy problem package format, with both subtasks", Host::Kattis),
    ("icpc", "Problem package format 2025-09, pass-fail", Host::Icpc),
    ("domjudge", "DOMjudge, pass-fail", Host::Domjudge),
    ("cms", "CMS, in the italy_yaml format", Host::Cms),
    ("dmoj", "DMOJ", Host::Dmoj),
    ("polygon", "Polygon, for Codeforces", Host::Polygon),
    ("hydro", "Hydro", Host::Hydro),
];

#[derive(Args)]
pub struct Arguments {
    #[arg(value_parser = one_of(&HOSTS), ignore_case = true)]
    host: Host,
    /// A folder, or a file whose name ends in .zip
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The subtask that a pass-fail package judges [default: 2]
    #[arg(long, value_name = "1|2", value_parser = parse_subtask)]
    subtask: Option<Subtask>,
    /// The seed of the tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Replace the package that is there; other files stay
    #[arg(long)]
    force: bool,
}

pub fn main(
    Arguments { host, output, subtask, seed, force }: Arguments,
    interrupt: &Interrupt,
) -> Result<Status> {
    let console = Console::open(Verbosity::default(), false);
    export::check_destination(&output, force)?;
    // A signal waits until the package is whole, or not begun.
    let cancel = interrupt.listen()?;
    let tree = export::export(host, subtask, seed, DEFAULT_LIMITS);
    if cancel.is_cancelled() {
        return Err(Fault::Interrupted);
    }
    let tree = tree?;
    tree.write(&output)?;
    console.say(format!(
        "wrote {} to {}; its UPLOAD.md has the next steps",
        text::count(tree.len(), "file"),
        text::name(&output)
    ));
    if let [first, rest @ ..] = &*tree.strangers(&output) {
        let others =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        console.say(format!("kept {}{others}, which it did not write", text::name(first)));
    }
    Ok(Status::Success)
}
