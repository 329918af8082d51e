//! A problem as a value, whether Cluedo, the flags or a package made it.
//!
//! A `Problem` holds the tests, the tree of groups that scores them, the programs that judge a
//! solution, and the limits. The readers in `format` make one, and the engine plays it without knowing
//! its format. Nothing in this crate builds or runs a program.
//!
//! A host is the contest system that a package is for. The referee is whatever answers the solution:
//! an interactor, or code in the judge, as for the built-in problem Cluedo.

pub mod additions;
pub mod building;
pub mod declared;
pub mod format;
pub mod grading;
pub mod group;
pub mod interaction;
pub mod lfs;
pub mod library;
mod outcome;
pub mod policy;
pub mod publication;
pub mod tokens;
pub mod validator;
mod warning;
mod worth;

use std::cmp::Ordering;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use additions::{Additions, Constants};
use building::Building;
use cluedo_base::fault::{Result, require};
use cluedo_base::flag::Flag;
use cluedo_base::text;
use cluedo_base::units::Bytes;
use declared::{Declared, Rule, TimeRule, covers};
use group::{Combine, Group, Worth};
use interaction::Interaction;
pub use outcome::{Award, HostVerdict, Outcome, Verdict};
use policy::{PartialGroups, Policy};
use tempfile::TempDir;
pub use warning::Warning;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub tests: Vec<Test>,
    /// The tests that the user did not choose.
    pub left_out: Vec<Test>,
    pub scoring: Group,
    pub objective: Objective,
    /// The score is rounded to so many decimals.
    pub decimals: Option<usize>,
    /// Set unless the tests are the problem's whole suite.
    pub coverage: Option<Coverage>,
    /// Set if the package has only its samples. The text says how the secret tests are made.
    pub missing_tests: Option<String>,
    /// What is joined to each test that a generator makes.
    pub wrapping: Wrapping,
    /// The seed of the random tests, if there are any.
    pub seed: Option<u64>,
    /// The problem's own word for a query, if its referee counts them.
    pub query_noun: Option<&'static str>,
    pub programs: Programs,
    pub building: Building,
    pub additions: Additions,
    pub constants: Constants,
    pub time_limit: Option<Duration>,
    /// Once the tests have taken so long together, the host fails the rest without playing them.
    pub total_time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    /// How the format works out a time limit that the package does not state.
    pub time_rule: Option<TimeRule>,
    pub solutions: Vec<Declared>,
    pub validators: Vec<validator::Validator>,
    pub policy: Policy,
    /// What its reader noticed, for the command line to print.
    pub warnings: Vec<Warning>,
    /// Where its files are. Decisions read `policy`, and never this.
    pub package: Option<Package>,
    /// The system that its package was made for.
    pub host: Option<format::System>,
    /// Its other files that no package holds, such as its settings, or what its package links to.
    pub other_files: Vec<PathBuf>,
    /// Only a problem that is being exported has one.
    pub publication: Option<publication::Publication>,
}

/// Which of two scores is the better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Objective {
    #[default]
    Maximize,
    Minimize,
}

impl Objective {
    /// A number that is greater for the better score.
    pub fn merit(self, score: f64) -> f64 {
        match self {
            Self::Maximize => score,
            Self::Minimize => 0.0 - score,
        }
    }
}

/// The programs that judge a solution. A problem whose referee is part of the judge has none.
#[derive(Default)]
pub struct Programs {
    pub interactor: Option<PathBuf>,
    pub convention: Convention,
    /// Nobody named the convention, so the interactor must show that it can reject under it.
    pub is_convention_assumed: bool,
    /// Words to use in place of the convention's arguments. `{test}` or `{input}`, and `{answer}`, are the test's
    /// files, `{seed}` is its seed, and `{solution}` is the command that a tester runs.
    pub arguments: Option<Vec<String>>,
    pub interaction: Interaction,
    /// Set for a task with a grader, which has no interactor.
    pub grading: Option<grading::Grading>,
    pub solution_io: SolutionIo,
    /// The host turns off the C library's buffer on this program's output, so it need not flush.
    pub is_interactor_unbuffered: bool,
    pub is_solution_unbuffered: bool,
    /// Kattis's legacy format lets an interactor write a score when it rejects. The newer ones forbid that.
    pub may_score_rejection: bool,
    /// Runs after a testlib interactor has accepted, after a CMS manager in its place, or on a grader's output.
    pub checker: Option<PathBuf>,
    /// Set for a problem of omegaUp, whose interactor only writes an output, as under `Runjury`.
    pub output_rule: Option<tokens::OutputRule>,
    /// The package's own grader, which scores the groups that have `Combine::Custom`.
    pub scorer: Option<PathBuf>,
    /// A solution that is right. It makes the answers that the tests lack, and shows how stubs talk.
    pub model: Option<PathBuf>,
    /// A solution that may be right for some subtasks only.
    pub lesser_model: Option<PathBuf>,
    pub testlib: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    /// What the host gives the interactor beyond the solution's time limit, if the package says.
    pub extra_time: Option<Duration>,
    pub memory_limit: Option<Bytes>,
}

