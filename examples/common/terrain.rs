//! Rolling ground, and where things stand on it.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use massdraw::{LevelOfDetail, MaterialId, Mesh, Scene, Storage};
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

    /// Adds it at full detail only, since things stand on these very triangles.
    pub fn add_to(&self, scene: &mut Scene, storage: Storage, material: MaterialId) -> Result {
        let whole = LevelOfDetail { error: 0.0, parts: vec![(&self.mesh, material)] };
        let model = scene.add_levels(&[whole])?;
        scene.add_batch_in(storage, model, &[Vec3::ZERO])?;
        Ok(())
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
