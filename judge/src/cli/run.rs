//! `run`: judge one solution.

use std::path::PathBuf;

use clap::{ArgMatches, Args};

use super::Status;
use super::console::{Console, Verbosity};
use super::options::ProgramOptions;
use super::outputs::{self, Reports};
use super::repeat::Repeat;
use super::selection::Selection;
use super::subject::Subject;
use crate::assessment::{Assessment, Problem, pool};
use crate::fault::Result;
use crate::process::signals::Interrupt;
use crate::program::Builder;
use crate::report::{Results, terminal};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: ProgramOptions,
    #[command(flatten)]
    reports: Reports,
    /// Write a test file with the fewest cases that repeat the failure
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_failure: Option<PathBuf>,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn main(arguments: Arguments, matches: &ArgMatches, interrupt: &Interrupt) -> Result<Status> {
    let Arguments { subject, selection, options, reports, save_failure, verbosity } = &arguments;
    let wanted = reports.paths().chain(save_failure.as_deref());
    let mut console = Console::open(*verbosity, wanted.clone().any(outputs::is_stdout));
    let builder = Builder::new(options.settings(subject.file.is_some(), *verbosity)?);
    let (problem, test_files) = selection.cluedo(options)?;
    let inputs = test_files.iter().chain(&options.languages).map(PathBuf::as_path);
    outputs::check(wanted, subject.inputs().chain(inputs), &builder.settings)?;
    reports.make_transcript_folder()?;

    let cancel = interrupt.listen()?;
    let assessment = Assessment {
        problem: &problem,
        builder: &builder,
        name: &subject.name(),
        keep_going: selection.keep_going,
        transcripts: reports.transcript.as_deref(),
    };
    let judged = assessment.span().in_scope(|| {
        let program = subject.build(&assessment, cancel)?;
        let announce = console.list_tests(&problem.outline().tests);
        let (report, tally) =
            assessment.in_parallel(&program, options.pool(verbosity.verbose), cancel, announce)?;
        if let Some(path) = save_failure {
            let test = pool::runtime()?
                .block_on(problem.smallest_failing_test(&tally, &program, cancel))?;
            outputs::save_failure(path, test.as_ref(), &report, &console)?;
        }
        Ok(report)
    });
    let mut report = judged.or_else(|fault| assessment.report_fault(fault))?;
    let repeat = Repeat::default().copy::<ProgramOptions>(matches).copy::<Selection>(matches);
    repeat.fill_in(&mut report, subject.target());
    console.conclude(&terminal::summary(&report));
    reports.write(Results::Run(&report))?;
    Ok(Status::of(&report))
}
