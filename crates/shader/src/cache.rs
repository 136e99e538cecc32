use std::io::Write;
use std::path::{Path, PathBuf};

/// A folder of compiled shaders and pipelines. Clones and other processes may share it.
///
/// It only ever saves time: an entry that is damaged or cannot be read is a miss, and a failure to
/// write is ignored. Keys share 4,096 files, a new entry replacing an old one, so the folder needs
/// no cleaning.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DiskCache {
    folder: Option<PathBuf>,
}

/// The identity of a cache entry.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CacheKey(blake3::Hash);

impl CacheKey {
    /// The key of what is made from `parts`, which must be all that it depends on.
    pub fn new(parts: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        Self(hasher.finalize())
    }

    fn file_in(&self, folder: &Path) -> PathBuf {
        folder.join(&self.0.to_hex()[..3])
    }

    /// Covers the key too, so that another key's entry fails like a damaged one.
    fn checksum(&self, data: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.0.as_bytes(), data)
    }
}

impl DiskCache {
    /// A cache in `folder`, which is created when first written.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// A cache that keeps nothing.
    pub fn off() -> Self {
        Self { folder: None }
    }

    /// What was stored under `key`, if it is still there and intact.
    pub(crate) fn get(&self, key: CacheKey) -> Option<Vec<u8>> {
        let entry = std::fs::read(key.file_in(self.folder.as_ref()?)).ok()?;
        let (checksum, data) = entry.split_first_chunk()?;
        (key.checksum(data) == *checksum).then(|| data.to_vec())
    }

    /// Stores `data` under `key`.
    pub(crate) fn put(&self, key: CacheKey, data: &[u8]) {
        let Some(folder) = &self.folder else { return };
        let write = || -> std::io::Result<()> {
            std::fs::create_dir_all(folder)?;
            // Renaming a finished file keeps a concurrent reader from seeing half of it.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(key.checksum(data).as_bytes())?;
            file.write_all(data)?;
            file.persist(key.file_in(folder))?;
            Ok(())
        };
        write().ok();
    }
}

impl Default for DiskCache {
    /// The folder that `MASSDRAW_CACHE` names, or none if that is empty. Without the variable,
    /// `massdraw` in the user's cache folder.
    fn default() -> Self {
        match std::env::var_os("MASSDRAW_CACHE") {
            Some(folder) if folder.is_empty() => Self::off(),
            Some(folder) => Self::in_folder(folder),
            None => Self { folder: dirs::cache_dir().map(|folder| folder.join("massdraw")) },
        }
    }
}
