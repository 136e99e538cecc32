//! Works out, when a scene's structure changes, all that a frame needs to know about it. A frame
//! then costs the CPU the same however many batches, models and materials there are.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use massdraw_memory::BufferRange;
use rustc_hash::FxHashMap;

use super::batch::BatchEntry;
use super::chunks::{Chunk, Chunker};
use super::geometry::{ModelEntry, Reach};
use super::materials::GroupKey;
use super::prepare::Prepared;
use super::sorted_set;
use crate::error::{require, within_limit};
use crate::source::Memory;
use crate::tables::{self, DATA_TEXTURES, feature};
use crate::{
    BatchId, Blend, Buffer, Facing, Field, MaterialId, ModelId, Order, Result, Scene, Texture,
};

/// Each takes one of the depth codes above the near plane's.
const MOST_LAYERED: u64 = (1 << 23) - 1;
/// An item holds its span in 24 bits.
const MOST_SPANS: u64 = 1 << 24;

#[derive(Default)]
pub(crate) struct Plan {
    /// Differs from that of every other plan, of any scene.
    pub serial: u64,
    /// The batches with instances, in order. Span n is the whole of batch n.
    pub members: Vec<Member>,
    /// Each of them with the slot of its first instance.
    pub first_slots: Arc<[(BatchId, u32)]>,
    pub groups: Vec<Group>,
    /// The groups below this go through the visibility buffer.
    pub opaque_groups: usize,
    /// The shader variants of those that are drawn, sorted.
    pub opaque_variants: Vec<u32>,
    pub chunks: Vec<Chunk>,
    /// The features of all batches together, and of the layered ones.
    pub features: u32,
    pub layered_features: u32,
    /// What its materials and lightmaps need of shading.
    pub uses: u32,
    /// The kinds of pass that draw anything opaque.
    pub passes: u32,
    pub slots: u32,
    pub clusters: u32,
    /// The number of instances in still batches that have been gathered.
    pub clustered: u32,
    pub layered: u32,
    pub can_mirror: bool,
    pub data_textures: Vec<Texture>,
    /// The batches whose data textures are past what shaders can bind, and are read from copies.
    pub copied: Vec<BatchId>,
    /// The members that are large enough for clusters, and of a kind that can have them.
    pub clusterable: Vec<usize>,
    /// Every buffer whose address is in a span.
    pub buffers: Arc<Vec<BufferRange>>,
}

impl Plan {
    /// The groups of the visibility buffer that any batch can use, with their numbers.
    pub fn drawn_opaque_groups(&self) -> impl Iterator<Item = (usize, &Group)> {
        self.groups[..self.opaque_groups]
            .iter()
            .enumerate()
            .filter(|(_, group)| !group.members.is_empty())
    }
}

pub(crate) struct Member {
    pub id: BatchId,
    pub len: u32,
    pub reach: Reach,
    /// The materials that it can use, sorted.
    pub materials: Arc<[MaterialId]>,
    pub is_static: bool,
    /// Whether it is points of one built-in additive material, which need no sort.
    pub splats: bool,
}

pub(crate) struct Group {
    pub key: GroupKey,
    pub materials: Vec<MaterialId>,
    /// The members that can use it. One with none is never drawn.
    pub members: Vec<usize>,
    pub single_sided: bool,
    pub double_sided: bool,
    pub needs_sorting: bool,
}

/// What the instances of a batch can be.
#[derive(Clone)]
struct Choices {
    reach: Reach,
    materials: Arc<[MaterialId]>,
    groups: Arc<[u32]>,
}

