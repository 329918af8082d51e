//! Makes a problem ready to judge.
//!
//! For a problem with an interactor, that means generating its tests, building its programs, finding
//! out how they are wired, and making any answer files that are missing. It is done once, and the
//! resulting [`Engine`] is then shared by every solution and every worker.
//!
//! The engine's flow is what plays one test. A scorer is a package's own program for adding up a
//! group, and the model is a solution that the package declares to be right.

use std::path::PathBuf;
use std::time::Duration;

use cluedo_base::fault::{Result, refuse};
use cluedo_problem::grading::Grading;
use cluedo_problem::{Convention, Input, Origin, Problem, Programs, SolutionIo, lfs};
use cluedo_process::pool::{self, Pool};
use cluedo_program::{CacheEntry, Program, Source};
use tokio_util::sync::CancellationToken;

use super::Warn;
use super::limits::UnstatedLimits;
use super::scorer::Scorer;
use crate::flow::grader::Grader;
use crate::flow::interactive::Interactive;
use crate::flow::programs::{ProgramBuilder, Role, answers};
use crate::flow::{Flow, generator};

pub struct Engine {
    pub problem: Problem,
    /// The real paths of the problem's files and folders, which are never part of a solution.
    pub own_files: Vec<PathBuf>,
    /// The source of the interactor and then that of the checker, up to the first that has none.
    pub sources: Vec<Source>,
    /// Changes whenever the interactor or the checker would behave differently.
    pub(super) fingerprints: Vec<String>,
    pub(super) flow: Box<dyn Flow>,
    pub(super) scorer: Option<Scorer>,
    pub(super) limits: Option<UnstatedLimits>,
    pub warn: Warn,
    /// Keeps the tests that were generated from being removed.
    _generated_tests: Option<CacheEntry>,
    /// Keeps the answers that were made from being removed.
    _made_answers: Option<CacheEntry>,
}

/// The problem's own programs, built.
struct Built {
    interactor: Program,
    checker: Option<Program>,
    scorer: Option<Program>,
    /// The package's main solution, if it is needed to make answers or to find the wiring.
    model: Option<Program>,
}

impl Engine {
    /// For a problem whose flow needs no program of its own.
    pub fn new(problem: Problem, flow: impl Flow + 'static) -> Self {
        Self {
            own_files: own_files(&problem),
            problem,
            sources: Vec::new(),
            fingerprints: Vec::new(),
            flow: Box::new(flow),
            scorer: None,
            limits: None,
            // Only a package gives cause for a warning.
            warn: drop,
            _generated_tests: None,
            _made_answers: None,
        }
    }

    /// For a problem that has an interactor or a grader. With `vets`, one that accepts everybody is refused now,
    /// and not at the first test that it accepts.
    pub fn with_programs(
        mut problem: Problem,
        builder: ProgramBuilder,
        vets: bool,
        warn: Warn,
        pool: Pool,
        cancel: &CancellationToken,
    ) -> Result<Self> {
        if let Some(cause) = &problem.missing_tests {
            refuse!("{cause}. To play the samples alone, use `run` with --only sample");
        }
        problem.tests.iter().try_for_each(lfs::require_fetched)?;

        // Several processes cannot be given both ways to talk, so some solution must show the way.
        if problem.programs.model.is_none() && problem.programs.interaction.processes > 1 {
            problem.programs.model = problem.programs.lesser_model.clone();
        }

        let generated_tests = generator::make_tests(&mut problem, &builder, pool, cancel)?;
        if let Some(grading) = problem.programs.grading.clone() {
            return Ok(Self {
                _generated_tests: generated_tests,
                ..Self::with_grader(problem, grading, builder, warn, pool, cancel)?
            });
        }

        let built = build_programs(&problem, &builder, pool, cancel)?;
        let sources = built.sources();
        let fingerprints: Vec<_> = built.referees().map(Program::fingerprint).collect();

        let languages = builder.builder.settings.languages.clone();
        let mut flow = Interactive::new(&problem, built.interactor, built.checker, languages)?;
        let first_test = &problem.tests[0];
        pool::runtime()?.block_on(flow.check_process_count(first_test, cancel))?;
        pool::runtime()?.block_on(flow.find_wiring(first_test, built.model.as_ref(), cancel))?;

        let mut made_answers = None;
        if let Some(model) = &built.model
            && lacks_answers(&problem)
        {
            let makers = (model.fingerprint(), &fingerprints, flow.wiring());
            made_answers = Some(answers::make_missing(
                &mut problem,
                builder.builder.job(cancel),
                makers,
                pool,
                async |test, path, cancel| flow.write_answer(test, model, path, cancel).await,
            )?);
        }
        if vets {
            pool::runtime()?.block_on(flow.vet(cancel))?;
        }

        Ok(Self {
            sources,
            fingerprints,
            scorer: built.scorer.map(Scorer::new),
            limits: Some(UnstatedLimits::new(builder, warn)),
            warn,
            _generated_tests: generated_tests,
            _made_answers: made_answers,
            ..Self::new(problem, flow)
        })
    }

