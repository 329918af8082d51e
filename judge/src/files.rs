//! The user's files: read within a bound, listed in a fixed order, written whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::units::Bytes;

/// Fails with `FileTooLarge` past `limit`, however long the file goes on.
pub fn read(file: impl Read, limit: Bytes) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit.0 + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit.0 {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("the file is over the limit of {limit}"),
        ));
    }
    Ok(bytes)
}

pub fn read_text(file: impl Read, limit: Bytes) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(file, limit)?).0.into_owned())
}

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|listed| own.eq_ignore_ascii_case(listed)))
}

/// All that is below a folder, but for folders and hidden names, with `2` before `10`.
pub fn walk(folder: &Path) -> walkdir::Result<Vec<DirEntry>> {
    let visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(folder).sort_by_key(natural_order).into_iter().filter_entry(visible);
    walk.filter(|entry| {
        !entry.as_ref().is_ok_and(|entry| entry.depth() == 0 || entry.file_type().is_dir())
    })
    .collect()
}

fn natural_order(entry: &DirEntry) -> Vec<Vec<u8>> {
    let name = entry.file_name().as_encoded_bytes();
    let runs = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = runs.map(|run| {
        if run[0].is_ascii_digit() {
            format!("{:0>20}", run.escape_ascii().to_string()).into()
        } else {
            run.to_vec()
        }
    });
    padded.chain([name.to_vec()]).collect()
}

/// The folder that holds `path`, or would.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One name for a file, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let unborn = || Some(parent(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unborn).unwrap_or_else(|| path.to_owned())
}

/// Replaces `path` in one step, once `fill` has succeeded.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe must not be replaced.
        return fill(&File::options().write(true).open(path)?);
    }
    check_not_read_only(path)?;
    let path = resolve(path);
    let permissions =
        existing.map_or(Permissions::from_mode(0o666), |existing| existing.permissions());
    let draft = tempfile::Builder::new()
        .prefix(".cluedo-")
        .permissions(permissions)
        .tempfile_in(parent(&path))?;
    fill(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}

/// Finds out before a long job whether `write` could succeed after it.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => check_not_read_only(path).and(tempfile::tempfile_in(parent(&resolve(path))).map(drop)),
    }
}

/// Renaming over a file needs no permission on it, and root needs none at all.
pub fn check_not_read_only(path: &Path) -> io::Result<()> {
    let is_locked = |file: fs::Metadata| {
        file.permissions().readonly()
            || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err()
    };
    if fs::metadata(path).is_ok_and(is_locked) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        fs::write(&path, "old").unwrap();
        let fail = |out: &mut dyn Write| {
            out.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(write(&path, fail).is_err());
        assert_eq!(
            (fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
            (b"old".to_vec(), 1)
        );
    }

    #[test]
    fn numbers_sort_by_value() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["10.in", "2.in", ".hidden", "a"] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let entries = walk(folder.path()).unwrap();
        assert_eq!(
            entries.iter().map(DirEntry::file_name).collect::<Vec<_>>(),
            ["2.in", "10.in", "a"]
        );
    }
}
