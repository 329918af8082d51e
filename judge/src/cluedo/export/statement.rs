//! The statement: one source, in a small subset of Markdown, for every format.

use crate::cluedo::game::Subtask;

pub const TITLE: &str = "Cluedo";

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
    pub fn new(subtasks: &[Subtask], interaction: &str) -> Self {
        let item = |Subtask { id, points, limit }: &Subtask| {
            format!("- Subtask {id} ({points} points): at most {limit} theories in each case.")
        };
        let scoring = match subtasks {
            [only] => format!("You may state at most {} theories in each case.", only.limit),
            _ => subtasks.iter().map(item).collect::<Vec<_>>().join("\n"),
        };
        let row = |line: &str| match line.split_at(1) {
            ("<", reply) => format!("    {reply}\n"),
            (_, theory) => format!("            {theory}\n"),
        };
        let rows: String = interaction.lines().map(row).collect();
        Self {
            body: include_str!("../../../assets/package/statement.md")
                .replace("{scoring}", &scoring),
            example: format!(
                "\n## Example\n\nThere is one case, and its secret is `2 3 4`.\n\n    Jack    Jill\n{rows}"
            ),
        }
    }

    pub fn markdown(&self) -> String {
        format!("{}{}", self.body, self.example)
    }

    /// The body alone: hosts that take TeX add the title and the sample themselves.
    pub fn tex(&self, heading: &str) -> String {
        let lines: Vec<_> = lines(&self.body).collect();
        let mut tex = String::new();
        for run in lines.chunk_by(|a, b| matches!((a, b), (Line::Item(_), Line::Item(_)))) {
            let rendered = run.iter().map(|line| match *line {
                Line::Heading(text) => format!("\\{heading}{{{text}}}\n"),
                Line::Item(text) => format!("\\item {}\n", tex_spans(text)),
                Line::Verbatim(text) | Line::Text(text) => tex_spans(text) + "\n",
            });
            let rendered: String = rendered.collect();
            tex += &if let Line::Item(_) = run[0] {
                format!("\\begin{{itemize}}\n{rendered}\\end{{itemize}}\n")
            } else {
                rendered
            };
        }
        tex
    }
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
        .map(
            |(span, is_code)| if is_code { format!("\\texttt{{{span}}}") } else { span.to_owned() },
        )
        .collect()
}
