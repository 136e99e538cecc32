//! Draws what cannot go through the visibility buffer, such as the transparent, far to near.
//! `shaders/massdraw/lib/ordered.glsl` draws the map.

use gpgpu::primitives::Count;
use massdraw_draw::{DrawIndexed, Pass, Target};

use super::memo::Memo;
use super::recorder::Recorder;
use super::selection::{Method, Selection, Switches, selections};
use super::tiles::{self, Tiles};
use super::visibility::Visibility;
use crate::programs::{BuiltIn, GraphicsKey};
use crate::scene::Plan;
use crate::table::{Growing, Table, address};
use crate::tables::{self, Candidates, Frame};
use crate::{Buffer, Commands, Gpu, Result, Texture};

pub(super) struct Ordered {
    /// The plan and the switches that `selections` is for.
    planned: Option<(u64, Switches)>,
    selections: Vec<Selection>,
    /// One per selection. They outlive a frame, so that a still scene need not sort again.
    lists: Vec<List>,
    scratch: Scratch,
    tiles: Tiles,
    memo: Memo,
}

struct List {
    batches: Table<Candidates>,
    records: Growing<[u32; 3]>,
    list: Growing<u32>,
    totals: Buffer<u32>,
    draws: Growing<DrawIndexed>,
    merged: Growing<u32>,
}

struct Scratch {
    keys: Growing<u32>,
    marks: Growing<u32>,
    starts: Growing<u32>,
    light: Growing<u64>,
}

/// One selection's memory, cut to size.
struct Work<'a> {
    selection: &'a Selection,
    tiled: bool,
    keys: Buffer<u32>,
    list: Buffer<u32>,
    totals: &'a Buffer<u32>,
    marks: Buffer<u32>,
    starts: Buffer<u32>,
    draws: Buffer<DrawIndexed>,
    merged: Buffer<u32>,
    light: Buffer<u64>,
    batches: u64,
    records: u64,
}

