//! The visibility buffer: which triangle each pixel shows, found with occlusion culling.
//!
//! The early phase draws what showed in the last frame. The late phase tests everything else
//! against the depth of that, and draws what passes. So history decides the speed, never the picture.
//!
//! Among instances of about a pixel, the least move of the camera leaves the early phase full of
//! holes, behind which no cluster is hidden. So a dense scene in motion first finishes the clusters
//! that showed, and tests the others in a third phase.

use glam::Vec3;
use massdraw_draw::{Condition, Target};

use super::lists::{ChunkLists, Lists};
use super::recorder::Recorder;
use crate::programs::BuiltIn;
use crate::scene::Chunk;
use crate::table::{Growing, address};
use crate::tables::{Frame, pass};
use crate::{Buffer, Format, Gpu, Result, Texture, TextureDesc};

/// `pyramid.comp` makes this many levels at a time, and `keys.glsl` has twice that and one.
const LEVELS_PER_DISPATCH: u32 = 5;

pub(super) struct Visibility {
    /// The keys, and one more word that is cleared with them: `depth_in_use`.
    cleared: Buffer<u64>,
    pub keys: Buffer<u64>,
    depth_in_use: Buffer<u32>,
    /// What hardware drew, for its early test. The keys hold the depth of both rasterisers.
    depth: Texture,
    depth_is_cleared: bool,
    pyramid: Growing<u32>,
    seen: Growing<u32>,
    clusters_seen: Growing<u32>,
    was_frozen: bool,
    phases: u32,
    last_camera: ([f32; 16], Vec3, Vec3),
    /// Whether the pyramid holds all chunks already.
    is_previewed: bool,
}

impl Visibility {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let depth = Texture::new(gpu, TextureDesc::flat(Format::Depth32, size))?;
        let pixels = size[0] as usize * size[1] as usize;
        let cleared = Buffer::zeroed(gpu, pixels + 1)?;
        Ok(Self {
            keys: cleared.slice(..pixels)?,
            depth_in_use: cleared.slice(pixels..)?.cast()?,
            cleared,
            depth,
            depth_is_cleared: false,
            pyramid: Growing::new(gpu)?,
            seen: Growing::new(gpu)?,
            clusters_seen: Growing::new(gpu)?,
            was_frozen: false,
            phases: 1,
            last_camera: Default::default(),
            is_previewed: false,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        super::extent(&self.depth)
    }

    pub fn bytes(&self) -> u64 {
        // The depth texture is half the size of the keys.
        self.keys.range().size() * 3 / 2
            + self.pyramid.bytes()
            + self.seen.bytes()
            + self.clusters_seen.bytes()
    }

    /// Publishes the frame with this buffer in it, notes what the last frame showed, and clears.
    pub fn begin(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        let Recorder { commands, scene, frame, .. } = recorder;
        frame.keys = address(commands, &self.keys)?;
        frame.depth_in_use = self.depth_in_use.range().address();
        if frame.has(Frame::OCCLUSION) {
            let padded: usize = self
                .size()
                .map(|it| it.next_multiple_of(1 << (2 * LEVELS_PER_DISPATCH)) as usize)
                .iter()
                .product();
            frame.pyramid = self.pyramid.scratch_address(commands, padded + padded / 3 + 1)?;
            frame.clusters_seen =
                self.clusters_seen.scratch_address(commands, scene.plan.clusters as usize)?;
        }
        let seen = self.seen.scratch(commands, frame.slot_count.div_ceil(32) as usize)?;
        frame.seen = seen.range().address();
        let camera = (frame.world_to_clip, frame.origin_high, frame.origin_low);
        let moved = std::mem::replace(&mut self.last_camera, camera) != camera;
        let is_dense = scene.plan.clustered as usize > 2 * self.keys.len();
        self.phases = if frame.tests_occlusion() { 2 + u32::from(moved && is_dense) } else { 1 };
        let frozen = frame.has(Frame::FROZEN);
        let remembers = if frozen { !self.was_frozen } else { frame.has(Frame::OCCLUSION) };
        self.was_frozen = frozen;
        recorder.publish()?;

        if remembers && !recorder.scene.plan.chunks.is_empty() {
            seen.fill(recorder.commands, 0)?;
            recorder.scene.kernel(BuiltIn::Remember)?.run_2d(recorder.commands, self.size())?;
        }
        self.is_previewed = false;
        self.clear(recorder)
    }

    /// Builds the pyramid from the early phase of all chunks, and clears again. A chunk by itself
    /// would be tested against a picture that lacks what later ones cover.
    pub fn preview(
        &mut self,
        recorder: &mut Recorder<'_>,
        lists: &mut Lists,
        chunks: &[Chunk],
    ) -> Result<()> {
        for chunk in chunks {
            let lists = lists.start(recorder, chunk, self.phases)?;
            self.draw_phase(recorder, &lists, 0)?;
        }
        self.build_pyramid(recorder)?;
        self.is_previewed = true;
        self.clear(recorder)
    }

    /// Draws one chunk's ids into the keys.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        lists: &mut Lists,
        chunk: &Chunk,
    ) -> Result<()> {
        let lists = lists.start(recorder, chunk, self.phases)?;
        (0..self.phases).try_for_each(|phase| self.draw_phase(recorder, &lists, phase))
    }

