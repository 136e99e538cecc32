//! Draws a scene once, at one size and one sample per pixel.

use super::lists::Lists;
use super::ordered::Ordered;
use super::ranks::Ranks;
use super::recorder::Recorder;
use super::selection::Switches;
use super::statistics;
use super::visibility::Visibility;
use crate::programs::BuiltIn;
use crate::table::{Growing, address};
use crate::tables::feature;
use crate::{Buffer, DebugView, Gpu, Result, Texture, ViewSettings};

pub(super) struct Painter {
    pub visibility: Visibility,
    pub statistics: Buffer<u64>,
    lists: Lists,
    ordered: Ordered,
    pub ranks: Ranks,
    overdraw: Growing<u32>,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            visibility: Visibility::new(gpu, [1, 1])?,
            statistics: Buffer::zeroed(gpu, statistics::LEN)?,
            lists: Lists::new(gpu)?,
            ordered: Ordered::new(gpu)?,
            ranks: Ranks::new(gpu)?,
            overdraw: Growing::new(gpu)?,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.visibility.bytes()
            + self.lists.bytes()
            + self.ordered.bytes()
            + self.ranks.bytes()
            + self.overdraw.bytes()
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
        self.statistics.fill(recorder.commands, 0)?;
        if settings.debug == Some(DebugView::Overdraw) {
            let counts = self.overdraw.scratch(recorder.commands, self.visibility.keys.len())?;
            counts.fill(recorder.commands, 0)?;
            recorder.frame.overdraw = counts.range().address();
            recorder.scene.features |= feature::OVERDRAW;
        }
        self.ranks.update(recorder)?;
        self.visibility.begin(recorder)?;

        let plan = recorder.scene.plan.clone();
        let chunks = if settings.batches_opaque() { &plan.chunks[..] } else { &[] };
        if chunks.is_empty() {
            // No pyramid is built, so there is none to test the transparent against.
            recorder.frame.flags &= !crate::tables::Frame::OCCLUSION;
            recorder.publish()?;
            shade(recorder, 0..0, 0, true)?;
        }
        let mut variants: Vec<_> =
            plan.drawn_opaque_groups().map(|(_, group)| group.key.variant).collect();
        variants.sort_unstable();
        variants.dedup();
        for (number, chunk) in chunks.iter().enumerate() {
            self.visibility.draw(recorder, &mut self.lists, chunk)?;
            for &variant in &variants {
                shade(
                    recorder,
                    chunk.spans.clone(),
                    variant,
                    number == 0 && variant == variants[0],
                )?;
            }
        }
        self.ordered.draw(recorder, Switches::of(settings), picture, &mut self.visibility)?;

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

/// Shades the pixels that `spans` won with a material of `variant`.
fn shade(
    recorder: &mut Recorder<'_>,
    spans: std::ops::Range<u32>,
    variant: u32,
    first_pass: bool,
) -> Result<()> {
    let kernel = recorder.scene.material_kernel(BuiltIn::Shade, variant, false)?;
    kernel
        .bindings
        .set("shading.first_span", spans.start)?
        .set("shading.spans", spans.len() as u32)?;
    kernel.bindings.set("shading.shader", variant)?.set("shading.first_pass", first_pass)?;
    kernel.run_2d(recorder.commands, recorder.frame.size)?;
    recorder.lap("shade")
}
