//! `run`: judge one solution.

use std::path::PathBuf;

use clap::{ArgMatches, Args};
use tokio_util::sync::CancellationToken;

use super::console::Console;
use super::judging::Judging;
use super::problem::AnyProblem;
use super::repeat::Repeat;
use super::subject::Subject;
use super::{Status, outputs};
use crate::engine::{Assessment, Problem, Report};
use crate::fault::Result;
use crate::process::pool;
use crate::process::signals::Interrupt;
use crate::program::{Builder, Program};
use crate::report::{Results, terminal};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    judging: Judging,
    /// Write a test file with the fewest cases that repeat the failure
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_failure: Option<PathBuf>,
}

pub fn main(arguments: Arguments, matches: &ArgMatches, interrupt: &Interrupt) -> Result<Status> {
    let (Arguments { subject, judging, .. }, save_failure) =
        (&arguments, arguments.save_failure.as_deref());
    outputs::spare_marks(judging.reports.paths())?;
    let takes_stdout = judging.reports.paths().chain(save_failure).any(outputs::is_stdout);
    let (mut console, cancel) =
        (Console::open(judging.verbosity, takes_stdout), interrupt.listen()?);
    let failure = save_failure.map(|path| (path, outputs::SAVED_FAILURE));
    let (problem, builder, mut claims) =
        judging.prepare(subject.file.is_some(), subject.inputs(), failure, matches, cancel)?;
    judging.reports.claim_transcripts(&mut claims, &problem.outline().tests)?;
    judging.reports.transcript.as_deref().map_or(Ok(()), outputs::make_folder)?;

    let mut report = match &problem {
        AnyProblem::External(problem) => {
            judge(&**problem, &builder, &arguments, &mut console, cancel)?.0
        }
        AnyProblem::Cluedo(problem) => {
            let (report, played) = judge(problem, &builder, &arguments, &mut console, cancel)?;
            if let Some((path, (program, tally))) = save_failure.zip(played) {
                let test = pool::runtime()?
                    .block_on(problem.smallest_failing_test(&tally, &program, cancel))?;
                outputs::save_failure(path, test.as_ref(), &report, &console)?;
            }
            report
        }
    };
    Repeat::as_typed(matches).fill_in(&mut report, subject.target());
    console.conclude(&terminal::summary(&report));
    judging.reports.write(Results::Run(&report))?;
    Ok(Status::of(&report))
}

/// What was built, and what its tests came to.
type Played<P> = (Program, <P as Problem>::Tally);

fn judge<P: Problem>(
    problem: &P,
    builder: &Builder,
    Arguments { subject, judging, .. }: &Arguments,
    console: &mut Console,
    cancel: &CancellationToken,
) -> Result<(Report, Option<Played<P>>)> {
    let assessment = Assessment {
        problem,
        builder,
        name: &subject.name(),
        keep_going: judging.selection.keep_going,
        transcripts: judging.reports.transcript.as_deref(),
    };
    let judged = assessment.span().in_scope(|| {
        let program = subject.build(&assessment, cancel)?;
        let (pool, announce) = (
            judging.options.pool(judging.verbosity.verbose),
            console.list_tests(&problem.outline().tests),
        );
        let (report, tally) = assessment.in_parallel(&program, pool, cancel, announce)?;
        Ok((report, Some((program, tally))))
    });
    judged.or_else(|fault| Ok((assessment.report_fault(fault)?, None)))
}
