//! Puts a failed test into words: a message of one line, and a whole explanation.
//!
//! An interactor has bugs too, so an explanation shows the stderr of both sides. Its public part is
//! for the contestant, and holds nothing that could give a test away.
//!
//! The referee is the interactor together with any checker, and its ruling is the verdict that it
//! gave.

use cluedo_base::flag::Flag;
use cluedo_base::hint::Hint;
use cluedo_base::text;
use cluedo_problem::Verdict;
use cluedo_process::{Exit, Idleness};
use cluedo_program::Program;
use cluedo_program::hints::{self, Evidence};

use super::pair::recording::Recording;
use super::public;
use super::referee::Referee;
use super::result::RoundResult;
use crate::flow::programs::uses_library;
use crate::flow::{Cause, Dialogue, Explanation, Failure, Log, Moment, Play, Public, Ruling, Side};

const MESSAGE_CHARACTERS: usize = 300;
const MAX_DIALOGUES: usize = 3;

/// What happened, for a test that did not get full marks.
pub fn message(result: &RoundResult) -> String {
    let words: String = result
        .ruling
        .message
        .chars()
        .take(MESSAGE_CHARACTERS)
        .collect();
    message_quoting(result, &words)
}

/// Unless the judge failed, it holds no other words of the referee's programs than these.
pub fn message_quoting(result: &RoundResult, words: &str) -> String {
    let what = match &result.cause {
        None => what_referee_did(result, result.ruling.what_it_gave(), words),
        Some(Cause::Ruling(ruling)) => rejection_message(result, ruling, words),
        Some(Cause::Idleness(Idleness::Deadlock)) => deadlock_message(result),
        Some(cause) => cause.to_string(),
    };
    match &result.place {
        Some(place) => format!("{place}: {what}"),
        None => what,
    }
}

fn what_referee_did(result: &RoundResult, verb: &str, words: &str) -> String {
    let role = if result.checker.is_some() {
        "checker"
    } else {
        result.role
    };
    let separator = if words.is_empty() { "" } else { ": " };
    format!("the {role} {verb}{separator}{words}")
}

fn rejection_message(result: &RoundResult, ruling: &Ruling, words: &str) -> String {
    // The judge itself rejects too much output, before the problem's programs see it.
    let is_by_judge = result.interactor.exit.is_none() && result.checker.is_none();
    if ruling.verdict == Verdict::Je || is_by_judge {
        return ruling.message.clone();
    }

    let rejection = what_referee_did(result, "rejected it", words);
    if result.moment == Moment::AtEof && result.checker.is_none() {
        return format!("the solution exited, and then {rejection}");
    }
    rejection
}

fn deadlock_message(result: &RoundResult) -> String {
    if result.was_due_to_exit {
        return "deadlock: the tester waits for the solution to exit, and that waits for input"
            .into();
    }

    let awaited = if result.were_writing { "read" } else { "write" };
    let message = format!("deadlock: each side waits for the other to {awaited}");
    let Some(recording) = result.recording() else {
        return message;
    };
    match recording.last() {
        None => format!("{message}; neither has written anything"),
        Some((Side::Referee, _)) => format!("{message}; the {} wrote last", result.role),
        Some((Side::Solution, _)) => format!("{message}; the solution wrote last"),
    }
}

pub fn explain(referee: &Referee, play: Play, result: &RoundResult) -> Explanation {
    let solution = play.solution;
    let test = play.test;

    // A solution that was rejected first may then die of the EOF, and that is not what failed it.
    let mut stderr = &result.solution.stderr.tail[..];
    if result.failed_by_ruling() && result.moment == Moment::BeforeEof {
        stderr = solution.before_exception(stderr);
    }

    // It has neither the dialogue nor the solution's stderr, since both can repeat the test.
    let words = public::words(referee, result, play.has_public_messages);
    let public = Public {
        headline: format!("test {}: {}", test.name, message_quoting(result, &words)),
        detail: solution.crash_site(stderr),
        ..Public::default()
    };

    let failure = Failure {
        dialogue: dialogue(result),
        tape: result.recording().and_then(Recording::titled_tape),
        logs: logs(referee, solution, result, stderr),
        ..Failure::of(&test.name, &test.origin)
    };
    let explanation = Explanation {
        headline: format!("test {}: {}", test.name, message(result)),
        detail: hints::exception(solution, stderr),
        public,
        failure: Some(failure),
        ..Explanation::default()
    };
    explanation.with_hint(hint(referee, solution, result, stderr))
}

