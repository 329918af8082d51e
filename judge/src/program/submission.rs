//! What the user handed in: an executable, a source, or a folder or a zip of them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};

use rustix::fs::{Access, access};

use super::bundle::Bundle;
use super::entry_points::{IsCalledByStub, Parts, Rank, without_txt};
use super::{Settings, Source, imports};
use crate::fault::{Blame, Result, require};
use crate::flag::Flag;
use crate::{archive, files, text};

const ELF: &[u8] = b"\x7fELF";

/// What a file that is no program may be, by its extension.
const OTHER_FILES: [(&[&str], &str); 7] = [
    (&["zip"], "a zip"),
    (&["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"], "an archive that is not a zip"),
    (&["pdf"], "a PDF document"),
    (&["doc", "docx", "odt", "rtf", "pages", "md", "html"], "a document"),
    (&["png", "jpg", "jpeg", "gif", "heic"], "a picture"),
    (&["exe", "dll", "class", "jar", "o", "pyc"], "a compiled file"),
    (&["ipynb"], "a notebook"),
];

pub enum Submission {
    Executable(PathBuf),
    Source(Box<Source>),
}

/// Reads submissions for one problem.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub settings: &'a Settings,
    /// `None` for the problem's own programs, which have no stub.
    pub is_called_by_stub: Option<IsCalledByStub>,
    /// The problem's own files, by their real paths, which are never part of a solution.
    pub excluded: &'a [PathBuf],
}

impl Reader<'_> {
    /// The one program at `path`.
    pub fn read(&self, path: &Path) -> Result<Submission> {
        let name = text::name(path);
        if !path.is_dir() && !archive::is_zip(path) {
            return self.read_file(path)?.or_setup(name);
        }
        let mut bundle = Bundle::new(self.excluded);
        let found = bundle.add(path, Path::new("")).and_then(|()| self.programs(&bundle, path));
        let mut found = found.map_err(|fault| fault.about(&name))?;
        let rivals: Vec<_> = found
            .iter()
            .filter(|(rank, ..)| *rank == found[0].0)
            .map(|(_, entry, _)| text::name(entry))
            .collect();
        require!(
            rivals.len() == 1,
            "{name} holds several programs: {}. Name the one to judge, and add what it needs with {}; or call it `main`",
            rivals.join(", "),
            Flag::With
        );
        Ok(found.swap_remove(0).2)
    }

    /// The inner `Err` says what the file is, if it is no program.
    pub fn read_file(&self, path: &Path) -> Result<Result<Submission, String>> {
        let (name, settings) = (text::name(path), self.settings);
        // Checked first, because opening a FIFO would block.
        match fs::metadata(path) {
            Err(_) if which::which(path).is_ok() => {
                return Ok(Err(
                    "no such file here; to judge the command of that name, put `--` before it"
                        .into(),
                ));
            }
            Ok(other) if !other.is_file() => return Ok(Err("not a regular file".into())),
            _ => {}
        }
        let start = start_of(path).or_setup(&name)?;
        if start.starts_with(ELF) {
            return Ok(executable(path)
                .ok_or("a binary that is not executable; use `chmod +x` on it".into()));
        }
        let (language, second) = match &settings.language {
            Some(name) => (Some(settings.languages.named(name)?), None),
            None => (settings.languages.for_file(path), settings.languages.second_choice(path)),
        };
        if language.is_none() && !encoding_rs::UTF_8.decode(&start).0.starts_with("#!") {
            return Ok(Err(self.describe(path)));
        }
        let read = |language| Source::read(path, name.clone(), language, &settings.languages);
        let mut source = read(language)?;
        source.second_try = second.map(|second| read(Some(second)).map(Box::new)).transpose()?;
        source.each_try(&|source| {
            (source.place, source.path) =
                (path.file_name().unwrap_or_default().into(), Some(path.to_owned()));
        });
        self.add_extras(&mut source, files::parent(path))?;
        Ok(Ok(Submission::Source(source.into())))
    }

    /// Every program in the bundle with its entry point, the likeliest first. There is at least one.
    pub fn programs(
        &self,
        bundle: &Bundle,
        folder: &Path,
    ) -> Result<Vec<(Rank, PathBuf, Submission)>> {
        let parts = Parts::read(bundle, self.settings, self.is_called_by_stub)?;
        let mut found = Vec::new();
        for (rank, entry) in parts.entry_points()? {
            let mut source = parts.program(entry, folder, self.settings)?;
            self.add_extras(&mut source, folder)?;
            found.push((rank, entry.file.name.clone(), Submission::Source(source.into())));
        }
        if found.is_empty() {
            let lasting = bundle.files.iter().filter(|file| !bundle.is_temporary(file));
            let binaries = lasting.filter(|file| is_binary(&file.path));
            found.extend(binaries.filter_map(|file| {
                Some((Rank::HasMain, file.name.clone(), executable(&file.path)?))
            }));
        }
        require!(!bundle.files.is_empty(), "the folder holds no files");
        let described = bundle
            .files
            .iter()
            .take(3)
            .map(|file| format!("{} is {}", text::name(&file.name), self.describe(&file.name)));
        require!(
            !found.is_empty(),
            "nothing here is a source in a known language: {}",
            described.collect::<Vec<_>>().join("; ")
        );
        Ok(found)
    }

    /// Adds the files that the user named beside the solution. Each keeps its place if it lies
    /// below `folder`.
    fn add_extras(&self, source: &mut Source, folder: &Path) -> Result<()> {
        let mut bundle = Bundle::new(self.excluded);
        for path in &self.settings.extras {
            let (real, root) =
                (path.canonicalize().or_setup(text::name(path))?, files::resolve(folder));
            let is_named_otherwise = path.is_symlink() || !real.starts_with(&root);
            let name = if is_named_otherwise {
                path.file_name().map(Path::new)
            } else {
                real.strip_prefix(&root).ok()
            };
            bundle
                .add(path, name.unwrap_or(Path::new("")))
                .map_err(|fault| fault.about(text::name(path)))?;
        }
        bundle.files.retain(|file| file.name != source.place);
        let parts = Parts::read(&bundle, self.settings, self.is_called_by_stub)?;
        source.each_try(&|source| source.add_companions(parts.companions(&source.language)));
        Ok(())
    }

    fn describe(&self, path: &Path) -> String {
        let by_extension =
            OTHER_FILES.iter().find(|(extensions, _)| files::has_extension(path, extensions));
        match (by_extension, self.settings.languages.for_file(without_txt(path))) {
            (Some((_, kind)), _) => (*kind).to_owned(),
            (_, Some(language)) => format!("a {} source that was saved as .txt", language.name),
            _ if imports::is_header(path) => {
                format!("a header, which {} adds to a source", Flag::With)
            }
            _ => format!(
                "not an executable, a script with a `#!` line, or a source in a known language (see {})",
                Flag::Lang
            ),
        }
    }
}

fn start_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(16).read_to_end(&mut start).map(|_| start)
}

pub fn is_binary(path: &Path) -> bool {
    path.is_file() && start_of(path).is_ok_and(|start| start.starts_with(ELF))
}

pub fn is_binary_without_run_bit(path: &Path) -> bool {
    is_binary(path) && executable(path).is_none()
}

fn executable(path: &Path) -> Option<Submission> {
    access(path, Access::EXEC_OK).ok()?;
    path::absolute(path).ok().map(Submission::Executable)
}
