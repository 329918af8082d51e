//! A task of tcframe, the tool of the TLX judge. It is only read.
//!
//! Its interactor is called a communicator. A task without one may have a grader, which `linked` reads.
//!
//! A test's name ends with the number of its test group and its own, as in `task_2_5.in`, and each test
//! group counts in some subtasks. Those are stated in `config.json`, or else in `spec.cpp`, the source
//! from which tcframe makes the tests.

mod config;
mod linked;
mod spec;

use std::path::{Path, PathBuf};
use std::time::Duration;

use cluedo_base::fault::{Result, refuse, require};
use cluedo_base::text::{self, regex};
use cluedo_base::units::Bytes;

use self::linked::Linked;
pub use self::linked::way_to_pass_or_fail;
use super::folder::Folder;
use super::test_set::TestSet;
use super::{cms, shape};
use crate::group::{Awards, Combine, Group, Member, Worth};
use crate::{Convention, Input, Origin, Problem, Test};

const COMMUNICATOR: &str = "communicator";
const SETTINGS: [&str; 2] = [config::FILE, spec::FILE];

/// Its authors count on a large stack, as a solution does.
pub const MAKING_TESTS: &str = "`tcframe build` and `(ulimit -s unlimited; ./runner)`";
pub const INSTALLING: &str = "To get tcframe, clone github.com/ia-toki/tcframe, set TCFRAME_HOME to the clone, and add its scripts/ to PATH";

const TESTS: &str = "tc";
const ZIPS: [&str; 4] = [
    "tc.zip",
    "testcases.zip",
    "generated/tc.zip",
    "generated/testcases.zip",
];

/// What a task states about itself.
#[derive(Default)]
struct Stated {
    time_limit: Option<Duration>,
    memory_limit: Option<Bytes>,
    /// Of each subtask. A task in the style of the ICPC has none.
    points: Vec<f64>,
    /// The subtasks in which each sample counts. They are numbered from 1.
    samples: Vec<Vec<usize>>,
    /// The same for each test group.
    test_groups: Vec<Vec<usize>>,
    /// Each test group is one test, whose name ends with the group's number.
    joins_cases: bool,
}

enum Referee {
    Communicator(PathBuf),
    Grader(Linked),
}

impl Referee {
    fn find(folder: &Folder) -> Result<Option<Self>> {
        match cms::named(folder, "", COMMUNICATOR)? {
            Some(path) => Ok(Some(Self::Communicator(path))),
            None => Ok(Linked::find(folder).map(Self::Grader)),
        }
    }

    fn how_to_make_tests(&self) -> String {
        let first_step = match self {
            Self::Communicator(_) => String::new(),
            Self::Grader(linked) => format!("`{}`, ", linked.command_for_model()),
        };
        format!(
            "tcframe must make the tests from spec.cpp, by {first_step}{MAKING_TESTS} in the task. {INSTALLING}"
        )
    }
}

/// A quick look, which may be wrong either way.
pub fn seems_to_be_in(folder: &Path) -> bool {
    let communicator = folder.join(COMMUNICATOR).with_extension("cpp");
    communicator.exists() && SETTINGS.iter().any(|file| folder.join(file).exists())
}

/// Whether the folder is a task of any type, even one that `read` does not take.
pub fn is_task(folder: &Folder) -> Result<bool> {
    Ok(spec::source(folder)?.contains("tcframe") || config::read(folder)?.is_some())
}

/// `None` for any other folder, and for a task whose subtasks cannot be read.
pub fn read(folder: &Folder) -> Result<Option<Problem>> {
    if !SETTINGS.iter().any(|file| folder.has(file)) {
        return Ok(None);
    }
    let Some(referee) = Referee::find(folder)? else {
        return Ok(None);
    };
    let Some(stated) = stated(folder)? else {
        return Ok(None);
    };
    shape::check(folder.root())?;

    let advice = referee.how_to_make_tests();
    let mut problem = match referee {
        Referee::Communicator(path) => Problem::new(folder.name(), Convention::Tcframe, path),
        Referee::Grader(linked) => linked.into_problem(folder)?,
    };
    problem.time_limit = stated.time_limit;
    problem.memory_limit = stated.memory_limit;

    if let Some(place) = place_of_tests(folder)? {
        problem.tests = tests_in(place)?;
        refuse_unfinished(&problem.tests)?;
        // A sample that is in no subtask need not keep the task's constraints.
        problem
            .tests
            .retain(|test| stated.subtasks_of(&test.name) != Some(&[]));
        problem.scoring = stated.scoring(&problem.tests)?;
    } else {
        problem.tests = samples(folder)?;
        require!(!problem.tests.is_empty(), "{advice}");
        problem.scoring.members = Member::tests(0..problem.tests.len(), &Worth::passing());
        problem.missing_tests = Some(advice);
    }
    problem.set_worths();
    Ok(Some(problem))
}