impl Scene {
    /// Makes a plan, and uploads the rows of the tables that differ from the last one's.
    pub(super) fn plan(&self, prepared: &mut Prepared) -> Result<Plan> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let mut plan = Plan { serial: SERIALS.fetch_add(1, Ordering::Relaxed), ..Plan::default() };
        let material_rows = self.group_materials(&mut plan);
        // Batches are often alike, and one that can name anything is costly to work out.
        let mut known = FxHashMap::default();
        let (mut opaque, mut buffers, mut created) = (Vec::new(), Vec::new(), 0u32);
        let mut rows = std::mem::take(&mut prepared.spare_spans);
        rows.clear();
        for (&id, entry) in self.batches.iter().filter(|(_, entry)| entry.source().len > 0) {
            let (models, materials) = (self.geometry.models.len(), self.materials.len());
            let usual = (
                self.geometry.models.row(entry.settings.model)?,
                self.materials.row(entry.settings.material)?,
            );
            let named =
                (entry.named(Field::Model, models), entry.named(Field::Material, materials));
            let found: &Choices = known
                .entry((usual, named.clone()))
                .or_insert_with(|| self.choices(usual, named, &material_rows));
            if found.reach.parts == 0 {
                continue;
            }

            let mut span = tables::Span {
                first_slot: plan.slots,
                first_layered: plan.layered,
                first_created: created,
                ids_per_instance: found.reach.ids,
                ..entry.span()
            };
            self.locate(id, entry, &mut span, &mut plan, prepared, &mut buffers)?;
            within_limit(
                "the number of instances in a scene",
                u64::from(plan.slots) + u64::from(span.len),
                u64::from(u32::MAX) - 1,
            )?;
            plan.slots += span.len;
            plan.clustered += if span.clustered == 0 { 0 } else { span.len };
            plan.features |= span.features;
            plan.uses |= tables::flags(&[(tables::uses::LIGHTMAPS, span.lightmap != 0)]);
            plan.can_mirror |= entry.can_mirror();
            if span.features & feature::LAYERED != 0 {
                within_limit(
                    "the number of instances in a 2D order",
                    u64::from(plan.layered) + u64::from(span.len),
                    MOST_LAYERED,
                )?;
                plan.layered += span.len;
                plan.layered_features |= span.features;
                created += span.len + entry.slots().map_or(0, |slots| slots.reuses);
            }
            found
                .groups
                .iter()
                .for_each(|&group| plan.groups[group as usize].members.push(plan.members.len()));
            let Choices { reach, materials, groups } = found.clone();
            let (is_static, splats) = (entry.is_static, self.splats(entry));
            plan.members.push(Member { id, len: span.len, reach, materials, is_static, splats });
            let keys = groups.iter().map(|&group| plan.groups[group as usize].key);
            let queue = keys.filter(|key| !key.ordered).map(|key| key.queue).max();
            opaque.extend(queue.map(|queue| (queue, rows.len())));
            rows.push(span);
        }

        for id in known.values().flat_map(|choices| choices.materials.iter()) {
            let (entry, group) = (
                self.drawn_material(*id),
                &mut plan.groups[material_rows[id.0 as usize].group as usize],
            );
            group.single_sided |= !entry.material.double_sided;
            group.double_sided |= entry.material.double_sided;
            group.needs_sorting |= entry.needs_sorting();
            plan.uses |= entry.uses();
        }
        plan.opaque_variants =
            sorted_set(plan.drawn_opaque_groups().map(|(_, group)| group.key.variant));

