//! The function interface of 2010: recognising a source that uses it, and what to build it with.

use std::ffi::OsString;

use crate::fault::{Result, require};
use crate::program::Grader;
use crate::program::tokens::{Preprocessed, declares_function, defines_function, lex, preprocess};
use crate::program::{Language, Source, Stubs, Style};

pub const C_FILES: [(&str, &str); 3] = [
    ("cluedo.h", include_str!("../../assets/graders/cluedo.h")),
    ("grader.h", include_str!("../../assets/graders/grader.h")),
    ("grader.c", include_str!("../../assets/graders/grader.c")),
];

pub const PASCAL_FILES: [(&str, &str); 2] = [
    ("grader.pas", include_str!("../../assets/graders/grader.pas")),
    ("graderlib.pas", include_str!("../../assets/graders/graderlib.pas")),
];

/// A folder of their own, so that a solution may have its own `cluedo.h`.
const C_FOLDER: &str = "cluedo-grader";
const C_GRADER: &str = "cluedo-grader/grader.c";

/// The header is forced in, because some solutions include nothing.
const C_FLAGS: [&str; 5] =
    ["-include", "cluedo-grader/cluedo.h", C_GRADER, "-DCLUEDO_WRAP_MAIN", "-Wl,--wrap=main"];

/// After `#define int long long`, a solution's own `Theory` prototype would clash with ours.
const C_FILES_WITHOUT_PROTOTYPE: [(&str, &str); 3] = [C_FILES[0], ("grader.h", ""), C_FILES[2]];

/// `style` is the user's choice, if there is one.
pub fn stubs(source: &Source, style: Option<Style>) -> Result<Stubs> {
    let mut stubs = Stubs { misfit: misfit(source), ..Stubs::default() };
    match source.language.grader {
        Some(Grader::C) => add_c(&mut stubs, source, style),
        Some(Grader::Pascal) => {
            if style.map_or(is_pascal_unit(&source.text()), |style| style == Style::Function) {
                stubs.style = Style::Function;
                stubs.solution_name = Some("cluedo.pas".into());
                stubs.entry = Some(PASCAL_FILES[0].0.into());
                stubs.add("", &PASCAL_FILES);
            }
        }
        None => require!(
            style != Some(Style::Function),
            "the function interface is for C, C++ and Pascal, and this is {}",
            source.language.name
        ),
    }
    Ok(stubs)
}

fn add_c(stubs: &mut Stubs, source: &Source, style: Option<Style>) {
    let text = source.text();
    let source = preprocess(&text, source.language.predefined_macros());
    let has = |tokens: &[&str]| source.code.windows(tokens.len()).any(|window| window == tokens);

    let (main, solve) =
        (defines_function(&source.code, "main"), defines_function(&source.code, "Solve"));

    let uses_theory = has(&["Theory", "("]);
    let is_function =
        if main { solve && uses_theory && !defines_theory(&source) } else { solve || uses_theory };
    stubs.style = style.unwrap_or(if is_function { Style::Function } else { Style::Stdio });

    stubs.flags.extend(["-idirafter", C_FOLDER].map(OsString::from));
    if stubs.style == Style::Function {
        stubs.calls = Some("Solve");
        stubs.standalone = Some(C_GRADER.into());
        stubs.flags.extend(C_FLAGS.map(OsString::from));
    }
    let own_prototype = source.macros.contains("int") && has(&["int", "Theory", "("]);
    stubs.add(C_FOLDER, if own_prototype { &C_FILES_WITHOUT_PROTOTYPE } else { &C_FILES });
}

/// Whether a source among several has a `Solve` that is written for the grader.
pub fn is_called_by_grader(language: &Language, text: &str) -> bool {
    let source = preprocess(text, language.predefined_macros());
    let asks = source.code.windows(2).any(|pair| pair == ["Theory", "("]);
    language.is_c_family()
        && defines_function(&source.code, "Solve")
        && asks
        && !defines_theory(&source)
}

/// For a source in the function style, in a language that has no grader.
pub fn misfit(source: &Source) -> Option<String> {
    let (language, text) = (&source.language, source.text());
    let code = lex(&text);
    let defines_theory =
        declares_function(&code, "Theory") || code.windows(2).any(|pair| pair == ["Theory", "="]);
    let calls_theory = code.windows(2).any(|pair| pair == ["Theory", "("]);
    (language.grader.is_none() && declares_function(&code, "Solve") && calls_theory && !defines_theory)
        .then(|| {
            format!(
                "`Solve` and `Theory` are for C, C++ and Pascal; in {}, print each theory and read its reply",
                language.name
            )
        })
}

/// Whether the source defines `Theory`, which is the grader's to define.
pub fn has_own_theory(source: &Source) -> bool {
    matches!(source.language.grader, Some(Grader::C))
        && defines_theory(&preprocess(&source.text(), source.language.predefined_macros()))
}

fn defines_theory(source: &Preprocessed) -> bool {
    defines_function(&source.code, "Theory")
        || source.code.windows(2).any(|pair| pair == ["Theory", "="])
        || source.macros.contains("Theory")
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
