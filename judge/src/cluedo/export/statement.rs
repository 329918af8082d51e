//! The statement: one source, in a small subset of Markdown, for every format.

use crate::cluedo::game::Subtask;
use crate::process::Limits;

pub const TITLE: &str = "Cluedo";

const BODY: &str = include_str!("../../../assets/package/statement.md");
const STDIO: &str = include_str!("../../../assets/package/interaction-stdio.md");
const FUNCTION: &str = include_str!("../../../assets/package/interaction-function.md");
const PASCAL: &str = "\nIn Pascal, write the unit `cluedo`, which uses `graderlib`.";

pub struct Statement {
    body: String,
    /// The sample as a section, for hosts that do not show `.interaction` files.
    example: String,
}

/// A line of the source. Paragraphs are already wrapped to fit a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Line<'a> {
    Heading(&'a str),
    Item(&'a str),
    Verbatim(&'a str),
    Text(&'a str),
}

impl Statement {
    /// With `languages`, it asks for a `Solve` in one of them.
    pub fn new(subtasks: &[Subtask], interaction: &str, languages: Option<&str>) -> Self {
        let item = |Subtask { id, points, limit }: &Subtask| {
            format!("- Subtask {id} ({points} points): at most {limit} theories in each case.")
        };
        let scoring = match subtasks {
            [only] => format!("You may state at most {} theories in each case.", only.limit),
            _ => subtasks.iter().map(item).collect::<Vec<_>>().join("\n"),
        };
        let (how, dialogue) = match languages {
            None => (STDIO.to_owned(), lines_example(interaction)),
            Some(languages) => {
                let pascal = if languages.contains("Pascal") { PASCAL } else { "" };
                let how = FUNCTION.replace("{languages}", languages).replace("{pascal}", pascal);
                (how, calls_example(interaction))
            }
        };
        Self {
            body: BODY.replace("{interaction}", &how).replace("{scoring}", &scoring),
            example: format!(
                "\n## Example\n\nThere is one case, and its secret is `2 3 4`.\n\n{dialogue}"
            ),
        }
    }

    pub fn markdown(&self) -> String {
        format!("{}{}", self.body, self.example)
    }

    /// The body alone: hosts that take TeX add the title and the sample themselves.
    pub fn tex(&self, heading: &str) -> String {
        tex(&self.body, heading)
    }

    /// For olymp.sty, whose fixed sections polygon-cli looks for. `example` is what Jack and Jill write.
    pub fn olymp(&self, limits: Limits, [jack, jill]: &[String; 2]) -> String {
        let (legend, rest) = self.body.split_once("## Interaction\n\n").unwrap_or_default();
        let (input, rest) = rest.split_once("\n\n").unwrap_or_default();
        let (output, notes) = rest.split_at(rest.find("## ").unwrap_or_default());
        let [legend, input, output, notes] =
            [legend, input, output, notes].map(|it| tex(it, "textbf"));
        format!(
            "\\begin{{problem}}{{{TITLE}}}{{standard input}}{{standard output}}{{{} seconds}}{{{} megabytes}}\n\
             {legend}\\InputFile\n{input}\n\\OutputFile\n{output}\
             \\Example\n\\begin{{example}}\n\\exmp{{{jack}}}{{{jill}}}%\n\\end{{example}}\n\n\
             \\Note\n{notes}\\end{{problem}}\n",
            limits.cpu.as_secs_f64(),
            limits.memory.as_mib()
        )
    }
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

fn tex(markdown: &str, heading: &str) -> String {
    let lines: Vec<_> = lines(markdown).collect();
    let render = |run: &[Line]| {
        let rendered = run.iter().map(|line| match *line {
            Line::Heading(text) => format!("\\{heading}{{{text}}}\n"),
            Line::Item(text) => format!("\\item {}\n", tex_spans(text)),
            Line::Verbatim(text) | Line::Text(text) => tex_spans(text) + "\n",
        });
        let rendered: String = rendered.collect();
        match run[0] {
            Line::Item(_) => format!("\\begin{{itemize}}\n{rendered}\\end{{itemize}}\n"),
            _ => rendered,
        }
    };
    lines.chunk_by(|a, b| matches!((a, b), (Line::Item(_), Line::Item(_)))).map(render).collect()
}

pub fn lines(markdown: &str) -> impl Iterator<Item = Line<'_>> {
    markdown.lines().map(|line| {
        let marked =
            line.strip_prefix("## ").map(Line::Heading).or(line.strip_prefix("- ").map(Line::Item));
        marked.or(line.strip_prefix("    ").map(Line::Verbatim)).unwrap_or(Line::Text(line))
    })
}

/// The pieces of a line, and whether each is code.
pub fn spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split('`').zip([false, true].into_iter().cycle())
}

fn tex_spans(text: &str) -> String {
    spans(text)
        .map(|(span, is_code)| {
            if is_code {
                format!("\\texttt{{{}}}", span.replace('_', "\\_"))
            } else {
                span.to_owned()
            }
        })
        .collect()
}