        // The higher id wins a tie, as the later queue would.
        opaque.sort_unstable();
        let mut chunker = Chunker::new(&self.gpu);
        for (_, member) in opaque {
            let whole = rows[member];
            plan.passes |= whole.passes;
            chunker.add(&mut rows, whole, plan.members[member].reach.parts);
        }
        within_limit("twice the number of batches", rows.len() as u64, MOST_SPANS)?;
        (plan.chunks, plan.clusters, plan.buffers) =
            (chunker.chunks, chunker.clusters, Arc::new(buffers));
        plan.first_slots = plan
            .members
            .iter()
            .zip(&rows)
            .map(|(member, span)| (member.id, span.first_slot))
            .collect();
        prepared.spans.assign(&rows)?;
        prepared.spare_spans = rows;
        prepared.materials.assign(&material_rows)?;
        prepared.models.assign(&self.model_rows())?;
        prepared.forget_all_but(&plan);
        Ok(plan)
    }

    /// What instances can be, given their batch's model and material and those that they name.
    fn choices(
        &self,
        (model, material): (usize, usize),
        named: (Range<usize>, Range<usize>),
        rows: &[tables::Material],
    ) -> Choices {
        let models = || named.0.clone().chain([model]).map(|model| &self.geometry.models[model]);
        let mut materials: Vec<_> =
            named.1.clone().map(|material| MaterialId(material as u32)).collect();
        match material {
            0 => materials.extend(models().flat_map(|model| &model.materials)),
            _ => materials.push(MaterialId(material as u32)),
        }
        let groups = sorted_set(materials.iter().map(|id| rows[id.0 as usize].group));
        let reach = models().fold(Reach::NOTHING, |all, model| all.or(model.reach));
        Choices {
            reach,
            materials: sorted_set(materials.into_iter()).into(),
            groups: groups.into(),
        }
    }

    /// Fills in `plan.groups`, and returns the materials' rows.
    fn group_materials(&self, plan: &mut Plan) -> Vec<tables::Material> {
        let entries =
            || (0..self.materials.len() as u32).map(|id| self.drawn_material(MaterialId(id)));
        let keys = sorted_set(entries().map(|entry| entry.key));
        plan.opaque_groups = keys.partition_point(|key| !key.ordered);
        plan.groups.extend(keys.iter().map(|&key| Group {
            key,
            materials: Vec::new(),
            members: Vec::new(),
            single_sided: false,
            double_sided: false,
            needs_sorting: false,
        }));
        let rows = entries().zip(0..).map(|(entry, id)| {
            let number = keys.partition_point(|key| *key < entry.key);
            plan.groups[number].materials.push(MaterialId(id));
            entry.row(self.materials.id(id as usize), number as u32)
        });
        rows.collect()
    }

    fn model_rows(&self) -> Vec<tables::Model> {
        let row = |model: &ModelEntry| {
            let displacements =
                model.materials.iter().map(|id| self.drawn_material(*id).displacement());
            tables::Model {
                displacement: displacements.fold(glam::Vec2::ZERO, glam::Vec2::max),
                ..model.row
            }
        };
        self.geometry.models.iter().map(row).collect()
    }

    /// Points `span` at the batch's memory and clusters, and lists in `buffers` what that takes.
    fn locate(
        &self,
        id: BatchId,
        entry: &BatchEntry,
        span: &mut tables::Span,
        plan: &mut Plan,
        prepared: &mut Prepared,
        buffers: &mut Vec<BufferRange>,
    ) -> Result<()> {
        let settings = &entry.settings;
        let placed_once =
            settings.mesh_transform == glam::Mat4::IDENTITY && settings.facing == Facing::Fixed;
        require(
            !entry.is_static || placed_once,
            "a static batch cannot have a mesh transform, or face the camera",
        )?;
        let mut hold = |buffer: &Buffer<u32>| {
            buffers.push(buffer.range().clone());
            buffer.range().address()
        };
        match &entry.source().memory {
            Memory::Buffer(buffer) => span.data = hold(buffer),
            Memory::Texture(texture) if plan.data_textures.len() < DATA_TEXTURES => {
                span.texture = plan.data_textures.len() as u32;
                span.texture_size = [texture.size()[0], texture.size()[1]];
                plan.data_textures.push(texture.clone());
            }
            Memory::Texture(texture) => {
                span.data = hold(prepared.copy_of(id, texture)?);
                plan.copied.push(id);
            }
        }
        span.count = entry.count.as_ref().map_or(0, &mut hold);
        span.states = entry.states().map_or(0, &mut hold);
        if super::clusters::suit(entry) {
            plan.clusterable.push(plan.members.len());
            if let Some(built) = prepared.clusters.built(id) {
                (span.clustered, span.boxes) = (hold(&built.order), hold(&built.boxes));
            }
        }
        Ok(())
    }

    fn splats(&self, entry: &BatchEntry) -> bool {
        let (settings, layout) = (&entry.settings, entry.source().layout);
        let material = self.drawn_material(settings.material);
        matches!(settings.facing, Facing::Point(_))
            && (settings.model, settings.order) == (ModelId::QUAD, Order::ByDepth)
            && !(layout.has(Field::Model) || layout.has(Field::Material))
            && settings.material != MaterialId::NONE
            && (material.material.blend, material.material.cutoff) == (Some(Blend::ADDITIVE), None)
            && (material.key.variant, material.key.depth_write) == (0, false)
            && material.key.queue >= crate::Material::OPAQUE
    }
}
