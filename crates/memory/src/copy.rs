//! Copies on the CPU, to and from staging memory.

use std::sync::Arc;

use bytemuck::Pod;
use parking_lot::{Mutex, RwLock};

/// From this many bytes on, a copy to or from staging memory is worth sharing among the cores.
pub(crate) const LONG: usize = 1 << 20;
/// What one core copies at a time.
const SHARE: usize = 128 << 10;

/// Copies between slices of one length, on several cores if they are long, since one core cannot
/// keep up with the bus.
pub(crate) fn copy<T: Pod>(to: &mut [T], from: &[T]) {
    let (to, from): (&mut [u8], &[u8]) = (bytemuck::cast_slice_mut(to), bytemuck::cast_slice(from));
    if from.len() < LONG {
        return to.copy_from_slice(from);
    }
    let helpers = (from.len() / (2 * SHARE)).min(rayon::current_num_threads()) - 1;
    let shares = Mutex::new(to.chunks_mut(SHARE).zip(from.chunks(SHARE)));
    with_helpers(helpers, &|| {
        std::iter::from_fn(|| shares.lock().next()).for_each(|(to, from)| to.copy_from_slice(from))
    });
}

type Work<'a> = &'a (dyn Fn() + Sync);

/// Runs `work` on this thread, and on up to `helpers` of rayon's that get to it meanwhile.
///
/// The caller may hold locks. A scope of rayon's would deadlock on those: it waits for helpers that
/// have yet to start, and runs other jobs while it waits.
fn with_helpers(helpers: usize, work: Work<'_>) {
    // SAFETY: helpers reach `work` only under the read lock, and `Loan` is dropped before we return.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let loan = Loan(Arc::new(RwLock::new(Some(lent))));
    for _ in 0..helpers {
        let theirs = loan.0.clone();
        rayon::spawn(move || {
            let held = theirs.try_read();
            if let Some(Some(work)) = held.as_deref() {
                work();
            }
        });
    }
    work();
}

struct Loan(Arc<RwLock<Option<Work<'static>>>>);

impl Drop for Loan {
    /// Waits for the helpers that are at work, and leaves nothing for later ones.
    fn drop(&mut self) {
        *self.0.write() = None;
    }
}
