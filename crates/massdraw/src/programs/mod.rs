//! The pipelines of a scene, made on first use and specialised for what the scene holds.

mod built_in;
mod keys;

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::thread::ScopedJoinHandle;

use massdraw_compute::ComputePipeline;
use massdraw_draw::{GraphicsDesc, GraphicsPipeline};
use massdraw_shader::{Bindings, Resource, Shader, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::built_in::BuiltIn;
pub(crate) use self::keys::{Constants, GraphicsKey, KernelKey};
use crate::custom::Shaders;
use crate::tables::{self, DATA_TEXTURES};
use crate::{Buffer, Commands, Gpu, Result, Texture};

/// As in `dispatch.glsl`.
const ROW: u32 = 8192;
const DATA_TEXTURE_NAMES: [&str; DATA_TEXTURES] =
    ["data_texture_0", "data_texture_1", "data_texture_2"];
const ATLAS_NAMES: [&str; 5] = ["atlas_0", "atlas_1", "atlas_2", "atlas_3", "atlas_4"];

pub(crate) struct Graphics {
    pub pipeline: GraphicsPipeline,
    pub bindings: Bindings,
}

/// A compute pipeline, with the frame and the scene's textures bound.
pub(crate) struct Kernel<'a> {
    pub bindings: &'a mut Bindings,
    pipeline: &'a ComputePipeline,
    dispatches: &'a mut u32,
}

impl Kernel<'_> {
    /// Sets all of its push constants.
    pub fn with(self, push: &impl bytemuck::Pod) -> Result<Self> {
        self.bindings.set_push_constants(push)?;
        Ok(self)
    }

    /// Runs at least `threads` threads, which `THREAD_NUMBER` numbers.
    pub fn run(self, commands: &mut Commands, threads: u32) -> Result<()> {
        self.run_deep(commands, threads, 1)
    }

    /// Like [`run`](Self::run), `depth` times along z.
    pub fn run_deep(self, commands: &mut Commands, threads: u32, depth: u32) -> Result<()> {
        let groups = threads.div_ceil(self.pipeline.group_size()[0]);
        self.run_groups(commands, [groups.min(ROW), groups.div_ceil(ROW), depth])
    }

    /// Runs at least a thread per pixel.
    pub fn run_2d(self, commands: &mut Commands, [width, height]: [u32; 2]) -> Result<()> {
        let [across, down, _] = self.pipeline.group_size();
        self.run_groups(commands, [width.div_ceil(across), height.div_ceil(down), 1])
    }

    pub fn run_indirect(self, commands: &mut Commands, groups: &Buffer<u32>) -> Result<()> {
        *self.dispatches += 1;
        Ok(self.pipeline.dispatch_indirect(commands, self.bindings, groups)?)
    }

    fn run_groups(self, commands: &mut Commands, groups: [u32; 3]) -> Result<()> {
        *self.dispatches += 1;
        Ok(self.pipeline.dispatch(commands, self.bindings, groups)?)
    }
}

pub(crate) struct Programs {
    kernels: FxHashMap<(KernelKey, Constants), (ComputePipeline, Bindings)>,
    graphics: FxHashMap<(GraphicsKey, Constants), Graphics>,
    inputs: Inputs,
    pub dispatches: u32,
}

/// What every pipeline is bound to once, so that a frame sets each only once.
struct Inputs {
    gpu: Gpu,
    frame: Slot,
    target: Slot,
    data_textures: [Slot; DATA_TEXTURES],
    atlases: [Slot; ATLAS_NAMES.len()],
}

impl Inputs {
    fn shader(&self, shaders: &Shaders, variant: u32, program: BuiltIn) -> Result<Shader> {
        Ok(shaders.shader(variant, program)?.within(self.gpu.adapter().features)?)
    }

    fn kernel(
        &self,
        shaders: &Shaders,
        (key, constants): (KernelKey, Constants),
    ) -> Result<(ComputePipeline, Bindings)> {
        let shader = self.shader(shaders, key.variant, key.program)?;
        let pipeline = ComputePipeline::with_constants(
            &self.gpu,
            &shader,
            &constants.of(&self.gpu, key.clips, &[&shader]),
        )?
        .named(format_args!("{:?}", key.program));
        let mut bindings = pipeline.bindings();
        self.bind(&mut bindings)?;
        Ok((pipeline, bindings))
    }

    fn graphics(
        &self,
        shaders: &Shaders,
        (key, constants): (GraphicsKey, Constants),
    ) -> Result<Graphics> {
        let GraphicsKey { vertex, fragment, variant, clips, color, blend, depth, depth_format } =
            key;
        let (vertex, fragment) =
            (self.shader(shaders, variant, vertex)?, self.shader(shaders, variant, fragment)?);
        let constants = &constants.of(&self.gpu, clips, &[&vertex, &fragment]);
        let desc = GraphicsDesc { color, blend, depth, depth_format, constants };
        let pipeline = GraphicsPipeline::new(&self.gpu, &vertex, &fragment, &desc)?
            .named(format_args!("{:?}", key.fragment));
        let mut bindings = pipeline.bindings();
        self.bind(&mut bindings)?;
        Ok(Graphics { pipeline, bindings })
    }

