//! Brings a scene's tables up to date, and lends a view all that it needs to record a frame.

use std::sync::Arc;

use bytemuck::Zeroable;
use gpgpu::primitives::Primitives;
use massdraw_device::Ticket;
use parking_lot::MutexGuard;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clusters::Clusters;
use super::plan::Plan;
use crate::programs::{Constants, Graphics, GraphicsKey, Kernel, KernelKey, Programs};
use crate::source::Memory;
use crate::table::{Readers, Table, address};
use crate::{BatchId, Buffer, Commands, Gpu, Result, Scene, Texture, tables};

/// What is derived from a scene, and remade when that changes.
pub(super) struct Prepared {
    pub plan: Option<Arc<Plan>>,
    pub spans: Table<tables::Span>,
    /// Where the next plan makes its spans. With many batches, fresh pages would cost more than planning.
    pub spare_spans: Vec<tables::Span>,
    pub models: Table<tables::Model>,
    pub materials: Table<tables::Material>,
    pub clusters: Clusters,
    copies: FxHashMap<BatchId, Copy>,
    pub users: Readers,
    programs: Programs,
    primitives: Primitives,
}

/// A data texture's texels in a buffer.
struct Copy {
    words: Buffer<u32>,
    /// The batch's stamp when it was last copied, and the commands that did so.
    made: Option<(u64, Ticket)>,
}

impl Prepared {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            plan: None,
            spans: Table::new(gpu)?,
            spare_spans: Vec::new(),
            models: Table::new(gpu)?,
            materials: Table::new(gpu)?,
            clusters: Clusters::default(),
            copies: FxHashMap::default(),
            users: Readers::default(),
            programs: Programs::new(gpu),
            primitives: Primitives::new(gpu)?,
        })
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.spans.bytes_uploaded + self.models.bytes_uploaded + self.materials.bytes_uploaded
    }

    /// The buffer that a batch's data texture is copied to before each frame that needs it.
    pub fn copy_of(&mut self, batch: BatchId, texture: &Texture) -> Result<&Buffer<u32>> {
        let len = 4 * texture.texel_count() as usize;
        if self.copies.get(&batch).is_none_or(|copy| copy.words.len() != len) {
            self.copies
                .insert(batch, Copy { words: Buffer::zeroed(texture.gpu(), len)?, made: None });
        }
        Ok(&self.copies[&batch].words)
    }

    pub fn forget_all_but(&mut self, plan: &Plan) {
        self.copies.retain(|batch, _| plan.copied.binary_search(batch).is_ok());
        let clusterable: FxHashSet<_> =
            plan.clusterable.iter().map(|&member| plan.members[member].id).collect();
        self.clusters.retain(|batch| clusterable.contains(&batch));
    }
}

/// A scene that is ready to be drawn.
pub(crate) struct Ready<'a> {
    pub scene: &'a Scene,
    pub plan: Arc<Plan>,
    /// The features that pipelines are specialised for: the plan's, unless a view changes them.
    pub features: u32,
    /// Likewise, what shading has to be able to do.
    pub uses: u32,
    pub(super) prepared: MutexGuard<'a, Prepared>,
}

impl Scene {
    /// Records what must happen before any view draws the scene.
    pub(crate) fn prepare(&self, commands: &mut Commands) -> Result<Ready<'_>> {
        self.gpu.require_same(commands.gpu())?;
        self.upload_waiting()?;
        let mut ready = Ready {
            scene: self,
            plan: Arc::default(),
            features: 0,
            uses: 0,
            prepared: self.prepared.lock(),
        };
        ready.prepared.users.add(commands);
        ready.follow_plan(commands)?;
        ready.copy_textures(commands)?;
        let (dropped, due) = ready.prepared.clusters.review(self, &ready.plan, commands);
        if dropped {
            ready.prepared.plan = None;
        }
        let tended =
            due.into_iter().try_for_each(|(member, due)| ready.tend(commands, member, due));
        tended.inspect_err(|_| ready.prepared.plan = None)?;
        if ready.prepared.plan.is_none() {
            ready.follow_plan(commands)?;
        }
        ready.prepared.programs.dispatches = 0;
        Ok(ready)
    }
}

