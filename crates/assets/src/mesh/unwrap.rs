//! Lightmap UVs.

use glam::Vec2;
use uvunwrap::{Density, MeshInput, Options, Packing};

use super::Mesh;
use crate::error::{Error, Result, ensure};
use crate::limits;

/// More than any filter or mip chain needs.
const MOST_PADDING: u32 = 64;

impl Mesh {
    /// The same triangles in the same order, with new [`Self::lightmap_uvs`], and the width and height
    /// in texels that those span. Vertices are split where charts meet.
    ///
    /// Each chart has `padding` free texels around it, up to 64. It is an error if the mesh is invalid
    /// or has no area, or if an edge of the lightmap would pass [`limits::IMAGE_EDGE`].
    pub fn unwrapped(&self, texels_per_unit: f32, padding: u32) -> Result<(Mesh, [u32; 2])> {
        self.validate()?;
        ensure!(
            texels_per_unit > 0.0 && texels_per_unit.is_finite(),
            "a lightmap cannot have {texels_per_unit} texels per unit"
        );
        limits::check(padding as usize, MOST_PADDING as usize, "texels of padding")?;
        let check_edge =
            |edge| limits::check(edge, limits::IMAGE_EDGE, "texels along a lightmap's edge");
        // Known before the work of packing.
        check_edge((self.area().sqrt() * f64::from(texels_per_unit)) as usize)?;

        let positions: Vec<_> = self.positions.iter().map(|position| position.to_array()).collect();
        let density = Density::Fixed { texels_per_unit, page_size: None };
        // With thousands of charts, the denser packing takes ten times as long and more.
        let options = Options { density, padding, packing: Packing::Fast, ..Options::default() };
        let mut atlas = uvunwrap::generate(&[MeshInput::new(&positions, &self.indices)], &options)
            .map_err(Error::invalid)?;
        ensure!(atlas.chart_count > 0, "a mesh without area cannot be unwrapped");
        check_edge(atlas.width.max(atlas.height) as usize)?;

        let output = atlas.meshes.remove(0);
        let sources: Vec<u32> = output.vertices.iter().map(|vertex| vertex.xref).collect();
        let lightmap_uvs = output.vertices.iter().map(|vertex| Vec2::from(vertex.uv)).collect();
        let mesh = Mesh { lightmap_uvs, indices: output.indices, ..self.vertices(&sources) };
        Ok((mesh, [atlas.width, atlas.height]))
    }
}
