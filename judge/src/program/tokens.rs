//! Just enough of a lexer to see what a C, C++ or Java source defines.

use std::collections::HashSet;

/// Words and single marks. Comments and literals are dropped; `\n` is kept, as it ends a directive.
pub fn lex(mut text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let after = |text: &str, start: usize, end: &str| {
        text[start..].find(end).map_or(text.len(), |at| start + at + end.len())
    };
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let (length, keep) = match first {
            '/' if text.starts_with("//") => (text.find('\n').unwrap_or(text.len()), false),
            '/' if text.starts_with("/*") => (after(text, 2, "*/"), false),
            '\\' if text.starts_with("\\\n") => (2, false),
            'R' if text.starts_with("R\"(") => (after(text, 3, ")\""), false),
            '"' if text.starts_with("\"\"\"") => (after(text, 3, "\"\"\""), false),
            '"' | '\'' => (literal_length(text, first), false),
            // The `'` may be a digit separator.
            '0'..='9' => (text.find(|c| !is_word(c) && c != '\'').unwrap_or(text.len()), true),
            _ if is_word(first) => (text.find(|c| !is_word(c)).unwrap_or(text.len()), true),
            _ => (first.len_utf8(), first == '\n' || !first.is_whitespace()),
        };
        tokens.extend(keep.then_some(&text[..length]));
        text = &text[length..];
    }
    tokens
}

fn literal_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '\n' => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// A C source after its conditionals, which often hide a `main` and a `Theory` for local testing.
pub struct Preprocessed<'a> {
    pub code: Vec<&'a str>,
    pub macros: HashSet<&'a str>,
}

pub fn preprocess<'a>(
    text: &'a str,
    predefined: impl IntoIterator<Item = &'a str>,
) -> Preprocessed<'a> {
    let mut result = Preprocessed { code: Vec::new(), macros: predefined.into_iter().collect() };
    // For each open conditional: whether a branch was taken, and whether this one is.
    let mut open: Vec<(bool, bool)> = Vec::new();
    let mut inactive = 0;
    for line in lex(text).split(|&token| token == "\n") {
        let ["#", directive, rest @ ..] = line else {
            result.code.extend(line.iter().filter(|_| inactive == 0));
            continue;
        };
        let holds = holds(rest, &result.macros);
        let closed = matches!(*directive, "elif" | "else" | "endif").then(|| open.pop()).flatten();
        inactive -= usize::from(matches!(closed, Some((_, false))));
        let branch = match (*directive, closed, rest) {
            ("if" | "ifdef", ..) => (holds, holds),
            ("ifndef", ..) => (!holds, !holds),
            ("elif", Some((taken, _)), _) => (taken || holds, !taken && holds),
            ("else", Some((taken, _)), _) => (true, !taken),
            ("define", _, [name, ..]) if inactive == 0 => {
                result.macros.insert(name);
                continue;
            }
            _ => continue,
        };
        inactive += usize::from(!branch.1);
        open.push(branch);
    }
    result
}

/// Understands names, numbers, `defined`, `!`, `&&` and `||`. Parentheses and the rest are ignored.
fn holds(condition: &[&str], macros: &HashSet<&str>) -> bool {
    let term = |tokens: &[&str]| {
        let operand = tokens.iter().find(|token| !matches!(**token, "!" | "(" | "defined"));
        let value = operand.is_some_and(|operand| {
            macros.contains(operand) || operand.parse::<u64>().is_ok_and(|number| number != 0)
        });
        value != (tokens.first() == Some(&"!"))
    };
    let mut alternatives =
        condition.split(|&token| token == "|").filter(|tokens| !tokens.is_empty());
    alternatives.any(|tokens| {
        tokens.split(|&token| token == "&").filter(|tokens| !tokens.is_empty()).all(term)
    })
}

