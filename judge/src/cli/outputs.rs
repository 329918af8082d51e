//! The files that a command is asked to write. They are checked before the work starts, so that a
//! long run is not lost to a typing mistake, and no input is ever replaced.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::Console;
use super::work;
use crate::assessment::Report;
use crate::cluedo::game::{Test, test_file};
use crate::fault::{Blame, Result, refuse, require};
use crate::program::Settings;
use crate::report::{Format, Results};
use crate::{files, text};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Reports {
    /// Write a JSON report; for any report, `-` is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a self-contained HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write each test's dialogue to a .interaction file in this folder
    #[arg(long, value_name = "DIR")]
    pub transcript: Option<PathBuf>,
}

impl Reports {
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.wanted().map(|(_, path)| path)
    }

    pub fn make_transcript_folder(&self) -> Result<()> {
        let Some(folder) = &self.transcript else { return Ok(()) };
        fs::create_dir_all(folder)
            .or_setup(format!("cannot make the folder {}", text::name(folder)))
    }

    /// Tries every report, even after one has failed.
    pub fn write(&self, results: Results) -> Result<()> {
        let written: Vec<_> = self
            .wanted()
            .map(|(format, path)| write(path, |out| results.write(format, out)))
            .collect();
        written.into_iter().collect()
    }

    fn wanted(&self) -> impl Iterator<Item = (Format, &Path)> + Clone {
        let all = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Html, &self.html),
            (Format::Csv, &self.csv),
        ];
        all.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

pub fn check<'a, 'b>(
    outputs: impl Iterator<Item = &'a Path>,
    inputs: impl Iterator<Item = &'b Path>,
    settings: &Settings,
) -> Result<()> {
    let inputs: HashSet<_> = inputs.map(files::resolve).collect();
    let (mut claimed, mut stdout_is_claimed) = (HashSet::new(), false);
    for path in outputs.filter(|&path| path != Path::new("/dev/null")) {
        if is_stdout(path) {
            require!(
                !std::mem::replace(&mut stdout_is_claimed, true),
                "only one output can go to stdout"
            );
            continue;
        }
        let (name, resolved) = (text::name(path), files::resolve(path));
        require!(!inputs.contains(&resolved), "{name} is an input, and an output would replace it");
        if let Some(kind) = work::kind_of(path, settings) {
            refuse!(
                "{name} is {kind}, and no output replaces one; is the output's own name missing?"
            );
        }
        require!(claimed.insert(resolved), "{name} is named for two outputs");
        files::check_writable(path).or_setup(format!("cannot write {name}"))?;
    }
    Ok(())
}

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if !is_stdout(path) {
        return files::write(path, fill).or_setup(format!("cannot write {}", text::name(path)));
    }
    // Filled first, since some formats' errors hide whether the reader merely left.
    let mut bytes = Vec::new();
    fill(&mut bytes).or_internal("make a report")?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    match stdout.write_all(&bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).or_setup("cannot write to stdout")
        }
        _ => Ok(()),
    }
}

/// Writes the test of `--save-failure`, under a comment that says what it shows.
pub fn save_failure(
    path: &Path,
    test: Option<&Test>,
    report: &Report,
    console: &Console,
) -> Result<()> {
    let Some(test) = test else { return Ok(()) };
    let message = report.explanation.message();
    write(path, |out| write!(out, "# Cut from {message}\n{}", test_file::print(test)))?;
    console.detail(format!("saved {} to {}", text::count(test.len(), "case"), text::name(path)));
    Ok(())
}
