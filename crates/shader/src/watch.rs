use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;

/// Time of change and length. `None` for a file that is missing.
type Stamp = Option<(SystemTime, u64)>;

/// The files that something was made from, and how they stood then.
#[derive(Debug, Default)]
pub struct WatchedFiles(Mutex<BTreeMap<PathBuf, Stamp>>);

impl WatchedFiles {
    /// Notes how a file stands, unless it is watched already. Call this before reading it, so that
    /// a save in between counts as a change.
    pub fn add(&self, path: &Path) {
        self.0.lock().entry(path.into()).or_insert_with(|| stamp(path));
    }

    /// Watches the files of `other` too, as they stood when it saw them.
    pub fn merge(&self, other: &Self) {
        let others = other.0.lock().clone();
        let mut own = self.0.lock();
        for (path, seen) in others {
            own.entry(path).or_insert(seen);
        }
    }

    /// The files, sorted.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().keys().cloned().collect()
    }

    /// Whether any file was saved, created or removed since it was added, or since the last call.
    pub fn poll_changes(&self) -> bool {
        let mut changed = false;
        for (path, seen) in self.0.lock().iter_mut() {
            let now = stamp(path);
            changed |= std::mem::replace(seen, now) != now;
        }
        changed
    }
}

impl Clone for WatchedFiles {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
