//! Makes the answers that a package's tests lack.

use std::fs::File;
use std::ops::ControlFlow;

use tokio_util::sync::CancellationToken;

use super::jury::{Jury, Workspace};
use crate::archive;
use crate::fault::{Blame, Fault, Result, require};
use crate::flow::Transcript;
use crate::flow::convention::TESTLIB_OUTPUT;
use crate::problem::Test;
use crate::process::pool::Pool;
use crate::program::Program;

/// A test's answer is what the interactor writes for the main solution. Returns their folder.
pub fn make_answers(
    tests: &mut [Test],
    jury: &Jury,
    main: &Program,
    pool: Pool,
    cancel: &CancellationToken,
) -> Result<tempfile::TempDir> {
    let (folder, mut made) = (archive::temporary_folder()?, Vec::new());
    let make = async |&(index, test): &(usize, &Test), cancel: &CancellationToken| {
        let workspace = Workspace::new(test, None)?;
        let game = jury
            .play(&main.spec, test, &workspace, false, &mut Transcript::default(), cancel)
            .await?;
        require!(
            game.cause.is_none(),
            "test {} has no answer, and the main solution fails it: {}",
            test.name,
            super::explain::message(&game)
        );
        let path = folder.path().join(index.to_string());
        let copied = File::create(&path).and_then(|mut answer| {
            workspace
                .open(TESTLIB_OUTPUT)
                .map_or(Ok(0), |mut written| std::io::copy(&mut written, &mut answer))
        });
        copied.and_then(|_| path.canonicalize()).or_setup("cannot write in TMPDIR")
    };
    pool.for_each(
        tests.iter().enumerate().filter(|(_, test)| test.answer.is_none()),
        cancel,
        make,
        |(index, _), path| {
            made.push((index, path?));
            Ok(ControlFlow::Continue(()))
        },
    )?;
    made.into_iter().for_each(|(index, path)| tests[index].answer = Some(path));
    if cancel.is_cancelled() { Err(Fault::Interrupted) } else { Ok(folder) }
}
