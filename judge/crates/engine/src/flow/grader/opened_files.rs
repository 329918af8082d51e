//! Refuses a result that may come from a sample grader's own files, and not from the solution.
//!
//! Many graders read and write files of fixed names. Unless the user gives those names, such a grader
//! misses its test, or we miss its verdict, whatever the solution does.

use std::path::{Path, PathBuf};

use cluedo_base::fault::{Result, refuse};
use cluedo_base::flag::Flag;
use cluedo_base::text;
use cluedo_problem::Problem;
use cluedo_problem::grading::code::{OpenedFiles, OtherInput, variables_in_file};
use cluedo_program::Program;
use itertools::Itertools;

use super::{Grader, answers};

pub struct SampleGrader {
    name: PathBuf,
    opens: OpenedFiles,
    /// Those of the environment that it reads.
    variables: Vec<String>,
}

impl SampleGrader {
    /// There is one for each language.
    pub fn all_of(problem: &Problem) -> Vec<Self> {
        if !problem.has_sample_grader() {
            return Vec::new();
        }
        let sets = problem.additions.sets.iter();
        sets.filter_map(|set| set.files.first())
            .map(|(name, path)| Self {
                name: name.clone(),
                opens: OpenedFiles::in_file(path),
                variables: variables_in_file(path),
            })
            .collect()
    }
}

impl Grader {
    /// Call this when a test has failed.
    pub(super) fn refuse_missing_input(&self, solution: &Program) -> Result<()> {
        let Some(grader) = self.linked_with(solution) else {
            return Ok(());
        };
        let Some(input) = &grader.opens.input else {
            return Ok(());
        };

        let remedy = match input {
            OtherInput::File(name) if self.is_given(name, solution) => return Ok(()),
            OtherInput::File(name) => format!(
                "To put the test in that file, add {} {}{}",
                Flag::GraderInput,
                text::command([name]),
                self.output_option(grader)
                    .map_or(String::new(), |it| format!(" {it}"))
            ),
            OtherInput::Arguments => "Name a grader that reads the test itself".to_owned(),
        };
        refuse!(
            "a test failed, and the cause may be the grader: {} {}, which is not there. {remedy}",
            text::name(&grader.name),
            input.describe()
        )
    }

    /// An empty output would pass under `--reject`, and fail under any other rule.
    pub(super) fn refuse_unread_output(&self, solution: &Program, output: &Path) -> Result<()> {
        if let Some(grader) = self.linked_with(solution)
            && let Some(option) = self.output_option(grader)
            && answers::is_blank(output)?
        {
            self.refuse_missing_input(solution)?;
            refuse!(
                "the output is empty, and {} seems to write a file instead. To judge that file, add {option}",
                text::name(&grader.name)
            );
        }
        Ok(())
    }

    /// A hint for a failure. It is no refusal, since most such variables only make a grader say more.
    pub(super) fn unset_variables(&self, solution: &Program) -> Option<String> {
        let grader = self.linked_with(solution)?;
        let is_set = |name: &String| solution.spec.env.iter().any(|(own, _)| own == name);
        if grader.variables.is_empty() || grader.variables.iter().any(is_set) {
            return None;
        }
        Some(format!(
            "{} reads {} from the environment, which may change how it judges; if the task's own scripts set one, add --env NAME=VALUE",
            text::name(&grader.name),
            grader.variables.iter().join(", ")
        ))
    }

    fn linked_with(&self, solution: &Program) -> Option<&SampleGrader> {
        let language = &solution.source.as_ref()?.language;
        let mut graders = self.sample_graders.iter();
        graders.find(|grader| language.claims_file(&grader.name))
    }

    fn is_given(&self, name: &str, solution: &Program) -> bool {
        let mut data_files = solution.data_files();
        self.grading.files.input.as_deref() == Some(name)
            || data_files.any(|file| file.name == Path::new(name))
    }

    /// `None` unless the grader writes a file that the user has not named.
    fn output_option(&self, grader: &SampleGrader) -> Option<String> {
        let name = grader.opens.output.as_ref()?;
        let is_named = self.grading.files.output.as_ref() == Some(name);
        (!is_named).then(|| format!("{} {}", Flag::GraderOutput, text::command([name])))
    }
}
