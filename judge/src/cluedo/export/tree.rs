//! A package's files in memory, and their way to a folder or a zip: whole, or not at all.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::fault::{Blame, Result, require};
use crate::flag::Flag;
use crate::{files, text};

const NOTES: &str = "UPLOAD.md";
const LIST_HEADING: &str =
    "<!-- The files of this export, so that the next can tell them from yours:";

#[derive(Default)]
pub struct Tree(BTreeMap<String, Entry>);

struct Entry {
    bytes: Vec<u8>,
    is_executable: bool,
}

impl Tree {
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), Entry { bytes: bytes.into(), is_executable: false });
    }

    pub fn add_executable(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.insert(path.to_owned(), Entry { bytes, is_executable: true });
    }

    pub fn add_all<'a>(
        &mut self,
        folder: &str,
        files: impl IntoIterator<Item = (&'a str, impl Into<Vec<u8>>)>,
    ) {
        files.into_iter().for_each(|(name, text)| self.add(format!("{folder}/{name}"), text));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds the notes, which end with a list of all the other files.
    pub fn add_notes(&mut self, notes: &str) {
        let list: String =
            self.0.iter().map(|(name, entry)| listed(name, &entry.bytes) + "\n").collect();
        self.add(NOTES, format!("{notes}\n{LIST_HEADING}\n{list}-->\n"));
    }

    /// The files in `folder` that are not part of this package.
    pub fn strangers(&self, folder: &Path) -> Vec<PathBuf> {
        let all =
            files::walk(folder).unwrap_or_default().into_iter().map(|entry| entry.into_path());
        let is_ours =
            |path: &Path| Some(self.0.contains_key(path.strip_prefix(folder).ok()?.to_str()?));
        all.filter(|path| is_ours(path) != Some(true)).collect()
    }

    /// In a folder that exists, other files stay, but for those that an earlier export wrote and
    /// nobody has changed since.
    pub fn write(&self, path: &Path) -> Result<()> {
        let written = if is_zip(path) {
            files::write(path, |out| out.write_all(&self.zip()?))
        } else {
            self.write_folder(path)
        };
        written.or_setup(format!("cannot write {}", text::name(path)))
    }

    fn zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, entry) in &self.0 {
            let options = SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored)
                .last_modified_time(zip::DateTime::DEFAULT);
            zip.start_file(name, options.unix_permissions(entry.mode() & 0o755))?;
            zip.write_all(&entry.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn write_folder(&self, path: &Path) -> io::Result<()> {
        let beside = if path.is_dir() { path } else { files::parent(path) };
        let workspace = tempfile::Builder::new().prefix(".cluedo-").tempdir_in(beside)?;
        let (new, old) = (workspace.path().join("new"), workspace.path().join("old"));
        for (name, entry) in &self.0 {
            let file = new.join(name);
            fs::create_dir_all(files::parent(&file))?;
            File::options()
                .write(true)
                .create_new(true)
                .mode(entry.mode())
                .open(file)?
                .write_all(&entry.bytes)?;
        }
        if !path.is_dir() {
            return fs::rename(new, path);
        }
        fs::create_dir(&old)?;
        let mut moves = Vec::new();
        for (name, number) in self.0.keys().zip(0u32..) {
            let place = path.join(name);
            if place.is_dir() {
                return Err(io::Error::other(format!("the folder {name} is in the way")));
            }
            files::check_not_read_only(&place)
                .map_err(|error| io::Error::other(format!("{name}: {error}")))?;
            fs::create_dir_all(files::parent(&place))?;
            moves.extend(
                place
                    .symlink_metadata()
                    .is_ok()
                    .then(|| (place.clone(), old.join(number.to_string()))),
            );
            moves.push((new.join(name), place));
        }
        moves.extend(
            self.outdated(path)
                .zip(0u32..)
                .map(|(file, number)| (file, old.join(format!("-{number}")))),
        );
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from, to) {
                // Put back what was there. Should even that fail, it must not be deleted.
                if moves[..done].iter().rev().any(|(from, to)| fs::rename(to, from).is_err()) {
                    let _ = workspace.keep();
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn outdated(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let notes = fs::read_to_string(folder.join(NOTES)).unwrap_or_default();
        let earlier: HashSet<_> = notes.lines().map(str::to_owned).collect();
        let line = move |path: &Path| {
            let name = path.strip_prefix(folder).ok()?.to_str()?;
            let is_named = notes.contains(name) && path.is_file();
            Some(listed(name, &is_named.then(|| fs::read(path))?.ok()?))
        };
        self.strangers(folder)
            .into_iter()
            .filter(move |path| line(path).is_some_and(|line| earlier.contains(&line)))
    }
}

fn listed(name: &str, bytes: &[u8]) -> String {
    let digest: String =
        Sha256::digest(bytes).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    format!("{digest} {name}")
}

impl Entry {
    fn mode(&self) -> u32 {
        if self.is_executable { 0o777 } else { 0o666 }
    }
}

pub fn check_destination(path: &Path, force: bool) -> Result<()> {
    let name = text::name(path);
    require!(
        files::parent(path).is_dir(),
        "cannot write {name}: there is no folder {}",
        text::name(files::parent(path))
    );
    if path.symlink_metadata().is_ok() {
        require!(
            path.is_dir() != is_zip(path),
            "{name} is in the way: a package is a folder, or a file whose name ends in .zip"
        );
        let is_empty_folder = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        require!(
            force || is_empty_folder,
            "{name} exists; {} replaces the package in it",
            Flag::Force
        );
    }
    Ok(())
}

fn is_zip(path: &Path) -> bool {
    files::has_extension(path, &["zip"])
}
