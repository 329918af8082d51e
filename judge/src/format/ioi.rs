//! The IOI's export for CMS, which TPS writes: `problem.json`, `subtasks` and `graders`. It is only read.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::cms::{self, OneProcess, UserIo};
use super::folder::{Folder, NOT_GENERATED};
use super::host::Format;
use super::settings::{self, Number, Seconds, Size, Words};
use crate::fault::{Fault, Result, require};
use crate::problem::declared::{Declared, Rule};
use crate::problem::group::Member;
use crate::problem::{Convention, Input, Problem, Test};
use crate::{files, text};

const PROBLEM: &str = "problem.json";

pub const FORMAT: Format = Format { marker: PROBLEM, read, hosts: &[] };

#[derive(Deserialize)]
struct ProblemJson {
    code: Option<String>,
    name: Option<String>,
    time_limit: Option<Seconds>,
    memory_limit: Option<Size<1>>,
    score_precision: Option<Number>,
    task_type: Option<String>,
    /// `Parameters`, or a text that holds them as JSON.
    task_type_params: Option<Value>,
}

#[derive(Deserialize)]
struct Parameters {
    #[serde(rename = "task_type_parameters_Communication_num_processes")]
    _processes: Option<OneProcess>,
    #[serde(rename = "task_type_parameters_Communication_user_io")]
    user_io: Option<UserIo>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SubtaskJson {
    score: Number,
    testcases: Words,
}

fn read(folder: &Folder) -> Result<Problem> {
    let stated: ProblemJson = settings::read(folder, PROBLEM)?;
    require!(
        folder.has_folder("subtasks") && folder.has_folder("tests"),
        "there is no `subtasks` or no `tests`; {NOT_GENERATED}"
    );
    let kind = stated.task_type.unwrap_or_default();
    require!(
        kind.eq_ignore_ascii_case("Communication"),
        "{PROBLEM}: `task_type` is {}, and only Communication is supported",
        text::quote(kind.as_bytes())
    );
    let parameters: Parameters = match stated.task_type_params.unwrap_or("".into()) {
        Value::String(text) => settings::parse(&text, PROBLEM)?,
        map => settings::convert(&map, PROBLEM)?,
    };

    let manager = cms::named(folder, "graders", "manager")?
        .ok_or(Fault::setup("graders/manager is missing"))?;
    let task = stated.code.unwrap_or(folder.name());
    let mut problem = Problem::new(stated.name.unwrap_or(task.clone()), Convention::Cms, manager);
    problem.time_limit = stated.time_limit.map(|it| it.0);
    problem.memory_limit = stated.memory_limit.map(|it| it.0);
    let stem = if cms::named(folder, "graders", "stub")?.is_some() { "stub" } else { "grader" };
    problem.additions.sets = cms::stubs(folder, "graders", stem, &task)?;
    // The file rarely says how the stubs talk. Older ones open the FIFOs that their arguments name.
    let mut stubs =
        problem.additions.sets.iter().filter_map(|set| folder.read(set.main_path()?).ok());
    let opens_arguments = stubs.any(|text| text.contains("argv[2]"));
    problem.programs.passes_fifos =
        parameters.user_io.map_or(opens_arguments, |io| io == UserIo::FifoIo);
    add_subtasks(folder, &mut problem)?;
    problem.scoring.decimals = stated.score_precision.map(|it| it.0.clamp(0.0, 9.0) as i32);

    for kind in folder.list("solutions")? {
        // The other folders' names promise no score: a `correct` solution may be for one subtask.
        let is_model = kind.ends_with("model_solution");
        for path in folder.list(&kind)? {
            let declared = Declared::new(folder.program(&path)?, &path, "model_solution");
            let rules = is_model.then(Rule::full_marks).into_iter().collect();
            problem.solutions.push(Declared { rules, ..declared });
        }
    }
    Ok(problem)
}

/// Subtasks share tests, and each test is played once.
fn add_subtasks(folder: &Folder, problem: &mut Problem) -> Result<()> {
    let mut known = HashMap::new();
    for path in folder.list("subtasks")?.iter().filter(|it| files::has_extension(it, &["json"])) {
        let (stated, file) = (settings::read::<SubtaskJson>(folder, path)?, text::name(path));
        let mut tests = Vec::new();
        for name in stated.testcases.0 {
            let index = *known.entry(name.clone()).or_insert(problem.tests.len());
            if index == problem.tests.len() {
                let shown = text::quote(name.as_bytes());
                require!(!name.contains('/'), "{file}: the test {shown} is not in `tests`");
                let input =
                    folder.file(format!("tests/{name}.in")).map_err(|fault| fault.about(&file))?;
                problem.tests.push(Test::new(text::name(name), Input::File(input)));
            }
            tests.push(index);
        }
        require!(!tests.is_empty(), "{file} lists no tests");
        let name = text::name(path.file_stem().unwrap_or_default());
        problem.scoring.members.push(Member::Group(cms::subtask(name, stated.score.0, tests)));
    }
    Ok(())
}
