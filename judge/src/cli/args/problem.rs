//! The flags that describe a problem, and their one conversion to a [`ProblemRequest`].
//!
//! No field has a default in clap: a flag that was not given is `None`, empty or false. Defaults are
//! applied in the conversion or after it, so two sets of these flags can be laid over each other.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use cluedo_base::fault::{Result, require};
use cluedo_base::units::{Bytes, parse_duration};
use cluedo_problem::format::test_set::TestSet;
use cluedo_problem::grading::GraderFiles;
use cluedo_problem::interaction::Interaction;
use cluedo_problem::{Convention, Objective, SolutionIo};
use regex_lite::Regex;

use super::problem_file;
use super::typed::TypedFlags;
use super::values::{self, Choice, one_of};
use crate::cli::session::{
    CluedoSource, CommandLine, ForAttachment, InteractorOptions, JuryOptions, PackageSource,
    ProblemFile, ProblemRequest, ProblemSource,
};

const CONVENTIONS: [Choice<Convention>; 5] = [
    (
        "plain",
        "TEST or SEED; exit 0 accepts, and any other rejects",
        Convention::Plain,
    ),
    (
        "testlib",
        "IN TOUT ANS; exit 0 accepts, 1 and 2 reject, and 7 gives points",
        Convention::Testlib,
    ),
    (
        "kattis",
        "IN ANS FEEDBACK/; exit 42 accepts, and 43 rejects",
        Convention::Kattis,
    ),
    (
        "cms",
        "Two FIFOs, and the test on stdin; prints a score from 0 to 1",
        Convention::Cms,
    ),
    (
        "runjury",
        "IN TOUT; exits with 0, and TOUT is compared with the answer, as in older DOMjudge",
        Convention::Runjury,
    ),
];

/// The words are those of CMS.
const USER_IO: [Choice<SolutionIo>; 2] = [
    ("std_io", "It uses stdin and stdout", SolutionIo::Standard),
    (
        "fifo_io",
        "It gets the names of two FIFOs as arguments",
        SolutionIo::Fifos,
    ),
];

#[derive(Args)]
#[command(next_help_heading = "Problem (Cluedo, unless you name another)")]
pub struct ProblemArgs {
    /// A folder with a judge.toml, or a package [default: this folder, if it has a judge.toml]
    ///
    /// A package is a folder or a zip for Kattis, DOMjudge, Polygon, CMS, TPS, DMOJ, Hydro or omegaUp, or the
    /// attachment of an olympiad's task, with its sample grader.
    #[arg(long, value_name = "PATH", conflicts_with = "interactor")]
    problem: Option<PathBuf>,
    /// An interactor: a source, a folder or an executable
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// A testing tool that starts the solution: 'tool.py -f {test} {solution}'
    #[arg(long, value_name = "COMMAND", value_parser = values::tester)]
    #[arg(conflicts_with_all = ["problem", "interactor", "interactor_arg", "passes", "processes"])]
    tester: Option<CommandLine>,
    /// An olympiad's sample grader, which is linked with the solution and reads each test
    #[arg(long, value_name = "FILE", conflicts_with_all = ["problem", "interactor", "tester"])]
    grader: Option<PathBuf>,

    /// A test file or a folder of them; may be repeated
    ///
    /// They take the place of the default seeds, of a judge.toml's tests, or of Cluedo's suite.
    #[arg(long, value_name = "PATH", help_heading = "Tests")]
    tests: Vec<PathBuf>,

    /// A lower score is better, and a solution that fails a test has no score
    #[arg(long, help_heading = "Tests")]
    minimize: bool,

    #[command(flatten)]
    interactor_args: InteractorArgs,
    #[command(flatten)]
    manager: ManagerArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub publication: PublicationArgs,
}

