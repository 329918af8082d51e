//! Puts a failed test into words. An interactor has bugs too, so both sides are shown.

use super::jury::{Jury, Trial};
use crate::flag::Flag;
use crate::flow::convention::KATTIS_TEAM_MESSAGE;
use crate::flow::{Cause, Explanation, Failure, Finding, Log, Moment, Side};
use crate::problem::{Convention, Test, Verdict};
use crate::process::{Exit, Idleness};
use crate::program::Program;
use crate::program::hints::{self, Evidence};
use crate::text;

const MESSAGE_CHARACTERS: usize = 300;

/// What happened, for a test that did not get full marks.
pub fn message(trial: &Trial) -> String {
    message_quoting(trial, &trial.ruling.message)
}

/// The interactor's words that its host would show to the contestant.
fn public_words<'a>(jury: &Jury, trial: &'a Trial) -> &'a str {
    let team_message = trial.feedback.iter().find(|(name, _)| *name == KATTIS_TEAM_MESSAGE);
    match jury.convention {
        Convention::Kattis => team_message.map_or("", |(_, text)| text.trim()),
        Convention::Cms => &trial.ruling.message,
        _ if trial.cause.is_some() && trial.checker.is_none() => {
            // An error of parsing quotes the solution, which may have repeated the test.
            let kind = kind_of_exception(&trial.ruling.message);
            kind.filter(|kind| !kind.contains("Assert")).unwrap_or(&trial.ruling.message)
        }
        _ => "",
    }
}

/// It has neither the dialogue nor the solution's stderr, since both can repeat the test.
fn public(jury: &Jury, program: &Program, test: &Test, trial: &Trial) -> Explanation {
    let exception = program.uncaught_exception(solution_stderr(program, trial));
    let kind = exception.as_deref().and_then(kind_of_exception);
    Explanation {
        headline: format!(
            "test {}: {}",
            test.name,
            message_quoting(trial, public_words(jury, trial))
        ),
        detail: kind.map(|kind| format!("nothing caught `{kind}`")),
        hint: hint(jury, program, trial),
        ..Explanation::default()
    }
}

/// Such as `ValueError`, from the line that names an exception.
fn kind_of_exception(line: &str) -> Option<&str> {
    let mut words = line.split(": ").next()?.split(' ');
    words.rfind(|word| word.ends_with("Error") || word.ends_with("Exception"))
}

fn message_quoting(trial: &Trial, words: &str) -> String {
    let said = |verb: &str| {
        let role = if trial.checker.is_some() { "checker" } else { "interactor" };
        let words: String = words.chars().take(MESSAGE_CHARACTERS).collect();
        format!("the {role} {verb}{}{words}", if words.is_empty() { "" } else { ": " })
    };
    match &trial.cause {
        None => said("gave part of the points"),
        Some(Cause::Ruling(ruling)) if ruling.finding == Finding::Failed => ruling.message.clone(),
        Some(Cause::Ruling(_)) if trial.moment == Moment::AtEnd && trial.checker.is_none() => {
            format!("the solution exited, and then {}", said("rejected it"))
        }
        Some(Cause::Ruling(_)) => said("rejected it"),
        Some(Cause::Idleness(Idleness::Deadlock)) => {
            let waiting = if trial.were_writing { "read" } else { "write" };
            let last = match trial.recording.as_ref().map(|recording| recording.last()) {
                None => "",
                Some(None) => "; neither has written anything",
                Some(Some((Side::Referee, _))) => "; the interactor wrote last",
                Some(Some((Side::Solution, _))) => "; the solution wrote last",
            };
            format!("deadlock: each side waits for the other to {waiting}{last}")
        }
        Some(cause) => cause.to_string(),
    }
}

