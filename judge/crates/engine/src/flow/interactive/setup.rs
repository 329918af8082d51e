//! What is found out or made once, before any solution is judged.
//!
//! A package may leave things unsaid that its host knows: how many processes a CMS manager wants,
//! how a stub talks to it, and what the answers to the tests are. Each is found by running the
//! package's own programs.
//!
//! The host is the contest system, and a manager is CMS's interactor. A stub is code that a package
//! adds to a solution, such as a main program. The model solution is one that the package declares to
//! be right.

use std::fs::{self, File};
use std::hash::Hash;
use std::io;
use std::path::Path;

use cluedo_base::archive;
use cluedo_base::fault::{Blame, Fault, Result, refuse, require};
use cluedo_base::flag::Flag;
use cluedo_problem::{Convention, SolutionIo, Test};
use cluedo_program::Program;
use tokio_util::sync::CancellationToken;

use super::checks::{fifo_order, process_count, stand_in};
use super::round::Round;
use super::{Interactive, explain, without_live_log};
use crate::flow::convention::{STDOUT, TESTLIB_OUTPUT};
use crate::flow::workdir::WorkDir;
use crate::flow::{Play, Record, Transcript};

/// The ways in which a stub may talk to its manager.
const WAYS: [SolutionIo; 2] = [SolutionIo::Standard, SolutionIo::Fifos];

const CANNOT_READ: &str = "cannot read the answer that the model solution made";

impl Interactive {
    /// Refuses a CMS manager that is for several processes, if nobody said how many.
    pub async fn check_process_count(&self, test: &Test, cancel: &CancellationToken) -> Result<()> {
        let referee = &self.referee;
        if referee.convention != Convention::Cms || referee.interaction.are_processes_stated {
            return Ok(());
        }
        let round = Round::new(referee, test, cancel)?;
        without_live_log(process_count::require_one(&round)).await
    }

    /// Finds out how a stub and its manager talk: which way the FIFOs run and, if the package does
    /// not say, whether the model solution works with them or without.
    pub async fn find_wiring(
        &mut self,
        test: &Test,
        model: Option<&Program>,
        cancel: &CancellationToken,
    ) -> Result<()> {
        match self.solution_io {
            SolutionIo::Standard => {}
            SolutionIo::StandardOnCms => {
                let round = Round::new(&self.referee, test, cancel)?;
                without_live_log(fifo_order::require_order_of_cms(&round)).await?;
            }
            SolutionIo::AssumedStandard | SolutionIo::Fifos | SolutionIo::Unstated => {
                let mut round = Round::new(&self.referee, test, cancel)?;
                round.timeout = Some(stand_in::TIMEOUT);
                self.referee.reverses_fifos =
                    without_live_log(fifo_order::are_reversed(&round)).await?;
            }
        }
        if self.solution_io != SolutionIo::Unstated {
            return Ok(());
        }

        if let Some(model) = model {
            return self.find_solution_io(Play::new(model, test, cancel)).await;
        }
        // The names of the FIFOs would stand where a stub may look for its process's number.
        require!(
            self.referee.interaction.processes == 1,
            "the package does not say how its stubs talk, and has no solution that shows it; state `user_io`, or add {}",
            Flag::UserIo
        );
        Ok(())
    }

    /// What an option can change in how a solution is connected.
    pub fn wiring(&self) -> impl Hash {
        (self.solution_io, self.referee.interaction.processes)
    }

    /// Settles on the first way of talking in which the model solution passes the test.
    async fn find_solution_io(&mut self, play: Play<'_>) -> Result<()> {
        let lacks_answer = self.referee.checker.is_some() && play.test.answer.is_none();
        if lacks_answer {
            return self.find_solution_io_by_own_answers(play).await;
        }

        let mut causes = Vec::new();
        for solution_io in WAYS {
            self.solution_io = solution_io;
            match self.failure_of_model(play).await? {
                Some(cause) => causes.push(cause),
                None => return Ok(()),
            }
        }
        Err(fails_both_ways(play.test, &causes))
    }

    /// The checker needs an answer, so the model makes one each way. One that is made the wrong way
    /// records a failure, which a checker may take as right. So the ways that pass must agree.
    async fn find_solution_io_by_own_answers(&mut self, play: Play<'_>) -> Result<()> {
        let folder = WorkDir::new()?;
        let path = folder.path().join("answer");
        let test = &Test {
            answer: Some(path.clone()),
            ..play.test.clone()
        };

        let mut causes = Vec::new();
        let mut passes = Vec::new();
        for solution_io in WAYS {
            self.solution_io = solution_io;
            let mut cause = without_live_log(self.try_to_write_answer(play, &path)).await?;
            if cause.is_none() {
                cause = self.failure_of_model(Play { test, ..play }).await?;
            }
            match cause {
                Some(cause) => causes.push(cause),
                None => passes.push((solution_io, fs::read(&path).or_setup(CANNOT_READ)?)),
            }
        }

        let Some((solution_io, answer)) = passes.first() else {
            return Err(fails_both_ways(play.test, &causes));
        };
        require!(
            passes.iter().all(|(_, other)| other == answer),
            "the package does not say how its stubs talk, and has no answer that shows it; state `user_io`, or add {}",
            Flag::UserIo
        );
        self.solution_io = *solution_io;
        Ok(())
    }

    async fn failure_of_model(&self, play: Play<'_>) -> Result<Option<String>> {
        let mut unsaved = Transcript::default();
        let result = without_live_log(self.play_round(play, Record::Never, &mut unsaved)).await?;
        Ok(result.cause.is_some().then(|| explain::message(&result)))
    }

    /// Writes at `path` what the interactor writes for the main solution.
    pub async fn write_answer(
        &self,
        test: &Test,
        main: &Program,
        path: &Path,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let play = Play::new(main, test, cancel);
        if let Some(cause) = self.try_to_write_answer(play, path).await? {
            refuse!(
                "test {} has no answer, and the main solution fails it: {cause}",
                test.name
            );
        }
        Ok(())
    }

    /// Says why the solution failed, if it did.
    async fn try_to_write_answer(&self, play: Play<'_>, path: &Path) -> Result<Option<String>> {
        let mut round = Round::new(&self.referee, play.test, play.cancel)?;
        round.checker = None;
        let spec = self.solution_spec(play)?;
        let result = round.play(&spec, &mut Transcript::default()).await?;
        if result.cause.is_some() {
            return Ok(Some(explain::message(&result)));
        }

        let output = match self.referee.convention {
            Convention::Cms => STDOUT,
            _ => TESTLIB_OUTPUT,
        };
        copy_output(&round.workdir, output, path).or_setup(archive::CANNOT_WRITE)?;
        Ok(None)
    }
}

/// `causes` has one for each of [`WAYS`].
fn fails_both_ways(test: &Test, causes: &[String]) -> Fault {
    Fault::Setup(format!(
        "the package does not say how its stubs talk, and its model solution fails test {} both ways. With stdin and stdout: {}\n\
        If you know the way, add {} std_io or fifo_io.",
        test.name,
        causes.join(". With FIFOs: "),
        Flag::UserIo
    ))
}

fn copy_output(workdir: &WorkDir, name: &str, path: &Path) -> io::Result<()> {
    let mut answer = File::create(path)?;
    // An interactor that wrote no output leaves an empty answer.
    if let Ok(mut output) = workdir.open(name) {
        io::copy(&mut output, &mut answer)?;
    }
    Ok(())
}
