//! What the text of a jury's program shows of the files that it opens, and the variables that it reads.
//!
//! Nothing here parses a language. It looks for the usual calls, outside comments, so what it finds may
//! cause advice or a refusal, but never a verdict.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use cluedo_base::files;
use cluedo_base::text::{self, regex};
use itertools::Itertools;
use regex_lite::Captures;

/// How much of a source is read.
const MAX_BYTES: u64 = 1 << 20;

/// Where a program expects its input, if that is not stdin.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OtherInput {
    File(String),
    /// What its arguments name, such as a manager's FIFOs.
    Arguments,
}

/// What a program seems to use in the place of stdin and stdout.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OpenedFiles {
    pub input: Option<OtherInput>,
    pub output: Option<String>,
}

impl OpenedFiles {
    pub fn of(path: &Path, source: &str) -> Self {
        let code = without_comments(path, source);
        // Authors open their own test under a macro such as LOCAL.
        let code = regex!(r"(?ms)^\s*#\s*if.*?^\s*#\s*endif").replace_all(&code, "");
        let code = with_names_of_files(&code);
        Self {
            input: other_input(&code),
            output: other_output(&code),
        }
    }

    pub fn in_file(path: &Path) -> Self {
        let mut code = source(path);
        for included in included_sources(path) {
            code += &source(&included);
        }
        Self::of(path, &code)
    }
}

