//! Prints results and progress for a person. Colour and the progress bar appear only on a terminal.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use cluedo_base::fault::{Fault, Result};
use cluedo_base::text;
use cluedo_engine::TestResult;
use cluedo_problem::Verdict;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::logging;
use crate::cli::session::ProblemRequest;
use crate::report::terminal;

/// With more tests than this, only those with a score and the first so many that fail are listed.
const MAX_LISTED: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// Only the result's last line.
    Quiet,
    Normal,
    /// The dialogue too, as it happens.
    Verbose,
}

/// The first write that failed. The work goes on, since its reports may still be wanted.
static FAILED_WRITE: OnceLock<Fault> = OnceLock::new();

pub fn check_all_written() -> Result<()> {
    match FAILED_WRITE.get() {
        Some(fault) => Err(fault.clone()),
        None => Ok(()),
    }
}

pub struct Console {
    verbosity: Verbosity,
    /// Set if a report is printed on stdout, which must then carry nothing else.
    on_stderr: bool,
    pub progress: ProgressBar,
}

impl Console {
    /// Also starts the log, so it is called once.
    pub fn open(verbosity: Verbosity, on_stderr: bool) -> Self {
        logging::start(verbosity);
        Self {
            verbosity,
            on_stderr,
            progress: ProgressBar::hidden(),
        }
    }

    /// Opens a report with the name of a `judge.toml`'s problem, which the command need not show.
    pub fn name_problem(&self, problem: &ProblemRequest) {
        if let Some(description) = &problem.description {
            let name = terminal::paint(terminal::BOLD, text::name(&description.name));
            self.detail(format!("{name} ({})", text::name(&description.path)));
        }
    }

    /// `figures` is an indicatif template.
    pub fn show_progress(&mut self, total: u64, figures: &str) {
        if self.verbosity != Verbosity::Normal {
            return;
        }
        let style = ProgressStyle::with_template(&format!("[{{bar:30}}] {figures}"))
            .expect("the templates are ours");
        self.progress = ProgressBar::new(total)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        self.progress.tick();
    }

    /// Starts the table of these tests' results.
    pub fn list_tests(&mut self, names: &[String]) -> TestList<'_> {
        self.show_progress(names.len() as u64, "{pos}/{len} tests");
        let is_abridged = names.len() > MAX_LISTED && self.verbosity != Verbosity::Verbose;
        if is_abridged {
            self.detail(format!(
                "{} tests; a test is listed only if it fails (up to {MAX_LISTED} of those) or is given points",
                names.len()
            ));
        }
        TestList {
            console: self,
            name_width: terminal::column_width(names.iter()),
            is_abridged,
            listed: 0,
            failures: 0,
        }
    }

    /// A line that `-q` drops.
    pub fn detail(&self, text: impl Display) {
        if self.verbosity != Verbosity::Quiet {
            self.say(text);
        }
    }

    /// The result in full, or with `-q` its last line.
    pub fn conclude(&self, text: &str) {
        self.progress.finish_and_clear();
        if self.verbosity == Verbosity::Quiet {
            self.say(text.lines().last().unwrap_or_default());
        } else {
            self.say(text);
        }
    }

    /// Lines that must not be missed. With `-q` they go to stderr, as warnings do.
    pub fn notify(&self, lines: &str) {
        if self.verbosity == Verbosity::Quiet {
            let _ = anstream::stderr().write_all(lines.as_bytes());
        } else if let Some(lines) = lines.strip_suffix('\n') {
            self.say(lines);
        }
    }

    /// Prints a line at any verbosity.
    pub fn say(&self, text: impl Display) {
        let line = format!("{text}\n");
        let written = self.progress.suspend(|| {
            if self.on_stderr {
                anstream::stderr().write_all(line.as_bytes())
            } else {
                anstream::stdout().write_all(line.as_bytes())
            }
        });

        // A reader who has left, as `head` does, is no error: the exit code still gives the result.
        if let Err(error) = written
            && error.kind() != ErrorKind::BrokenPipe
        {
            FAILED_WRITE.get_or_init(|| Fault::setup(error).about("cannot print the result"));
        }
    }
}

/// A table that gains a row as each test ends.
pub struct TestList<'a> {
    console: &'a Console,
    name_width: usize,
    is_abridged: bool,
    listed: usize,
    /// How many of an abridged list's rows are failures.
    failures: usize,
}

impl TestList<'_> {
    pub fn add(&mut self, test: &TestResult) {
        self.console.progress.inc(1);
        if self.is_abridged && !test.has_own_score() {
            if test.verdict == Verdict::Ac || self.failures == MAX_LISTED {
                return;
            }
            self.failures += 1;
        }
        if self.listed == 0 {
            self.console
                .detail(terminal::test_heading(test, self.name_width));
        }
        self.listed += 1;
        self.console
            .detail(terminal::test_line(test, self.name_width));
    }
}
