use std::ops::{AddAssign, Range};

use ash::vk;
use bytemuck::{Pod, Zeroable};
use massdraw_device::{AdapterKind, Commands, Recording};
use massdraw_memory::{Buffer, BufferRange, Format};
use massdraw_shader::{Bindings, Binds};

use crate::{Error, GraphicsPipeline, Result, Target};

/// Which side of each triangle is left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cull {
    /// Neither. A pass starts with this.
    None,
    /// The side from which the corners run counter-clockwise.
    Front,
    /// The other side.
    Back,
}

/// The arguments of one indexed draw, laid out as `VkDrawIndexedIndirectCommand`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct DrawIndexed {
    /// The number of indices.
    pub index_count: u32,
    /// The number of instances.
    pub instance_count: u32,
    /// Where the indices start in the index buffer.
    pub first_index: u32,
    /// Added to each index.
    pub base_vertex: i32,
    /// The first `gl_InstanceIndex`.
    pub first_instance: u32,
}

/// What a pass recorded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PassCounts {
    /// The number of `vkCmdDraw*` calls.
    pub draw_calls: u32,
    /// The number of pipeline binds.
    pub pipeline_binds: u32,
}

impl AddAssign for PassCounts {
    fn add_assign(&mut self, other: Self) {
        self.draw_calls += other.draw_calls;
        self.pipeline_binds += other.pipeline_binds;
    }
}

/// Draws into one set of targets.
///
/// A pass sees all work before it. Within it there are no barriers, so its shaders must not read
/// its targets. Arguments that the GPU reads from a buffer are trusted, as shader code is.
pub struct Pass<'a> {
    recording: &'a mut Recording,
    formats: [Option<Format>; 2],
    binds: Binds,
    has_pipeline: bool,
    indices: Option<(vk::Buffer, u64)>,
    counts: PassCounts,
}

