//! Builds a problem's own programs. A failure to do so is never the solution's fault.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::definition::Definition;
use crate::fault::{Fault, Result};
use crate::flag::Flag;
use crate::program::{Builder, Companion, Program, Reader, Source, Stubs, Submission, imports};
use crate::text;

pub const TESTLIB: &str = "testlib.h";

/// What a program is to the problem.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Interactor,
    Checker,
    Grader,
    MainSolution,
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Interactor => "interactor",
            Self::Checker => "checker",
            Self::Grader => "grader",
            Self::MainSolution => "main solution",
        })
    }
}

pub struct ProgramBuilder {
    pub builder: Builder,
    /// For a source that has no testlib.h beside it.
    pub testlib: Option<PathBuf>,
}

impl ProgramBuilder {
    /// A source comes with the files beside it that it includes or imports.
    pub fn read(&self, path: &Path) -> Result<Submission> {
        let reader =
            Reader { settings: &self.builder.settings, is_called_by_stub: None, excluded: &[] };
        let mut submission = reader.read(path).map_err(|fault| Fault::Setup(fault.to_string()))?;
        if let Submission::Source(source) = &mut submission {
            let beside = source.path.iter().flat_map(|path| imports::beside(path));
            let mut added = beside
                .map(|path| Companion::read(&path, path.file_name().unwrap_or_default()))
                .collect::<Result<Vec<_>>>()?;
            let has_testlib =
                added.iter().chain(&source.companions).any(|file| file.name.ends_with(TESTLIB));
            if let Some(testlib) = self.testlib.as_ref().filter(|_| !has_testlib) {
                added.push(Companion::read(testlib, TESTLIB)?);
            }
            source.each_try(&|source| source.add_companions(added.clone()));
        }
        Ok(submission)
    }

    pub async fn build(
        &self,
        role: Role,
        path: &Path,
        definition: &Definition,
        cancel: &CancellationToken,
    ) -> Result<Program> {
        let built = async {
            if crate::program::is_scripted(path) {
                return self.builder.scripted(path, cancel).await;
            }
            match self.read(path)? {
                Submission::Executable(path) => self.builder.executable(path),
                Submission::Source(mut source) => {
                    definition.constants.apply_to(&mut source);
                    let stubs = |source: &Source| match role {
                        Role::MainSolution => {
                            definition.additions.stubs(source, &definition.constants)
                        }
                        _ => Ok(Stubs::default()),
                    };
                    self.builder.build(&source, stubs, cancel).await
                }
            }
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

/// In the words of GCC or of Clang.
fn lacks_testlib(diagnostics: &str) -> bool {
    [": No such file", "' file not found"]
        .iter()
        .any(|end| diagnostics.contains(&format!("{TESTLIB}{end}")))
}

pub fn uses_testlib(source: &Source) -> bool {
    imports::Imports::of(source.text().as_bytes()).names(TESTLIB.as_ref())
}
