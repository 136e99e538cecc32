//! Draws a scene once, at one size and one sample per pixel.

use super::lists::Lists;
use super::ordered::Ordered;
use super::ranks::Ranks;
use super::recorder::Recorder;
use super::selection::Switches;
use super::shadows::Cascades;
use super::visibility::Visibility;
use super::{forecast, statistics};
use crate::programs::{BuiltIn, KernelKey};
use crate::table::{Growing, address};
use crate::tables::{Frame, feature, flags, pass, uses};
use crate::{Buffer, Camera, DebugView, Gpu, Result, Texture, ViewSettings};

pub(super) struct Painter {
    pub visibility: Visibility,
    /// The picture's counters, and then the shadow maps'.
    pub statistics: Buffer<u64>,
    lists: Lists,
    ordered: Ordered,
    pub ranks: Ranks,
    cascades: Cascades,
    light_bins: Growing<u32>,
    overdraw: Growing<u32>,
    /// The plan whose pipelines were last compiled ahead.
    foreseen: Option<u64>,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            visibility: Visibility::new(gpu, [1, 1])?,
            statistics: Buffer::zeroed(gpu, 2 * statistics::LEN)?,
            lists: Lists::new(gpu)?,
            ordered: Ordered::new(gpu)?,
            ranks: Ranks::new(gpu)?,
            cascades: Cascades::default(),
            light_bins: Growing::new(gpu)?,
            overdraw: Growing::new(gpu)?,
            foreseen: None,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.visibility.bytes()
            + self.lists.bytes()
            + self.ordered.bytes()
            + self.ranks.bytes()
            + self.overdraw.bytes()
            + self.cascades.bytes()
            + self.light_bins.bytes()
    }

    /// Does what all of a frame's samples share: it makes the pipelines, and draws the sun's shadow
    /// maps, if there are to be any, into the recorder's frame.
    pub fn begin(
        &mut self,
        recorder: &mut Recorder<'_>,
        settings: &ViewSettings,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<()> {
        let has_casters = recorder.scene.plan.passes & pass::SHADOW != 0
            && recorder.frame.to_sun != glam::Vec3::ZERO;
        let shadows =
            recorder.scene.scene.light.shadows.filter(|_| settings.shadows && has_casters);
        recorder.scene.uses |= flags(&[(uses::SHADOWS, shadows.is_some())]);
        let plan = recorder.scene.plan.serial;
        if self.foreseen.replace(plan) != Some(plan) {
            recorder.publish()?;
            let selections =
                self.ordered.selections(recorder, Switches::of(settings, &recorder.frame))?;
            forecast::compile(recorder, selections)?;
        }
        let counters = self.statistics.slice(statistics::LEN..)?;
        if shadows.is_some() || self.cascades.bytes() > 0 {
            counters.fill(recorder.commands, 0)?;
        }
        let Some(shadows) = shadows else { return Ok(()) };
        recorder.frame.statistics = address(recorder.commands, &counters)?;
        self.cascades.draw(recorder, &mut self.lists, shadows, camera, size)
    }

    /// Draws the recorder's frame into `picture`, which has its size.
    pub fn paint(
        &mut self,
        recorder: &mut Recorder<'_>,
        settings: &ViewSettings,
        picture: &Texture,
    ) -> Result<()> {
        let size = recorder.frame.size;
        if self.visibility.size() != size {
            self.visibility = Visibility::new(picture.gpu(), size)?;
        }
        recorder.scene.set_target(picture);
        recorder.frame.statistics = address(recorder.commands, &self.statistics)?;
        self.statistics.slice(..statistics::LEN)?.fill(recorder.commands, 0)?;
        let lights = recorder.frame.light_count;
        let light_bins =
            self.light_bins.scratch(recorder.commands, light_bin_words(size, lights))?;
        recorder.frame.light_bins = light_bins.range().address();
        if settings.debug == Some(DebugView::Overdraw) {
            let counts = self.overdraw.scratch(recorder.commands, self.visibility.keys.len())?;
            counts.fill(recorder.commands, 0)?;
            recorder.frame.overdraw = counts.range().address();
            recorder.scene.features |= feature::OVERDRAW;
        }
        self.ranks.update(recorder)?;
        self.visibility.begin(recorder)?;
        if lights > 0 {
            light_bins.fill(recorder.commands, 0)?;
            recorder.scene.kernel(BuiltIn::BinLights)?.run(recorder.commands, 32 * lights)?;
            recorder.lap("bin lights")?;
        }

        let plan = recorder.scene.plan.clone();
        let chunks = if settings.batches_opaque() { &plan.chunks[..] } else { &[] };
        if chunks.is_empty() {
            // No pyramid is built, so there is none to test the transparent against.
            recorder.frame.flags &= !Frame::OCCLUSION;
            recorder.frame.flags |= flags(&[(Frame::NO_DEPTH, recorder.backdrop.is_none())]);
            recorder.publish()?;
            shade(recorder, 0..0, 0, true)?;
        }
        if chunks.len() > 1 && recorder.frame.tests_occlusion() {
            self.visibility.preview(recorder, &mut self.lists, chunks)?;
            self.statistics.slice(..statistics::LEN)?.fill(recorder.commands, 0)?;
        }
        let mut first_pass = true;
        for chunk in chunks {
            self.visibility.draw(recorder, &mut self.lists, chunk)?;
            // From the highest ids down, so that a pass needs no upper bound.
            for (spans, _) in chunk.shaded.iter().rev() {
                for &variant in &plan.opaque_variants {
                    shade(recorder, spans.clone(), variant, std::mem::take(&mut first_pass))?;
                }
            }
        }
        self.ordered.draw(
            recorder,
            Switches::of(settings, &recorder.frame),
            picture,
            &mut self.visibility,
        )?;

        if let Some(show @ (DebugView::Overdraw | DebugView::Lod | DebugView::Rasteriser)) =
            settings.debug
        {
            let kernel = recorder.scene.kernel(BuiltIn::Debug)?;
            kernel.bindings.set("batches", plan.members.len() as u32)?.set("show", show as u32)?;
            kernel.run_2d(recorder.commands, size)?;
        }
        Ok(())
    }
}

/// As `lights.glsl` lays the bins out.
fn light_bin_words(size: [u32; 2], lights: u32) -> usize {
    const SHELLS: u32 = 384;
    const TILE: u32 = 16;
    ((SHELLS + size[0].div_ceil(TILE) + size[1].div_ceil(TILE)) * lights.div_ceil(32)) as usize
}

/// Shades the pixels that `spans` won with a material of `variant`.
fn shade(
    recorder: &mut Recorder<'_>,
    spans: std::ops::Range<u32>,
    variant: u32,
    first_pass: bool,
) -> Result<()> {
    let kernel = recorder.scene.kernel(KernelKey::shade(variant))?;
    kernel
        .bindings
        .set("shading.first_span", spans.start)?
        .set("shading.spans", spans.len() as u32)?;
    kernel.bindings.set("shading.shader", variant)?.set("shading.first_pass", first_pass)?;
    kernel.run_2d(recorder.commands, recorder.frame.size)?;
    recorder.lap("shade")
}