/// What a package decides for itself, so these go only with `--interactor` or `--tester`.
#[derive(Args)]
#[command(next_help_heading = "Interactor")]
pub struct InteractorArgs {
    /// Play an interactor's seeds 1 to N, or A to B [default: 20]
    #[arg(long, value_name = "N|A..B", value_parser = values::seeds)]
    #[arg(help_heading = "Tests")]
    seeds: Option<RangeInclusive<u64>>,
    /// How the interactor is started, and gives its verdict [default: kattis with the referee library, testlib with testlib.h, else plain]
    #[arg(long, value_name = "NAME", value_parser = one_of(&CONVENTIONS), ignore_case = true)]
    convention: Option<Convention>,
    /// A checker, to run after a testlib interactor has accepted, or a cms or runjury one has ended; for a grader, `tokens` compares with the answer
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// The jury's solution, which makes the answers that a testlib checker or a grader's tests lack
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The points that are full marks on one test [default: 1]
    #[arg(long, value_name = "N", value_parser = values::points)]
    test_points: Option<f64>,
    /// The score is all or nothing, so the first failure ends the run
    #[arg(long)]
    pass_fail: bool,
    /// Start both programs afresh up to N times in each test
    #[arg(long, value_name = "N", value_parser = values::run_count())]
    passes: Option<usize>,
    /// Accept only if the messages of the tester or the interactor match this too
    #[arg(long, value_name = "REGEX", value_parser = values::pattern)]
    accept: Option<Regex>,
    /// Reject if those messages match this, for a tool that says nothing when it accepts
    #[arg(long, value_name = "REGEX", value_parser = values::pattern)]
    reject: Option<Regex>,
    /// As --accept, and the first group is the test's points
    #[arg(long, value_name = "REGEX", value_parser = values::score_pattern)]
    #[arg(conflicts_with = "pass_fail")]
    score: Option<Regex>,
    /// Make the test of each seed with this command, as in 'gen.py {seed} 5'; may be repeated
    #[arg(long, value_name = "COMMAND", value_parser = values::command_line)]
    #[arg(help_heading = "Tests")]
    generator: Vec<CommandLine>,
    /// The text of the test of each seed, as in '1000 {seed}'; may be repeated
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        help_heading = "Tests"
    )]
    input: Vec<String>,
    /// Give the interactor this after the arguments of its convention; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    interactor_arg: Vec<String>,
    /// The file from which a grader reads the test [default: stdin]
    #[arg(long, value_name = "NAME", value_parser = GraderFiles::parse_name)]
    grader_input: Option<String>,
    /// The file to which a grader writes its output [default: stdout]
    #[arg(long, value_name = "NAME", value_parser = GraderFiles::parse_name)]
    grader_output: Option<String>,
}

/// How a solution meets a CMS manager. Not every package states that.
#[derive(Args, Default)]
#[command(next_help_heading = "Interactor")]
struct ManagerArgs {
    /// Run N copies of the solution at once, for a CMS manager
    #[arg(long, value_name = "N", value_parser = values::run_count())]
    processes: Option<usize>,
    /// How the solution reaches a manager, under --convention cms [default: std_io]
    #[arg(long, value_name = "NAME", value_parser = one_of(&USER_IO), ignore_case = true)]
    user_io: Option<SolutionIo>,
}

/// How the problem's own programs are built and limited.
#[derive(Args)]
#[command(next_help_heading = "Interactor")]
pub struct JuryArgs {
    /// testlib.h, for an interactor or a checker that does not have it beside it
    #[arg(long, value_name = "FILE")]
    testlib: Option<PathBuf>,
    /// The CPU time, and the time asleep, that an interactor or a checker gets for each test [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    interactor_time_limit: Option<Duration>,
    /// The language of the interactor or the tester, if its name does not show it
    #[arg(long, value_name = "NAME")]
    interactor_lang: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// CPU time for each test [default: a package's own, or 10s]
    ///
    /// A bare number means seconds.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Resident memory [default: a package's own, or 256MiB]
    ///
    /// A bare number means MiB.
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<Bytes>,
}

/// What only an exported package needs.
#[derive(Args, Clone)]
#[command(next_help_heading = "Package")]
pub struct PublicationArgs {
    /// The title of your own problem
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,
    /// The statement, or a translation of Cluedo's, in a form that the host takes
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
}

impl ProblemArgs {
    pub fn is_cluedo(&self) -> bool {
        self.problem.is_none() && !self.names_program() && self.problem_file().is_none()
    }

    /// The `judge.toml` of the current folder, if no flag names another problem.
    pub fn implied_file(&self) -> Option<PathBuf> {
        match self.problem {
            Some(_) => None,
            None => self.problem_file(),
        }
    }

    /// For any problem but Cluedo, `--seed N` is short for `--seeds N..N`. Returns the flags as if
    /// that had been typed.
    pub fn choose_seed(&mut self, seed: Option<u64>, typed: &TypedFlags) -> TypedFlags {
        match seed {
            Some(seed) if !self.is_cluedo() => {
                self.interactor_args.seeds = Some(seed..=seed);
                typed.with_seed_as_range(seed)
            }
            _ => typed.clone(),
        }
    }

    fn names_program(&self) -> bool {
        self.interactor.is_some() || self.tester.is_some() || self.grader.is_some()
    }

    /// The `judge.toml` that describes the problem, if one does.
    fn problem_file(&self) -> Option<PathBuf> {
        if self.names_program() {
            return None;
        }
        problem_file::find(self.problem.as_deref())
    }

