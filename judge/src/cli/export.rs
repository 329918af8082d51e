//! `export`: write a problem package.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::Status;
use super::console::{Console, Verbosity};
use super::options::DEFAULT_LIMITS;
use super::selection::parse_subtask;
use super::spelling::{Choice, one_of};
use crate::cluedo::export::{self, Export, Host, Options};
use crate::cluedo::game::Subtask;
use crate::fault::{Fault, Result, require};
use crate::process::Limits;
use crate::process::signals::Interrupt;
use crate::program::Style;
use crate::units::{Bytes, parse_duration};
use crate::{files, text};

const HOSTS: [Choice<Host>; 7] = [
    ("kattis", "The legacy problem package format, with both subtasks", Host::Kattis),
    ("icpc", "Problem package format 2025-09, pass-fail", Host::Icpc),
    ("domjudge", "DOMjudge, pass-fail", Host::Domjudge),
    ("cms", "CMS, in the italy_yaml format", Host::Cms),
    ("dmoj", "DMOJ", Host::Dmoj),
    ("polygon", "Polygon, for Codeforces", Host::Polygon),
    ("hydro", "Hydro", Host::Hydro),
];

const STYLES: [Choice<Style>; 2] = [
    ("stdio", "A program that reads and writes", Style::Stdio),
    ("function", "A Solve, which the host joins with the grader", Style::Function),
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
    /// The seed of the suite, or in place of a test file's [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// CPU time for each test; a bare number means seconds [default: 10s; for hydro, what it allows]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// A bare number means MiB [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
    /// A test file or a folder of them, in place of the built-in suite; may be repeated
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// Your own statement, such as a translation, in a form that the host takes
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// What contestants submit
    #[arg(long, value_parser = one_of(&STYLES), ignore_case = true, default_value = "stdio")]
    style: Style,
    /// Replace an earlier export; files that it did not write, or that were changed, are never replaced
    #[arg(long)]
    force: bool,
}

pub fn main(arguments: Arguments, interrupt: &Interrupt) -> Result<Status> {
    let Arguments { host, subtask, seed, time_limit, style, force, .. } = arguments;
    let (output, tests, statement) =
        (arguments.output, &arguments.tests, arguments.statement.as_deref());
    let limits = Limits {
        memory: arguments.memory_limit.unwrap_or(DEFAULT_LIMITS.memory),
        ..DEFAULT_LIMITS
    };
    let console = Console::open(Verbosity::default(), false);
    export::check_destination(&output, force)?;
    for input in tests.iter().map(PathBuf::as_path).chain(statement) {
        let is_inside = files::resolve(input).starts_with(files::resolve(&output));
        require!(
            !is_inside,
            "{} is in the output, where it could be replaced; keep it elsewhere",
            text::name(input)
        );
    }
    // A signal waits until the package is whole, or not begun.
    let cancel = interrupt.listen()?;
    let exported = export::export(&Options {
        host,
        subtask,
        seed,
        time_limit,
        limits,
        tests,
        statement,
        style,
    });
    if cancel.is_cancelled() {
        return Err(Fault::Interrupted);
    }
    let Export { tree, warning } = exported?;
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
    if let Some(warning) = warning {
        console.say(format!("note: {warning}"));
    }
    Ok(Status::Success)
}
