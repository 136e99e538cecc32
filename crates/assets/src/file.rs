//! Reading files, and finding those that other files refer to.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::error::{Result, ensure};
use crate::limits;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device has no length to check, and may never end.
    ensure!(metadata.is_file(), "not a regular file");
    let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check(length, limits::FILE_BYTES, "bytes")?;
    Ok(fs::read(path)?)
}

/// Honours a byte-order mark, and replaces what is not valid, such as a Latin-1 comment.
pub(crate) fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The extension in lower case, or an empty string.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The file that `owner` calls `reference`, found as Windows would find it: with either slash and
/// in any case. Exporters also write paths that exist only on the artist's machine, so the bare
/// name beside `owner` is tried next. If neither exists, the result is the path as written.
pub(crate) fn resolve(owner: &Path, reference: &str) -> PathBuf {
    let folder = owner.parent().unwrap_or(Path::new(""));
    let reference = PathBuf::from(reference.replace('\\', "/"));
    find(folder, &reference)
        .or_else(|| find(folder, reference.file_name()?.as_ref()))
        .unwrap_or_else(|| folder.join(reference))
}

/// The file beside `path` that has its stem and this extension, in any case.
pub(crate) fn sibling(path: &Path, extension: &str) -> PathBuf {
    let sibling = path.with_extension(extension);
    resolve(path, &sibling.file_name().unwrap_or_default().to_string_lossy())
}

fn find(folder: &Path, reference: &Path) -> Option<PathBuf> {
    reference.iter().try_fold(folder.to_owned(), |folder, name| find_entry(&folder, name))
}

fn find_entry(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    // macOS stores an accent apart from its letter.
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase().nfc().collect::<String>();
    let wanted = folded(name);
    let entries = fs::read_dir(folder.join(".")).ok()?;
    let names = entries.flatten().map(|entry| entry.file_name());
    // The least, so that the choice does not depend on the order of the listing.
    Some(folder.join(names.filter(|name| folded(name) == wanted).min()?))
}