impl Ready<'_> {
    /// Plans anew if need be, and keeps all that the plan's tables point to for `commands`.
    fn follow_plan(&mut self, commands: &mut Commands) -> Result<()> {
        let (scene, prepared) = (self.scene, &mut *self.prepared);
        self.plan = prepared.plan.clone().map_or_else(|| scene.plan(prepared).map(Arc::new), Ok)?;
        prepared.plan = Some(self.plan.clone());
        self.features = self.plan.features;
        self.uses =
            self.plan.uses | tables::flags(&[(tables::uses::LIGHTS, scene.point_lights.is_some())]);
        scene.point_lights.as_ref().map(|lights| address(commands, lights)).transpose()?;
        prepared.programs.use_textures(&self.plan.data_textures, scene.atlases.arrays());
        commands.recording()?.keep(self.plan.buffers.clone());
        let Scene { geometry, atlases, .. } = scene;
        prepared.spans.lend(commands)?;
        prepared.models.lend(commands)?;
        prepared.materials.lend(commands)?;
        geometry.lend(commands)?;
        atlases.lend(commands)
    }

    fn copy_textures(&mut self, commands: &mut Commands) -> Result<()> {
        for batch in &self.plan.copied {
            let (entry, copy) =
                (&self.scene.batches[batch], self.prepared.copies.get_mut(batch).expect("planned"));
            let stamp = entry.stamp();
            let current = copy
                .made
                .as_ref()
                .is_some_and(|(then, ticket)| *then == stamp && ticket.is_submitted());
            if let (false, Memory::Texture(texture)) = (current, &entry.source().memory) {
                texture.copy_to_buffer(commands, &copy.words)?;
                copy.made = Some((stamp, commands.ticket()));
            }
        }
        Ok(())
    }

    /// A frame with what the scene knows filled in, and the rest zero.
    pub fn frame(&self) -> tables::Frame {
        let Scene { geometry, atlases, light, time, point_lights, .. } = self.scene;
        let [zenith, horizon, ground] =
            light.sky.map_or_else(Default::default, |it| [it.zenith, it.horizon, it.ground]);
        tables::Frame {
            spans: self.prepared.spans.address(),
            models: self.prepared.models.address(),
            materials: self.prepared.materials.address(),
            lods: geometry.lods.memory.address(),
            parts: geometry.parts.memory.address(),
            meshlets: geometry.meshlets.memory.address(),
            // Their draws are too many to make without a count.
            meshlet_count: if self.scene.gpu.adapter().features.draw_indirect_count {
                geometry.meshlets.len()
            } else {
                0
            },
            indices: geometry.indices.memory.address(),
            positions: geometry.positions.memory.address(),
            attributes: geometry.attributes.memory.address(),
            regions: atlases.regions_address(),
            levels: atlases.levels.memory.address(),
            to_sun: light.to_sun.normalize_or_zero(),
            sun_color: light.sun,
            ambient: light.ambient,
            zenith,
            horizon,
            ground,
            fog_color: light.fog.map_or_else(Default::default, |fog| fog.color),
            fog_density: light.fog.map_or(0.0, |fog| fog.distance.recip()),
            flags: tables::flags(&[(tables::Frame::SKY, light.sky.is_some())]),
            lights: point_lights.as_ref().map_or(0, |it| it.range().address()),
            light_count: point_lights.as_ref().map_or(0, |it| it.len() as u32),
            clips: geometry.clips.memory.address(),
            matrices: geometry.matrices.memory.address(),
            pass: tables::pass::COLOR,
            time: *time,
            model_count: geometry.models.len() as u32,
            part_count: geometry.parts.len(),
            material_count: self.scene.materials.len() as u32,
            region_count: atlases.textures.len() as u32,
            slot_count: self.plan.slots,
            layered_count: self.plan.layered,
            opaque_groups: self.plan.opaque_groups as u32,
            ..Zeroable::zeroed()
        }
    }

    /// A number that stays the same, with the plan's serial, only while nothing can have moved.
    pub fn stamp(&self) -> Option<u64> {
        let custom = self
            .plan
            .groups
            .iter()
            .any(|group| group.key.variant != 0 && !group.members.is_empty());
        let stamps = self.plan.members.iter().map(|member| self.scene.batches[&member.id].stamp());
        let animated = self.plan.features & crate::Field::Animation.bit() != 0;
        (!custom && !animated).then(|| self.scene.revision + stamps.sum::<u64>())
    }

    /// Sets the frame that the dispatches and draws from here on see.
    pub fn set_frame(&mut self, commands: &mut Commands, frame: &tables::Frame) -> Result<()> {
        self.prepared.programs.use_frame(commands, frame)
    }

    /// Sets the picture that compute shaders paint.
    pub fn set_target(&mut self, picture: &Texture) {
        self.prepared.programs.use_target(picture);
    }

    pub fn kernel(&mut self, key: impl Into<KernelKey>) -> Result<Kernel<'_>> {
        let constants = self.constants();
        self.prepared.programs.kernel(&self.scene.shaders, key.into(), constants)
    }

    pub fn graphics(&mut self, key: GraphicsKey) -> Result<&mut Graphics> {
        let constants = self.constants();
        self.prepared.programs.graphics(&self.scene.shaders, key, constants)
    }

    /// Makes pipelines side by side, which would otherwise be made one by one on first use.
    pub fn compile(&mut self, kernels: &[KernelKey], graphics: &[GraphicsKey]) -> Result<()> {
        let constants = self.constants();
        self.prepared.programs.compile(&self.scene.shaders, kernels, graphics, constants)
    }

    pub fn primitives(&mut self) -> &mut Primitives {
        &mut self.prepared.primitives
    }

    pub fn indices(&self) -> &Buffer<u32> {
        self.scene.geometry.indices.memory.buffer()
    }

    /// The number of our own dispatches since the scene was prepared.
    pub fn dispatches(&self) -> u32 {
        self.prepared.programs.dispatches
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.scene.bytes_uploaded_with(&self.prepared)
    }

    fn constants(&self) -> Constants {
        let atlases = self
            .scene
            .atlases
            .arrays()
            .zip(0..)
            .map(|(texture, bit)| u32::from(texture.is_some()) << bit);
        let data_textures = self.plan.data_textures.len() as u32;
        Constants {
            features: self.features,
            data_textures,
            atlases: atlases.sum(),
            shading: self.uses,
        }
    }
}
