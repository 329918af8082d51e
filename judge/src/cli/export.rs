//! `export`: write a problem package.

use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::console::{Console, Verbosity};
use super::options::DEFAULT_LIMITS;
use super::selection::parse_subtask;
use crate::cluedo::export::{self as host, Host};
use crate::cluedo::game::Subtask;
use crate::fault::Result;
use crate::process::signals::Interrupt;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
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

pub fn main(Arguments { host, output, subtask, seed, force }: Arguments) -> Result<Status> {
    let console = Console::open(Verbosity::default(), false);
    host::check_destination(&output, force)?;
    // A signal waits until the package is whole, or not begun.
    let interrupt = Interrupt::listen()?;
    let tree = host::export(host, subtask, seed, DEFAULT_LIMITS);
    interrupt.honour();
    let tree = tree?;
    tree.write(&output)?;
    interrupt.honour();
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
