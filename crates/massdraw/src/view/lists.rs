//! Culls and rasterises one phase of one slice. `shaders/massdraw/lib/lists.glsl` draws the map.

use massdraw_draw::{Cull, DrawIndexed, Pass, Target};

use super::recorder::Recorder;
use crate::error::within_limit;
use crate::programs::{BuiltIn, GraphicsKey, KernelKey};
use crate::scene::{Chunk, Ready, Slice};
use crate::table::Growing;
use crate::tables::{self, Frame};
use crate::{Buffer, Gpu, Result};

const ROUTES: usize = 5;
const DRAW_ROUTES: usize = 3;
const STEPS: usize = 4;
const TALLY_WORDS: usize = 6;
const TALLY_CLUSTERS: usize = 0;
const TALLY_ITEMS: usize = 1;
const TALLY_ENTRIES: usize = 2;
const TALLY_TASKS: usize = 3;
const TALLY_ROUTES: usize = 4;
const TALLY_COUNT: usize = 3;
const TASKS: usize = 4096;
const MESHLET_ROOM: usize = 32 * TASKS;

/// The memory of the lists, which grows to the largest slice.
pub(super) struct Lists {
    /// For each round of a chunk, the tallies and then the bins.
    counters: Growing<u32>,
    clusters: Growing<[u32; 2]>,
    items: Growing<[u32; 2]>,
    entries: Growing<[u32; 2]>,
    draws: Growing<DrawIndexed>,
    jobs: Growing<[u32; 5]>,
    tasks: Growing<[u32; 4]>,
    meshlet_draws: Growing<DrawIndexed>,
    /// 0, 1, 2 and so on: the indices of every draw on a device without `gl_PrimitiveID`.
    counting: Option<Buffer<u32>>,
}

/// The lists, cleared for one chunk.
pub(super) struct ChunkLists<'a> {
    slices: &'a [Slice],
    indices: Buffer<u32>,
    counters: Buffer<u32>,
    draws: Buffer<DrawIndexed>,
    /// Empty if the scene has no meshlets.
    meshlet_draws: Buffer<DrawIndexed>,
    /// What all rounds share.
    push: tables::Lists,
    groups: usize,
    parts: usize,
    /// The counters of one round.
    words: usize,
}

/// One phase of one slice.
pub(super) struct Round<'a> {
    chunk: &'a ChunkLists<'a>,
    counters: Buffer<u32>,
    push: tables::Lists,
}

impl Lists {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            counters: Growing::new(gpu)?,
            clusters: Growing::new(gpu)?,
            items: Growing::new(gpu)?,
            entries: Growing::new(gpu)?,
            draws: Growing::new(gpu)?,
            jobs: Growing::new(gpu)?,
            tasks: Growing::new(gpu)?,
            meshlet_draws: Growing::new(gpu)?,
            counting: None,
        })
    }

    pub fn bytes(&self) -> u64 {
        let pairs = [&self.clusters, &self.items, &self.entries].map(Growing::bytes);
        let rest = [
            self.counters.bytes(),
            self.draws.bytes(),
            self.jobs.bytes(),
            self.tasks.bytes(),
            self.meshlet_draws.bytes(),
        ];
        pairs.into_iter().chain(rest).sum()
    }

    pub fn start<'a>(
        &mut self,
        recorder: &mut Recorder<'_>,
        chunk: &'a Chunk,
        phases: u32,
    ) -> Result<ChunkLists<'a>> {
        let indices = self.indices(&recorder.scene)?;
        let Recorder { commands, frame, .. } = recorder;
        let (groups, parts) = (frame.opaque_groups as usize, frame.part_count as usize);
        within_limit(
            "the number of mesh parts times opaque shader variants",
            (groups * parts) as u64,
            1 << 24,
        )?;
        let slices = &chunk.slices[..];
        let most = |count: fn(&Slice) -> u32| slices.iter().map(count).max().unwrap_or(0) as usize;
        let words = tally_words(groups) + groups * ROUTES * parts * STEPS;
        let counters = self.counters.scratch(commands, phases as usize * slices.len() * words)?;
        counters.fill(commands, 0)?;
        let draws = self.draws.scratch(commands, groups * DRAW_ROUTES * parts)?;
        let meshlets = if frame.meshlet_count > 0 { MESHLET_ROOM } else { 0 };
        let meshlet_draws =
            self.meshlet_draws.scratch(commands, groups * DRAW_ROUTES * meshlets)?;
        let push = tables::Lists {
            clusters: self.clusters.scratch_address(commands, most(|it| it.clusters))?,
            items: self.items.scratch_address(commands, most(|it| it.instances))?,
            entries: self
                .entries
                .scratch_address(commands, most(|it| it.entries) + 2 * meshlets)?,
            draws: draws.range().address(),
            jobs: self.jobs.scratch_address(commands, 2 * groups * (STEPS * parts + meshlets))?,
            tasks: self.tasks.scratch_address(commands, TASKS.min(meshlets))?,
            task_tally: counters.range().address() + (4 * TALLY_TASKS * TALLY_WORDS) as u64,
            meshlet_draws: meshlet_draws.range().address(),
            last_phase: phases - 1,
            ..bytemuck::Zeroable::zeroed()
        };
        Ok(ChunkLists {
            slices,
            indices,
            counters,
            draws,
            meshlet_draws,
            push,
            groups,
            parts,
            words,
        })
    }

    fn indices(&mut self, scene: &Ready<'_>) -> Result<Buffer<u32>> {
        let gpu = scene.scene.gpu();
        if gpu.adapter().features.primitive_id {
            return Ok(scene.indices().clone());
        }
        let most =
            scene.plan.members.iter().map(|it| 3 * it.reach.part_triangles).max().unwrap_or(0);
        let counting = match self.counting.take() {
            Some(counting) if counting.len() >= most as usize => counting,
            _ => Buffer::from_slice(gpu, &Vec::from_iter(0..most))?,
        };
        Ok(self.counting.insert(counting).clone())
    }
}