    /// The grader itself is built with each solution.
    fn with_grader(
        mut problem: Problem,
        grading: Grading,
        builder: ProgramBuilder,
        warn: Warn,
        pool: Pool,
        cancel: &CancellationToken,
    ) -> Result<Self> {
        let mut checker = None;
        if let Some(path) = &problem.programs.checker {
            let building = builder.build(Role::Checker, path, &problem, cancel);
            checker = Some(pool::runtime()?.block_on(building)?);
        }

        let fingerprints = checker.iter().map(Program::fingerprint).collect();
        let languages = builder.builder.settings.languages.clone();
        let flow = Grader::new(&problem, grading, checker, languages);
        let mut made_answers = None;
        if let Some(path) = &problem.programs.model
            && lacks_answers(&problem)
        {
            let building = builder.build(Role::Solution, path, &problem, cancel);
            let model = pool::runtime()?.block_on(building)?;
            made_answers = Some(answers::make_missing(
                &mut problem,
                builder.builder.job(cancel),
                model.fingerprint(),
                pool,
                async |test, path, cancel| flow.write_answer(test, &model, path, cancel).await,
            )?);
        }

        Ok(Self {
            fingerprints,
            limits: Some(UnstatedLimits::new(builder, warn)),
            warn,
            _made_answers: made_answers,
            ..Self::new(problem, flow)
        })
    }

    /// The time limit that replaces the solution's own, as far as that is known by now.
    pub(super) fn time_limit(&self, solution: &Program) -> Option<Duration> {
        self.limits.as_ref()?.time(&self.problem, solution)
    }
}

impl Built {
    fn referees(&self) -> impl Iterator<Item = &Program> {
        [&self.interactor].into_iter().chain(&self.checker)
    }

    fn sources(&self) -> Vec<Source> {
        self.referees()
            .map_while(|program| program.source.clone())
            .collect()
    }
}

/// Builds them all at once.
fn build_programs(
    problem: &Problem,
    builder: &ProgramBuilder,
    pool: Pool,
    cancel: &CancellationToken,
) -> Result<Built> {
    let programs = &problem.programs;
    let referee = if programs.interaction.is_tester {
        Role::Tester
    } else {
        Role::Interactor
    };
    let needs_model = lacks_answers(problem) || programs.solution_io == SolutionIo::Unstated;
    let model = if needs_model { &programs.model } else { &None };

    let wanted = [
        (referee, &programs.interactor),
        (Role::Checker, &programs.checker),
        (Role::Scorer, &programs.scorer),
        (Role::Solution, model),
    ];
    let built = pool.map(wanted.into_iter(), cancel, async |&(role, path), cancel| {
        let Some(path) = path else { return Ok(None) };
        Ok(Some(builder.build(role, path, problem, cancel).await?))
    })?;

    let Ok([Some(interactor), checker, scorer, model]) = <[_; 4]>::try_from(built) else {
        unreachable!("the problem has an interactor")
    };
    Ok(Built {
        interactor,
        checker,
        scorer,
        model,
    })
}

/// A testlib interactor, a checker and a grader's output need each test's answer, which a package's
/// own tool makes with the main solution.
fn lacks_answers(problem: &Problem) -> bool {
    let programs = &problem.programs;
    let needs_answers = match programs.convention {
        _ if programs.grading.is_some() => true,
        Convention::Testlib => true,
        Convention::Cms => programs.checker.is_some(),
        _ => false,
    };
    needs_answers && problem.tests.iter().any(|test| test.answer.is_none())
}

fn own_files(problem: &Problem) -> Vec<PathBuf> {
    let Programs {
        interactor,
        checker,
        scorer,
        model,
        ..
    } = &problem.programs;
    let mut files = Vec::new();

    for program in [interactor, checker, scorer, model].into_iter().flatten() {
        files.extend(program.canonicalize().ok());
    }
    if let Some(package) = &problem.package {
        files.push(package.place.clone());
    }
    for path in &problem.other_files {
        files.extend(path.canonicalize().ok());
    }
    for test in &problem.tests {
        files.extend(test.answer.clone());
        if let Input::File(path) = &test.input {
            files.push(path.clone());
        } else if let Origin::File(path) = &test.origin {
            files.extend(path.canonicalize().ok());
        }
    }
    files
}
