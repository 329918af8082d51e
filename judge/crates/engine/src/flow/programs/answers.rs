//! Makes the answers that a package's source lacks, and keeps them in the cache. Each flow knows how
//! to make one.

use std::hash::Hash;
use std::path::Path;

use cluedo_base::fault::{Blame, Result};
use cluedo_base::text;
use cluedo_problem::{Input, Problem, Test};
use cluedo_process::pool::{self, Pool};
use cluedo_program::{CacheEntry, Job, Key};
use tokio_util::sync::CancellationToken;

/// Gives an answer to each test that has none. The files last as long as the result.
///
/// `makers` must change whenever `write_answer` would write something else for the same test.
pub fn make_missing(
    problem: &mut Problem,
    job: Job,
    makers: impl Hash,
    pool: Pool,
    write_answer: impl AsyncFn(&Test, &Path, &CancellationToken) -> Result<()> + Sync,
) -> Result<CacheEntry> {
    let lacking: Vec<_> = (0..problem.tests.len())
        .filter(|&number| problem.tests[number].answer.is_none())
        .collect();
    let path = |entry: &CacheEntry, number: usize| entry.files().join(format!("{number}.ans"));

    let fill = async |entry: &mut CacheEntry| {
        pool.map(lacking.iter(), job.cancel, async |&&number, cancel| {
            write_answer(&problem.tests[number], &path(entry, number), cancel).await
        })?;
        Ok(())
    };

    let mut tests = Vec::new();
    for &number in &lacking {
        let test = &problem.tests[number];
        tests.push((number, contents_of(test)?, &test.arguments));
    }
    let place = problem.policy.cached_by.as_deref();
    let key = ("answers", tests, makers);
    let entry = pool::runtime()?.block_on(job.derive(key, place, fill))?;

    for number in lacking {
        problem.tests[number].answer = Some(path(&entry, number));
    }
    Ok(entry)
}

/// A path would not do: a test may be unpacked anew at each run, or come out otherwise when it is
/// generated again.
fn contents_of(test: &Test) -> Result<String> {
    let key = match &test.input {
        Input::File(path) => Key::of_contents(path).or_setup(text::name(path))?,
        other => Key::lasting(other),
    };
    Ok(key.name())
}