    fn bind(&self, bindings: &mut Bindings) -> Result<()> {
        let named = [("FrameBlock", &self.frame), ("view_target", &self.target)].into_iter();
        let textures = DATA_TEXTURE_NAMES
            .into_iter()
            .zip(&self.data_textures)
            .chain(ATLAS_NAMES.into_iter().zip(&self.atlases));
        for (name, slot) in named.chain(textures) {
            if bindings.interface().declarations().iter().any(|it| it.used && it.name() == name) {
                bindings.bind(name, slot)?;
            }
        }
        Ok(())
    }
}

impl Programs {
    pub fn new(gpu: &Gpu) -> Self {
        let slot = || Slot::new(Resource::NoTexture);
        let (data_textures, atlases) =
            (std::array::from_fn(|_| slot()), std::array::from_fn(|_| slot()));
        let inputs =
            Inputs { gpu: gpu.clone(), frame: slot(), target: slot(), data_textures, atlases };
        Self {
            kernels: FxHashMap::default(),
            graphics: FxHashMap::default(),
            inputs,
            dispatches: 0,
        }
    }

    pub fn use_frame(&mut self, commands: &mut Commands, frame: &tables::Frame) -> Result<()> {
        // Uniforms are fetched 16 bytes at a time, and a fetch that ends outside may give zeros.
        let mut bytes = [0; size_of::<tables::Frame>().next_multiple_of(16)];
        bytes[..size_of::<tables::Frame>()].copy_from_slice(bytemuck::bytes_of(frame));
        let range = massdraw_memory::stage(commands.recording()?, &bytes)?;
        self.inputs.frame.set(Resource::Buffer { range, stride: None, as_words: true });
        Ok(())
    }

    pub fn use_target(&mut self, picture: &Texture) {
        self.inputs.target.set(Resource::Texture(picture.clone(), None));
    }

    pub fn use_textures<'a>(
        &mut self,
        data: &[Texture],
        atlases: impl Iterator<Item = Option<&'a Texture>>,
    ) {
        let Inputs { data_textures, atlases: atlas_slots, .. } = &self.inputs;
        let set = |slot: &Slot, texture: Option<&Texture>| {
            slot.set(texture.map_or(Resource::NoTexture, |it| Resource::Texture(it.clone(), None)))
        };
        data_textures.iter().enumerate().for_each(|(index, slot)| set(slot, data.get(index)));
        atlas_slots.iter().zip(atlases).for_each(|(slot, texture)| set(slot, texture));
    }

    /// Makes those of the pipelines that are missing, each on a thread of its own.
    pub fn compile(
        &mut self,
        shaders: &Shaders,
        kernels: &[KernelKey],
        graphics: &[GraphicsKey],
        constants: Constants,
    ) -> Result<()> {
        let kernels: FxHashSet<_> = kernels
            .iter()
            .map(|&key| (key, constants.as_seen_by(key.program)))
            .filter(|key| !self.kernels.contains_key(key))
            .collect();
        let graphics: FxHashSet<_> = graphics
            .iter()
            .map(|&key| (key, constants.as_seen_by(key.fragment)))
            .filter(|key| !self.graphics.contains_key(key))
            .collect();
        let inputs = &self.inputs;
        // Plain threads: while a worker of rayon's waits, it may take up another frame of this
        // scene, whose lock it holds.
        std::thread::scope(|scope| {
            let kernels: Vec<_> = kernels
                .into_iter()
                .map(|key| (key, scope.spawn(move || inputs.kernel(shaders, key))))
                .collect();
            let graphics: Vec<_> = graphics
                .into_iter()
                .map(|key| (key, scope.spawn(move || inputs.graphics(shaders, key))))
                .collect();
            gather(kernels, &mut self.kernels).and(gather(graphics, &mut self.graphics))
        })
    }

    pub fn kernel(
        &mut self,
        shaders: &Shaders,
        key: KernelKey,
        constants: Constants,
    ) -> Result<Kernel<'_>> {
        let whole = (key, constants.as_seen_by(key.program));
        let (pipeline, bindings) = match self.kernels.entry(whole) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(missing) => missing.insert(self.inputs.kernel(shaders, whole)?),
        };
        shaders.apply(key.variant, bindings)?;
        Ok(Kernel { bindings, pipeline, dispatches: &mut self.dispatches })
    }

    pub fn graphics(
        &mut self,
        shaders: &Shaders,
        key: GraphicsKey,
        constants: Constants,
    ) -> Result<&mut Graphics> {
        let whole = (key, constants.as_seen_by(key.fragment));
        let graphics = match self.graphics.entry(whole) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(missing) => missing.insert(self.inputs.graphics(shaders, whole)?),
        };
        shaders.apply(key.variant, &mut graphics.bindings)?;
        Ok(graphics)
    }
}

fn gather<K: Eq + Hash, V>(
    threads: Vec<(K, ScopedJoinHandle<'_, Result<V>>)>,
    made: &mut FxHashMap<K, V>,
) -> Result<()> {
    for (key, thread) in threads {
        made.insert(key, thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
    }
    Ok(())
}
