use massdraw_shader::DispatchPart;

use super::Kernel;
use crate::groups::{self, Extent};
use crate::program::Variant;
use crate::{Buffer, Commands, Error, Result};

impl Kernel {
    /// Records a dispatch of enough groups to hold `threads`.
    ///
    /// The last group along each axis runs in full. Its extra threads cannot write outside the
    /// buffers and textures that are bound, but they do count, append and write inside them.
    pub fn dispatch_threads(
        &mut self,
        commands: &mut Commands,
        threads: impl Extent,
    ) -> Result<()> {
        self.reload_if_watching();
        self.dispatch(commands, groups::covering(threads.axes()?, self.group_size()))
    }

    /// Records a dispatch of `groups` thread groups, like Unity's `Dispatch`.
    ///
    /// One past the device's limit runs in parts, which the kernel cannot tell from its ids.
    pub fn dispatch_groups(&mut self, commands: &mut Commands, groups: impl Extent) -> Result<()> {
        self.reload_if_watching();
        self.dispatch(commands, groups.axes()?)
    }

    /// Records a dispatch whose numbers of groups the GPU reads from the first three of `groups`.
    ///
    /// It cannot be split, so they must be within the device's limit, which is at least 65,535.
    pub fn dispatch_indirect(
        &mut self,
        commands: &mut Commands,
        groups: &Buffer<u32>,
    ) -> Result<()> {
        self.reload_if_watching();
        self.choose_variant(false)?;
        Ok(self.active.pipeline.dispatch_indirect(commands, &self.active.bindings, groups)?)
    }

    fn dispatch(&mut self, commands: &mut Commands, all_groups: [u32; 3]) -> Result<()> {
        let (size, limit) =
            (self.group_size(), self.shader.gpu.limits().core.max_compute_work_group_count);
        if (0..3).any(|axis| u64::from(all_groups[axis]) * u64::from(size[axis]) > 1 << 32) {
            return Err(Error::BadExtent(format!("{all_groups:?} groups of {size:?} threads")));
        }
        if all_groups.contains(&0) {
            return Ok(());
        }
        let split = (0..3).any(|axis| all_groups[axis] > limit[axis]);
        self.choose_variant(split)?;
        for (first_group, groups) in groups::split(all_groups, limit) {
            if split {
                let first_thread = [0, 1, 2].map(|axis| first_group[axis] * size[axis]);
                DispatchPart { first_group, first_thread, all_groups }
                    .set_in(&mut self.active.bindings)?;
            }
            self.active.pipeline.dispatch(commands, &self.active.bindings, groups)?;
        }
        Ok(())
    }

    fn choose_variant(&mut self, split: bool) -> Result<()> {
        let active = &mut self.active;
        if active.variant.split == split
            && active.bindings.storage_formats().eq(active.variant.formats.iter().copied())
        {
            return Ok(());
        }
        let variant = Variant { formats: active.bindings.storage_formats().collect(), split };
        let pipeline = active.program.pipeline(&self.shader.gpu, &variant)?;
        active.bindings = active.program.bindings(&pipeline, &self.settings)?;
        (active.variant, active.pipeline) = (variant, pipeline);
        Ok(())
    }
}
