//! Rolling ground, and where things stand on it.

use glam::{Vec2, Vec3, Vec3Swizzles, uvec2, vec2, vec3};
use massdraw::{
    Format, Gpu, LevelOfDetail, MaterialId, Mesh, Scene, Storage, Texture, TextureDesc,
};
use massdraw_viewer::Result;

const CELLS: u32 = 160;

/// A square of ground around the origin, whose cells are finest in the middle.
pub struct Terrain {
    mesh: Mesh,
    reach: f32,
}

impl Terrain {
    /// Ground that goes `reach` units each way along x and z.
    pub fn new(reach: f32, height: impl Fn(Vec2) -> f32) -> Self {
        let mut mesh = Mesh::plane(CELLS);
        for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
            let at = 4.0 * reach * position.xz() * position.xz().abs();
            *position = vec3(at.x, height(at), at.y);
            let fall = |step: Vec2| position.y - height(at + step);
            *normal = vec3(fall(Vec2::X), 1.0, fall(Vec2::Y)).normalize();
        }
        Self { mesh, reach }
    }

    /// The same ground, with a linear colour for each of its points.
    pub fn painted(mut self, color: impl Fn(Vec3) -> Vec3) -> Self {
        self.mesh.colors = self.mesh.positions.iter().map(|&at| color(at).extend(1.0)).collect();
        self
    }

    /// Adds it at full detail only, since things stand on these very triangles.
    pub fn add_to(&self, scene: &mut Scene, storage: Storage, material: MaterialId) -> Result {
        let whole = LevelOfDetail { error: 0.0, parts: vec![(&self.mesh, material)] };
        let model = scene.add_levels(&[whole])?;
        let batch = scene.add_batch_in(storage, model, &[Vec3::ZERO])?;
        // Its slopes are too gentle to shade anything, and it would fill every shadow map.
        scene.batch_mut(batch)?.casts_shadows = false;
        Ok(())
    }

    /// The heights up to `reach` each way from the middle, for kernels to stand things on.
    pub fn height_map(&self, gpu: &Gpu, reach: f32, edge: u32) -> Result<Texture> {
        let heights = (0..edge.pow(2)).map(|texel| {
            let uv = (uvec2(texel % edge, texel / edge).as_vec2() + 0.5) / edge as f32;
            self.at((2.0 * uv - 1.0) * reach).y
        });
        let map = Texture::new(gpu, TextureDesc::flat(Format::R32Float, [edge; 2]))?;
        map.write(&heights.collect::<Vec<_>>())?;
        Ok(map)
    }

    /// The point of the mesh at this x and z. Far out, it strays from the height function.
    pub fn at(&self, at: Vec2) -> Vec3 {
        let across = (at / self.reach).map(|it| it.signum() * it.abs().sqrt());
        let cell = ((across + 1.0) * CELLS as f32 / 2.0).as_uvec2().min([CELLS - 1; 2].into());
        let corner = |x, z| self.mesh.positions[((cell.y + z) * (CELLS + 1) + cell.x + x) as usize];
        let (first, last) = (corner(0, 0), corner(1, 1));
        let within = (at - first.xz()) / (last - first).xz();
        // The diagonal from `first` to `last` cuts the cell in two.
        let third = if within.x > within.y { corner(1, 0) } else { corner(0, 1) };
        let rises = vec2(third.y - first.y, last.y - third.y);
        vec3(at.x, first.y + rises.dot(vec2(within.max_element(), within.min_element())), at.y)
    }
}
