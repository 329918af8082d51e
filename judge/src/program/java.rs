//! The two names that Java insists on, as far as a source shows them: the file's, and that of the
//! class to start.

use super::tokens;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Classes {
    pub public: String,
    /// If not, `public` is a name that will do.
    pub has_public: bool,
    /// Qualified, as `java` wants it.
    pub main: String,
}

pub fn classes(text: &str) -> Classes {
    let mut code = tokens::lex(text);
    // Braces between parentheses, as in an annotation, open no class.
    let mut depth = 0usize;
    code.retain(|&token| {
        let was_inside = depth > 0;
        depth = match token {
            "(" => depth + 1,
            ")" => depth.saturating_sub(1),
            _ => depth,
        };
        token != "\n" && !was_inside
    });
    let package = match code.split(|&token| token == ";").next() {
        Some(["package", name @ ..]) => name.concat() + ".",
        _ => String::new(),
    };
    let (mut public, mut main) = (None, None);
    // One entry for each open brace, with the name of the type that it began.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for at in 0..code.len() {
        match code[at..] {
            ["public", ..] => is_public = true,
            ["class" | "interface" | "enum" | "record", name, ..]
                if name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$') =>
            {
                declared = Some(name)
            }
            ["{", ..] => {
                if scopes.is_empty() && is_public {
                    public = public.or(declared);
                }
                scopes.push(declared.take());
            }
            ["}", ..] => {
                scopes.pop();
                is_public = false;
            }
            // The public class's `main` beats any other.
            ["void", "main", "(", ..] if main.is_none() || scopes == [public] => {
                main = Some(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
            }
            _ => {}
        }
    }
    // A name too long for a file is left for the compiler to reject.
    let public = public.filter(|name| name.len() < 200);
    let (has_public, public) = (public.is_some(), public.unwrap_or("Submission").to_owned());
    Classes {
        has_public,
        main: package + &main.filter(|main| !main.is_empty()).unwrap_or(public.clone()),
        public,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class_and_the_main_one() {
        for (text, public, main) in [
            ("public @A({1}) class B { void main() {} }", "B", "B"),
            ("public final class A { public static void main(String[] a) {} }", "A", "A"),
            (
                "class Io { public int x; } /* public class No */ class B { static void main(String[] a) {} }",
                "Submission",
                "B",
            ),
            (
                "package x.y; public class A { static class In { public static void main(String[] a) {} } }",
                "A",
                "x.y.A$In",
            ),
            (
                "class T { static void main() {} } public class A { Object o = A.class; static void main() {} }",
                "A",
                "A",
            ),
        ] {
            let found = classes(text);
            assert_eq!((&*found.public, &*found.main), (public, main));
        }
    }
}
