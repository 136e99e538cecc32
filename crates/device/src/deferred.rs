//! Steps that are noted first and given to the driver later, so that other cores can share the work.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::Recording;

/// A run of steps as plain data, for [`Commands::defer`](crate::Commands::defer).
pub trait Deferred: Any + Send {
    /// The number of steps that wait.
    fn steps(&self) -> usize;

    /// Records the steps, with their barriers, and forgets them. Any thread may call this.
    fn record(&mut self, recording: &mut Recording);
}

struct Job {
    steps: Box<dyn Deferred>,
    recording: Box<Recording>,
}

/// Steps that go into a recording of their own, on whichever thread gets to them first.
pub(crate) struct Share(Arc<Mutex<Option<Job>>>);

impl Share {
    pub fn start(steps: Box<dyn Deferred>, recording: Box<Recording>) -> Self {
        let job = Arc::new(Mutex::new(Some(Job { steps, recording })));
        let theirs = job.clone();
        rayon::spawn(move || work(&theirs));
        Self(job)
    }

    /// Returns the recordings in order. It never waits for a thread that has yet to start, so a
    /// busy pool cannot hold it up.
    pub fn finish_all(shares: &mut Vec<Self>) -> impl Iterator<Item = Box<Recording>> {
        // The pool starts at the other end.
        shares.iter().rev().for_each(|share| work(&share.0));
        shares.drain(..).filter_map(|share| share.0.lock().take()).map(|job| job.recording)
    }
}

fn work(job: &Mutex<Option<Job>>) {
    if let Some(Job { steps, recording }) = &mut *job.lock() {
        steps.record(recording);
    }
}

impl Drop for Share {
    /// No thread may still be recording when the objects that the steps use are released.
    fn drop(&mut self) {
        self.0.lock().take();
    }
}