/// How a solution reaches the interactor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
pub enum SolutionIo {
    #[default]
    Standard,
    /// The same, for a task that CMS will run. Its manager must open the FIFOs in CMS's order.
    StandardOnCms,
    /// The same, because the user did not say. A solution that wants FIFOs is refused.
    AssumedStandard,
    /// It gets the names of two FIFOs as arguments.
    Fifos,
    /// The package does not say which of the two its stubs use.
    Unstated,
}

/// Where a problem was read from.
pub struct Package {
    /// The real path of the folder or the zip that the user named.
    pub place: PathBuf,
    /// Keeps the files that were unpacked or made from being removed.
    pub _temporary: Vec<TempDir>,
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    /// Its names in the other groups that share it.
    pub aliases: Vec<String>,
    pub input: Input,
    pub answer: Option<PathBuf>,
    /// For the interactor, after those of its convention.
    pub arguments: Vec<String>,
    pub origin: Origin,
    /// What it can earn in the first group where it earns anything.
    pub worth: Worth,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Input {
    /// The path is absolute.
    File(PathBuf),
    Seed(u64),
    /// The test is this text, with the seed in place of each `{seed}`.
    Text {
        template: Arc<str>,
        seed: u64,
    },
    /// Its index among the tests of a built-in referee.
    Held(usize),
    /// A generator makes its file before any solution is judged.
    Made(Recipe),
}

/// How a generator makes a test.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub generator: PathBuf,
    pub arguments: Vec<String>,
    /// The file in which it leaves the test, if it does not print it.
    pub file: Option<String>,
}

/// The text before and after a test, with which a grader tells the jury's input from a forged one.
#[derive(Default, Hash)]
pub struct Wrapping {
    pub header: String,
    pub footer: String,
}

impl Problem {
    pub fn new(name: String, convention: Convention, interactor: PathBuf) -> Self {
        let programs = Programs {
            convention,
            interactor: Some(interactor),
            ..Programs::default()
        };
        Self {
            name,
            programs,
            ..Self::default()
        }
    }

    /// A task of CMS whose type is Batch, with a grader.
    pub fn with_grader(
        name: String,
        files: grading::GraderFiles,
        checker: Option<PathBuf>,
    ) -> Self {
        let grading = grading::Grading {
            comparison: grading::Comparison::Lines,
            files,
            is_sample: false,
        };
        let programs = Programs {
            convention: Convention::Cms,
            grading: Some(grading),
            checker,
            ..Programs::default()
        };
        Self {
            name,
            programs,
            ..Self::default()
        }
    }

    /// Records where its files are, and gives it the policy of a package.
    pub fn set_package(&mut self, package: Package) {
        self.policy = Policy::of_package(&package.place);
        self.package = Some(package);
    }

    /// Makes a lower score the better one. Full marks would then be the worst score, so there may be none.
    pub fn minimize(&mut self) -> Result<()> {
        self.scoring.remove_caps();
        require!(
            self.scoring.out_of().is_none(),
            "a lower score can be better only where tests are scored with no maximum, as by {} without {}",
            Flag::Score,
            Flag::TestPoints
        );
        self.objective = Objective::Minimize;
        Ok(())
    }

    pub fn has_sample_grader(&self) -> bool {
        let grading = self.programs.grading.as_ref();
        grading.is_some_and(|grading| grading.is_sample)
    }

    pub fn test_names(&self) -> Vec<String> {
        self.tests.iter().map(|test| test.name.clone()).collect()
    }

    /// Gives a package the number of processes that the user typed.
    pub fn state_processes(&mut self, count: usize) -> Result<()> {
        let flag = Flag::Processes;
        let has_manager =
            self.programs.convention == Convention::Cms && self.programs.grading.is_none();
        require!(
            has_manager,
            "{flag} is only for a package that has a CMS manager"
        );

        let interaction = &mut self.programs.interaction;
        require!(
            !interaction.are_processes_stated || interaction.processes == count,
            "{flag} {count} contradicts the package, which states {}",
            interaction.processes
        );
        interaction.state_processes(Some(count));
        Ok(())
    }

