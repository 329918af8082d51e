//! Puts a failed trial into words: what happened, and what to try.

use cluedo_protocol::Part;

use super::trial::Trial;
use crate::assessment::Failure;
use crate::cluedo::game::{CaseLog, Mistake, Rules, Violation, Waste};
use crate::process::Idleness;
use crate::program::Program;
use crate::text;
use crate::trial::Cause;

const STDERR_LINES: usize = 15;
const STDERR_COLUMNS: usize = 200;

const FLUSH: &str = "flush stdout after each theory, and read one reply at a time (in C, `scanf(\"%d\\n\")` waits for more)";
const OWN_THEORY: &str = "the source defines its own `Theory` and never stated a theory to the judge; \
    to use the function interface, remove that `Theory` and keep `Solve`";

/// `None` for AC.
pub fn message(trial: &Trial, rules: Rules) -> Option<String> {
    let (case, record) = (trial.failed_case()?, &trial.record);
    let place = match &trial.cause {
        Some(cause)
            if record.solved == record.cases
                && !matches!(cause, Cause::Violation(Violation::TooMany { .. })) =>
        {
            "with every case solved".to_owned()
        }
        _ => format!("case {} of {}", case.index + 1, record.cases),
    };
    let mut message = match &trial.cause {
        Some(cause) => format!("{place}: {cause}"),
        None => format!("{place}: {} theories, over the limit of {}", case.theories, rules.target),
    };
    if matches!(trial.cause, Some(Cause::Idleness(_)))
        && !trial.unfinished_line.trim_ascii().is_empty()
    {
        message += &format!("; its line {} has no newline", text::quote(&trial.unfinished_line));
    }
    if let Some(waste) = waste(case, rules) {
        message += &format!("; {waste}");
    } else if let Some(number) = case
        .solved_at()
        .filter(|&number| case.theories > rules.target && number < case.theories as usize)
    {
        message += &format!("; theory {number} had already got the 0");
    }
    Some(message)
}

/// `earlier` is a trial with a case over the target, which may show the mistake more plainly.
pub fn hint(program: &Program, trial: &Trial, earlier: Option<&Trial>) -> Option<String> {
    let record = &trial.record;
    let hint = match &trial.cause {
        Some(Cause::Judge(_) | Cause::Exceeded(_) | Cause::Idleness(Idleness::Backstop(_))) => {
            return None;
        }
        Some(Cause::Idleness(_)) if record.solved == record.cases => {
            Some("exit after the last case".to_owned())
        }
        Some(Cause::Idleness(Idleness::Idle { unread_input: true, .. })) => {
            Some("read the reply to each theory".to_owned())
        }
        Some(Cause::Idleness(_)) if trial.unfinished_line.trim_ascii().is_empty() => {
            Some(FLUSH.to_owned())
        }
        Some(Cause::Idleness(_)) => {
            Some("end each theory with a newline, then flush stdout".to_owned())
        }
        cause => {
            let quit = cause == &Some(Cause::Unsolved);
            let in_earlier = |trial: &Trial| {
                Mistake::recognise(
                    trial.record.first_over.as_ref()?,
                    None,
                    trial.record.opening,
                    false,
                )
            };
            let mistake = Mistake::recognise(
                trial.failed_case()?,
                record.violation.as_ref(),
                record.opening,
                quit,
            );
            mistake.or_else(|| in_earlier(earlier?)).map(|mistake| mistake.to_string())
        }
    };
    let is_mute = program.has_own_theory && record.opening.is_none();
    match hint {
        Some(hint) if is_mute => Some(format!("{hint}. Also, {OWN_THEORY}")),
        None if is_mute && trial.cause == Some(Cause::Unsolved) => Some(OWN_THEORY.to_owned()),
        hint => hint,
    }
}

pub fn failure(program: &Program, test: &str, trial: &Trial, rules: Rules) -> Option<Failure> {
    let case = trial.failed_case()?;
    let bad_line = match &trial.record.violation {
        Some(
            Violation::Malformed { line, .. }
            | Violation::LongLine(line)
            | Violation::Trailing(line),
        ) => Some(text::shorten(line)),
        _ => None,
    };
    Some(Failure {
        test: test.to_owned(),
        case: case.index + 1,
        secret: Part::ALL.map(|part| case.secret.get(part)),
        stderr: stderr_excerpt(program, &trial.stderr),
        log: case.clone(),
        waste: waste(case, rules),
        bad_line,
    })
}

/// A wasted theory is worth naming only where it cost points.
fn waste(case: &CaseLog, rules: Rules) -> Option<Waste> {
    case.first_waste().filter(|_| case.theories > rules.target)
}

/// The last lines; or, from a sanitizer, the first lines of its report, which name the place.
fn stderr_excerpt(program: &Program, stderr: &[u8]) -> Option<String> {
    let stderr = program.restore_names(&text::printable_lines(stderr));
    let lines: Vec<_> = stderr.lines().collect();
    let report = lines.iter().position(|line| line.contains("ERROR: AddressSanitizer"));
    let shown = lines[report.unwrap_or(lines.len().saturating_sub(STDERR_LINES))..]
        .iter()
        .take(STDERR_LINES);
    let cut = |line: &&str| match line.char_indices().nth_back(STDERR_COLUMNS) {
        Some((at, _)) => format!("...{}", &line[at..]),
        None => (*line).to_owned(),
    };
    Some(shown.map(cut).collect::<Vec<_>>().join("\n")).filter(|excerpt| !excerpt.is_empty())
}
