//! Builds a problem's own programs. A failure to do so is never the solution's fault.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use crate::fault::{Fault, Result};
use crate::flag::Flag;
use crate::problem::Problem;
use crate::program::{Builder, Part, Program, Reader, Source, Stubs, Submission};
use crate::text;

pub const TESTLIB: &str = "testlib.h";

/// What a program is to the problem.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Role {
    #[error("interactor")]
    Interactor,
    #[error("checker")]
    Checker,
    #[error("grader")]
    Scorer,
    #[error("main solution")]
    MainSolution,
}

pub struct ProgramBuilder {
    pub builder: Builder,
    /// For a source that has no testlib.h beside it.
    pub testlib: Option<PathBuf>,
}

impl ProgramBuilder {
    /// Reads a program with the files beside it that it includes, imports or opens, and offers it
    /// testlib.
    async fn read(&self, path: &Path, cancel: &CancellationToken) -> Result<Submission> {
        let reader = Reader { settings: &self.builder.settings, is_solution: false, excluded: &[] };
        let mut submission = reader.read(path).map_err(Fault::setup)?;
        let testlib = self.testlib.as_ref().map(|path| Part::read(path, TESTLIB)).transpose()?;
        match &mut submission {
            Submission::Source(source) => {
                let mut added = self.builder.job(cancel).beside(source).await?;
                let lacks_it = source.language.is_c_family()
                    && !added.iter().any(|file| file.name.ends_with(TESTLIB));
                added.extend(testlib.filter(|_| lacks_it));
                source.add_companions(&added);
            }
            Submission::Several(parts)
                if !parts.own.iter().any(|it| it.name.ends_with(TESTLIB)) =>
            {
                parts.added.extend(testlib);
            }
            _ => {}
        }
        Ok(submission)
    }

    pub async fn build(
        &self,
        role: Role,
        path: &Path,
        problem: &Problem,
        cancel: &CancellationToken,
    ) -> Result<Program> {
        let built = async {
            if crate::program::is_scripted(path) {
                return self.builder.job(cancel).scripted(path).await;
            }
            let mut submission = self.read(path, cancel).await?;
            problem.constants.apply_to(&mut submission);
            let stubs = |source: &Source| match role {
                Role::MainSolution => super::stubs(problem, source, None),
                _ => Ok(Stubs::default()),
            };
            self.builder.job(cancel).build(&submission, &stubs).await
        };
        let mut program = built.await.map_err(|fault| match fault {
            Fault::Solution(error) if error.diagnostics.as_deref().is_some_and(lacks_testlib) => {
                Fault::Setup(format!(
                    "{} includes {TESTLIB}, which is not beside it. Put it there, or name it with {}; it is published at https://github.com/MikeMirzayanov/testlib",
                    text::name(path),
                    Flag::Testlib
                ))
            }
            Fault::Solution(error) => Fault::Setup(format!(
                "the {role} {}\n{}",
                error.message,
                error.diagnostics.unwrap_or_default()
            )),
            other => other.about(format!("the {role}")),
        })?;
        tracing::debug!("the {role} is {}", text::name(path));
        program.spec.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
        (program.spec.is_submitted, program.spec.is_interactor) = (false, true);
        Ok(program)
    }
}

/// Whether GCC or Clang says that testlib.h is missing.
fn lacks_testlib(diagnostics: &str) -> bool {
    [": No such file", "' file not found"]
        .iter()
        .any(|end| diagnostics.contains(&format!("{TESTLIB}{end}")))
}
