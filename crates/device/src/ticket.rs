use std::sync::{Arc, OnceLock};

use crate::{Device, Error, Result};

/// Tells when one [`Commands`](crate::Commands) has run. Clones share it.
#[derive(Clone)]
pub struct Ticket {
    device: Device,
    /// The number of the submit, or `None` if the commands were dropped. Unset while they record.
    submit: Arc<OnceLock<Option<u64>>>,
}

impl Ticket {
    pub(crate) fn new(device: &Device) -> Self {
        Self { device: device.clone(), submit: Arc::default() }
    }

    /// Only the first call counts.
    pub(crate) fn settle(&self, submit: Option<u64>) {
        self.submit.get_or_init(|| submit);
    }

    /// Whether the commands are still being recorded: neither submitted nor dropped.
    pub fn is_open(&self) -> bool {
        self.submit.get().is_none()
    }

    /// Whether the commands were submitted, so that all that is recorded from now on runs after them.
    pub fn is_submitted(&self) -> bool {
        matches!(self.submit.get(), Some(Some(_)))
    }

    /// Whether the GPU has finished the commands. Never blocks.
    ///
    /// Fails with [`Error::NotSubmitted`] if they were dropped.
    pub fn is_done(&self) -> Result<bool> {
        match self.submit.get() {
            None => Ok(false),
            Some(None) => Err(Error::NotSubmitted),
            Some(Some(submit)) => Ok(self.device.finished()? >= *submit),
        }
    }

    /// Blocks until the GPU has finished the commands.
    ///
    /// Fails with [`Error::NotSubmitted`] where it would wait forever.
    pub fn wait(&self) -> Result<()> {
        self.device.wait_for(self.submit.get().copied().flatten().ok_or(Error::NotSubmitted)?)
    }
}

/// Tickets are equal if they are for the same commands.
impl PartialEq for Ticket {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.submit, &other.submit)
    }
}
