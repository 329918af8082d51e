//! The function interface of 2010: recognising a source that uses it, and what to build it with.

use std::borrow::Cow;

use anyhow::bail;
use serde::{Deserialize, Serialize};

use super::Language;
use super::tokens::{defines_function, preprocess};

pub const C_FILES: [(&str, &str); 3] = [
    ("cluedo.h", include_str!("../../assets/graders/cluedo.h")),
    ("grader.h", include_str!("../../assets/graders/grader.h")),
    ("grader.c", include_str!("../../assets/graders/grader.c")),
];

pub const PASCAL_FILES: [(&str, &str); 2] = [
    ("grader.pas", include_str!("../../assets/graders/grader.pas")),
    ("graderlib.pas", include_str!("../../assets/graders/graderlib.pas")),
];

/// The header is forced in, because some solutions include nothing.
const C_FLAGS: [&str; 5] =
    ["-include", "cluedo.h", "grader.c", "-DCLUEDO_WRAP_MAIN", "-Wl,--wrap=main"];

/// After `#define int long long`, a solution's own `Theory` prototype would clash with ours.
const C_FILES_WITHOUT_PROTOTYPE: [(&str, &str); 3] = [C_FILES[0], ("grader.h", ""), C_FILES[2]];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Stdio,
    Function,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grader {
    C,
    Pascal,
}

/// All that goes into one build.
#[derive(Debug)]
pub(super) struct Recipe<'a> {
    pub style: Style,
    pub has_own_theory: bool,
    /// Names and contents, the user's source first.
    pub files: Vec<(Cow<'a, str>, &'a str)>,
    /// The file that the build command names.
    pub entry: String,
    pub flags: Vec<String>,
}

impl<'a> Recipe<'a> {
    pub fn new(
        language: &Language,
        text: &'a str,
        name: String,
        style: Option<Style>,
    ) -> anyhow::Result<Self> {
        let files = vec![(name.clone().into(), text)];
        let mut recipe = Self {
            style: Style::Stdio,
            has_own_theory: false,
            files,
            entry: name,
            flags: Vec::new(),
        };
        match language.grader {
            Some(Grader::C) => recipe.add_c(language, text, style),
            Some(Grader::Pascal)
                if style.map_or(is_pascal_unit(text), |style| style == Style::Function) =>
            {
                recipe.style = Style::Function;
                recipe.files[0].0 = "cluedo.pas".into();
                recipe.entry = PASCAL_FILES[0].0.to_owned();
                recipe.add(&PASCAL_FILES);
            }
            None if style == Some(Style::Function) => bail!(
                "the function interface is for C, C++ and Pascal, and this is {}",
                language.name
            ),
            _ => {}
        }
        Ok(recipe)
    }

    /// The name of our copy of the user's source.
    pub fn source(&self) -> &str {
        &self.files[0].0
    }

    fn add(&mut self, files: &[(&'a str, &'a str)]) {
        self.files.extend(files.iter().map(|&(name, text)| (name.into(), text)));
    }

    fn add_c(&mut self, language: &Language, text: &str, style: Option<Style>) {
        let flags =
            language.build.iter().filter_map(|word| word.strip_prefix("-D")?.split('=').next());
        let compiler = ["__GNUC__", "__linux__", "__unix__"]
            .into_iter()
            .chain((language.id != "c").then_some("__cplusplus"));
        let source = preprocess(text, flags.chain(compiler));
        let has =
            |tokens: &[&str]| source.code.windows(tokens.len()).any(|window| window == tokens);

        let (main, solve) =
            (defines_function(&source.code, "main"), defines_function(&source.code, "Solve"));
        self.has_own_theory = defines_function(&source.code, "Theory")
            || has(&["Theory", "="])
            || source.macros.contains("Theory");
        let uses_theory = has(&["Theory", "("]);
        let is_function =
            if main { solve && uses_theory && !self.has_own_theory } else { solve || uses_theory };
        self.style = style.unwrap_or(if is_function { Style::Function } else { Style::Stdio });

        self.flags.push("-I.".into());
        if self.style == Style::Function {
            self.flags.extend(C_FLAGS.map(String::from));
        }
        let own_prototype = source.macros.contains("int") && has(&["int", "Theory", "("]);
        self.add(if own_prototype { &C_FILES_WITHOUT_PROTOTYPE } else { &C_FILES });
    }
}

fn is_pascal_unit(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let Some((_, end)) = [("{", "}"), ("(*", "*)"), ("//", "\n")]
            .into_iter()
            .find(|(start, _)| text.starts_with(start))
        else {
            return text
                .split(|c: char| !c.is_alphanumeric())
                .next()
                .is_some_and(|word| word.eq_ignore_ascii_case("unit"));
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}
