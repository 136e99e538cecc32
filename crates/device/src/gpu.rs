use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;
use parking_lot::Mutex;

use crate::instance::Instance;
use crate::moves::Moves;
use crate::queue::{Queue, Semaphores};
use crate::{Adapter, Commands, Device, Error, Recording, Result, adapter};

/// Work that waits for a submit gets one of its own when it holds this much memory.
const MOST_WAITING_BYTES: u64 = 64 << 20;
/// A generous size for a recorded command, so that many small ones count too.
const COMMAND_BYTES: u64 = 1024;

/// How to open a [`Gpu`].
#[derive(Debug, Clone)]
pub struct GpuOptions {
    /// A part of the adapter's name, in any letter case. `None` picks the best adapter.
    pub adapter: Option<String>,
    /// Whether to run under the validation layer, with its synchronization checks.
    pub validation: bool,
    /// Features to leave switched off, to try what a lesser device would do. The names are those
    /// in [`Features::OPTIONAL`](crate::Features::OPTIONAL).
    pub without: Vec<String>,
}

impl Default for GpuOptions {
    /// Follows the environment: `MASSDRAW_ADAPTER=name`, `MASSDRAW_VALIDATION=1` and
    /// `MASSDRAW_WITHOUT=feature,feature`.
    fn default() -> Self {
        let without = std::env::var("MASSDRAW_WITHOUT").unwrap_or_default();
        Self {
            adapter: std::env::var("MASSDRAW_ADAPTER").ok(),
            validation: std::env::var_os("MASSDRAW_VALIDATION").is_some_and(|value| value == "1"),
            without: without.replace(',', " ").split_whitespace().map(str::to_owned).collect(),
        }
    }
}

/// A [`Device`] and its queue. Clones share them, across threads too.
#[derive(Clone)]
pub struct Gpu(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub queue: Mutex<Queue>,
    /// A copy of the queue's count, which each recorded step reads without the lock.
    pub edits: AtomicU64,
    /// The queue's own, which commands open and close without its lock.
    pub moves: Arc<Mutex<Moves>>,
    device: Device,
}

impl Gpu {
    /// Opens the best adapter, or the one that `MASSDRAW_ADAPTER` names.
    pub fn new() -> Result<Self> {
        Self::with(&GpuOptions::default())
    }

    /// Opens an adapter.
    pub fn with(options: &GpuOptions) -> Result<Self> {
        let device = Device::open(options)?;
        // SAFETY: the device was made with one queue of this family.
        let queue = unsafe { device.raw().get_device_queue(device.queue_family(), 0) };
        Ok(Self::on(device, queue))
    }

    pub(crate) fn on(device: Device, queue: vk::Queue) -> Self {
        let queue = Queue::new(&device, queue);
        Self(Arc::new(Shared {
            moves: queue.moves.clone(),
            queue: Mutex::new(queue),
            edits: AtomicU64::new(0),
            device,
        }))
    }

    /// Lists this machine's adapters, best first.
    pub fn adapters() -> Result<Vec<Adapter>> {
        let all = adapter::candidates(&Instance::new(false)?)?;
        Ok(all.into_iter().map(|candidate| candidate.adapter).collect())
    }

    /// The device without the queue.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Starts recording commands.
    pub fn commands(&self) -> Result<Commands> {
        Commands::new(self)
    }

    /// Blocks until all edits and all submitted work have run, and frees what they held.
    pub fn finish(&self) -> Result<()> {
        let submit = self.0.queue.lock().submit(Vec::new(), Semaphores::default())?;
        self.wait_for(submit)?;
        self.0.queue.lock().reclaim()
    }

    /// Blocks until the queue is idle, presents included. It cannot fail: a lost device is idle.
    pub fn wait_idle(&self) {
        self.0.queue.lock().wait_idle();
    }

    /// Records the first contents of a new object, which run ahead of the next submit.
    ///
    /// `bytes` is the memory that the work keeps alive. `record` adds the barriers that it needs,
    /// and must not call into this `Gpu`.
    pub fn initialise<E: From<Error>>(
        &self,
        bytes: u64,
        record: impl FnOnce(&mut Recording) -> Result<(), E>,
    ) -> Result<(), E> {
        self.make_room(bytes)?;
        record(self.0.queue.lock().initial()?)
    }

    /// Records a change that needs no [`Commands`] and is not lost if one is dropped.
    ///
    /// It runs with the next submit, after the commands recorded before it and before those
    /// recorded after it. Commands that are submitted later than that see it throughout. The
    /// arguments are as for [`initialise`](Self::initialise).
    pub fn edit<E: From<Error>>(
        &self,
        bytes: u64,
        record: impl FnOnce(&mut Recording) -> Result<(), E>,
    ) -> Result<(), E> {
        self.edit_then(bytes, record, |_| ())
    }

    /// Makes an edit. If that succeeds, `then` gets the number of edits so far, before any submit can carry it.
    pub(crate) fn edit_then<E: From<Error>>(
        &self,
        bytes: u64,
        record: impl FnOnce(&mut Recording) -> Result<(), E>,
        then: impl FnOnce(u64),
    ) -> Result<(), E> {
        self.make_room(bytes)?;
        let mut queue = self.0.queue.lock();
        let result = record(queue.next_edit()?);
        self.0.edits.store(queue.edits, Ordering::Release);
        result.map(|()| then(queue.edits))
    }

    /// Lends the Vulkan queue, which no other thread uses meanwhile. `work` must not call into this `Gpu`.
    pub fn with_queue<T>(&self, work: impl FnOnce(vk::Queue) -> T) -> T {
        work(self.0.queue.lock().raw)
    }

    /// Keeps memory flat in a program that creates or edits a lot without submitting.
    fn make_room(&self, bytes: u64) -> Result<()> {
        self.require_alive()?;
        let mut queue = self.0.queue.lock();
        let full = queue.waiting_bytes > MOST_WAITING_BYTES;
        // Edits must not overtake commands that are still being recorded.
        if full && !self.0.moves.lock().any_open() {
            let submit = queue.submit(Vec::new(), Semaphores::default())?;
            self.wait_for(submit - 1)?;
            queue.reclaim()?;
        }
        queue.waiting_bytes =
            queue.waiting_bytes.saturating_add(bytes).saturating_add(COMMAND_BYTES);
        Ok(())
    }
}

impl Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        self.device()
    }
}
