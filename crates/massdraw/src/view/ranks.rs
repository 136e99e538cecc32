//! Sorts the instances of layered batches into their 2D order. An instance's place becomes its
//! depth, so cutouts on either rasteriser and blended sprites all agree with one painter.

use gpgpu::primitives::Count;

use super::memo::Memo;
use super::recorder::Recorder;
use crate::programs::BuiltIn;
use crate::table::Growing;
use crate::tables::feature;
use crate::{Commands, Field, Gpu, Result};

/// The steps of `rank.comp`.
const BY_CREATION: u32 = 0;
const BY_KEY: u32 = 1;
const BY_LAYER: u32 = 2;
const FINISH: u32 = 3;

pub(super) struct Ranks {
    keys: Growing<u32>,
    order: Growing<u32>,
    ranks: Growing<u32>,
    memo: Memo,
}

impl Ranks {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            keys: Growing::new(gpu)?,
            order: Growing::new(gpu)?,
            ranks: Growing::new(gpu)?,
            memo: Memo::default(),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.keys.bytes() + self.order.bytes() + self.ranks.bytes()
    }

    /// The ranks as the last frame left them.
    pub fn address(&self, commands: &mut Commands) -> Result<u64> {
        crate::table::address(commands, self.ranks.buffer())
    }

    /// Brings the ranks up to date, and puts them in the frame.
    pub fn update(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        let plan = recorder.scene.plan.clone();
        if plan.layered == 0 {
            return Ok(());
        }
        let len = plan.layered as usize;
        recorder.frame.ranks = self.ranks.scratch_address(recorder.commands, len)?;
        let inputs = Memo::inputs(&recorder.scene, bytemuck::bytes_of(&recorder.frame.origin_high));
        if !self.memo.take_if_equal(&inputs) {
            recorder.publish()?;
            let (keys, order) = (
                self.keys.scratch(recorder.commands, len)?,
                self.order.scratch(recorder.commands, len)?,
            );
            // Each step with the bits of its key. One that no batch has is not sorted by.
            let bits = |features: u32, bits: u32| {
                if plan.layered_features & features != 0 { bits } else { 0 }
            };
            for (step, bits) in [
                (BY_CREATION, bits(feature::STATES, 32)),
                (BY_KEY, bits(Field::SortKey.bit() | feature::LAYERED_BY_Y, 32)),
                (BY_LAYER, bits(Field::Layer.bit(), 16)),
                (FINISH, 0),
            ] {
                let kernel = recorder.scene.kernel(BuiltIn::Rank)?;
                kernel
                    .bindings
                    .set("keys", keys.range().address())?
                    .set("order", order.range().address())?;
                kernel.bindings.set("ranks", recorder.frame.ranks)?;
                kernel.bindings.set("batches", plan.members.len() as u32)?.set("step", step)?;
                kernel.run(recorder.commands, plan.layered)?;
                if bits > 0 {
                    recorder.scene.primitives().sort_pairs_by_low_bits(
                        recorder.commands,
                        &keys,
                        &order,
                        bits,
                        Count::All,
                    )?;
                }
            }
        }
        self.memo.keep(inputs, recorder.commands);
        recorder.lap("2D order")
    }
}
