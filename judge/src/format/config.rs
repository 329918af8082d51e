//! A package's YAML or JSON settings. Keys are read in any letter case, and every error names the
//! file and the key.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use super::folder::Folder;
use crate::fault::{Blame, Fault, Result, require};
use crate::text;
use crate::units::Bytes;

/// With aliases expanded. A node counts once, and once more for each byte of its text.
const MAX_SIZE: usize = 2 << 20;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Default)]
pub struct Config {
    /// Each value with its key as written, and the file that it came from.
    values: BTreeMap<String, (String, Yaml, String)>,
}

impl Config {
    /// A file that is not there has no settings.
    pub fn read(folder: &Folder, name: impl AsRef<Path>) -> Result<Self> {
        let name = name.as_ref();
        if folder.has(name) {
            Self::parse(&folder.read(name)?, &text::name(name))
        } else {
            Ok(Self::default())
        }
    }

    pub fn parse(text: &str, file: &str) -> Result<Self> {
        // YAML takes JSON as it is, but for tabs.
        let text = &if file.ends_with(".json") { text.replace('\t', " ") } else { text.to_owned() };
        check_size(text).map_err(|fault| fault.about(file))?;
        let mut documents = YamlLoader::load_from_str(text).or_setup(file)?;
        documents.retain(|document| !matches!(document, Yaml::Null | Yaml::BadValue));
        require!(documents.len() <= 1, "{file}: there are several YAML documents");
        Self::of(documents.first().unwrap_or(&Yaml::Null), file)
    }

    fn of(yaml: &Yaml, file: &str) -> Result<Self> {
        require!(
            yaml.is_hash() || yaml.is_null(),
            "{file}: expected lines of the form `key: value`"
        );
        let mut values = BTreeMap::new();
        for (key, value) in
            yaml.as_hash().into_iter().flatten().filter(|(_, value)| !value.is_null())
        {
            let key = scalar(key).unwrap_or_default();
            require!(key != "<<", "{file}: YAML's merge key `<<` is not supported");
            let old =
                values.insert(key.to_lowercase(), (key.clone(), value.clone(), file.to_owned()));
            require!(old.is_none(), "{file}: `{key}` is given twice");
        }
        Ok(Self { values })
    }

    /// With the settings of `parent` for the keys that it leaves out.
    pub fn inheriting(mut self, parent: &Self) -> Self {
        for (key, value) in &parent.values {
            self.values.entry(key.clone()).or_insert_with(|| value.clone());
        }
        self
    }

    /// As they were written.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.values().map(|(key, ..)| key.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&Yaml> {
        self.values.get(&key.to_lowercase()).map(|(_, value, _)| value)
    }

    /// A fault about one setting.
    pub fn fault(&self, key: &str, cause: impl std::fmt::Display) -> Fault {
        let file = self.values.get(&key.to_lowercase()).map_or("", |(.., file)| file);
        Fault::Setup(format!("{file}: `{key}` {cause}"))
    }

    /// Refuses any other key, since it might change the score.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.values.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(self.fault(key, "is not supported, and could change the score")),
            None => Ok(()),
        }
    }

    /// For a file that has many keys of no concern to us: refuses only one that is nearly one of ours.
    pub fn refuse_misspelt(&self, read: &[&str]) -> Result<()> {
        let unknown = self.values.keys().filter(|key| !read.contains(&key.as_str()));
        let mut pairs = unknown.flat_map(|key| read.iter().map(move |known| (key, known)));
        match pairs.find(|(key, known)| known.len() > 4 && strsim::osa_distance(key, known) == 1) {
            Some((key, known)) => Err(self.fault(key, format!("is unknown; is it `{known}`?"))),
            None => Ok(()),
        }
    }

    pub fn section(&self, key: &str) -> Result<Self> {
        let Some((key, value, file)) = self.values.get(&key.to_lowercase()) else {
            return Ok(Self::default());
        };
        require!(value.is_hash(), "{file}: `{key}` must hold lines of the form `key: value`");
        Self::of(value, file)
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key)
            .map(|value| scalar(value).ok_or_else(|| self.fault(key, "must be one value")))
            .transpose()
    }

    /// A list, or one text with spaces between its words.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        match self.get(key) {
            Some(Yaml::Array(items)) => items
                .iter()
                .map(|item| scalar(item).ok_or_else(|| self.fault(key, "must list plain values")))
                .collect(),
            _ => Ok(self
                .text(key)?
                .unwrap_or_default()
                .split_whitespace()
                .map(String::from)
                .collect()),
        }
    }

    /// One of `choices`, in any letter case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        found.map(|&(_, value)| Some(value)).ok_or_else(|| {
            self.fault(key, format!("is {}, which is not supported", text::quote(text.as_bytes())))
        })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            number(&text).ok_or_else(|| {
                self.fault(
                    key,
                    format!("must be a number, and is {}", text::quote(text.as_bytes())),
                )
            })
        };
        self.text(key)?.map(parse).transpose()
    }

    pub fn seconds(&self, key: &str) -> Result<Option<Duration>> {
        self.number(key)?
            .map(|number| {
                time_limit(number).ok_or_else(|| self.fault(key, "is no possible time limit"))
            })
            .transpose()
    }

    pub fn size(&self, key: &str, unit: Bytes) -> Result<Option<Bytes>> {
        self.number(key)?
            .map(|number| {
                memory_limit(number * unit.0 as f64)
                    .ok_or_else(|| self.fault(key, "is no possible memory limit"))
            })
            .transpose()
    }
}

pub fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn time_limit(seconds: f64) -> Option<Duration> {
    (0.001..=86_400.0).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

pub fn memory_limit(bytes: f64) -> Option<Bytes> {
    Some(Bytes(bytes as u64)).filter(|size| (Bytes::mib(1)..=Bytes::mib(1 << 20)).contains(size))
}

/// Adds up what loading would make, without making it.
fn check_size(text: &str) -> Result<()> {
    let (mut parser, mut size) = (Parser::new_from_str(text), 0);
    // The anchor and the size so far of each open list or map, and the size of each anchored node.
    let (mut open, mut anchored) = (Vec::new(), HashMap::new());
    loop {
        match parser.next_token().map_err(Fault::setup)?.0 {
            Event::StreamEnd => return Ok(()),
            Event::Alias(anchor) => size += anchored.get(&anchor).copied().unwrap_or(1),
            Event::Scalar(text, _, anchor, _) => {
                anchored.insert(anchor, text.len() + 1);
                size += text.len() + 1;
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, size));
                size += 1;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, start)| (anchor, size - start)))
            }
            _ => {}
        }
        require!(size <= MAX_SIZE, "it is too large, with its aliases expanded");
        require!(open.len() <= MAX_DEPTH, "it is nested more than {MAX_DEPTH} deep");
    }
}