    /// Refuses the flags that mean nothing for this kind of problem. `cluedo` is the game to play
    /// if no flag names another problem.
    pub fn into_request(self, cluedo: CluedoSource, typed: &TypedFlags) -> Result<ProblemRequest> {
        if let Some(path) = self.problem_file() {
            return read_problem_file(path, typed);
        }
        if self.names_program() {
            return Ok(self.into_own_request().expect("it names a program"));
        }

        let tests = self.test_set();
        let objective = self.objective();
        let source = if let Some(path) = self.problem {
            let reason = "does not go with --problem, whose package decides that";
            let mut refusal = typed
                .refuse::<InteractorArgs>(reason)
                .err()
                .map(|fault| fault.to_string());
            if !self.tests.is_empty() {
                refusal.get_or_insert(format!("--tests {reason}"));
            }
            ProblemSource::Package(PackageSource {
                path,
                processes: self.manager.processes,
                solution_io: self.manager.user_io,
                for_attachment: refusal.map(|refusal| ForAttachment {
                    options: self.interactor_args.into_options(
                        ManagerArgs::default(),
                        tests,
                        objective,
                    ),
                    refusal,
                }),
            })
        } else {
            require!(
                !self.minimize,
                "--minimize is not for Cluedo, where `compare` prefers fewer theories anyway"
            );
            typed.refuse::<InteractorArgs>("needs --interactor")?;
            typed.refuse::<ManagerArgs>("needs --interactor or --problem")?;
            typed.refuse::<JuryArgs>("needs --interactor or --problem")?;
            ProblemSource::Cluedo(CluedoSource {
                tests: self.tests,
                ..cluedo
            })
        };
        Ok(ProblemRequest {
            jury: self.jury.into_options(),
            minimizes: self.minimize,
            ..self.limits.into_request(source)
        })
    }

    /// The problem of an interactor, a grader or a tester. `None` if it names none.
    pub fn into_own_request(self) -> Option<ProblemRequest> {
        let tests = self.test_set();
        let objective = self.objective();
        let options = self
            .interactor_args
            .into_options(self.manager, tests, objective);
        let source = match (self.interactor, self.grader, self.tester) {
            (Some(path), ..) => ProblemSource::Interactor { path, options },
            (_, Some(path), _) => ProblemSource::Grader { path, options },
            (.., command) => ProblemSource::Tester {
                command: command?,
                options,
            },
        };
        Some(ProblemRequest {
            jury: self.jury.into_options(),
            minimizes: self.minimize,
            ..self.limits.into_request(source)
        })
    }

    fn objective(&self) -> Objective {
        if self.minimize {
            Objective::Minimize
        } else {
            Objective::Maximize
        }
    }

    pub fn test_set(&self) -> TestSet {
        let InteractorArgs {
            input,
            generator,
            seeds,
            ..
        } = &self.interactor_args;
        TestSet {
            files: self.tests.clone(),
            inputs: input.clone(),
            generators: generator.iter().map(|command| command.0.clone()).collect(),
            seeds: seeds.clone(),
            ..TestSet::default()
        }
    }
}

/// Reads a `judge.toml`, with the typed flags in place of its keys.
pub fn read_problem_file(path: PathBuf, typed: &TypedFlags) -> Result<ProblemRequest> {
    let mut typed = typed.of::<problem_file::Keys>();
    typed.retain(|flag| flag.name != "problem");
    problem_file::read(&ProblemFile { path, typed })
}

impl InteractorArgs {
    fn into_options(
        self,
        manager: ManagerArgs,
        tests: TestSet,
        objective: Objective,
    ) -> InteractorOptions {
        let interaction = Interaction {
            passes: self.passes.unwrap_or(1),
            processes: manager.processes.unwrap_or(1),
            are_processes_stated: manager.processes.is_some(),
            accept: self.accept,
            reject: self.reject,
            score: self.score,
            ..Interaction::default()
        };
        InteractorOptions {
            convention: self.convention,
            arguments: self.interactor_arg,
            interaction,
            solution_io: manager.user_io,
            checker: self.checker,
            model: self.model,
            grader_files: GraderFiles {
                input: self.grader_input,
                output: self.grader_output,
            },
            tests,

            test_points: self.test_points,
            is_pass_fail: self.pass_fail,
            objective,
        }
    }
}

impl JuryArgs {
    pub fn into_options(self) -> JuryOptions {
        JuryOptions {
            testlib: self.testlib,
            time_limit: self.interactor_time_limit,
            language: self.interactor_lang,
        }
    }
}

impl LimitArgs {
    /// The problem of `source`, under these limits.
    pub fn into_request(self, source: ProblemSource) -> ProblemRequest {
        ProblemRequest {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            ..ProblemRequest::new(source)
        }
    }
}