impl Pass<'_> {
    /// Records a pass, whose draws `draw` makes. The targets have one size.
    pub fn record<E: From<Error>>(
        commands: &mut Commands,
        color: Option<Target<'_>>,
        depth: Option<Target<'_>>,
        draw: impl FnOnce(&mut Pass<'_>) -> Result<(), E>,
    ) -> Result<PassCounts, E> {
        let formats = [color, depth].into_iter().flatten().map(|it| it.texture.format());
        let label = commands.gpu().label(std::fmt::from_fn(|f| {
            f.write_str("pass")?;
            formats.clone().try_for_each(|format| write!(f, " {format:?}"))
        }));
        commands.step().map_err(Error::from)?.labelled(label.as_deref(), |recording| {
            let mut pass = Pass::begin(recording, color, depth)?;
            draw(&mut pass)?;
            Ok(pass.counts)
        })
    }

    fn begin<'a>(
        recording: &'a mut Recording,
        color: Option<Target<'_>>,
        depth: Option<Target<'_>>,
    ) -> Result<Pass<'a>> {
        let formats = [color, depth].map(|target| target.map(|it| it.texture.format()));
        let size = color.or(depth).ok_or(Error::BadTargets("there are none"))?.texture.size();
        if depth.is_some_and(|it| it.texture.size() != size) {
            return Err(Error::BadTargets("their sizes differ"));
        }
        if formats[0].is_some_and(Format::is_depth) || formats[1].is_some_and(|it| !it.is_depth()) {
            return Err(Error::BadTargets("colour and depth are swapped"));
        }
        let targets = [color, depth];
        let color = color.map(|it| it.attachment(recording)).transpose()?;
        let depth = depth.map(|it| it.attachment(recording)).transpose()?;
        let area = vk::Rect2D::from(vk::Extent2D { width: size[0], height: size[1] });
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(color.as_slice());
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // A negative height turns Vulkan's y-down clip space to y up.
        let (width, height) = (size[0] as f32, size[1] as f32);
        let viewport = vk::Viewport {
            x: 0.0,
            y: height,
            width,
            height: -height,
            min_depth: 0.0,
            max_depth: 1.0,
        };
        let (device, raw) = (recording.device().raw(), recording.raw());
        // SAFETY: the targets were checked and are kept, and `drop` ends the pass.
        unsafe {
            device.cmd_begin_rendering(raw, &info);
            device.cmd_set_viewport(raw, 0, &[viewport]);
            device.cmd_set_scissor(raw, 0, &[area]);
        }
        let mut pass = Pass {
            recording,
            formats,
            binds: Binds::default(),
            has_pipeline: false,
            indices: None,
            counts: PassCounts::default(),
        };
        for target in targets.iter().flatten() {
            // SAFETY: the pass has just begun.
            unsafe { target.clear_in_pass(pass.recording, area) }?;
        }
        pass.cull(Cull::None);
        Ok(pass)
    }

    /// Sets the pipeline and the values for the draws that follow.
    pub fn bind(&mut self, pipeline: &GraphicsPipeline, bindings: &Bindings) -> Result<()> {
        if pipeline.formats != self.formats {
            return Err(Error::WrongTargets { pipeline: pipeline.formats, pass: self.formats });
        }
        self.has_pipeline = false;
        let bind = self.binds.note(self.recording, &pipeline.pipeline, bindings)?;
        if bind.is_new_pipeline() {
            self.counts.pipeline_binds += 1;
            self.recording.mark(pipeline.pipeline.label());
        }
        // SAFETY: each bind of the pass is recorded as soon as it is noted.
        unsafe { self.binds.record(self.recording, &bind) };
        self.has_pipeline = true;
        Ok(())
    }

    /// Sets which side of each triangle the draws that follow leave out.
    pub fn cull(&mut self, cull: Cull) {
        let mode = match cull {
            Cull::None => vk::CullModeFlags::NONE,
            Cull::Front => vk::CullModeFlags::FRONT,
            Cull::Back => vk::CullModeFlags::BACK,
        };
        // SAFETY: dynamic state may be set at any time.
        unsafe { self.recording.device().raw().cmd_set_cull_mode(self.recording.raw(), mode) };
    }

    /// Draws triangles without indices.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) -> Result<()> {
        let (device, raw) = self.start_draw()?;
        // SAFETY: a pipeline for this pass is bound, with all that it uses.
        unsafe {
            device.cmd_draw(
                raw,
                vertices.len() as u32,
                instances.len() as u32,
                vertices.start,
                instances.start,
            )
        };
        Ok(())
    }

    /// Draws indexed triangles.
    pub fn draw_indexed(&mut self, indices: &Buffer<u32>, draw: DrawIndexed) -> Result<()> {
        let DrawIndexed { index_count, instance_count, first_index, base_vertex, first_instance } =
            draw;
        indices.slice(first_index as usize..first_index as usize + index_count as usize)?;
        if self.bind_indices(indices)? {
            let (device, raw) = self.start_draw()?;
            // SAFETY: as in `draw`, and the indices are bound and in range.
            unsafe {
                device.cmd_draw_indexed(
                    raw,
                    index_count,
                    instance_count,
                    first_index,
                    base_vertex,
                    first_instance,
                )
            };
        }
        Ok(())
    }

    /// Makes every draw in `draws` with one call, or only as many as the first number in `count`.
    ///
    /// Without [`multi_draw_indirect`](massdraw_device::Features::multi_draw_indirect) it makes a
    /// call for each draw, and each `first_instance` must be zero. A `count` needs that feature and
    /// [`draw_indirect_count`](massdraw_device::Features::draw_indirect_count).
    ///
    /// `indices` cannot be a slice that leaves out the start of its buffer: lavapipe 22.3 would
    /// ignore that, and draw the wrong triangles.
    pub fn draw_indexed_indirect(
        &mut self,
        indices: &Buffer<u32>,
        draws: &Buffer<DrawIndexed>,
        count: Option<&Buffer<u32>>,
    ) -> Result<()> {
        if indices.range().offset() != 0 {
            return Err(Error::OffsetIndices);
        }
        let device = self.recording.device();
        let features = &device.adapter().features;
        if count.is_some() {
            device.require(&[
                (features.draw_indirect_count, "drawIndirectCount"),
                (features.multi_draw_indirect || draws.len() <= 1, "multiDrawIndirect"),
            ])?;
        } else if draws.len() > 1 && !features.multi_draw_indirect {
            return (0..draws.len()).try_for_each(|draw| {
                self.draw_indexed_indirect(indices, &draws.slice(draw..=draw)?, None)
            });
        }
        let limit = device.limits().core.max_draw_indirect_count;
        massdraw_shader::Error::check_limit(
            || "the number of draws".to_owned(),
            draws.len() as u64,
            limit,
        )?;
        let count = count.map(|count| self.use_words(count.slice(..1)?.range())).transpose()?;
        let count = self.count_for_lavapipe(count, draws.len())?;
        let (buffer, offset) = self.use_words(draws.range())?;
        if draws.is_empty() || !self.bind_indices(indices)? {
            return Ok(());
        }
        let (device, raw) = self.start_draw()?;
        let (most, stride) = (draws.len() as u32, size_of::<DrawIndexed>() as u32);
        // SAFETY: as in `draw`, and the buffers are aligned, in bounds and kept.
        unsafe {
            match count {
                None => device.cmd_draw_indexed_indirect(raw, buffer, offset, most, stride),
                Some((counter, at)) => device.cmd_draw_indexed_indirect_count(
                    raw, buffer, offset, counter, at, most, stride,
                ),
            }
        }
        Ok(())
    }

    /// Lavapipe 22.3 applies a count buffer to the later indirect draws of the command buffer too,
    /// so there a call without one gets a count of all its draws.
    fn count_for_lavapipe(
        &mut self,
        count: Option<(vk::Buffer, u64)>,
        draws: usize,
    ) -> Result<Option<(vk::Buffer, u64)>> {
        let adapter = self.recording.device().adapter();
        if count.is_some()
            || adapter.kind != AdapterKind::Cpu
            || !adapter.features.draw_indirect_count
        {
            return Ok(count);
        }
        let all = massdraw_memory::stage(self.recording, &(draws as u32).to_ne_bytes())?;
        Ok(Some((all.raw(), all.offset())))
    }

    fn start_draw(&mut self) -> Result<(&ash::Device, vk::CommandBuffer)> {
        if !self.has_pipeline {
            return Err(Error::NoPipeline);
        }
        self.counts.draw_calls += 1;
        Ok((self.recording.device().raw(), self.recording.raw()))
    }

    /// Returns whether there are any indices.
    fn bind_indices(&mut self, indices: &Buffer<u32>) -> Result<bool> {
        let range = indices.range();
        if !indices.is_empty() && self.indices != Some((range.raw(), range.offset())) {
            let (buffer, offset) = self.use_words(range)?;
            let (device, raw) = (self.recording.device().raw(), self.recording.raw());
            // SAFETY: the buffer is kept, and the offset is aligned and within it.
            unsafe { device.cmd_bind_index_buffer(raw, buffer, offset, vk::IndexType::UINT32) };
            self.indices = Some((buffer, offset));
        }
        Ok(!indices.is_empty())
    }

    fn use_words(&mut self, range: &BufferRange) -> Result<(vk::Buffer, u64)> {
        range.require_word_aligned()?;
        range.keep_in(self.recording)?;
        Ok((range.raw(), range.offset()))
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        // SAFETY: `begin` began the pass.
        unsafe { self.recording.device().raw().cmd_end_rendering(self.recording.raw()) };
    }
}