impl Ordered {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let [keys, marks, starts] = std::array::from_fn(|_| Growing::new(gpu));
        let scratch =
            Scratch { keys: keys?, marks: marks?, starts: starts?, light: Growing::new(gpu)? };
        Ok(Self {
            planned: None,
            selections: Vec::new(),
            lists: Vec::new(),
            scratch,
            tiles: Tiles::new(gpu)?,
            memo: Memo::default(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let Scratch { keys, marks, starts, light } = &self.scratch;
        let lists = self
            .lists
            .iter()
            .map(|it| it.records.bytes() + it.list.bytes() + it.draws.bytes() + it.merged.bytes());
        lists.sum::<u64>()
            + keys.bytes()
            + marks.bytes()
            + starts.bytes()
            + light.bytes()
            + self.tiles.bytes()
    }

    /// Draws every selection over `picture`.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        switches: Switches,
        picture: &Texture,
        visibility: &mut Visibility,
    ) -> Result<()> {
        if self.selections(recorder, switches)?.is_empty() {
            return Ok(());
        }
        let frame = Frame { time: 0.0, ..recorder.frame };
        // A backdrop's depth changes unseen, and with it what the pyramid hides.
        let inputs = Memo::inputs(&recorder.scene, bytemuck::bytes_of(&frame))
            .filter(|_| recorder.backdrop.is_none() || !frame.tests_occlusion());
        let still = self.memo.take_if_equal(&inputs);
        for (selection, list) in self.selections.iter().zip(&mut self.lists) {
            let work = Work::new(recorder.commands, selection, list, &mut self.scratch, &frame)?;
            if selection.method == Method::Splat {
                work.splat(recorder)?;
                continue;
            }
            // This also counts the statistics, so it runs even when the list is known.
            work.run(recorder, BuiltIn::Select)?;
            if !still {
                work.sort(recorder)?;
            }
            if work.tiled {
                work.measure(recorder, Method::Merged)?;
                recorder.lap("sort")?;
                self.tiles.blend(recorder, selection, &work.push(), &work.totals.slice(2..)?)?;
            }
            if work.tiled || !still {
                work.make_draws(recorder)?;
            }
            recorder.lap("sort")?;
            let mut target = picture;
            if let Some(backdrop) = recorder.backdrop.filter(|_| selection.key.needs_behind()) {
                backdrop.receive_color(recorder, picture)?;
                let empty = Some(Target::clear(picture, [0.0; 4]));
                Pass::record(recorder.commands, empty, None, |_| Ok::<_, crate::Error>(()))?;
                target = backdrop.color;
            }
            work.draw(recorder, target, visibility)?;
        }
        self.memo.keep(inputs, recorder.commands);
        Ok(())
    }

    /// The selections that the recorder's scene has.
    pub fn selections(
        &mut self,
        recorder: &Recorder<'_>,
        switches: Switches,
    ) -> Result<&[Selection]> {
        let (plan, gpu) = (&recorder.scene.plan, recorder.commands.gpu());
        if self.planned.take() != Some((plan.serial, switches)) {
            self.memo = Memo::default();
            self.selections = selections(plan, switches)?;
            self.lists.truncate(self.selections.len());
            while self.lists.len() < self.selections.len() {
                self.lists.push(List {
                    batches: Table::new(gpu)?,
                    records: Growing::new(gpu)?,
                    list: Growing::new(gpu)?,
                    totals: Buffer::zeroed(gpu, 5)?,
                    draws: Growing::new(gpu)?,
                    merged: Growing::new(gpu)?,
                });
            }
            self.lists
                .iter_mut()
                .zip(&self.selections)
                .try_for_each(|(list, it)| list.batches.assign(&it.batches))?;
        }
        self.planned = Some((plan.serial, switches));
        Ok(&self.selections)
    }
}

/// After tiles there is seldom anything to draw, so the depth test is not worth a clear unless
/// something opaque can hide it.
pub(super) fn draw_key(selection: &Selection, tiled: bool, plan: &Plan) -> GraphicsKey {
    GraphicsKey::ordered(selection.key, !(tiled && plan.chunks.is_empty()))
}

impl<'a> Work<'a> {
    fn new(
        commands: &mut Commands,
        selection: &'a Selection,
        list: &'a mut List,
        scratch: &mut Scratch,
        frame: &Frame,
    ) -> Result<Self> {
        let (all, [width, height]) = (selection.candidates as usize, frame.size);
        let (listed, draws, merged, light) = match selection.method {
            Method::Runs | Method::OneByOne => (all, all, 0, 0),
            Method::Merged => (all, 1, selection.most_indices as usize, 0),
            Method::Splat => (0, 0, 0, (3 * width as usize * height as usize).div_ceil(2)),
        };
        address(commands, &list.totals)?;
        Ok(Self {
            selection,
            tiled: tiles::suit(selection, frame, commands.gpu()),
            keys: scratch.keys.scratch(commands, listed)?,
            marks: scratch.marks.scratch(commands, listed)?,
            starts: scratch.starts.scratch(commands, listed)?,
            light: scratch.light.scratch(commands, light)?,
            list: list.list.scratch(commands, listed)?,
            draws: list.draws.scratch(commands, draws)?,
            merged: list.merged.scratch(commands, merged)?,
            records: list.records.scratch_address(commands, listed)?,
            batches: list.batches.lend(commands)?,
            totals: &list.totals,
        })
    }

    /// Lists the candidates that show, far to near. Both steps are stable, so equal depths stay in
    /// the order of batch, instance and part.
    fn sort(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        let (commands, primitives, entries) =
            (&mut *recorder.commands, recorder.scene.primitives(), self.totals.slice(..1)?);
        primitives.compact_indices(commands, &self.keys, &self.list, &entries, Count::All)?;
        if self.selection.sorted {
            primitives.compact(
                commands,
                &self.keys,
                &self.keys,
                &self.marks,
                &entries,
                Count::All,
            )?;
            primitives.sort_pairs(commands, &self.marks, &self.list, Count::Gpu(&entries))?;
        }
        Ok(())
    }