/// What the programs printed outside the dialogue. `stderr` is the solution's.
fn logs(referee: &Referee, solution: &Program, result: &RoundResult, stderr: &[u8]) -> Vec<Log> {
    let interactor = &referee.interactor;
    let mut logs = Vec::new();
    for file in &result.feedback {
        // The library's files hold only the message, which the headline has.
        let is_in_headline =
            file.text.trim() == result.ruling.message && file.text.len() <= MESSAGE_CHARACTERS;
        if is_in_headline && result.failed_by_ruling() && uses_library(interactor) {
            continue;
        }
        logs.extend(Log::of_stderr(file.name, interactor, file.text.as_bytes()));
    }

    let label = format!("the {}'s stderr", result.role);
    logs.extend(Log::of_stderr(
        &label,
        interactor,
        &result.interactor.stderr.tail,
    ));
    if let (Some(checker), Some(ending)) = (&referee.checker, &result.checker) {
        logs.extend(Log::of_stderr(
            "the checker's stderr",
            checker,
            &ending.stderr.tail,
        ));
    }
    logs.extend(Log::of_stderr("the solution's stderr", solution, stderr));
    logs
}

/// The last few of the passes or processes, one after another.
fn dialogue(result: &RoundResult) -> Dialogue {
    let first_shown = result.recordings.len().saturating_sub(MAX_DIALOGUES);
    let shown = &result.recordings[first_shown..];
    Dialogue {
        headings: [result.role, "solution"],
        rows: shown.iter().flat_map(Recording::rows).collect(),
    }
}

fn hint(
    referee: &Referee,
    solution: &Program,
    result: &RoundResult,
    stderr: &[u8],
) -> Option<Hint> {
    let cause = result.cause.as_ref()?;
    if cause.verdict() == Verdict::Je {
        let advice = file_left_behind(&referee.interactor, &result.interactor.stderr.tail)?;
        return Some(Hint::private(advice));
    }

    let evidence = Evidence {
        crash: match cause {
            Cause::Crash(exit) => Some(*exit),
            _ => None,
        },
        stderr,
        is_silent: result
            .recording()
            .is_some_and(|recording| recording.solution_bytes == 0),
    };
    if let Some(hint) = hints::for_run(solution, &evidence) {
        return Some(hint);
    }

    match cause {
        Cause::Idleness(_) if result.was_due_to_exit => None,
        Cause::Idleness(Idleness::Deadlock) => deadlock_hint(referee, solution, result),
        Cause::Idleness(idleness) if idleness.is_reading() => {
            Some(Hint::public(must_flush("solution", solution)))
        }
        Cause::Exceeded(limit) => hints::for_limit(solution, *limit, result.solution.contention),
        Cause::Crash(Exit::Signal(_)) => hints::as_last_resort(solution),
        _ => None,
    }
}

fn deadlock_hint(referee: &Referee, solution: &Program, result: &RoundResult) -> Option<Hint> {
    let role = result.role;
    if result.were_writing {
        return Some(Hint::public(format!(
            "read the {role}'s replies before writing more"
        )));
    }

    let Some((last_writer, has_newline)) = result.recording()?.last() else {
        return Some(Hint::public(
            "whichever side starts must flush its first line",
        ));
    };
    Some(match last_writer {
        // The library always flushes.
        Side::Solution if has_newline && uses_library(&referee.interactor) => Hint::private(
            "the interactor waits for more than the solution's last line holds, or has not sent its reply".to_owned(),
        ),
        Side::Solution if has_newline => Hint::private(must_flush(role, &referee.interactor)),
        Side::Solution => Hint::public("the solution's last line has no newline"),
        Side::Referee if has_newline => Hint::public(must_flush("solution", solution)),
        Side::Referee => Hint::private(format!("the {role}'s last line has no newline")),
    })
}

fn must_flush(role: &str, program: &Program) -> String {
    format!(
        "if it is the {role}'s turn, it must {}",
        hints::flush(program)
    )
}

/// A file beside the interactor's source that its error names, and that it was not given.
fn file_left_behind(interactor: &Program, stderr: &[u8]) -> Option<String> {
    let source = interactor.source.as_ref()?;
    let path = source.path.as_ref()?;
    let stderr = String::from_utf8_lossy(stderr);
    let error = stderr
        .lines()
        .find(|line| line.to_lowercase().contains("no such file"))?;
    let mut names = error.split(|c: char| c.is_whitespace() || "/'\"`:".contains(c));
    let name = names.find(|name| {
        let beside = path.with_file_name(name);
        let is_given = source
            .companions
            .iter()
            .any(|file| file.name.ends_with(name));
        beside.is_file() && beside != *path && !is_given
    })?;
    Some(format!(
        "the interactor was not given {}: put the two in a folder of their own, and name that folder with {}",
        text::name(name),
        Flag::Interactor
    ))
}
