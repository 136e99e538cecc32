//! The pipelines of a scene, made on first use and specialised for what the scene holds.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use massdraw_compute::ComputePipeline;
use massdraw_draw::{Compare, Depth, GraphicsDesc, GraphicsPipeline};
use massdraw_shader::{Bindings, Resource, Shader, Slot};

use crate::custom::Shaders;
use crate::tables::{self, DATA_TEXTURES};
use crate::{Blend, Buffer, Commands, Format, Gpu, Result, Texture};

/// As in `dispatch.glsl`.
const ROW: u32 = 8192;
const DATA_TEXTURE_NAMES: [&str; DATA_TEXTURES] =
    ["data_texture_0", "data_texture_1", "data_texture_2"];
const ATLAS_NAMES: [&str; 5] = ["atlas_0", "atlas_1", "atlas_2", "atlas_3", "atlas_4"];

macro_rules! built_in {
    ($($name:ident = $file:literal,)*) => {
        /// The shaders in `shaders/massdraw`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum BuiltIn { $($name,)* }

        impl BuiltIn {
            #[cfg(feature = "compile")]
            pub fn file(self) -> &'static str {
                match self { $(Self::$name => $file,)* }
            }

            fn spirv(self) -> &'static [u8] {
                match self { $(Self::$name => include_bytes!(concat!("../generated/", $file, ".spv")),)* }
            }
        }
    };
}

built_in! {
    Allocate = "allocate.comp",
    Bake = "bake.comp",
    BinLights = "bin_lights.comp",
    Clusters = "clusters.comp",
    Commands = "commands.comp",
    Composite = "composite.comp",
    Cull = "cull.comp",
    Debug = "debug.comp",
    Gather = "gather.comp",
    Measure = "measure.comp",
    Meshlets = "meshlets.comp",
    OrderedFragment = "ordered.frag",
    OrderedVertex = "ordered.vert",
    Pick = "pick.comp",
    Pyramid = "pyramid.comp",
    Rank = "rank.comp",
    Raster = "raster.comp",
    RasterFragment = "raster.frag",
    RasterVertex = "raster.vert",
    Rays = "rays.comp",
    Remember = "remember.comp",
    Resolve = "resolve.comp",
    Scatter = "scatter.comp",
    Select = "select.comp",
    Shade = "shade.comp",
    Splat = "splat.comp",
    Touching = "touching.comp",
}

impl BuiltIn {
    pub fn shader(self) -> Result<Shader> {
        Ok(Shader::from_spirv(self.spirv())?)
    }
}

/// The values of the shaders' specialization constants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Constants {
    pub features: u32,
    pub data_textures: u32,
    pub atlases: u32,
    pub shading: u32,
    pub clips: bool,
}

impl Constants {
    /// Those that any of `shaders` declares.
    fn of(self, shaders: &[&Shader]) -> Vec<(&'static str, u32)> {
        let Self { features, data_textures, atlases, shading, clips } = self;
        let all = [
            ("FEATURES", features),
            ("DATA_TEXTURES", data_textures),
            ("ATLASES", atlases),
            ("SHADING", shading),
            ("CLIPS", clips.into()),
        ];
        all.into_iter()
            .filter(|(name, _)| shaders.iter().any(|shader| shader.has_constant(name)))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GraphicsKey {
    pub variant: u32,
    /// Whether it shades into the picture, or else fills the visibility buffer.
    pub ordered: bool,
    pub blend: Option<Blend>,
    pub depth_write: bool,
}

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
    gpu: Gpu,
    kernels: HashMap<(BuiltIn, u32, Constants), (ComputePipeline, Bindings)>,
    graphics: HashMap<(GraphicsKey, Constants), Graphics>,
    inputs: Inputs,
    pub dispatches: u32,
}

/// What every pipeline is bound to once, so that a frame sets each only once.
struct Inputs {
    frame: Slot,
    target: Slot,
    data_textures: [Slot; DATA_TEXTURES],
    atlases: [Slot; ATLAS_NAMES.len()],
}

impl Inputs {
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
        let inputs = Inputs { frame: slot(), target: slot(), data_textures, atlases };
        Self {
            gpu: gpu.clone(),
            kernels: HashMap::new(),
            graphics: HashMap::new(),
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

    pub fn kernel(
        &mut self,
        shaders: &Shaders,
        program: BuiltIn,
        variant: u32,
        constants: Constants,
    ) -> Result<Kernel<'_>> {
        let (pipeline, bindings) = match self.kernels.entry((program, variant, constants)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(missing) => {
                let shader = shaders.shader(variant, program)?;
                let pipeline =
                    ComputePipeline::with_constants(&self.gpu, &shader, &constants.of(&[&shader]))?;
                let mut bindings = pipeline.bindings();
                self.inputs.bind(&mut bindings)?;
                missing.insert((pipeline, bindings))
            }
        };
        shaders.apply(variant, bindings)?;
        Ok(Kernel { bindings, pipeline, dispatches: &mut self.dispatches })
    }

    pub fn graphics(
        &mut self,
        shaders: &Shaders,
        key: GraphicsKey,
        constants: Constants,
    ) -> Result<&mut Graphics> {
        let graphics = match self.graphics.entry((key, constants)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(missing) => {
                let (vertex, fragment) = if key.ordered {
                    (BuiltIn::OrderedVertex, BuiltIn::OrderedFragment)
                } else {
                    (BuiltIn::RasterVertex, BuiltIn::RasterFragment)
                };
                let (vertex, fragment) =
                    (shaders.shader(key.variant, vertex)?, shaders.shader(key.variant, fragment)?);
                let desc = GraphicsDesc {
                    color: key.ordered.then_some(Format::Rgba8Srgb),
                    blend: key.blend,
                    depth: Some(Depth { compare: Compare::GreaterOrEqual, write: key.depth_write }),
                    constants: &constants.of(&[&vertex, &fragment]),
                };
                let pipeline = GraphicsPipeline::new(&self.gpu, &vertex, &fragment, &desc)?;
                let mut bindings = pipeline.bindings();
                self.inputs.bind(&mut bindings)?;
                missing.insert(Graphics { pipeline, bindings })
            }
        };
        shaders.apply(key.variant, &mut graphics.bindings)?;
        Ok(graphics)
    }
}
