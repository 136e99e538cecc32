use massdraw_device::Timer;
use massdraw_draw::PassCounts;

use super::Backdrop;
use crate::scene::Ready;
use crate::tables::Frame;
use crate::{Commands, Result};

/// What every stage of a frame records with.
pub(super) struct Recorder<'a> {
    pub commands: &'a mut Commands,
    pub scene: Ready<'a>,
    /// What shaders see, once it is [published](Self::publish).
    pub frame: Frame,
    pub counts: PassCounts,
    pub timer: Option<&'a mut Timer>,
    pub backdrop: Option<Backdrop<'a>>,
}

impl Recorder<'_> {
    /// Makes `frame` the one that the dispatches and draws from here on see.
    pub fn publish(&mut self) -> Result<()> {
        self.scene.set_frame(self.commands, &self.frame)
    }

    /// Charges the GPU time since the last lap to the pass `name`.
    pub fn lap(&mut self, name: &'static str) -> Result<()> {
        self.commands.mark(format_args!("end of {name}"))?;
        self.timer.as_mut().map_or(Ok(()), |timer| Ok(timer.lap(self.commands, name)?))
    }
}
