//! Culls and rasterises one phase of one chunk. `shaders/massdraw/lib/lists.glsl` draws the map.

use massdraw_draw::{Cull, DrawIndexed, Pass, Target};

use super::recorder::Recorder;
use crate::error::within_limit;
use crate::programs::{BuiltIn, GraphicsKey};
use crate::scene::Chunk;
use crate::table::Growing;
use crate::tables::{self, Frame, feature};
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

/// The memory of the lists, which grows to the largest chunk.
pub(super) struct Lists {
    /// For each of two phases, the tallies and then the bins.
    counters: Growing<u32>,
    clusters: Growing<[u32; 2]>,
    items: Growing<[u32; 2]>,
    entries: Growing<[u32; 2]>,
    draws: Growing<DrawIndexed>,
    jobs: Growing<[u32; 5]>,
    tasks: Growing<[u32; 4]>,
    meshlet_draws: Growing<DrawIndexed>,
}

/// The lists, cleared for one chunk.
pub(super) struct ChunkLists {
    counters: Buffer<u32>,
    draws: Buffer<DrawIndexed>,
    /// Empty if the scene has no meshlets.
    meshlet_draws: Buffer<DrawIndexed>,
    /// For phase 0.
    push: tables::Lists,
    groups: usize,
    parts: usize,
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

    pub fn start(&mut self, recorder: &mut Recorder<'_>, chunk: &Chunk) -> Result<ChunkLists> {
        let Recorder { commands, frame, .. } = recorder;
        let (groups, parts) = (frame.opaque_groups as usize, frame.part_count as usize);
        within_limit(
            "the number of mesh parts times opaque shader variants",
            (groups * parts) as u64,
            1 << 24,
        )?;
        let counters = self
            .counters
            .scratch(commands, 2 * (tally_words(groups) + groups * ROUTES * parts * STEPS))?;
        counters.fill(commands, 0)?;
        let draws = self.draws.scratch(commands, groups * DRAW_ROUTES * parts)?;
        let meshlets = if frame.meshlet_count > 0 { MESHLET_ROOM } else { 0 };
        let meshlet_draws =
            self.meshlet_draws.scratch(commands, groups * DRAW_ROUTES * meshlets)?;
        let tallies = counters.range().address();
        let push = tables::Lists {
            tallies,
            bins: tallies + 4 * tally_words(groups) as u64,
            clusters: self.clusters.scratch_address(commands, chunk.clusters as usize)?,
            items: self.items.scratch_address(commands, chunk.instances as usize)?,
            entries: self
                .entries
                .scratch_address(commands, chunk.entries as usize + 2 * meshlets)?,
            draws: draws.range().address(),
            jobs: self.jobs.scratch_address(commands, 2 * groups * (STEPS * parts + meshlets))?,
            tasks: self.tasks.scratch_address(commands, TASKS.min(meshlets))?,
            task_tally: tallies + (4 * TALLY_TASKS * TALLY_WORDS) as u64,
            meshlet_draws: meshlet_draws.range().address(),
            first_span: chunk.spans.start,
            spans: chunk.spans.len() as u32,
            cluster_count: chunk.clusters,
            ..bytemuck::Zeroable::zeroed()
        };
        Ok(ChunkLists { counters, draws, meshlet_draws, push, groups, parts })
    }
}

fn tally_words(groups: usize) -> usize {
    (TALLY_ROUTES + ROUTES * groups) * TALLY_WORDS
}

impl ChunkLists {
    /// Fills the lists with what `phase` draws.
    pub fn cull(&self, recorder: &mut Recorder<'_>, phase: u32) -> Result<()> {
        let Recorder { commands, scene, .. } = recorder;
        let (push, bins) = (self.push(phase), (self.groups * ROUTES * self.parts) as u32);
        scene.kernel(BuiltIn::Clusters)?.with(&push)?.run(commands, push.cluster_count)?;
        scene
            .kernel(BuiltIn::Cull)?
            .with(&push)?
            .run_indirect(commands, &self.tally(phase, TALLY_CLUSTERS)?)?;
        scene.kernel(BuiltIn::Allocate)?.with(&push)?.run(commands, bins)?;
        scene
            .kernel(BuiltIn::Scatter)?
            .with(&push)?
            .run_indirect(commands, &self.tally(phase, TALLY_ITEMS)?)?;
        if !self.meshlet_draws.is_empty() {
            scene
                .kernel(BuiltIn::Meshlets)?
                .with(&push)?
                .run_indirect(commands, &self.tally(0, TALLY_TASKS)?)?;
        }
        recorder.lap("cull")
    }

