//! Puts the user's paths in place of our copies' in what a compiler or a program printed. No I/O.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::text::regex;

/// The name of our copy of a source, and the user's name for it.
#[derive(Debug, Clone, Default)]
pub struct Alias {
    pub ours: String,
    pub theirs: String,
    /// The same two names for each file that came with it, and for each library's folder with its `/`.
    pub others: Arc<[[String; 2]]>,
}

/// The user's name for a path, and the text that follows that path.
type Found<'a> = Option<(&'a str, &'a str)>;

impl Alias {
    /// Replaces our names with the user's. Only a whole path counts, since a file in another folder
    /// may have the same name.
    pub fn restore(&self, text: &str) -> String {
        let build_folder = regex!(r#"[^\s"'`(]*/(draft-\w+|[0-9a-f]{32})/files/"#);
        let mut restored = String::new();
        for line in text.split_inclusive('\n') {
            // A compiler quotes the source after a bar, and its caret must stay under the same word.
            if regex!(r"^ *\d+ \| ").is_match(line) {
                restored += line;
            } else {
                self.restore_line(&build_folder.replace_all(line, ""), &mut restored);
            }
        }
        restored
    }

    fn restore_line(&self, line: &str, restored: &mut String) {
        let frame = regex!(r"^\s*at ([\w$./@]+\.)?[\w$]+\.[\w$<>-]+\(");
        if let Some(frame) = frame.captures(line) {
            let (package, place) =
                (frame.get(1).map_or("", |it| it.as_str()), &line[frame[0].len()..]);
            let (theirs, after) = self.in_package(package, place).unwrap_or(("", place));
            return restored.extend([&frame[0], theirs, after]);
        }
        let mut rest = line;
        while !rest.is_empty() {
            let found = self.as_spelt(rest).or_else(|| self.respelt(rest));
            let (theirs, after) = found.unwrap_or(("", rest));
            let word = after.split_inclusive(ends_word).next().unwrap_or_default();
            restored.extend([theirs, word]);
            rest = &after[word.len()..];
        }
    }

    /// Each of our names, with the user's.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = self.others.iter().map(|[ours, theirs]| (&**ours, &**theirs));
        [(&*self.ours, &*self.theirs)].into_iter().chain(others).filter(|it| !it.0.is_empty())
    }

    fn as_spelt<'a>(&'a self, text: &'a str) -> Found<'a> {
        self.names().find_map(|(ours, theirs)| {
            let after = text.trim_start_matches("./").strip_prefix(ours)?;
            let is_path = if ours == self.ours {
                !after.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            } else {
                ours.ends_with('/') || is_after_place(after)
            };
            is_path.then_some((theirs, after))
        })
    }

    /// A path that goes through `..`, or that is encoded as a URL, as for JavaScript's modules.
    fn respelt<'a>(&'a self, text: &'a str) -> Found<'a> {
        let (path, after) =
            text.split_at_checked(text.find(ends_word)?).filter(|it| is_after_place(it.1))?;
        let mut plain = PathBuf::new();
        for part in Path::new(&*percent_decode_str(path).decode_utf8_lossy()).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => plain.pop().then_some(())?,
                _ => plain.push(part),
            }
        }
        self.names().find(|it| plain == Path::new(it.0)).map(|it| (it.1, after))
    }

    /// A frame of the JVM gives a package and a bare file name. With a `/`, it is the JVM's own.
    fn in_package<'a>(&'a self, package: &str, text: &'a str) -> Found<'a> {
        let (file, after) = text.split_at(text.find(':').filter(|_| !package.contains('/'))?);
        let path = package.replace('.', "/") + file;
        let in_folder = self.names().filter(|it| Path::new(it.0).ends_with(&path));
        let found = in_folder.min_by_key(|it| it.0.len());
        found.or_else(|| self.names().find(|it| it.0 == file)).map(|it| (it.1, after))
    }
}

fn ends_word(c: char) -> bool {
    !c.is_alphanumeric() && !"_./-+%".contains(c)
}

/// A quoted `#include` has a file's name too, so an added file is renamed only before such text.
fn is_after_place(text: &str) -> bool {
    regex!(r#"^(:\d|\(\d|", line|: (In|At|line) )"#).is_match(text)
}
