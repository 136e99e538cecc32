//! Lays static pieces out in a lightmap.

mod texels;

use glam::{Mat4, UVec2, Vec2, Vec3};
use guillotiere::{SimpleAtlasAllocator, size2};
use rayon::prelude::*;

use crate::error::{require, within_limit};
use crate::{Image, MaterialId, Mesh, Piece, Result};

/// The free texels around each chart, which take the light of its edge so that filtering finds no seam.
const PADDING: u32 = 2;
const LARGEST_EDGE: u32 = 4096;
/// What white stands for, as `LIGHTMAP_RANGE` in `lighting.glsl`.
const RANGE: f32 = 8.0;

/// Static pieces, each with a place of its own in one lightmap.
///
/// ```no_run
/// # fn run(scene: &mut massdraw::Scene, pieces: &[massdraw::Piece]) -> massdraw::Result<()> {
/// let charts = massdraw::Charts::new(pieces, 8.0)?;
/// let batch = scene.add_static_batch(&charts.pieces())?;
/// let lightmap = scene.bake(batch, &charts, |done| println!("{:.0}%", 100.0 * done))?;
/// lightmap.save_png("street.png")?;
/// scene.set_lightmap(batch, &charts, &lightmap)?;
/// # Ok(()) }
/// ```
pub struct Charts {
    pieces: Vec<(Mesh, MaterialId, Mat4)>,
    size: UVec2,
    texels_per_unit: f32,
    /// Stands for the layout, in the first two texels of a row below all charts.
    mark: [[u8; 4]; 2],
}

impl Charts {
    /// Uses each mesh's `lightmap_uvs`, or unwraps it if it has none. The same pieces always give
    /// the same layout. The lightmap may be up to 4096 texels each way.
    pub fn new(pieces: &[Piece<'_>], texels_per_unit: f32) -> Result<Self> {
        require(
            texels_per_unit > 0.0 && texels_per_unit.is_finite(),
            "a lightmap's texels per unit must be positive and finite",
        )?;
        require(!pieces.is_empty(), "a lightmap needs at least one piece")?;
        let charted: Vec<_> =
            pieces.par_iter().map(|piece| chart(piece, texels_per_unit)).collect::<Result<_>>()?;
        let (places, size) = pack(&charted.iter().map(|(_, size)| *size).collect::<Vec<_>>())?;
        let (size, mut hasher) = (size + UVec2::Y, blake3::Hasher::new());
        let pieces =
            charted.into_iter().zip(places).zip(pieces).map(|(((mut mesh, own), place), piece)| {
                mesh.lightmap_uvs
                    .iter_mut()
                    .for_each(|uv| *uv = (place.as_vec2() + *uv * own.as_vec2()) / size.as_vec2());
                mesh.lightmap_uvs.iter().for_each(|uv| {
                    _ = hasher.update(bytemuck::bytes_of(&(*uv * size.as_vec2()).as_uvec2()))
                });
                (mesh, piece.material, piece.transform)
            });
        let (pieces, hash) = (pieces.collect(), *hasher.finalize().as_bytes());
        Ok(Self {
            pieces,
            size,
            texels_per_unit,
            mark: [0, 3].map(|at| [hash[at], hash[at + 1], hash[at + 2], 255]),
        })
    }

    /// The pieces with their lightmap UVs, for [`Scene::add_static_batch`](crate::Scene::add_static_batch).
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        self.pieces
            .iter()
            .map(|&(ref mesh, material, transform)| Piece { mesh, material, transform })
            .collect()
    }

    /// The lightmap's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    pub(crate) fn texels_per_unit(&self) -> f32 {
        self.texels_per_unit
    }

    pub(crate) fn bounds(&self, placement: Mat4) -> (Vec3, Vec3) {
        let points = self.pieces.iter().flat_map(|(mesh, _, transform)| {
            mesh.positions
                .iter()
                .map(|&it| placement.transform_point3(transform.transform_point3(it)))
        });
        massdraw_assets::bounds(points).unwrap_or((Vec3::MAX, Vec3::MIN))
    }

    /// Fails unless `lightmap` was baked for this layout.
    pub(crate) fn check(&self, lightmap: &Image) -> Result<()> {
        let fits = lightmap.size() == self.size()
            && lightmap.format() == massdraw_assets::ImageFormat::Rgba8;
        let marked = fits && [0, 1].map(|x| lightmap.texel(x, self.size.y - 1)) == self.mark;
        require(
            marked,
            "this lightmap was baked for other pieces, or has been resaved with loss; bake it again",
        )
    }

    pub(crate) fn encode(&self, light: &[Vec3]) -> Image {
        Image::from_fn(self.size(), |x, y| match self.mark.get(x as usize) {
            Some(&mark) if y == self.size.y - 1 => mark,
            _ => crate::Color::from_linear(light[(y * self.size.x + x) as usize] / RANGE).0,
        })
    }
}

/// The piece's mesh with lightmap UVs in 0..1, padding included, and the texels that those span.
fn chart(Piece { mesh, transform, .. }: &Piece<'_>, texels_per_unit: f32) -> Result<(Mesh, UVec2)> {
    mesh.validate()?;
    let placed = mesh.transformed(*transform);
    if mesh.lightmap_uvs.is_empty() {
        // Unwrapping in the world gives a stretched piece its due of texels.
        let (unwrapped, size) = placed.unwrapped(texels_per_unit, PADDING)?;
        return Ok((unwrapped.transformed(transform.inverse()), size.into()));
    }
    let areas = placed.indices.as_chunks::<3>().0.iter().map(|triangle| {
        let [(a, u), (b, v), (c, w)] =
            triangle.map(|it| (placed.positions[it as usize], placed.lightmap_uvs[it as usize]));
        Vec2::new((b - a).cross(c - a).length(), (v - u).perp_dot(w - u).abs())
    });
    let areas: Vec2 = areas.sum();
    require(areas.y > 0.0, "a mesh's lightmap UVs have no area")?;
    let inner =
        (texels_per_unit * (areas.x / areas.y).sqrt()).ceil().clamp(1.0, 2.0 * LARGEST_EDGE as f32);
    let (mut mesh, outer) = ((*mesh).clone(), inner + 2.0 * PADDING as f32);
    mesh.lightmap_uvs
        .iter_mut()
        .for_each(|uv| *uv = (uv.clamp(Vec2::ZERO, Vec2::ONE) * inner + PADDING as f32) / outer);
    Ok((mesh, UVec2::splat(outer as u32)))
}

/// Where each rectangle goes, and the size of all together.
fn pack(sizes: &[UVec2]) -> Result<(Vec<UVec2>, UVec2)> {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(sizes[index].max_element()));
    let area: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
    let mut edge = area.isqrt().max(sizes[order[0]].max_element().into());
    loop {
        within_limit(
            "the edge of the lightmap, at this many texels per unit,",
            edge,
            (LARGEST_EDGE - 1).into(),
        )?;
        let (mut packer, mut places) = (
            SimpleAtlasAllocator::new(size2(edge as i32, edge as i32)),
            vec![UVec2::ZERO; sizes.len()],
        );
        let fits = order.iter().all(|&index| {
            let found = packer.allocate(size2(sizes[index].x as i32, sizes[index].y as i32));
            found
                .inspect(|it| places[index] = UVec2::new(it.min.x as u32, it.min.y as u32))
                .is_some()
        });
        if fits {
            return Ok((places, UVec2::splat(edge as u32)));
        }
        edge += edge.div_ceil(16);
    }
}
