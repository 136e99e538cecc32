//! How much of the screen a surface covers.
//!
//! A level can be near the full model everywhere and yet cover little, as a house's roof and floor do
//! without its walls. One such instance passes for the model, but a field of them is the wrong colour.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Mesh, bounds};

/// The samples along each side of a view. A row of them is the bits of a word.
const SAMPLES: usize = 32;

/// Looks at a surface along each axis of its box.
pub(super) struct Silhouettes {
    low: Vec3,
    size: Vec3,
    area: f64,
}

impl Silhouettes {
    pub(super) fn new(meshes: &[&Mesh]) -> Self {
        let corners = meshes.iter().flat_map(|mesh| mesh.triangles()).flatten();
        let (low, high) = bounds(corners).unwrap_or_default();
        let views = Self { low, size: high - low, area: 0.0 };
        Self { area: views.area_of(meshes), ..views }
    }

    /// The share of what the surface covers that `meshes` do.
    pub(super) fn cover(&self, meshes: &[&Mesh]) -> f32 {
        if self.area > 0.0 { (self.area_of(meshes) / self.area) as f32 } else { 1.0 }
    }

    fn area_of(&self, meshes: &[&Mesh]) -> f64 {
        let area = |project: fn(Vec3) -> Vec2| {
            let (size, mut rows) = (project(self.size), [0; SAMPLES]);
            if size.min_element() > 0.0 {
                // Samples lie on whole numbers.
                let place = |corner| project(corner - self.low) / size * SAMPLES as f32 - 0.5;
                let triangles = meshes.iter().flat_map(|mesh| mesh.triangles());
                triangles.for_each(|triangle| fill(&mut rows, triangle.map(place)));
            }
            let covered: u32 = rows.into_iter().map(u32::count_ones).sum();
            f64::from(covered) * size.as_dvec2().element_product()
        };
        [Vec3::xy, Vec3::yz, Vec3::zx].into_iter().map(area).sum()
    }
}

fn fill(rows: &mut [u32; SAMPLES], [a, b, c]: [Vec2; 3]) {
    let samples_below = |at: f32| ((at + 1.0) as usize).min(SAMPLES);
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    for (y, row) in
        rows.iter_mut().enumerate().take(samples_below(high.y)).skip(samples_below(low.y))
    {
        let y = y as f32;
        let edges = [[a, b], [b, c], [c, a]].into_iter().filter(|[p, q]| (p.y < y) != (q.y < y));
        let mask = |x: f32| ((1u64 << samples_below(x)) - 1) as u32;
        let crossings = edges.map(|[p, q]| mask(p.x + (y - p.y) / (q.y - p.y) * (q.x - p.x)));
        *row |= crossings.fold(0, |between, left| between ^ left);
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;

    use super::*;

    #[test]
    fn a_ball_covers_a_quarter_of_pi_of_its_box() {
        let stretch = Mat4::from_scale(Vec3::new(1.0, 5.0, 0.1));
        let [cube, ball] = [Mesh::cube(), Mesh::sphere(64)].map(|mesh| {
            let (low, high) = bounds(mesh.positions.iter().copied()).unwrap();
            mesh.transformed(stretch * Mat4::from_scale((high - low).recip()))
        });
        let cover = Silhouettes::new(&[&cube]).cover(&[&ball]);
        assert!((cover - std::f32::consts::FRAC_PI_4).abs() < 0.015, "{cover}");
    }
}
