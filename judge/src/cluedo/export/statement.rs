//! Cluedo's statement, and the dialogue of its sample.

use std::fmt::Write;

use cluedo_protocol::Request;

use crate::cluedo::game::{Referee, Rules, Subtask, Test};
use crate::problem::publication::Statement;

const BODY: &str = include_str!("../../../assets/package/statement.md");
const STDIO: &str = include_str!("../../../assets/package/interaction-stdio.md");
const FUNCTION: &str = include_str!("../../../assets/package/interaction-function.md");
const PASCAL: &str = "\nIn Pascal, write the unit `cluedo`, which uses `graderlib`.";

/// If the extensions of any `languages` are given, it asks for a `Solve` in one of them.
pub fn new(subtasks: &[Subtask], interaction: &str, languages: &[&str]) -> Statement {
    let item = |Subtask { id, points, limit }: &Subtask| {
        format!("- Subtask {id} ({points} points): at most {limit} theories in each case.")
    };
    let scoring = match subtasks {
        [only] => format!("You may state at most {} theories in each case.", only.limit),
        _ => subtasks.iter().map(item).collect::<Vec<_>>().join("\n"),
    };
    let function = |names, pascal| {
        (
            FUNCTION.replace("{languages}", names).replace("{pascal}", pascal),
            calls_example(interaction),
        )
    };
    let (how, dialogue) = match languages {
        [] => (STDIO.to_owned(), lines_example(interaction)),
        ["cpp"] => function("C++", ""),
        ["c", "cpp"] => function("C or C++", ""),
        _ => function("C, C++ or Pascal", PASCAL),
    };
    Statement {
        body: BODY.replace("{interaction}", &how).replace("{scoring}", &scoring),
        example: format!(
            "\n## Example\n\nThere is one case, and its secret is `2 3 4`.\n\n{dialogue}"
        ),
        file: None,
    }
}

/// The referee's dialogue with a Jill who always states the first secret that still fits.
pub fn interaction(test: &Test) -> String {
    let mut referee = Referee::new(test, Rules::strict(Subtask::HARD.limit));
    let mut lines = format!("<{}\n", referee.deal().unwrap_or_default());
    while !referee.is_satisfied() {
        let request = Request::Ask(referee.case().notepad(usize::MAX).first_fit());
        let reply = referee.answer(request).ok().flatten().expect("elimination stays within 20");
        let _ = writeln!(lines, ">{request}\n<{reply}");
    }
    lines
}

fn lines_example(interaction: &str) -> String {
    let row = |line: &str| match line.split_at(1) {
        ("<", reply) => format!("    {reply}\n"),
        (_, theory) => format!("            {theory}\n"),
    };
    "    Jack    Jill\n".to_owned() + &interaction.lines().map(row).collect::<String>()
}

fn calls_example(interaction: &str) -> String {
    let lines: Vec<_> = interaction.lines().skip(1).collect();
    let row = |pair: &[&str]| {
        let arguments = pair[0].trim_start_matches(">? ").replace(' ', ", ");
        format!("    Theory({arguments}) returns {}\n", &pair[1][1..])
    };
    lines.chunks_exact(2).map(row).collect()
}
