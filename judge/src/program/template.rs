//! Fills the placeholders in the language table's commands. A value is put in once and never read
//! again, so nothing that comes from a submission can become a placeholder.

use std::ffi::OsString;

/// Placeholders' names, without their braces, and their values.
pub struct Values(pub Vec<(&'static str, OsString)>);

impl Values {
    pub fn fill(&self, template: &str) -> OsString {
        let mut pieces = template.split('{');
        let mut word = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let known = piece.split_once('}').and_then(|(name, rest)| {
                Some((&self.0.iter().find(|(known, _)| *known == name)?.1, rest))
            });
            match known {
                Some((value, rest)) => word.extend([value.as_os_str(), rest.as_ref()]),
                None => word.push(format!("{{{piece}")),
            }
        }
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_a_template() {
        let values = Values(vec![("name", "{dir}".into()), ("dir", "/cache".into())]);
        assert_eq!(values.fill("{dir}/{name}{{x}{"), "/cache/{dir}{{x}{");
    }
}
