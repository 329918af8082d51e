//! The program that `run` or `verify` judges: a file, or a typed command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use tokio_util::sync::CancellationToken;

use super::options::Words;
use crate::assessment::Entry;
use crate::assessment::pool;
use crate::fault::Result;
use crate::program::{Builder, Program};
use crate::text;

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Subject {
    /// A source file or an executable
    pub file: Option<PathBuf>,
    /// Any command, started in the current folder
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Subject {
    /// The files that a report must not replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let words = self.command.iter().map(Path::new).filter(|word| word.is_file());
        self.file.as_deref().into_iter().chain(words)
    }

    pub fn entry(&self, run_command: Words, transcripts: Option<PathBuf>) -> Entry {
        match &self.file {
            Some(path) => file_entry(path, run_command, transcripts),
            None => {
                let command = [run_command.0, [&["--".into()], &self.command[..]].concat()];
                Entry { name: text::command(&self.command), command, transcripts }
            }
        }
    }

    pub fn build(&self, builder: &Builder, cancel: &CancellationToken) -> Result<Program> {
        for gap in builder.settings.sandbox.iter().flat_map(|layers| layers.gaps()) {
            tracing::warn!("{gap}");
        }
        pool::runtime()?.block_on(async {
            match &self.file {
                Some(path) => builder.file(path, cancel).await,
                None => builder.command(&self.command[0], &self.command[1..], cancel).await,
            }
        })
    }
}

pub fn file_entry(path: &Path, Words(mut words): Words, transcripts: Option<PathBuf>) -> Entry {
    let looks_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    words.insert(2, if looks_like_a_flag { Path::new(".").join(path).into() } else { path.into() });
    Entry { name: text::name(path), command: [words, Vec::new()], transcripts }
}
