//! `run`: judge one solution.

use std::path::PathBuf;

use clap::{ArgMatches, Args};

use super::console::Console;
use super::judging::{Judged, Judging};
use super::repeat::Repeat;
use super::subject::Subject;
use super::{Status, outputs, saved_input};
use crate::engine::Assessment;
use crate::fault::Result;
use crate::process::{pool, signals};
use crate::report::{Results, terminal};
use crate::{cluedo, output};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    judging: Judging,
    /// Write a test file with the fewest cases that repeat the failure
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_failure: Option<PathBuf>,
    /// Write all that the solution read in the failing test, to repeat it under a debugger
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_input: Option<PathBuf>,
}

pub fn main(arguments: Arguments, matches: &ArgMatches) -> Result<Status> {
    let (Arguments { subject, judging, .. }, save_failure) =
        (&arguments, arguments.save_failure.as_deref());
    outputs::refuse_to_replace_marks(judging.reports.paths())?;
    let save_input = arguments.save_input.as_deref();
    let takes_stdout =
        judging.reports.paths().chain(save_failure).chain(save_input).any(output::is_stdout);
    let (mut console, cancel) =
        (Console::open(judging.verbosity, takes_stdout), signals::listen()?);
    let failure = save_failure.map(|path| (path, outputs::SAVED_FAILURE));
    let failure = failure.into_iter().chain(save_input.map(|path| (path, saved_input::KIND)));
    let judged = if subject.file.is_some() { Judged::File } else { Judged::Command };
    let (engine, builder, mut claims) =
        judging.prepare(judged, subject.inputs(), failure, matches, cancel)?;
    let (name, tests) = (subject.name(), engine.problem.test_names());
    judging.reports.claim_transcripts(&mut claims, &tests)?;
    judging.reports.transcript.as_deref().map_or(Ok(()), outputs::make_folder)?;

    let assessment = Assessment {
        keep_going: judging.selection.keep_going,
        is_alone: true,
        keeps_tape: save_input.is_some(),
        transcripts: judging.reports.transcript.as_deref(),
        ..Assessment::new(&engine, builder.job(cancel), &name)
    };
    let judged = assessment.span().in_scope(|| {
        let program = subject.build(&assessment)?;
        let pool = judging.options.pool(judging.verbosity.verbose);
        let (mut report, tally) =
            assessment.in_parallel(&program, pool, console.list_tests(&tests))?;
        if let Some(path) = save_failure {
            let test = pool::runtime()?
                .block_on(cluedo::smallest_failing_test(&tally, &program, cancel))?;
            outputs::save_failure(path, test.as_ref(), &report, &console)?;
        }
        if let Some(path) = save_input {
            saved_input::save(path, &mut report, &program, cancel)?;
        }
        Ok(report)
    });
    let mut report = judged.or_else(|fault| assessment.report_fault(fault))?;
    Repeat::as_typed(matches).fill_in(&mut report, subject);
    console.conclude(&terminal::summary(&report, judging.selection.keep_going));
    judging.reports.write(Results::Run(&report))?;
    Ok(Status::of(&report))
}