/// The sources beside a program that it includes as it would a header, such as `graderlib.c`.
pub fn included_sources(path: &Path) -> Vec<PathBuf> {
    let code = without_comments(path, &source(path));
    let include = regex!(r#"#\s*include\s*"([\w.-]+\.(?:c|cc|cpp))""#);
    let names = include.captures_iter(&code).map(|line| line[1].to_owned());
    let paths = names.unique().map(|name| path.with_file_name(name));
    paths.filter(|path| path.is_file()).collect()
}

/// The names of the environment variables that a program reads.
pub fn variables_in_file(path: &Path) -> Vec<String> {
    let code = without_comments(path, &source(path));
    let reading = regex!(r#"\b(?:getenv|environ\.get)\s*\(\s*["'](\w+)["']"#);
    let names = reading.captures_iter(&code).map(|call| call[1].to_owned());
    names.unique().collect()
}

/// A source that cannot be read shows nothing here. It is refused when it is built.
fn source(path: &Path) -> String {
    let start = File::open(path).and_then(|file| files::read_start(file, MAX_BYTES));
    String::from_utf8_lossy(&start.unwrap_or_default()).into_owned()
}

/// Turns `fopen(NAME, ...)` into `fopen("task.in", ...)`, where the code defines `NAME` so.
fn with_names_of_files(code: &str) -> String {
    let definition = regex!(r#"(?:#\s*define\s+(\w+)\s|(\w+)(?:\[\w*\])?\s*=)\s*("[\w.-]+")"#);
    let mut constants = HashMap::new();
    for found in definition.captures_iter(code) {
        let name = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
        constants.insert(name, found[3].to_owned());
    }

    let opening = regex!(r"((?:open|stream\s+\w+)\s*\(\s*)(\w+)");
    let named = opening.replace_all(code, |call: &Captures| match constants.get(&call[2]) {
        Some(name) => format!("{}{name}", &call[1]),
        None => call[0].to_owned(),
    });
    named.into_owned()
}

/// `None` for a program that reads stdin, or that seems to fall back on it.
fn other_input(code: &str) -> Option<OtherInput> {
    let fallback = regex!(r"[=:?]\s*&?(stdin|(std::)?cin)\b|else sys\.stdin|if\s*\(\s*fopen");
    if fallback.is_match(code) {
        return None;
    }

    let opening = regex!(
        r#"(?:\b(?:f?open|freopen|ifstream\s+\w+|FileReader|FileInputStream)\s*\(|Scanner\s*\(\s*new File\s*\(|\b[aA]ssign\s*\(\s*in\w*\s*,)\s*(?:["']([^"'/][^"']*)["']|((?:sys\.)?arg[sv]\s*\[))\s*(?:\w+\])?\s*(?:,\s*["'](\w))?"#
    );
    let has_optional_arguments =
        regex!(r"if\s*\(?\s*(argc|args\.length|len\(sys\.argv\))\s*(>|==\s*[2-9])").is_match(code);

    for call in opening.captures_iter(code) {
        if call.get(3).is_some_and(|mode| mode.as_str() != "r") {
            continue;
        }
        match call.get(1).map(|name| name.as_str()) {
            // A stream's `open` does not show its direction.
            Some(name) if regex!(r"(?i)(\b|_)(out|log)").is_match(name) => {}
            Some(name) => return Some(OtherInput::File(name.to_owned())),
            None if has_optional_arguments => {}
            None => return Some(OtherInput::Arguments),
        }
    }
    None
}

/// The file that takes the place of stdout. A program that prints to stdout too only keeps a log.
fn other_output(code: &str) -> Option<String> {
    let redirection = regex!(r#"\bfreopen\s*\(\s*"([\w.-]+)"\s*,\s*"w\w?"\s*,\s*stdout"#);
    if let Some(call) = redirection.captures(code) {
        let is_optional = regex!(r"if\s*\(\s*(fopen|argc)").is_match(code);
        return (!is_optional).then(|| call[1].to_owned());
    }

    let printing = regex!(r"\b(printf|puts)\s*\(|\b(cout|stdout|System\.out)\b");
    if printing.is_match(code) {
        return None;
    }
    let opening = regex!(
        r#"\bfopen\s*\(\s*"([\w.-]+)"\s*,\s*"w|\b(?:ofstream\s+\w+|FileWriter|FileOutputStream|PrintWriter)\s*\(\s*"([\w.-]+)""#
    );
    let call = opening.captures(code)?;
    Some(call.get(1).or(call.get(2))?.as_str().to_owned())
}

impl OtherInput {
    /// Ends a sentence about the program.
    pub fn describe(&self) -> String {
        match self {
            Self::File(name) => format!("opens the file {}", text::name(name)),
            Self::Arguments => {
                "opens what its arguments name, as a stub does that talks to a manager".to_owned()
            }
        }
    }
}

pub fn without_comments(path: &Path, source: &str) -> String {
    // Strings are matched too, since they may hold what looks like a comment.
    let pieces = if files::has_extension(path, &["py", "py2", "py3", "sh"]) {
        regex!(r#"(?s:""".*?""")|#[^\n]*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#)
    } else if files::has_extension(path, &["pas"]) {
        regex!(r"(?s:\{.*?\}|\(\*.*?\*\))|//[^\n]*|('[^'\n]*')")
    } else {
        regex!(r#"(?s:/\*.*?\*/)|//[^\n]*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')"#)
    };
    pieces.replace_all(source, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_is_always_read_counts() {
        let file = || Some(OtherInput::File("a.in".into()));
        for (source, expected) in [
            (r#"fopen("a.txt", "w"); fopen("a.in", "r");"#, file()),
            (r#"std::ifstream in("a.in");"#, file()),
            (r#"fopen(argv[2], "r");"#, Some(OtherInput::Arguments)),
            (r#"fopen(argv[1], "w");"#, None),
            (r#"if (argc > 1) freopen(argv[1], "r", stdin);"#, None),
            (r#"// freopen("a.in", "r", stdin);"#, None),
            ("#ifdef LOCAL\nfopen(\"a.in\", \"r\");\n#endif", None),
            (r#"f = fopen("a.in", "r"); if (!f) f = stdin;"#, None),
            ("#define IN \"a.in\"\nfreopen(IN, \"r\", stdin);", file()),
            (r#"fopen("/dev/urandom", "r");"#, None),
        ] {
            assert_eq!(
                OpenedFiles::of("g.cpp".as_ref(), source).input,
                expected,
                "{source}"
            );
        }
    }

    #[test]
    fn only_a_file_that_replaces_stdout_is_the_output() {
        for (source, is_output) in [
            (r#"freopen("a.out", "w", stdout); puts("OK");"#, true),
            (
                r#"const char* OUT = "a.out"; fprintf(fopen (OUT, "w"), "OK");"#,
                true,
            ),
            (r#"std::ofstream out("a.out");"#, true),
            (r#"fopen("a.out", "w"); puts("OK");"#, false),
            (
                r#"if (fopen("a.in", "r")) freopen("a.out", "w", stdout);"#,
                false,
            ),
        ] {
            let output = OpenedFiles::of("g.cpp".as_ref(), source).output;
            assert_eq!(output.as_deref(), is_output.then_some("a.out"), "{source}");
        }
    }
}
