//! Each family of hosts' arguments, exit codes and messages, around one dialogue.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use askama::filters::{Html, escape};
use clap::ValueEnum;

use super::dialogue::{self, Outcome, Ruling};
use crate::cluedo::game::{Test, test_file};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::text;

/// Every host reads this exit code as the interactor's own failure.
const OUR_FAULT: u8 = 3;

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Convention {
    /// Kattis and DOMjudge: INPUT ANSWER FEEDBACK_DIR
    Kattis,
    /// Polygon, DMOJ, Hydro and UOJ: INPUT OUTPUT [ANSWER [REPORT [-appes]]]
    Testlib,
    /// CMS: FIFO_FROM_USER FIFO_TO_USER, with the test on stdin
    Cms,
}

impl Convention {
    /// Returns the exit code.
    pub fn interact(self, arguments: &[PathBuf]) -> u8 {
        let code = match self {
            Self::Kattis => kattis(arguments),
            Self::Testlib => testlib(arguments),
            Self::Cms => cms(arguments),
        };
        code.unwrap_or_else(|error| {
            let prefix = if matches!(self, Self::Testlib) { "FAIL " } else { "" };
            let _ = writeln!(io::stderr(), "{prefix}{}", ascii(&format!("{error}")));
            OUR_FAULT
        })
    }
}

fn kattis(arguments: &[PathBuf]) -> Result<u8> {
    let [input, _answer, feedback, ..] = arguments else {
        refuse!("expected the arguments INPUT ANSWER FEEDBACK_DIR")
    };
    let Ruling { outcome, message } = over_stdio(input);
    write(&feedback.join("judgemessage.txt"), &message)?;
    if outcome == Outcome::OurFault {
        return Err(Fault::Setup(message));
    }
    write(&feedback.join("teammessage.txt"), &message)?;
    Ok(if outcome == Outcome::Accepted { 42 } else { 43 })
}

fn testlib(arguments: &[PathBuf]) -> Result<u8> {
    let [input, output, rest @ ..] = arguments else {
        refuse!("expected the arguments INPUT OUTPUT [ANSWER [REPORT [-appes]]]")
    };
    let Ruling { outcome, message } = over_stdio(input);
    let message = ascii(&message);
    let (code, prefix, xml_name) = match outcome {
        Outcome::Accepted => (0, "ok", "accepted"),
        Outcome::Wrong => (1, "wrong answer", "wrong-answer"),
        Outcome::Malformed => (2, "wrong output format", "presentation-error"),
        Outcome::OurFault => (OUR_FAULT, "FAIL", "fail"),
    };
    let line = format!("{prefix} {message}");
    // UOJ names the contestant's own pipe here.
    if output != Path::new("/dev/stdin") {
        write(output, &line)?;
    }
    match rest {
        [_answer, report] => write(report, &message)?,
        [_answer, report, _appes] => {
            let message = escape(&message, Html).map_err(Fault::setup)?;
            write(
                report,
                &format!(
                    "<?xml version=\"1.0\"?><result outcome=\"{xml_name}\">{message}</result>"
                ),
            )?;
        }
        _ => {}
    }
    let _ = writeln!(io::stderr(), "{line}");
    Ok(code)
}

fn cms(arguments: &[PathBuf]) -> Result<u8> {
    let [from, to, ..] = arguments else {
        refuse!("expected the arguments FIFO_FROM_USER FIFO_TO_USER")
    };
    let test = read_test(io::stdin())?;
    // The sandbox opens the contestant's input first, so the other order would deadlock.
    let to = File::options().write(true).open(to).or_setup(text::name(to))?;
    let from = File::open(from).or_setup(text::name(from))?;
    let Ruling { outcome, message } = dialogue::hold(&test, from, to).map_err(Fault::setup)?;
    let _ = writeln!(io::stderr(), "{}", ascii(&message));
    writeln!(io::stdout(), "{}", if outcome == Outcome::Accepted { "1.0" } else { "0.0" })
        .map_err(Fault::setup)?;
    Ok(0)
}

fn over_stdio(input: &Path) -> Ruling {
    let ruling = || {
        let test = read_test(File::open(input).or_setup(text::name(input))?)?;
        // Moved off descriptor 1, so that dropping it closes the contestant's input.
        let to = File::from(io::stdout().as_fd().try_clone_to_owned().map_err(Fault::setup)?);
        File::create("/dev/null")
            .and_then(|null| Ok(rustix::stdio::dup2_stdout(null)?))
            .map_err(Fault::setup)?;
        dialogue::hold(&test, io::stdin(), to).map_err(Fault::setup)
    };
    ruling()
        .unwrap_or_else(|error| Ruling { outcome: Outcome::OurFault, message: format!("{error}") })
}

/// Some hosts show any message to the contestant, so the bad line itself is not quoted.
fn read_test(file: impl Read) -> Result<Test> {
    test_file::read(file).or_else(|error| {
        refuse!(
            "the test file is wrong at line {}; `cluedo-judge run --tests` gives the cause",
            error.line
        )
    })
}

/// Written in place, since the host may have made the file and hold it open.
fn write(path: &Path, line: &str) -> Result<()> {
    fs::write(path, format!("{line}\n")).or_setup(format!("cannot write {}", text::name(path)))
}

/// Hosts disagree about encodings, and CMS refuses control characters.
fn ascii(message: &str) -> String {
    message.replace(|c: char| c != ' ' && !c.is_ascii_graphic(), "?")
}