/// The headers that a source includes before it does anything else, and whether each is in `<>`.
pub fn leading_includes(mut text: &str) -> Vec<(&str, bool)> {
    let mut headers = Vec::new();
    loop {
        text = text.trim_start();
        let comment = [("//", "\n"), ("/*", "*/")]
            .into_iter()
            .find_map(|(start, end)| text.strip_prefix(start)?.split_once(end));
        let include = || {
            let rest = text
                .strip_prefix('#')?
                .trim_start_matches(' ')
                .strip_prefix("include")?
                .trim_start_matches(' ');
            let (name, after) = rest.strip_prefix(['<', '"'])?.split_once(['>', '"'])?;
            Some((name, rest.starts_with('<'), after))
        };
        match (comment, include()) {
            // A backslash would make the next line part of the comment.
            (Some((comment, after)), _) if !comment.trim_end().ends_with('\\') => text = after,
            (None, Some((name, is_system, after))) => {
                headers.push((name, is_system));
                text = after;
            }
            _ => return headers,
        }
    }
}

/// Whether `name(` follows a type or a keyword, as in `int main(` and `fun main(`.
pub fn declares_function(code: &[&str], name: &str) -> bool {
    let is_word = |token: &str| token.starts_with(char::is_alphabetic) && token != "return";
    code.windows(3).any(|three| is_word(three[0]) && three[1..] == [name, "("])
        || defines_function(code, name)
}

/// The calls that a function's body makes outside any branch or loop, each from its name to its `)`.
pub fn unconditional_calls<'a>(code: &'a [&'a str], function: &str) -> Vec<&'a [&'a str]> {
    let call_at = |at: usize| {
        let length = bracketed(code.get(at + 1..)?, "(", ")")?.len();
        Some(&code[at..=at + length])
    };
    let body = (0..code.len()).filter(|&at| code[at] == function).find_map(|at| {
        let start = at + call_at(at)?.len();
        Some(start + 1..start + bracketed(&code[start..], "{", "}")?.len())
    });
    let (mut calls, mut depth, mut is_conditional) = (Vec::new(), 0, false);
    for at in body.unwrap_or_default() {
        match code[at] {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "if" | "else" | "for" | "while" | "?" | "&" | "|" if depth == 0 => {
                is_conditional = true
            }
            _ if depth == 0 && !is_conditional => calls.extend(call_at(at)),
            _ => {}
        }
        is_conditional &= !(depth == 0 && matches!(code[at], ";" | "}"));
    }
    calls
}

/// From the `open` at the start of `code` to its `close`.
fn bracketed<'a>(code: &'a [&'a str], open: &str, close: &str) -> Option<&'a [&'a str]> {
    let mut depth = 0;
    let end = code.iter().position(|&token| {
        depth += i32::from(token == open) - i32::from(token == close);
        depth <= 0
    })?;
    (code[0] == open).then(|| &code[..=end])
}

/// Whether `name(...) {` occurs.
pub fn defines_function(code: &[&str], name: &str) -> bool {
    let mut callees = Vec::new();
    for (at, &token) in code.iter().enumerate() {
        if token == "(" {
            callees.push(at.checked_sub(1).map(|before| code[before]));
        } else if token == ")" && callees.pop() == Some(Some(name)) {
            match code[at + 1..] {
                ["{" | "noexcept" | "try", ..] | ["const", "{", ..] | ["-", ">", _, "{", ..] => {
                    return true;
                }
                _ => {}
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_literals_and_dead_branches_are_dropped() {
        let text = "a // b\n/* c */ \"d\\\"\" '\"' 1'000\n#define X\n#if defined(X) && !Y\ne\n#ifdef Z\nf\n#endif\n#else\ng\n#endif\n#if 0\nh\n#elif EVAL\ni\n#endif";
        assert_eq!(preprocess(text, ["EVAL"]).code, ["a", "1'000", "e", "i"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn no_text_hides_what_is_above_it_or_escapes_a_comment(text in "(#|if|else|endif|define|R|[()\"'\\\\/*é\n {]){0,30}") {
                        let with_main = format!("int main() {{}}\n{text}");
            prop_assert!(defines_function(&preprocess(&with_main, []).code, "main"));
            let commented = format!("/*{}*/", with_main.replace('/', ""));
            prop_assert_eq!(lex(&commented), [""; 0]);
        }
    }
}