fn tally_words(groups: usize) -> usize {
    (TALLY_ROUTES + ROUTES * groups) * TALLY_WORDS
}

impl ChunkLists<'_> {
    /// The rounds of `phase`, each of which uses the lists in turn.
    pub fn rounds(&self, phase: u32) -> impl Iterator<Item = Result<Round<'_>>> {
        self.slices.iter().zip(phase as usize * self.slices.len()..).map(move |(slice, round)| {
            let counters = self.counters.slice(round * self.words..)?;
            let tallies = counters.range().address();
            let push = tables::Lists {
                tallies,
                bins: tallies + 4 * tally_words(self.groups) as u64,
                first_span: slice.spans.start,
                spans: slice.spans.len() as u32,
                cluster_count: slice.clusters,
                phase,
                has_pyramid: (self.push.last_phase > 0 && round > 0).into(),
                ..self.push
            };
            Ok(Round { chunk: self, counters, push })
        })
    }
}

impl Round<'_> {
    /// Whether it tests against the pyramid of all that was drawn before it.
    pub fn needs_pyramid(&self) -> bool {
        self.push.has_pyramid != 0
    }

    /// Fills the lists with what this round draws.
    pub fn cull(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        let Recorder { commands, scene, .. } = recorder;
        let (push, ChunkLists { groups, parts, .. }) = (&self.push, self.chunk);
        scene.kernel(BuiltIn::Clusters)?.with(push)?.run(commands, push.cluster_count)?;
        scene
            .kernel(BuiltIn::Cull)?
            .with(push)?
            .run_indirect(commands, &self.tally(TALLY_CLUSTERS)?)?;
        scene
            .kernel(BuiltIn::Allocate)?
            .with(push)?
            .run(commands, (groups * ROUTES * parts) as u32)?;
        scene
            .kernel(BuiltIn::Scatter)?
            .with(push)?
            .run_indirect(commands, &self.tally(TALLY_ITEMS)?)?;
        if !self.chunk.meshlet_draws.is_empty() {
            let tasks = self.chunk.counters.slice(TALLY_TASKS * TALLY_WORDS..)?;
            scene.kernel(BuiltIn::Meshlets)?.with(push)?.run_indirect(commands, &tasks)?;
        }
        recorder.lap("cull")
    }

    /// Not zero if this round is the frame's first to have anything for hardware.
    pub fn first_to_draw(&self) -> Result<Buffer<u32>> {
        self.tally(TALLY_ENTRIES)
    }

    /// One pipeline bind per group of materials, and one draw call per side that is culled.
    pub fn draw_by_hardware(&self, recorder: &mut Recorder<'_>, depth: Target<'_>) -> Result<()> {
        let Recorder { commands, scene, frame, .. } = recorder;
        let plan = scene.plan.clone();
        let ChunkLists { indices, draws, meshlet_draws, parts, .. } = self.chunk;
        let can_mirror = plan.can_mirror || frame.has(Frame::MIRRORED_CAMERA);
        let counts = Pass::record(commands, None, Some(depth), |pass| {
            for (number, group) in plan.drawn_opaque_groups() {
                let graphics =
                    scene.graphics(GraphicsKey::visibility(group.key, scene.features))?;
                graphics.bindings.set_push_constants(&self.push)?;
                pass.bind(&graphics.pipeline, &graphics.bindings)?;
                let routes = [
                    (Cull::Back, group.single_sided),
                    (Cull::Front, group.single_sided && can_mirror),
                    (Cull::None, group.double_sided),
                ];
                for (route, (cull, _)) in
                    routes.into_iter().enumerate().filter(|(_, (_, possible))| *possible)
                {
                    let of = |all: &Buffer<DrawIndexed>, len: usize| {
                        let first = (number * DRAW_ROUTES + route) * len;
                        all.slice(first..first + len)
                    };
                    pass.cull(cull);
                    pass.draw_indexed_indirect(indices, &of(draws, *parts)?, None)?;
                    if !meshlet_draws.is_empty() {
                        let count = self
                            .tally(TALLY_ROUTES + ROUTES * number + route)?
                            .slice(TALLY_COUNT..)?;
                        pass.draw_indexed_indirect(
                            indices,
                            &of(meshlet_draws, MESHLET_ROOM)?,
                            Some(&count),
                        )?;
                    }
                }
            }
            Ok::<_, crate::Error>(())
        })?;
        recorder.counts += counts;
        recorder.lap("hardware raster")
    }

    /// One dispatch per group of materials, and another for large triangles if compute is forced.
    pub fn draw_by_compute(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        let Recorder { commands, scene, frame, .. } = recorder;
        let kinds =
            usize::from(frame.compute_extent >= 0.0) + usize::from(frame.has(Frame::FORCE_COMPUTE));
        for (number, group) in scene.plan.clone().drawn_opaque_groups() {
            for tiled in 0..kinds {
                let push = tables::Lists { group: number as u32, tiled: tiled as u32, ..self.push };
                let jobs = self.tally(TALLY_ROUTES + ROUTES * number + DRAW_ROUTES + tiled)?;
                scene
                    .kernel(KernelKey::raster(group.key))?
                    .with(&push)?
                    .run_indirect(commands, &jobs)?;
            }
        }
        recorder.lap("compute raster")
    }

    fn tally(&self, number: usize) -> Result<Buffer<u32>> {
        Ok(self.counters.slice(number * TALLY_WORDS..)?)
    }
}