    /// Keeps the tests whose names start with `prefix`, of which there must be one.
    pub fn keep_only(&mut self, prefix: &str) -> Result<()> {
        require!(
            self.tests.iter().any(|test| test.has_prefix(prefix)),
            "no test's name starts with {}; there are {}",
            text::quote(prefix.as_bytes()),
            self.test_names()[..self.tests.len().min(20)].join(", ")
        );

        let mut new_indices = Vec::new();
        self.left_out.clear();
        for test in std::mem::take(&mut self.tests) {
            if test.has_prefix(prefix) {
                new_indices.push(Some(self.tests.len()));
                self.tests.push(test);
            } else {
                new_indices.push(None);
                self.left_out.push(test);
            }
        }

        if self.policy.partial_groups == PartialGroups::EarnNothing {
            self.scoring.withhold_incomplete(&new_indices);
        }
        self.scoring.retain(&new_indices);

        let played = self.tests.len();
        self.coverage = match self.coverage {
            Some(Coverage::Part { of, .. }) => Some(Coverage::Part { played, of }),
            None if played < new_indices.len() => Some(Coverage::Part {
                played,
                of: new_indices.len(),
            }),
            other => other,
        };

        // A user who chooses among the samples knows that they are not the whole suite.
        if self.missing_tests.take().is_some() {
            self.scoring.combine = Combine::IfAccepted(Some(0.0));
            self.coverage = Some(Coverage::Samples);
        }
        Ok(())
    }

    /// Makes the test of this name the first to be played. The score does not change.
    pub fn play_first(&mut self, name: &str) {
        let Some(first) = self.tests.iter().position(|test| test.name == name) else {
            return;
        };
        self.tests[..=first].rotate_right(1);

        let new_indices: Vec<_> = (0..self.tests.len())
            .map(|index| match index.cmp(&first) {
                Ordering::Less => Some(index + 1),
                Ordering::Equal => Some(0),
                Ordering::Greater => Some(index),
            })
            .collect();
        self.scoring.retain(&new_indices);
        self.scoring.put_first(0);
    }

    /// Gives each test its worth in the first group where it has any.
    pub fn set_worths(&mut self) {
        for (test, worth) in self.scoring.tests() {
            if self.tests[test].worth.accepted == 0.0 {
                self.tests[test].worth = worth.clone();
            }
        }
    }
}

impl Test {
    pub fn new(name: String, input: Input) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            input,
            answer: None,
            arguments: Vec::new(),
            origin: Origin::Suite,
            worth: Worth::default(),
        }
    }

    /// Whether one of its names is in the rule's scope.
    pub fn is_under(&self, rule: &Rule) -> bool {
        rule.scope
            .as_ref()
            .is_none_or(|scope| self.names().any(|name| covers(scope, name)))
    }

    fn has_prefix(&self, prefix: &str) -> bool {
        self.names().any(|name| name.starts_with(prefix))
    }

    /// Its name, and then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }
}

/// How an interactor is started, and how it reports a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Convention {
    #[default]
    Plain,
    Testlib,
    Kattis,
    Cms,
    /// DMOJ's own: exit 0 accepts, and exit 1 rejects.
    Dmoj,
    /// As testlib's, but the ruling is read from stderr, and points are a share or a percentage.
    Hydro,
    /// DOMjudge's older one: the interactor only writes an output, which is then judged as a batch
    /// solution's would be.
    Runjury,
    /// The first line on stderr is `AC`, `WA` or `OK`. After `OK`, the next has points or a percentage.
    Tcframe,
    /// The same words on stdout, from tcframe's checker of a grader's output.
    TcframeScorer,
}

/// Where a test came from, so that it can be asked for again.
#[derive(Debug, Clone)]
pub enum Origin {
    Suite,
    File(PathBuf),
    Seed(u64),
    /// Other tests are played with this seed too, so it takes the test's name as well.
    SharedSeed(u64),
    /// Typed out, case by case.
    Cases(Vec<String>),
}

impl Origin {
    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Seed(seed) | Self::SharedSeed(seed) => Some(*seed),
            Self::Suite | Self::File(_) | Self::Cases(_) => None,
        }
    }

    /// For a test that its seed alone no longer chooses.
    pub fn share_seed(&mut self) {
        if let Self::Seed(seed) = *self {
            *self = Self::SharedSeed(seed);
        }
    }
}

/// Why a result does not stand for the whole suite.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum Coverage {
    #[error("only part of the suite: {played} of its {of} tests")]
    Part { played: usize, of: usize },
    #[error("only your own cases, not the whole suite")]
    OwnTests,
    #[error("only the samples, not the whole suite")]
    Samples,
    #[error("only the attachment's examples, not the contest's score")]
    Examples,
}
