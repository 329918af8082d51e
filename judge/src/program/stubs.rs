//! What a problem adds to a solution before it is built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    /// The solution does its own input and output.
    #[default]
    Stdio,
    /// The solution defines a function, which the problem's stub calls.
    Function,
}

#[derive(Default)]
pub struct Stubs {
    pub style: Style,
    /// Names and contents. They replace the solution's files of the same names.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Those of the files that are compiled with the solution.
    pub compiled: Vec<PathBuf>,
    /// The file to start from, in place of the solution's.
    pub entry: Option<PathBuf>,
    /// The name under which the stub looks for the solution.
    pub solution_name: Option<PathBuf>,
    /// For the compiler.
    pub flags: Vec<OsString>,
    /// A source among the `flags` that reads nothing of the solution, and so can be built once.
    pub standalone: Option<PathBuf>,
    /// The function that the stub calls.
    pub calls: Option<&'static str>,
    /// Why a source like this one cannot work, if that is known before it is built.
    pub misfit: Option<String>,
}

impl Stubs {
    pub fn holds(&self, name: &Path) -> bool {
        self.files.iter().any(|(own, _)| own == name)
    }

    pub fn add(&mut self, folder: &str, files: &[(&str, &str)]) {
        self.files
            .extend(files.iter().map(|&(name, text)| (Path::new(folder).join(name), text.into())));
    }
}
