//! `doctor`: what this machine can build, and how well it can confine.

use std::path::PathBuf;

use clap::Args;
use tokio_util::sync::CancellationToken;

use super::Status;
use super::console::{Console, Verbosity};
use super::options::DEFAULT_LIMITS;
use crate::assessment::pool;
use crate::fault::{Blame, Result, require};
use crate::process::Child;
use crate::process::sandbox::Layers;
use crate::program::{Builder, Languages, Settings};
use crate::report::terminal::{BAD, BOLD, GOOD, WARN, paint};
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// A TOML table that adds languages or changes the built-in ones
    #[arg(long, value_name = "FILE")]
    languages: Option<PathBuf>,
}

pub fn main(arguments: Arguments) -> Result<Status> {
    let console = Console::open(Verbosity::default(), false);
    let (layers, runtime, cancel) = (Layers::detect(), pool::runtime()?, &CancellationToken::new());
    let languages = Languages::load(arguments.languages.as_deref())?;
    let builder = Builder::new(Settings::new(languages, DEFAULT_LIMITS, Some(layers)));
    let row = |name: &str, style, state: &str, detail: &str| {
        let detail = text::printable(detail.as_bytes());
        console.say(
            format!("  {:18}{} {detail}", text::name(name), paint(style, format!("{state:8}")))
                .trim_end(),
        );
    };

    console.say(paint(BOLD, "Languages"));
    for language in builder.settings.languages.all() {
        match runtime.block_on(builder.tools(language, cancel)) {
            Ok(tools) => row(
                &language.id,
                GOOD,
                "ok",
                &tools.iter().map(text::name).collect::<Vec<_>>().join(", "),
            ),
            Err(error) => row(&language.id, WARN, "missing", &format!("{error:#}")),
        }
    }

    console.say(paint(BOLD, "Confinement"));
    let landlock = format!("version {}", layers.landlock);
    for (name, is_there, detail) in
        [("landlock", layers.landlock > 0, landlock.as_str()), ("seccomp", layers.seccomp, "")]
    {
        if is_there { row(name, GOOD, "ok", detail) } else { row(name, BAD, "missing", "") }
    }
    for gap in layers.gaps() {
        console.say(format!("  {gap}; `grade` needs --sandbox off"));
    }
    let outcome = runtime.block_on(async {
        Child::run(&builder.command("true".as_ref(), &[], cancel).await?.spec, cancel).await
    });
    let outcome = outcome.or_setup("no program can be run")?;
    require!(
        outcome.is_clean(),
        "`true` failed in the sandbox: {}",
        text::printable_lines(&outcome.stderr.tail)
    );
    row("a confined run", GOOD, "ok", "");
    Ok(Status::Success)
}
