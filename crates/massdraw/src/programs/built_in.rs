//! The compiled shaders that the crate holds.

use massdraw_shader::Shader;

use crate::Result;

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
                match self { $(Self::$name => include_bytes!(concat!("../../generated/", $file, ".spv")),)* }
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
    FullScreen = "full_screen.vert",
    Gather = "gather.comp",
    Measure = "measure.comp",
    Meshlets = "meshlets.comp",
    OntoColor = "onto_color.frag",
    OntoDepth = "onto_depth.frag",
    OrderedFragment = "ordered.frag",
    OrderedVertex = "ordered.vert",
    PatchBuffer = "patch_buffer.comp",
    PatchTexture = "patch_texture.comp",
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
    Seed = "seed.comp",
    Select = "select.comp",
    Shade = "shade.comp",
    Splat = "splat.comp",
    Tiles = "tiles.comp",
    Touching = "touching.comp",
}

impl BuiltIn {
    pub fn shader(self) -> Result<Shader> {
        Ok(Shader::from_spirv(self.spirv())?)
    }
}
