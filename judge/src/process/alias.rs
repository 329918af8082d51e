//! Puts the user's paths in place of our copies' in what a compiler or a program printed. No I/O.

use std::sync::Arc;

use crate::text::regex;

/// The name of our copy of a source, and the user's name for it.
#[derive(Debug, Clone, Default)]
pub struct Alias {
    pub ours: String,
    pub theirs: String,
    /// The same two names for each file that came with it, and for each library's folder with its `/`.
    pub others: Arc<[[String; 2]]>,
}

impl Alias {
    /// Replaces our names with the user's. Only a whole path counts, since a file in another folder
    /// may have the same name.
    pub fn restore(&self, text: &str) -> String {
        let build_folder = regex!(r#"[^\s"'`(]*/(draft-\w+|[0-9a-f]{32})/files/"#);
        let text = build_folder.replace_all(text, "");
        let (mut restored, mut rest) = (String::new(), &*text);
        while !rest.is_empty() {
            let (theirs, after) = self.known_at(rest).unwrap_or(("", rest));
            let ends_word = |c: char| !c.is_alphanumeric() && !"_./-".contains(c);
            let word = after.split_inclusive(ends_word).next().unwrap_or_default();
            restored.extend([theirs, word]);
            rest = &after[word.len()..];
        }
        restored
    }

    /// The user's name for the path that starts `text`, and what follows that path.
    fn known_at<'a>(&self, text: &'a str) -> Option<(&str, &'a str)> {
        let text = text.trim_start_matches("./");
        let own = text.strip_prefix(&self.ours).filter(|after| {
            !self.ours.is_empty() && !after.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        });
        own.map(|after| (&*self.theirs, after)).or_else(|| {
            self.others.iter().find_map(|[ours, theirs]| {
                let after = text.strip_prefix(ours)?;
                // Only where a message points at a place, since a quoted `#include` has the name too.
                let is_place = regex!(r#"^(:\d|\(\d|", line|: (In|At|line) )"#).is_match(after);
                (is_place || ours.ends_with('/')).then_some((&**theirs, after))
            })
        })
    }
}