    fn clear(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        self.cleared.fill(recorder.commands, 0)?;
        self.depth_is_cleared = false;
        if let Some(backdrop) = recorder.backdrop.filter(|_| recorder.frame.pass == pass::COLOR) {
            backdrop.seed(recorder)?;
        }
        recorder.lap("clear")
    }

    fn draw_phase(
        &mut self,
        recorder: &mut Recorder<'_>,
        lists: &ChunkLists<'_>,
        phase: u32,
    ) -> Result<()> {
        for round in lists.rounds(phase) {
            let round = round?;
            if round.needs_pyramid() && !self.is_previewed {
                self.build_pyramid(recorder)?;
            }
            round.cull(recorder)?;
            // Large things first, so that compute finds most of its samples hidden.
            let first_to_draw = round.first_to_draw()?;
            let depth = if self.clears_on_demand() {
                Target::clear_if(&self.depth, [0.0; 4], Condition::NotZero(&first_to_draw))
            } else {
                self.depth_target()
            };
            round.draw_by_hardware(recorder, depth)?;
            let frame = recorder.frame;
            if let Some(low_half) = frame.for_each_half(self.depth.gpu()).nth(1) {
                recorder.scene.set_frame(recorder.commands, &low_half)?;
                round.draw_by_hardware(recorder, Target::keep(&self.depth))?;
                recorder.publish()?;
            }
            round.draw_by_compute(recorder)?;
        }
        Ok(())
    }

    /// What hardware drew, if a pass that always draws has made sure that it was cleared.
    pub fn hardware_depth(&self) -> Option<&Texture> {
        self.depth_is_cleared.then_some(&self.depth)
    }

    /// The depth target for a pass that always draws. It is cleared unless an earlier pass did so.
    pub fn depth_target(&mut self) -> Target<'_> {
        match (std::mem::replace(&mut self.depth_is_cleared, true), self.clears_on_demand()) {
            (true, _) => Target::keep(&self.depth),
            (false, true) => {
                Target::clear_if(&self.depth, [0.0; 4], Condition::Zero(&self.depth_in_use))
            }
            (false, false) => Target::clear(&self.depth, [0.0; 4]),
        }
    }

    fn clears_on_demand(&self) -> bool {
        self.depth.gpu().adapter().features.conditional_rendering
    }

    fn build_pyramid(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        for source in [0, LEVELS_PER_DISPATCH] {
            let kernel = recorder.scene.kernel(BuiltIn::Pyramid)?;
            kernel.bindings.set("source", source)?;
            kernel.run_2d(recorder.commands, self.size().map(|it| it.div_ceil(2 << source)))?;
        }
        recorder.lap("depth pyramid")
    }
}
