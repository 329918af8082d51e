//! `verify`: prove one solution, or refute it.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::console::{Console, Verbosity};
use super::options::ProgramOptions;
use super::subject::Subject;
use super::{Status, outputs, selection};
use crate::assessment::{Assessment, Plan, Report};
use crate::cluedo::game::{Scheme, Subtask};
use crate::cluedo::verify::{self, NoProof, Outcome, Refutation, Verification, Verifier};
use crate::fault::{Fault, Result};
use crate::process::signals::Interrupt;
use crate::program::{Builder, Settings};
use crate::report::{self, terminal};
use crate::trial::Verdict;
use crate::{text, units};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Give up after this long; `none` lifts the budget
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_budget)]
    budget: Budget,
    /// The most cases to deal to one process
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    max_cases: u64,
    /// The seed of the suite and of the scattered sample [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    options: ProgramOptions,
    /// Write a JSON report; `-` is stdout
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    /// Write a test file with the fewest cases that repeat the failure
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_failure: Option<PathBuf>,
    /// Print only the result's last line
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
}

#[derive(Clone, Copy)]
struct Budget(Option<Duration>);

fn parse_budget(text: &str) -> Result<Budget, &'static str> {
    if text.eq_ignore_ascii_case("none") {
        Ok(Budget(None))
    } else {
        units::parse_duration(text).map(Some).map(Budget)
    }
}

pub fn main(arguments: Arguments) -> Result<Status> {
    let Arguments { subject, options, json, save_failure, .. } = &arguments;
    let wanted = json.iter().chain(save_failure).map(PathBuf::as_path);
    let verbosity = Verbosity { verbose: false, quiet: arguments.quiet };
    let mut console = Console::open(verbosity, wanted.clone().any(outputs::is_stdout));
    let settings = options.settings(subject.file.is_some())?;
    outputs::check(wanted, subject.inputs().chain(options.languages.as_deref()), &settings)?;

    let interrupt = Interrupt::listen()?;
    let found = examine(&arguments, settings, &mut console, &interrupt);
    console.progress.finish_and_clear();
    if !interrupt.was_ctrl_c() {
        interrupt.honour();
    }
    let found = match found {
        Err(_) if interrupt.was_ctrl_c() => Verification::undecided(0, NoProof::Interrupted),
        found => found?,
    };
    if found.report.as_ref().is_some_and(|report| report.verdict == Verdict::Je) {
        return Err(Fault::Judge(found.message));
    }

    if let (Some(path), Some(test)) = (save_failure, &found.failing_test) {
        outputs::save_failure(path, test, &found.message)?;
        console.detail(format!(
            "saved {} to {}",
            text::count(test.len(), "case"),
            text::name(path)
        ));
    }
    console.conclude(&terminal::verification(&found));
    json.iter().try_for_each(|path| outputs::write(path, |out| report::json(&found, out)))?;
    Ok(match found.outcome {
        Outcome::Proved => Status::Success,
        Outcome::Refuted if found.report.is_some_and(|report| report.is_refusal) => Status::BadCall,
        Outcome::Refuted => Status::LostPoints,
        Outcome::Undecided => Status::Undecided,
    })
}

fn examine(
    arguments: &Arguments,
    settings: Settings,
    console: &mut Console,
    interrupt: &Interrupt,
) -> Result<Verification> {
    let Arguments { subject, options, budget, max_cases, .. } = arguments;
    let seed = arguments.seed.unwrap_or_default();
    let plan = Plan {
        tests: selection::built_in(seed, None),
        scheme: Scheme::Only(Subtask::HARD),
        dialect: options.dialect(),
        seed,
        keep_going: false,
        coverage: None,
        sandbox: settings.sandbox,
    };
    let mut run_command = options.run_command();
    run_command.option("--subtask", [Subtask::HARD.id.to_string()]);
    run_command.option("--seed", arguments.seed.map(|seed| seed.to_string()));
    let entry = subject.entry(run_command, None);

    let builder = Builder::new(settings);
    let program = match subject.build(&builder, &interrupt.cancel) {
        Ok(program) => program,
        Err(fault) => {
            let report = Report::of_fault(&plan, &entry, fault)?;
            return Ok(Verification::refuted(0, Refutation { report, test: None }));
        }
    };
    console.show_progress(verify::total_games(), "{human_pos} of {human_len} games, {eta} left");
    let assessment =
        Assessment { plan: &plan, entry: &entry, program: &program, builder: &builder };
    let verifier =
        Verifier { assessment, pool: options.pool(false), budget: budget.0, max_cases: *max_cases };
    verifier.verify(&interrupt.cancel, |games| console.progress.set_position(games))
}
