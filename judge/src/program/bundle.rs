//! The files of one solution, gathered from folders and zips. None of them lies outside it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::archive::{self, Allowance, Entry, Zip};
use crate::fault::{Fault, Result, refuse, require};
use crate::text;
use crate::units::Bytes;

const LIMITS: Allowance = Allowance { files: 5000, size: Bytes::mib(256) };
const MAX_DEPTH: usize = 32;
const MAX_NESTED_ZIPS: usize = 3;

/// Folders that tools leave among a person's own files.
const LITTER: [&str; 7] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "target", "venv", "CMakeFiles"];

/// A file on the disk, which has not been read yet.
#[derive(Clone)]
pub struct File {
    /// Its path within the solution.
    pub name: PathBuf,
    pub path: PathBuf,
}

pub struct Bundle<'a> {
    pub files: Vec<File>,
    /// Files that belong to the problem, by their real paths.
    excluded: &'a [PathBuf],
    allowance: Allowance,
    unpacked: Vec<TempDir>,
}

pub fn is_passed_over(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || LITTER.iter().any(|litter| name == *litter)
}

/// Whether a folder is a virtual environment of Python, whatever it is called.
fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists()
}

impl<'a> Bundle<'a> {
    pub fn new(excluded: &'a [PathBuf]) -> Self {
        Self { files: Vec::new(), excluded, allowance: LIMITS, unpacked: Vec::new() }
    }

    /// Adds a file under `name`, or all that is in a folder or a zip below it.
    pub fn add(&mut self, path: &Path, name: &Path) -> Result<()> {
        self.add_within(path, name, 0)
    }

    /// Adds some entries of a zip, under their names.
    pub fn add_entries(&mut self, zip: &Zip, entries: &[Entry]) -> Result<()> {
        self.unpack(zip, entries, Path::new(""), 0)
    }

    /// Whether the file is gone once this is dropped.
    pub fn is_temporary(&self, file: &File) -> bool {
        self.unpacked.iter().any(|folder| file.path.starts_with(folder))
    }

    fn add_within(&mut self, path: &Path, name: &Path, zips: usize) -> Result<()> {
        if path.is_dir() {
            return self.add_folder(path, name, zips);
        }
        if archive::is_zip(path) {
            require!(zips < MAX_NESTED_ZIPS, "zips are nested more than {MAX_NESTED_ZIPS} deep");
            let unpacked =
                Zip::open(path).and_then(|zip| self.unpack(&zip, &zip.entries, name, zips + 1));
            return unpacked.map_err(|fault| {
                if name == Path::new("") { fault } else { fault.about(text::name(name)) }
            });
        }
        require!(self.files.len() < LIMITS.files, "there are more than {} files", LIMITS.files);
        self.files.push(File { name: name.to_owned(), path: path.to_owned() });
        Ok(())
    }

    fn unpack(&mut self, zip: &Zip, entries: &[Entry], name: &Path, zips: usize) -> Result<()> {
        let wanted = entries
            .iter()
            .filter(|entry| !entry.is_folder && !entry.name.iter().any(is_passed_over));
        let wanted: Vec<_> = wanted.cloned().collect();
        require!(
            wanted.iter().all(|entry| entry.name.iter().count() <= MAX_DEPTH),
            "folders are nested more than {MAX_DEPTH} deep"
        );
        let folder = archive::temporary_folder()?;
        zip.unpack(&wanted, folder.path(), &mut self.allowance)?;
        self.add_folder(folder.path(), name, zips)?;
        self.unpacked.push(folder);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, name: &Path, zips: usize) -> Result<()> {
        let root = folder.canonicalize().map_err(Fault::setup)?;
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
            entry.depth() == 0
                || !(is_passed_over(entry.file_name()) || is_environment(entry.path()))
        });
        for entry in walk {
            let entry = entry.map_err(Fault::setup)?;
            let inner = name.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
            require!(entry.depth() <= MAX_DEPTH, "folders are nested more than {MAX_DEPTH} deep");
            let real = entry.path().canonicalize().ok().filter(|real| real.starts_with(&root));
            let Some(real) = real else {
                refuse!("the link {} leads outside the solution", text::name(&inner))
            };
            if real.is_file() && !crate::files::is_among(&real, &root, self.excluded) {
                self.add_within(entry.path(), &inner, zips)?;
            }
        }
        Ok(())
    }
}
