//! `run`: judge one solution.

use std::path::PathBuf;

use clap::Args;
use tokio_util::sync::CancellationToken;

use super::Status;
use super::console::{Console, Verbosity};
use super::options::ProgramOptions;
use super::outputs::{self, Reports};
use super::selection::Selection;
use super::subject::Subject;
use crate::assessment::pool;
use crate::assessment::{Assessment, Report, smallest_failing_test};
use crate::cluedo::game::Test;
use crate::fault::Result;
use crate::process::signals::Interrupt;
use crate::program::Builder;
use crate::report::{Results, terminal};
use crate::text;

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

pub fn main(arguments: Arguments) -> Result<Status> {
    let Arguments { subject, selection, options, reports, save_failure, verbosity } = &arguments;
    let wanted = reports.paths().chain(save_failure.as_deref());
    let mut console = Console::open(*verbosity, wanted.clone().any(outputs::is_stdout));
    let settings = options.settings(subject.file.is_some())?;
    let (plan, test_files) = selection.plan(options.dialect(), settings.sandbox)?;
    outputs::check(
        wanted,
        subject.inputs().chain(test_files.iter().chain(&options.languages).map(PathBuf::as_path)),
        &settings,
    )?;
    reports.make_transcript_folder()?;
    let mut run_command = options.run_command();
    selection.spell(&mut run_command);
    let entry = subject.entry(run_command, reports.transcript.clone());

    let interrupt = Interrupt::listen()?;
    let builder = Builder::new(settings);
    let judged = subject.build(&builder, &interrupt.cancel).and_then(|program| {
        let assessment =
            Assessment { plan: &plan, entry: &entry, program: &program, builder: &builder };
        judge(assessment, &arguments, &mut console, &interrupt.cancel)
    });
    drop(builder);
    console.progress.finish_and_clear();
    interrupt.honour();
    let (report, failing_test) =
        judged.or_else(|fault| Ok((Report::of_fault(&plan, &entry, fault)?, None)))?;

    if let (Some(path), Some(test)) = (save_failure, &failing_test) {
        outputs::save_failure(path, test, &report.message)?;
        console.detail(format!(
            "saved {} to {}",
            text::count(test.len(), "case"),
            text::name(path)
        ));
    }
    console.conclude(&terminal::summary(&report));
    reports.write(Results::Run(&report))?;
    Ok(if report.is_refusal { Status::BadCall } else { report.verdict.into() })
}

fn judge(
    assessment: Assessment,
    arguments: &Arguments,
    console: &mut Console,
    cancel: &CancellationToken,
) -> Result<(Report, Option<Test>)> {
    let tests = &assessment.plan.tests;
    let width = terminal::column_width(tests.iter().map(|test| &test.name));
    let mut heading = Some(terminal::test_heading(width));
    console.show_progress(tests.len() as u64, "{pos}/{len} tests");
    let report = assessment.in_parallel(
        arguments.options.pool(arguments.verbosity.verbose),
        cancel,
        |test| {
            console.progress.inc(1);
            heading
                .take()
                .into_iter()
                .chain([terminal::test_line(test, width)])
                .for_each(|line| console.detail(line));
        },
    )?;
    let failing_test = match arguments.save_failure {
        Some(_) => pool::runtime()?.block_on(smallest_failing_test(assessment, &report, cancel))?,
        None => None,
    };
    Ok((report, failing_test))
}
