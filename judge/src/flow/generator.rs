//! Makes the tests that a generator writes. A package's are kept in the cache.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::programs::{ProgramBuilder, Role};
use super::room::Room;
use crate::fault::{Blame, Result, refuse};
use crate::problem::{Input, Problem, Recipe};
use crate::process::pool::{self, Pool};
use crate::process::{Child, Folder, Spec};
use crate::program::{Entry, Program};
use crate::text;

/// Gives a file to each test that has only a recipe. The files last as long as the result.
pub fn make_tests(
    problem: &mut Problem,
    builder: &ProgramBuilder,
    pool: Pool,
    cancel: &CancellationToken,
) -> Result<Option<Entry>> {
    let mut wanted = Vec::new();
    for (number, test) in problem.tests.iter().enumerate() {
        if let Input::Made(recipe) = &test.input {
            wanted.push((number, recipe.clone()));
        }
    }
    if wanted.is_empty() {
        return Ok(None);
    }
    let path = |entry: &Entry, number: usize| entry.files().join(format!("{number}.in"));
    let fill = async |entry: &mut Entry| {
        let sources: Vec<_> = wanted.iter().map(|(_, it)| &it.generator).unique().collect();
        let built = pool.map(sources.iter(), cancel, async |source, cancel| {
            builder.build(Role::Generator, source, problem, cancel).await
        })?;
        let generators: HashMap<_, _> = sources.into_iter().zip(built).collect();
        let made = pool.map(wanted.iter(), cancel, async |(number, recipe), cancel| {
            let (generator, file) = (&generators[&recipe.generator], path(entry, *number));
            let made = make(generator, recipe, &file, cancel).await;
            made.map_err(|fault| fault.about(format!("test {}", problem.tests[*number].name)))
        });
        made.map(drop)
    };
    let (job, place) = (builder.builder.job(cancel), problem.package.as_ref().map(|it| &*it.place));
    let question: Vec<_> = wanted.iter().map(|(number, _)| &problem.tests[*number].name).collect();
    let entry = pool::runtime()?.block_on(job.derive(("tests", question), place, fill))?;
    for (number, _) in wanted {
        problem.tests[number].input = Input::File(path(&entry, number));
    }
    Ok(Some(entry))
}

async fn make(
    generator: &Program,
    recipe: &Recipe,
    path: &Path,
    cancel: &CancellationToken,
) -> Result<()> {
    let room = Room::new()?;
    room.furnish(generator)?;
    let mut spec = Spec { folder: Folder::Lent(room.path().into()), ..generator.spec.clone() };
    spec.args.extend(recipe.arguments.iter().map(Into::into));
    let create = || File::create(path).or_setup("cannot write in the build cache");
    let stdout = recipe.file.is_none().then(create).transpose()?;
    let ending = Child::run_on([None, stdout], &spec, cancel).await?;
    if let Some(cause) = super::failure_of(&ending) {
        let stderr = generator.restore_names(&text::printable_lines(&ending.stderr.tail));
        refuse!("{}", format!("the generator failed: {cause}\n{stderr}").trim_end());
    }
    let Some(name) = &recipe.file else { return Ok(()) };
    let mut left = room.open(name).or_setup(format!("the generator's {}", text::name(name)))?;
    io::copy(&mut left, &mut create()?).map(drop).or_setup("cannot write in the build cache")
}
