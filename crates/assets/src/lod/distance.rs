//! An upper bound on the Hausdorff distance between two surfaces.
//!
//! The distance to one triangle is a convex function, so over a convex polygon it peaks at a corner.
//! Each triangle of one surface is therefore cut into polygons until each has all its corners near
//! one triangle of the other. Cuts follow that triangle's edges, which keeps the number of polygons
//! near the number of triangles, however close the surfaces are.

use std::ops::Range;

use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::lanes::{Vectors, distances};
use super::nearest::{Found, Surface};
use crate::Mesh;

/// How far the bound may lie above the greatest distance found. Tighter takes more cuts.
const SLACK: f32 = 1.1;
/// The least bound, as a share of the box's diagonal.
const RESOLUTION: f32 = 1e-4;
/// A polygon that has been cut this often raises the bound instead.
const MOST_CUTS: u32 = 48;
/// Runs of triangles are covered so many at a time, each from the bound that earlier rounds left,
/// so the result does not depend on the number of threads.
const RUNS_IN_A_ROUND: usize = 32;
const RUN_TRIANGLES: usize = 512;

/// A surface that others are measured against.
pub(super) struct Reference {
    /// Within a unit of the origin, products neither overflow nor lose the detail.
    origin: Vec3A,
    reach: f32,
    surface: Surface,
}

impl Reference {
    /// The meshes must be valid, and those that are measured must be within the box around `meshes`
    /// and `also`, or near it. `None` if there are no triangles, or if that box has no finite size.
    pub(super) fn new(meshes: &[&Mesh], also: &[&Mesh]) -> Option<Self> {
        let origin = meshes.iter().flat_map(|mesh| mesh.triangles()).next()?[0];
        let corners = meshes.iter().chain(also).flat_map(|mesh| mesh.triangles()).flatten();
        let reach = corners.map(|corner| (corner - origin).abs().max_element());
        let (origin, reach) = (origin.into(), reach.fold(f32::MIN_POSITIVE, f32::max));
        let surface = reach.is_finite().then(|| surface(meshes, origin, reach))??;
        Some(Self { origin, reach, surface })
    }

    /// No point of either surface is further than this from the other. It is infinite if the meshes
    /// have no triangles. To save work, it is raised to the start of `wanted`, and past its end it may
    /// be infinite.
    pub(super) fn distance(&self, meshes: &[&Mesh], wanted: Range<f32>) -> f32 {
        let Some(other) = surface(meshes, self.origin, self.reach) else { return f32::INFINITY };
        let [least, greatest] = self.surface.bounds();
        let floor = (least.distance(greatest).max(1.0) * RESOLUTION).max(wanted.start / self.reach);
        let ceiling = wanted.end / self.reach;
        let bound = one_way(&self.surface, &other, floor..ceiling);
        (one_way(&other, &self.surface, bound..ceiling) * self.reach).max(wanted.start)
    }
}

/// Like [`Reference::distance`], for any two sets of valid meshes.
pub(super) fn between(first: &[&Mesh], second: &[&Mesh], at_least: f32) -> f32 {
    match Reference::new(first, second) {
        Some(reference) => reference.distance(second, at_least..f32::INFINITY),
        None if first.iter().chain(second).all(|mesh| mesh.indices.is_empty()) => at_least,
        None => f32::INFINITY,
    }
}

fn surface(meshes: &[&Mesh], origin: Vec3A, reach: f32) -> Option<Surface> {
    let mut triangles = Vec::with_capacity(meshes.iter().map(|mesh| mesh.triangle_count()).sum());
    let scaled = |corner| (Vec3A::from(corner) - origin) / reach;
    for mesh in meshes {
        triangles.extend(mesh.triangles().map(|[a, b, c]| [scaled(a), scaled(b), scaled(c)]));
    }
    (!triangles.is_empty()).then(|| Surface::new(triangles))
}

/// Raises a bound from the start of `wanted` until all of `from` is within it of `to`, and gives up
/// at the end.
fn one_way(from: &Surface, to: &Surface, wanted: Range<f32>) -> f32 {
    // A bound that starts near its final value spares most cuts.
    let mut cover = Cover::new(to, wanted.start);
    for [a, b, c] in from.triangles.iter().step_by(from.triangles.len().div_ceil(256).max(4)) {
        if cover.bound < wanted.end {
            cover.near = cover.reach((a + b + c) / 3.0);
        }
    }
    if cover.bound >= wanted.end {
        return f32::INFINITY;
    }
    let runs: Vec<_> = from.triangles.chunks(RUN_TRIANGLES).collect();
    let rounds = runs.len().div_ceil(RUNS_IN_A_ROUND);
    (0..rounds).fold(cover.bound, |bound, round| {
        let covered = runs[round..].par_iter().step_by(rounds).map(|run| {
            let mut cover = Cover::new(to, bound);
            run.iter().for_each(|triangle| cover.polygon(triangle, 0));
            cover.bound
        });
        covered.reduce(|| bound, f32::max)
    })
}

struct Cover<'a> {
    surface: &'a Surface,
    /// The last triangle found, which often serves the next polygon too.
    near: Found<'a>,
    bound: f32,
}

impl<'a> Cover<'a> {
    fn new(surface: &'a Surface, bound: f32) -> Self {
        Self { surface, near: surface.any(), bound }
    }

    /// From up to four points to `near`.
    #[inline(always)]
    fn distances_squared(&self, points: &[Vec3A]) -> Vec4 {
        let [a, b, c] = *self.near.triangle;
        let triangle = [Vectors::splat(a), Vectors::splat(b), Vectors::splat(c)];
        let lane = |lane: usize| points[lane.min(points.len() - 1)];
        distances(Vectors::new([lane(0), lane(1), lane(2), lane(3)]), triangle).0
    }

    /// The corner that is furthest from `near`, after its squared distance.
    fn furthest(&self, corners: &[Vec3A]) -> (f32, Vec3A) {
        corners.chunks(4).fold((0.0, corners[0]), |furthest, some| {
            let squared = self.distances_squared(some);
            let lane = squared.max_position();
            if squared[lane] > furthest.0 { (squared[lane], some[lane]) } else { furthest }
        })
    }

    /// Raises the bound to reach `point`, and returns the triangle that is nearest or under it.
    fn reach(&mut self, point: Vec3A) -> Found<'a> {
        let (found, squared) = self.surface.nearest(point, self.near, (self.bound / SLACK).powi(2));
        self.bound = self.bound.max(squared.sqrt() * SLACK);
        found
    }

    fn polygon(&mut self, corners: &[Vec3A], cuts: u32) {
        let limit = self.bound * self.bound;
        if corners.chunks(4).all(|some| self.distances_squared(some).max_element() <= limit) {
            return;
        }
        let centre = corners.iter().sum::<Vec3A>() / corners.len() as f32;
        self.near = self.reach(centre);
        let (squared, furthest) = self.furthest(corners);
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
        let [a, b, c] = *self.near.triangle;
        let normal = (b - a).cross(c - a);
        [[a, b], [b, c], [c, a]].into_iter().find_map(|[from, to]| {
            let outward = (to - from).cross(normal).try_normalize()?;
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