fn stated(folder: &Folder) -> Result<Option<Stated>> {
    let source = spec::source(folder)?;
    let stated = config::read(folder)?.or_else(|| spec::stated(&source));
    Ok(stated.map(|stated| Stated {
        joins_cases: spec::joins_cases(&source),
        ..stated
    }))
}

fn place_of_tests(folder: &Folder) -> Result<Option<PathBuf>> {
    if !folder.list(TESTS)?.is_empty() {
        return folder.find(TESTS).map(Some);
    }
    let Some(zip) = ZIPS.iter().find(|zip| folder.has(zip)) else {
        return Ok(None);
    };

    let unpacked = folder.unpack(zip)?;
    shape::check(unpacked.root())?;
    Ok(Some(unpacked.root().to_owned()))
}

fn tests_in(place: PathBuf) -> Result<Vec<Test>> {
    let set = TestSet {
        files: vec![place],
        ..TestSet::default()
    };
    let mut tests = set.tests()?;
    for test in &mut tests {
        test.origin = Origin::Suite;
    }
    Ok(tests)
}

/// A runner that crashes leaves an empty test, and does not make those that follow it.
fn refuse_unfinished(tests: &[Test]) -> Result<()> {
    let is_empty = |test: &Test| match &test.input {
        Input::File(path) => path.metadata().is_ok_and(|file| file.len() == 0),
        _ => false,
    };
    let empty: Vec<_> = tests.iter().filter(|test| is_empty(test)).collect();
    match empty[..] {
        [only] if tests.len() > 1 => refuse!(
            "test {} is empty, as when tcframe's runner crashes; make the tests again, by {MAKING_TESTS}",
            only.name
        ),
        _ => Ok(()),
    }
}

/// Those that `spec.cpp` spells out.
fn samples(folder: &Folder) -> Result<Vec<Test>> {
    let inputs = spec::sample_inputs(&spec::source(folder)?);
    let mut tests = Vec::new();
    for (input, number) in inputs.iter().zip(1..) {
        let name = format!("sample_{number}");
        let file = folder.make(format!("{name}.in"), input.as_bytes())?;
        tests.push(Test::new(name, Input::File(file)));
    }
    Ok(tests)
}

impl Stated {
    fn scoring(&self, tests: &[Test]) -> Result<Group> {
        if self.points.is_empty() {
            let members = Member::tests(0..tests.len(), &Worth::of(100.0));
            return Ok(Group::pass_fail(members));
        }

        let mut members = vec![Vec::new(); self.points.len()];
        for (index, test) in tests.iter().enumerate() {
            let Some(subtasks) = self.subtasks_of(&test.name) else {
                refuse!("the task has no test group for {}", text::name(&test.name))
            };
            for &number in subtasks {
                let Some(own) = members.get_mut(number.wrapping_sub(1)) else {
                    refuse!("a test group counts in subtask {number}, which has no points")
                };
                own.push(index);
            }
        }

        let mut scoring = Group::default();
        for ((tests, &points), number) in members.into_iter().zip(&self.points).zip(1..) {
            let name = format!("subtask {number}");
            require!(!tests.is_empty(), "{name} has no tests");
            let group = subtask(name, points, tests);
            scoring.members.push(Member::Group(group));
        }
        Ok(scoring)
    }

    fn subtasks_of(&self, test: &str) -> Option<&[usize]> {
        // The joined cases of a group are all in the subtasks of the first.
        let case = if self.joins_cases { "_1" } else { "" };
        let name = format!("{test}{case}");
        let parts = regex!(r"(?:^|[_/])(sample|\d+)_(\d+)$").captures(&name)?;
        let (list, number) = match &parts[1] {
            "sample" => (&self.samples, &parts[2]),
            group => (&self.test_groups, group),
        };
        let index = number.parse::<usize>().ok()?.checked_sub(1)?;
        list.get(index).map(Vec::as_slice)
    }
}

/// A subtask is worth its worst test, and never more than its own points.
fn subtask(name: String, points: f64, tests: Vec<usize>) -> Group {
    let worth = Worth {
        awards: Awards::Capped,
        ..Worth::of(points)
    };
    Group {
        members: Member::tests(tests, &worth),
        combine: Combine::Min,
        ..Group::subtask(name, points, [])
    }
}