    /// Not zero if `phase` is the frame's first to have anything for hardware.
    pub fn first_to_draw(&self, phase: u32) -> Result<Buffer<u32>> {
        self.tally(phase, TALLY_ENTRIES)
    }

    /// One pipeline bind per group of materials, and one draw call per side that is culled.
    pub fn draw_by_hardware(
        &self,
        recorder: &mut Recorder<'_>,
        phase: u32,
        depth: Target<'_>,
    ) -> Result<()> {
        let Recorder { commands, scene, frame, .. } = recorder;
        let (plan, indices) = (scene.plan.clone(), scene.indices().clone());
        let can_mirror = plan.can_mirror || frame.has(Frame::MIRRORED_CAMERA);
        let counts = Pass::record(commands, None, Some(depth), |pass| {
            for (number, group) in plan.drawn_opaque_groups() {
                // The early depth test would write before alpha is known, and would hide overdraw.
                let depth_write = !group.key.clips && scene.features & feature::OVERDRAW == 0;
                let key = GraphicsKey {
                    variant: group.key.variant,
                    ordered: false,
                    blend: None,
                    depth_write,
                };
                let graphics = scene.graphics(key, group.key.clips)?;
                graphics.bindings.set_push_constants(&self.push(phase))?;
                pass.bind(&graphics.pipeline, &graphics.bindings)?;
                let routes = [
                    (Cull::Back, group.single_sided),
                    (Cull::Front, group.single_sided && can_mirror),
                    (Cull::None, group.double_sided),
                ];
                for (route, (cull, _)) in
                    routes.into_iter().enumerate().filter(|(_, (_, possible))| *possible)
                {
                    let first = (number * DRAW_ROUTES + route) * self.parts;
                    pass.cull(cull);
                    pass.draw_indexed_indirect(
                        &indices,
                        &self.draws.slice(first..first + self.parts)?,
                        None,
                    )?;
                    if !self.meshlet_draws.is_empty() {
                        let draws = self
                            .meshlet_draws
                            .slice((number * DRAW_ROUTES + route) * MESHLET_ROOM..)?;
                        let count = self
                            .tally(phase, TALLY_ROUTES + ROUTES * number + route)?
                            .slice(TALLY_COUNT..)?;
                        pass.draw_indexed_indirect(
                            &indices,
                            &draws.slice(..MESHLET_ROOM)?,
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
    pub fn draw_by_compute(&self, recorder: &mut Recorder<'_>, phase: u32) -> Result<()> {
        let Recorder { commands, scene, frame, .. } = recorder;
        let kinds =
            usize::from(frame.compute_extent >= 0.0) + usize::from(frame.has(Frame::FORCE_COMPUTE));
        for (number, group) in scene.plan.clone().drawn_opaque_groups() {
            for tiled in 0..kinds {
                let kernel =
                    scene.material_kernel(BuiltIn::Raster, group.key.variant, group.key.clips)?;
                let kernel = kernel.with(&tables::Lists {
                    group: number as u32,
                    tiled: tiled as u32,
                    ..self.push(phase)
                })?;
                kernel.run_indirect(
                    commands,
                    &self.tally(phase, TALLY_ROUTES + ROUTES * number + DRAW_ROUTES + tiled)?,
                )?;
            }
        }
        recorder.lap("compute raster")
    }

    fn tally(&self, phase: u32, number: usize) -> Result<Buffer<u32>> {
        Ok(self
            .counters
            .slice(phase as usize * self.counters.len() / 2 + number * TALLY_WORDS..)?)
    }

    fn push(&self, phase: u32) -> tables::Lists {
        let shift = u64::from(phase) * self.counters.range().size() / 2;
        tables::Lists {
            tallies: self.push.tallies + shift,
            bins: self.push.bins + shift,
            phase,
            ..self.push
        }
    }
}
