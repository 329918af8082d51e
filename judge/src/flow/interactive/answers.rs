//! The work of a package's other programs: its grader, and the solution that makes missing answers.

use std::fs::File;
use std::ops::ControlFlow;

use tokio_util::bytes::BytesMut;
use tokio_util::sync::CancellationToken;

use super::jury::{Jury, Workspace};
use crate::engine::scoring::{Question, Subtotal};
use crate::fault::{Blame, Fault, Result, require};
use crate::flow::Transcript;
use crate::flow::convention::TESTLIB_OUTPUT;
use crate::problem::{Test, Verdict};
use crate::process::pool::Pool;
use crate::process::{Child, Spec};
use crate::program::Program;
use crate::{archive, text};

const MAX_ANSWER_BYTES: usize = 4096;

/// The grader reads a verdict and a score on each line, and prints one such line.
pub async fn ask_grader(
    grader: &Program,
    (arguments, input): &Question,
    cancel: &CancellationToken,
) -> Result<Subtotal> {
    let mut spec: Spec = grader.spec.clone();
    spec.args.extend(arguments.iter().map(Into::into));
    let (mut child, mut output) = (Child::spawn(&spec, cancel).await?, BytesMut::new());
    child.send(input.as_bytes());
    child.close_input();
    while output.len() < MAX_ANSWER_BYTES && child.receive(&mut output).await? {}
    let ending = child.finish().await?;
    let grade = match *String::from_utf8_lossy(&output).split_whitespace().collect::<Vec<_>>() {
        [verdict, points] if ending.is_clean() => {
            let known = [
                ("AC", Verdict::Ac),
                ("WA", Verdict::Wa),
                ("TLE", Verdict::Tle),
                ("RTE", Verdict::Re),
                ("MLE", Verdict::Mle),
                ("OLE", Verdict::Wa),
            ];
            let verdict =
                known.into_iter().find(|(name, _)| *name == verdict).map(|(_, verdict)| verdict);
            verdict.zip(points.parse().ok().filter(|points: &f64| points.is_finite()))
        }
        _ => None,
    };
    let failure = || {
        Fault::Judge(format!(
            "the package's grader gave no verdict and score, but {}\n{}",
            text::quote(&output),
            text::printable_lines(&ending.stderr.tail)
        ))
    };
    grade.map(|(verdict, points)| Subtotal { verdict, points }).ok_or_else(failure)
}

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
        let trial = jury
            .play(&main.spec, test, &workspace, false, &mut Transcript::default(), cancel)
            .await?;
        require!(
            trial.cause.is_none(),
            "test {} has no answer, and the main solution fails it: {}",
            test.name,
            super::explain::message(&trial)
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
