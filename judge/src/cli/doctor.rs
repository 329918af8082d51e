//! `doctor`: what this machine can build, and how well it can confine.

use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;
use tokio_util::sync::CancellationToken;

use super::console::{Console, Verbosity};
use super::options::DEFAULT_LIMITS;
use super::{Status, Stop};
use crate::process::Child;
use crate::process::sandbox::Layers;
use crate::program::{Builder, Languages, Settings};
use crate::report::terminal::{BAD, BOLD, GOOD, WARN, paint};
use crate::{pool, text};

#[derive(Args)]
pub struct Arguments {
    /// A TOML table that adds languages or changes the built-in ones
    #[arg(long, value_name = "FILE")]
    languages: Option<PathBuf>,
}

pub fn main(arguments: Arguments) -> Result<Status, Stop> {
    let console = Console::open(Verbosity::default(), false);
    let layers = Layers::detect();
    let builder = Builder::new(Settings {
        languages: Languages::load(arguments.languages.as_deref())?,
        language: None,
        style: None,
        sanitize: false,
        limits: Some(DEFAULT_LIMITS),
        sandbox: Some(layers),
        allow_read: Vec::new(),
    });
    let row = |name: &str, style, state: &str, detail: &str| {
        let detail = text::printable(detail.as_bytes());
        console.say(
            format!("  {:18}{} {detail}", text::name(name), paint(style, format!("{state:8}")))
                .trim_end(),
        );
    };

    console.say(paint(BOLD, "Languages"));
    for language in builder.settings.languages.all() {
        match builder.tools(language) {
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
    let program = builder.command("true".as_ref(), &[]).map_err(anyhow::Error::from)?;
    match pool::runtime()?.block_on(Child::run(&program.spec, &CancellationToken::new())) {
        Ok(outcome) if outcome.is_clean() => row("a confined run", GOOD, "ok", ""),
        Ok(outcome) => {
            return Err(anyhow!(
                "`true` failed in the sandbox: {}",
                text::printable_lines(&outcome.stderr.tail)
            )
            .into());
        }
        Err(error) => return Err(anyhow!("no program can be run: {error}").into()),
    }
    Ok(Status::Success)
}
