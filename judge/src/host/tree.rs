//! A package's files in memory, and their way to a folder or a zip: whole, or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, ensure};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{files, text};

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
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        files.into_iter().for_each(|(name, text)| self.add(format!("{folder}/{name}"), text));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// In a folder that exists, only the package's own top-level names are replaced.
    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        let written = if is_zip(path) {
            files::write(path, |out| out.write_all(&self.zip()?))
        } else {
            self.write_folder(path)
        };
        written.with_context(|| format!("cannot write {}", text::name(path)))
    }

    fn zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, entry) in &self.0 {
            let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::DEFAULT);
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
        for entry in fs::read_dir(&new)? {
            let name = entry?.file_name();
            let place = path.join(&name);
            moves
                .extend(place.symlink_metadata().is_ok().then(|| (place.clone(), old.join(&name))));
            moves.push((new.join(&name), place));
        }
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
}

impl Entry {
    fn mode(&self) -> u32 {
        if self.is_executable { 0o777 } else { 0o666 }
    }
}

pub fn check_destination(path: &Path, force: bool) -> anyhow::Result<()> {
    let name = text::name(path);
    ensure!(
        files::parent(path).is_dir(),
        "cannot write {name}: there is no folder {}",
        text::name(files::parent(path))
    );
    if path.symlink_metadata().is_ok() {
        ensure!(
            path.is_dir() != is_zip(path),
            "{name} is in the way: a package is a folder, or a file whose name ends in .zip"
        );
        let is_empty_folder = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        ensure!(force || is_empty_folder, "{name} exists; --force replaces the package in it");
    }
    Ok(())
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}
