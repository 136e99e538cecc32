//! What tells one pipeline from another.

use massdraw_draw::{Compare, Depth};
use massdraw_shader::Shader;

use super::BuiltIn;
use crate::scene::GroupKey;
use crate::tables::{feature, flags, lacks};
use crate::{Blend, Format, Gpu};

/// The values of the shaders' specialization constants that a scene decides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Constants {
    pub features: u32,
    pub data_textures: u32,
    pub atlases: u32,
    pub shading: u32,
}

impl Constants {
    /// Without what `program` ignores, so that a change in that makes no new pipeline.
    pub(super) fn as_seen_by(self, program: BuiltIn) -> Self {
        use BuiltIn::*;
        let shades = matches!(program, Shade | Splat | Tiles | OrderedFragment);
        Self { shading: if shades { self.shading } else { 0 }, ..self }
    }

    /// Those that any of `shaders` declares.
    pub(super) fn of(
        self,
        gpu: &Gpu,
        clips: bool,
        shaders: &[&Shader],
    ) -> Vec<(&'static str, u32)> {
        let features = gpu.adapter().features;
        let lacks = flags(&[
            (lacks::WIDE_ATOMICS, !features.int64_atomics),
            (lacks::PRIMITIVE_ID, !features.primitive_id),
            (lacks::DRAW_COUNT, !features.draw_indirect_count),
        ]);
        let all = [
            ("FEATURES", self.features),
            ("DATA_TEXTURES", self.data_textures),
            ("ATLASES", self.atlases),
            ("SHADING", self.shading),
            ("DEVICE_LACKS", lacks),
            ("CLIPS", clips.into()),
        ];
        all.into_iter()
            .filter(|(name, _)| shaders.iter().any(|shader| shader.has_constant(name)))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct KernelKey {
    pub program: BuiltIn,
    pub variant: u32,
    pub clips: bool,
}

impl KernelKey {
    pub fn raster(group: GroupKey) -> Self {
        Self { program: BuiltIn::Raster, variant: group.variant, clips: group.clips }
    }

    pub fn shade(variant: u32) -> Self {
        Self { variant, ..BuiltIn::Shade.into() }
    }

    pub fn tiles(group: GroupKey) -> Self {
        Self { variant: group.variant, ..BuiltIn::Tiles.into() }
    }
}

/// A kernel that is the same for all materials.
impl From<BuiltIn> for KernelKey {
    fn from(program: BuiltIn) -> Self {
        Self { program, variant: 0, clips: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GraphicsKey {
    pub vertex: BuiltIn,
    pub fragment: BuiltIn,
    pub variant: u32,
    pub clips: bool,
    pub color: Option<Format>,
    pub blend: Option<Blend>,
    pub depth: Option<Depth>,
    pub depth_format: Option<Format>,
}

impl GraphicsKey {
    /// Fills the visibility buffer, for a scene of these `features`.
    pub fn visibility(group: GroupKey, features: u32) -> Self {
        // The early depth test would write before alpha is known, and would hide overdraw.
        let write = !group.clips && features & feature::OVERDRAW == 0;
        Self {
            variant: group.variant,
            clips: group.clips,
            depth: Some(Depth { compare: Compare::GreaterOrEqual, write }),
            ..Self::bare(BuiltIn::RasterVertex, BuiltIn::RasterFragment)
        }
    }

    /// Shades into the picture.
    pub fn ordered(group: GroupKey, with_depth: bool) -> Self {
        let depth = Depth { compare: Compare::GreaterOrEqual, write: group.depth_write };
        Self {
            variant: group.variant,
            color: Some(Format::Rgba8Srgb),
            blend: group.blend,
            depth: with_depth.then_some(depth),
            ..Self::bare(BuiltIn::OrderedVertex, BuiltIn::OrderedFragment)
        }
    }

    /// Runs `fragment` for every pixel, with no targets yet.
    pub fn full_screen(fragment: BuiltIn) -> Self {
        Self::bare(BuiltIn::FullScreen, fragment)
    }

    fn bare(vertex: BuiltIn, fragment: BuiltIn) -> Self {
        Self {
            vertex,
            fragment,
            variant: 0,
            clips: false,
            color: None,
            blend: None,
            depth: None,
            depth_format: None,
        }
    }
}
