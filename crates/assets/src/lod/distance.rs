//! An upper bound on the Hausdorff distance between two surfaces.
//!
//! The distance to one triangle is a convex function, so over a convex polygon it peaks at a corner.
//! Each triangle of one surface is therefore cut into polygons until each has all its corners near
//! one triangle of the other. Cuts follow that triangle's edges, which keeps the number of polygons
//! near the number of triangles, however close the surfaces are.

use glam::Vec3A;

use super::nearest::{Surface, Triangle, distance_squared, edges, normal};
use crate::Mesh;

/// How far the bound may lie above the greatest distance found. Tighter takes more cuts.
const SLACK: f32 = 1.1;
/// The least bound, as a share of the box's diagonal.
const RESOLUTION: f32 = 1e-4;
/// A polygon that has been cut this often raises the bound instead.
const MOST_CUTS: u32 = 48;

/// No point of either surface is further than this from the other. The meshes must be valid.
/// It is infinite if just one side has triangles.
pub(super) fn between<'a>(
    first: impl IntoIterator<Item = &'a Mesh>,
    second: impl IntoIterator<Item = &'a Mesh>,
) -> f32 {
    let mut sides: [Vec<Triangle>; 2] = [triangles(first), triangles(second)];
    match sides.each_ref().map(Vec::is_empty) {
        [true, true] => return 0.0,
        [false, false] => {}
        _ => return f32::INFINITY,
    }
    // Within a unit of the origin, products neither overflow nor lose the detail.
    let origin = sides[0][0][0];
    let corners = sides.iter().flatten().flatten();
    let reach = corners
        .fold(f32::MIN_POSITIVE, |reach, &corner| reach.max((corner - origin).abs().max_element()));
    if !reach.is_finite() {
        return f32::INFINITY;
    }
    sides.iter_mut().flatten().flatten().for_each(|corner| *corner = (*corner - origin) / reach);

    let [first, second] = sides.map(Surface::new);
    let [least, greatest] = first.bounds();
    let floor = least.distance(greatest).max(1.0) * RESOLUTION;
    one_way(&second, &first, one_way(&first, &second, floor)) * reach
}

fn triangles<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Vec<Triangle> {
    meshes.into_iter().flat_map(Mesh::triangles).map(|corners| corners.map(Vec3A::from)).collect()
}

/// Raises `bound` until all of `from` is within it of `to`.
fn one_way(from: &Surface, to: &Surface, bound: f32) -> f32 {
    let mut cover = Cover { surface: to, near: to.triangles[0], bound };
    // A bound that starts near its final value spares most cuts.
    for [a, b, c] in from.triangles.iter().step_by(from.triangles.len().div_ceil(64)) {
        cover.reach((a + b + c) / 3.0);
    }
    for triangle in &from.triangles {
        cover.polygon(triangle, 0);
    }
    cover.bound
}

struct Cover<'a> {
    surface: &'a Surface,
    /// The last triangle found, which often serves the next polygon too.
    near: Triangle,
    bound: f32,
}

impl Cover<'_> {
    /// Raises the bound to reach `point`, and returns the triangle nearest to it.
    fn reach(&mut self, point: Vec3A) -> Triangle {
        let nearest = self.surface.nearest(point, self.near);
        self.bound = self.bound.max(nearest.squared.sqrt() * SLACK);
        nearest.triangle
    }

    fn polygon(&mut self, corners: &[Vec3A], cuts: u32) {
        let limit = self.bound * self.bound;
        if corners.iter().all(|&corner| distance_squared(corner, &self.near) <= limit) {
            return;
        }
        let centre = corners.iter().sum::<Vec3A>() / corners.len() as f32;
        self.near = self.reach(centre);
        let distances =
            corners.iter().map(|&corner| (distance_squared(corner, &self.near), corner));
        let (squared, furthest) =
            distances.fold((0.0, centre), |a, b| if b.0 > a.0 { b } else { a });
        if squared.sqrt() <= self.bound || cuts == MOST_CUTS {
            self.bound = self.bound.max(squared.sqrt());
            return;
        }
        let (point, direction) = self.edge_between(centre, furthest).unwrap_or_else(|| {
            self.reach(furthest);
            (centre, furthest - centre)
        });
        for side in [-direction, direction] {
            self.polygon(&clip(corners, point, side), cuts + 1);
        }
    }

    /// A point and normal of a plane that stands on an edge of `near` and parts the two points.
    fn edge_between(&self, inside: Vec3A, outside: Vec3A) -> Option<(Vec3A, Vec3A)> {
        // A cut right on the edge would leave slivers between neighbouring triangles.
        let margin = self.bound / 4.0;
        edges(&self.near).into_iter().find_map(|[from, to]| {
            let outward = (to - from).cross(normal(&self.near)).try_normalize()?;
            let point = from + outward * margin;
            ((inside - point).dot(outward) < 0.0 && (outside - point).dot(outward) > margin)
                .then_some((point, outward))
        })
    }
}

/// The part of a convex polygon on the side of `point` that `direction` faces.
fn clip(corners: &[Vec3A], point: Vec3A, direction: Vec3A) -> Vec<Vec3A> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| (corner - point).dot(direction));
        if start >= 0.0 {
            kept.push(from);
        }
        if (start >= 0.0) != (end >= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