    /// Finds where each of the list's runs starts, or each entry's merged indices.
    fn measure(&self, recorder: &mut Recorder<'_>, method: Method) -> Result<()> {
        let push = tables::Ordered { method: method as u32, ..self.push() };
        let Recorder { commands, scene, .. } = recorder;
        scene.kernel(BuiltIn::Measure)?.with(&push)?.run(commands, push.candidates)?;
        let (entries, total) = (self.totals.slice(..1)?, self.totals.slice(1..2)?);
        let (primitives, count) = (scene.primitives(), Count::Gpu(&entries));
        if method == Method::Merged {
            primitives.exclusive_scan_with_total(
                commands,
                &self.marks,
                &self.starts,
                &total,
                count,
            )?;
        } else {
            primitives.compact_indices(commands, &self.marks, &self.starts, &total, count)?;
        }
        Ok(())
    }

    fn make_draws(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        match (self.selection.method, self.tiled) {
            (Method::OneByOne, _) | (Method::Merged, true) => {}
            (method, _) => self.measure(recorder, method)?,
        }
        self.run(recorder, BuiltIn::Commands)
    }

    fn draw(
        &self,
        recorder: &mut Recorder<'_>,
        picture: &Texture,
        visibility: &mut Visibility,
    ) -> Result<()> {
        let key = draw_key(self.selection, self.tiled, &recorder.scene.plan);
        let key = GraphicsKey { color: Some(picture.format()), ..key };
        let depth = key.depth.map(|_| visibility.depth_target());
        let indices = recorder.scene.indices().clone();
        let counted = recorder.commands.gpu().adapter().features.draw_indirect_count;
        let count = counted.then(|| self.totals.slice(1..2)).transpose()?;
        let graphics = recorder.scene.graphics(key)?;
        graphics.bindings.set_push_constants(&self.push())?;
        recorder.counts +=
            Pass::record(recorder.commands, Some(Target::keep(picture)), depth, |pass| {
                pass.bind(&graphics.pipeline, &graphics.bindings)?;
                match self.selection.method {
                    Method::Merged => pass.draw_indexed_indirect(&self.merged, &self.draws, None),
                    Method::OneByOne => (0..self.draws.len()).try_for_each(|draw| {
                        pass.draw_indexed_indirect(&indices, &self.draws.slice(draw..=draw)?, None)
                    }),
                    _ => pass.draw_indexed_indirect(&indices, &self.draws, count.as_ref()),
                }
            })?;
        recorder.lap("ordered draws")
    }

    fn splat(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        self.light.fill(recorder.commands, 0)?;
        self.run(recorder, BuiltIn::Splat)?;
        let kernel = recorder.scene.kernel(BuiltIn::Composite)?.with(&self.push())?;
        kernel.run_2d(recorder.commands, recorder.frame.size)?;
        recorder.lap("points")
    }

    /// Runs a thread per candidate.
    fn run(&self, recorder: &mut Recorder<'_>, program: BuiltIn) -> Result<()> {
        let kernel = recorder.scene.kernel(program)?.with(&self.push())?;
        kernel.run(recorder.commands, self.selection.candidates)
    }

    fn push(&self) -> tables::Ordered {
        let Selection { key, group, material, vertex_range, method, candidates, .. } =
            *self.selection;
        let [keys, list, totals, marks, starts, merged] =
            [&self.keys, &self.list, self.totals, &self.marks, &self.starts, &self.merged]
                .map(|it| it.range().address());
        tables::Ordered {
            batches: self.batches,
            keys,
            records: self.records,
            list,
            totals,
            marks,
            starts,
            draws: self.draws.range().address(),
            merged,
            light: self.light.range().address(),
            batch_count: self.selection.batches.len() as u32,
            candidates,
            group,
            material,
            vertex_range,
            method: method as u32,
            blends: key.blend.is_some().into(),
            tiled: self.tiled.into(),
            padding: 0,
        }
    }
}
