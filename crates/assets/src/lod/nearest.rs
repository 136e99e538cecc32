//! Finds the triangle nearest to a point.

use std::ops::Range;

use glam::Vec3A;

use super::lanes::{Triangle, Vectors, distances};

const LEAF_TRIANGLES: usize = 4;
/// A shorter run is not worth handing to another thread.
const PARALLEL_TRIANGLES: usize = 1 << 14;
/// The nodes that a rough search opens. Among long slivers an exact one may open them all.
const ROUGH_STEPS: usize = 128;

/// The least and the greatest corner.
type Bounds = [Vec3A; 2];

/// Triangles in a full tree of boxes. The root is node 1, and `n` has children `2n` and `2n + 1`.
pub(super) struct Surface {
    pub(super) triangles: Vec<Triangle>,
    boxes: Vec<Bounds>,
    /// That of the leaves.
    depth: u32,
}

/// A triangle of a surface.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub(super) triangle: &'a Triangle,
    leaf: usize,
}

impl Surface {
    /// There must be a triangle.
    pub(super) fn new(mut triangles: Vec<Triangle>) -> Self {
        let total = triangles.len();
        let leaves = total.div_ceil(LEAF_TRIANGLES).next_power_of_two();
        arrange(&mut triangles, 1, total, leaves);
        let mut boxes = vec![Bounds::default(); 2 * leaves];
        for node in (1..2 * leaves).rev() {
            boxes[node] = if node < leaves {
                bounds(boxes[2 * node..][..2].as_flattened())
            } else {
                bounds(triangles[run(node, total)].as_flattened())
            };
        }
        Self { triangles, boxes, depth: leaves.ilog2() }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.boxes[1]
    }

    pub(super) fn any(&self) -> Found<'_> {
        Found { triangle: &self.triangles[0], leaf: 1 << self.depth }
    }

    /// The nearest triangle that a short search finds.
    pub(super) fn near(&self, point: Vec3A) -> &Triangle {
        let mut search = Search { steps: ROUGH_STEPS, ..Search::new(self, point, self.any()) };
        search.tree(1, 0.0);
        search.best.triangle
    }

    /// The nearest triangle and its squared distance, or else one that lies right under the point
    /// at a squared distance that is `near_enough`. The search spreads out from `guess`.
    pub(super) fn nearest<'a>(
        &'a self,
        point: Vec3A,
        guess: Found<'a>,
        near_enough: f32,
    ) -> (Found<'a>, f32) {
        let mut search = Search { near_enough, ..Search::new(self, point, guess) };
        let mut is_done = search.leaf(guess.leaf);
        let mut node = guess.leaf;
        while node > 1 && !is_done {
            is_done = search.tree(node ^ 1, search.to_box(node ^ 1));
            node /= 2;
        }
        (search.best, search.squared)
    }
}

/// Its methods say whether it is over: a triangle is near enough, or no steps are left.
struct Search<'a> {
    surface: &'a Surface,
    point: Vec3A,
    near_enough: f32,
    best: Found<'a>,
    squared: f32,
    /// The nodes that it may yet open.
    steps: usize,
}

impl<'a> Search<'a> {
    fn new(surface: &'a Surface, point: Vec3A, best: Found<'a>) -> Self {
        Self { surface, point, near_enough: 0.0, best, squared: f32::INFINITY, steps: usize::MAX }
    }

    fn to_box(&self, node: usize) -> f32 {
        let [least, greatest] = self.surface.boxes[node];
        self.point.distance_squared(self.point.max(least).min(greatest))
    }

    #[inline]
    fn tree(&mut self, node: usize, to_box: f32) -> bool {
        to_box < self.squared
            && if node >> self.surface.depth == 1 { self.leaf(node) } else { self.children(node) }
    }

    fn children(&mut self, node: usize) -> bool {
        self.steps -= 1;
        if self.steps == 0 {
            return true;
        }
        let to_boxes = [self.to_box(2 * node), self.to_box(2 * node + 1)];
        let near = usize::from(to_boxes[1] < to_boxes[0]);
        self.tree(2 * node + near, to_boxes[near])
            || self.tree(2 * node + 1 - near, to_boxes[1 - near])
    }

    fn leaf(&mut self, leaf: usize) -> bool {
        let run = &self.surface.triangles[run(leaf, self.surface.triangles.len())];
        let lane = |lane: usize| &run[lane.min(run.len() - 1)];
        let corner = |i: usize| Vectors::new([lane(0)[i], lane(1)[i], lane(2)[i], lane(3)[i]]);
        let (squared, is_over_face) =
            distances(Vectors::splat(self.point), [corner(0), corner(1), corner(2)]);
        if squared.min_element() >= self.squared {
            return false;
        }
        let nearest = squared.min_position();
        (self.best, self.squared) = (Found { triangle: lane(nearest), leaf }, squared[nearest]);
        is_over_face.test(nearest) && self.squared <= self.near_enough
    }
}

/// A node's share of `total` triangles.
fn run(node: usize, total: usize) -> Range<usize> {
    let depth = node.ilog2();
    let index = node - (1 << depth);
    (index * total) >> depth..((index + 1) * total) >> depth
}

/// Orders a node's triangles so that its children part them across their longest side.
fn arrange(triangles: &mut [Triangle], node: usize, total: usize, leaves: usize) {
    if node >= leaves {
        return;
    }
    let [least, greatest] = bounds(triangles.as_flattened());
    let (axis, middle) = ((greatest - least).max_position(), run(2 * node, total).len());
    let key = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
    triangles.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    let is_long = triangles.len() >= PARALLEL_TRIANGLES;
    let (left, right) = triangles.split_at_mut(middle);
    let mut left = || arrange(left, 2 * node, total, leaves);
    let mut right = || arrange(right, 2 * node + 1, total, leaves);
    if is_long {
        rayon::join(left, right)
    } else {
        (left(), right())
    };
}

fn bounds(points: &[Vec3A]) -> Bounds {
    let empty = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    points.iter().fold(empty, |[least, greatest], &it| [least.min(it), greatest.max(it)])
}