pub fn explain(jury: &Jury, program: &Program, test: &Test, trial: &Trial) -> Explanation {
    let checker = jury.checker.zip(trial.checker.as_ref());
    let feedback = (trial.feedback.iter())
        .map(|(name, text)| Log::of_stderr(name, jury.interactor, text.as_bytes()));
    let logs = [
        Log::of_stderr("the interactor's stderr", jury.interactor, &trial.interactor.stderr.tail),
        checker.and_then(|(checker, ending)| {
            Log::of_stderr("the checker's stderr", checker, &ending.stderr.tail)
        }),
        Log::of_stderr("the solution's stderr", program, solution_stderr(program, trial)),
    ];
    Explanation {
        headline: format!("test {}: {}", test.name, message(trial)),
        detail: hints::exception(program, solution_stderr(program, trial)),
        hint: hint(jury, program, trial),
        public: Some(public(jury, program, test, trial).into()),
        failure: Some(Failure {
            dialogue: trial
                .recording
                .as_ref()
                .map(|recording| recording.dialogue())
                .unwrap_or_default(),
            logs: feedback.chain(logs).flatten().collect(),
            ..Failure::of(&test.name, &test.origin)
        }),
        ..Explanation::default()
    }
}

fn hint(jury: &Jury, program: &Program, trial: &Trial) -> Option<String> {
    let cause = trial.cause.as_ref()?;
    if cause.verdict() == Verdict::Je {
        return file_left_behind(jury.interactor, &trial.interactor.stderr.tail);
    }
    let is_silent =
        trial.recording.as_ref().is_some_and(|recording| !recording.solution_has_written);
    let stderr = solution_stderr(program, trial);
    let crash = if let Cause::Crash(exit) = cause { Some(*exit) } else { None };
    hints::for_run(program, &Evidence { crash, stderr, is_silent }).or_else(|| match cause {
        Cause::Idleness(Idleness::Deadlock) if trial.were_writing => {
            Some("read the interactor's replies before writing more".to_owned())
        }
        Cause::Idleness(Idleness::Deadlock) => Some(match trial.recording.as_ref()?.last() {
            Some((Side::Solution, false)) => "the solution's last line has no newline".to_owned(),
            Some((Side::Referee, false)) => "the interactor's last line has no newline".to_owned(),
            Some((Side::Referee, true)) => {
                format!("if it is the solution's turn, it must {}", hints::flush(program))
            }
            Some((Side::Solution, true)) => {
                format!("if it is the interactor's turn, it must {}", hints::flush(jury.interactor))
            }
            None => "whichever side starts must flush its first line".to_owned(),
        }),
        Cause::Idleness(idleness) if idleness.is_reading() => {
            Some(format!("if it is the solution's turn, it must {}", hints::flush(program)))
        }
        Cause::Exceeded(limit) => hints::for_limit(program, *limit, trial.solution.contention),
        Cause::Crash(Exit::Signal(_)) => hints::as_last_resort(program),
        _ => None,
    })
}

/// A file beside the interactor's source that its error names, and that it was not given.
fn file_left_behind(interactor: &Program, stderr: &[u8]) -> Option<String> {
    let source = interactor.source.as_ref()?;
    let (path, stderr) = (source.path.as_ref()?, String::from_utf8_lossy(stderr));
    let error = stderr.lines().find(|line| line.to_lowercase().contains("no such file"))?;
    let mut names = error.split(|c: char| c.is_whitespace() || "/'\"`:".contains(c));
    let name = names.find(|name| {
        let beside = path.with_file_name(name);
        let is_given = source.companions.iter().any(|file| file.name.ends_with(name));
        beside.is_file() && beside != *path && !is_given
    })?;
    Some(format!(
        "the interactor was not given {}: put the two in a folder of their own, and name that folder with {}",
        text::name(name),
        Flag::Interactor
    ))
}

/// For a failure of which only the message was kept.
pub fn without_trial(test: &Test, message: &str) -> Explanation {
    Explanation {
        headline: format!("test {}: {message}", test.name),
        failure: Some(Failure::of(&test.name, &test.origin)),
        public: Some(
            Explanation { headline: format!("test {}", test.name), ..<_>::default() }.into(),
        ),
        ..Explanation::default()
    }
}

fn was_stopped(trial: &Trial) -> bool {
    matches!(trial.cause, Some(Cause::Ruling(_))) && trial.moment == Moment::BeforeEnd
}

fn solution_stderr<'a>(program: &Program, trial: &'a Trial) -> &'a [u8] {
    let stderr = &trial.solution.stderr.tail;
    if was_stopped(trial) { program.before_exception(stderr) } else { stderr }
}
