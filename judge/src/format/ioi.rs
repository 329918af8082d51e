//! The IOI's export for CMS, which TPS writes: `problem.json`, `subtasks` and `graders`.

use std::collections::HashMap;

use super::config::Config;
use super::{Folder, cms};
use crate::fault::{Fault, Result, require};
use crate::problem::additions::Additions;
use crate::problem::declared::{Declared, Rule};
use crate::problem::group::Member;
use crate::problem::{Convention, Input, Problem, Test};
use crate::units::Bytes;
use crate::{files, text};

const PARAMETER: &str = "task_type_parameters_Communication_";

pub fn read(folder: &Folder) -> Result<Problem> {
    let config = Config::read(folder, "problem.json")?;
    config.refuse_misspelt(&[
        "time_limit",
        "memory_limit",
        "score_precision",
        "task_type",
        "task_type_params",
    ])?;
    require!(
        folder.has_folder("subtasks") && folder.has_folder("tests"),
        "there is no `subtasks` or no `tests`; a package whose tests must be generated is not supported"
    );
    let kind = config.text("task_type")?.unwrap_or_default();
    require!(
        kind.eq_ignore_ascii_case("Communication"),
        "problem.json: `task_type` is {}, and only Communication is supported",
        text::quote(kind.as_bytes())
    );
    let parameters = match config.text("task_type_params") {
        Ok(text) => Config::parse(&text.unwrap_or_default(), "problem.json")?,
        Err(_) => config.section("task_type_params")?,
    };
    let processes = format!("{PARAMETER}num_processes");
    if parameters.number(&processes)?.is_some_and(|count| count != 1.0) {
        return Err(parameters
            .fault(&processes, "asks for several solution processes, which is not supported"));
    }

    let manager = cms::named(folder, "graders", "manager")?
        .ok_or(Fault::setup("graders/manager is missing"))?;
    let task = config.text("code")?.unwrap_or(folder.name());
    let mut problem =
        Problem::new(config.text("name")?.unwrap_or(task.clone()), Convention::Cms, manager);
    problem.time_limit = config.seconds("time_limit")?;
    problem.memory_limit = config.size("memory_limit", Bytes(1))?;
    let stem = if cms::named(folder, "graders", "stub")?.is_some() { "stub" } else { "grader" };
    problem.additions = cms::stubs(folder, "graders", stem, task)?;
    // The file rarely says how the stubs talk. Older ones open the FIFOs that their arguments name.
    let opens_arguments = matches!(&problem.additions, Additions::Stubs { stubs, .. } if stubs.iter().any(|stub| folder.read(stub).is_ok_and(|text| text.contains("argv[2]"))));
    problem.programs.passes_fifos = parameters
        .choice(&format!("{PARAMETER}user_io"), &[("std_io", false), ("fifo_io", true)])?
        .unwrap_or(opens_arguments);
    add_subtasks(folder, &mut problem)?;
    problem.scoring.decimals =
        config.number("score_precision")?.map(|decimals| decimals.clamp(0.0, 9.0) as i32);

    let mut solutions = Vec::new();
    for kind in folder.list("solutions")? {
        // The other folders' names promise no score: a `correct` solution may be for one subtask.
        let is_model = kind.ends_with("model_solution");
        for path in folder.list(&kind)? {
            let declared = Declared::new(folder.program(&path)?, &path, "model_solution");
            solutions.push(Declared {
                rules: is_model.then(Rule::full_marks).into_iter().collect(),
                ..declared
            });
        }
    }
    Ok(Problem { solutions, ..problem })
}

/// Subtasks share tests, and each test is played once.
fn add_subtasks(folder: &Folder, problem: &mut Problem) -> Result<()> {
    let mut known = HashMap::new();
    for path in
        folder.list("subtasks")?.into_iter().filter(|path| files::has_extension(path, &["json"]))
    {
        let (config, file) = (Config::read(folder, &path)?, text::name(&path));
        config.allow_only(&["score", "testcases"])?;
        let mut tests = Vec::new();
        for name in config.words("testcases")? {
            let index = *known.entry(name.clone()).or_insert(problem.tests.len());
            if index == problem.tests.len() {
                require!(
                    !name.contains('/'),
                    "{file}: the test {} is not in `tests`",
                    text::quote(name.as_bytes())
                );
                let input =
                    folder.file(format!("tests/{name}.in")).map_err(|fault| fault.about(&file))?;
                problem.tests.push(Test::new(text::name(name), Input::File(input)));
            }
            tests.push(index);
        }
        let points =
            config.number("score")?.ok_or(Fault::Setup(format!("{file} gives no `score`")))?;
        require!(!tests.is_empty(), "{file} lists no tests");
        let name = text::name(path.file_stem().unwrap_or_default());
        problem.scoring.members.push(Member::Group(cms::subtask(name, points, tests.into_iter())));
    }
    Ok(())
}
