//! Finds the triangle nearest to a point.

use glam::Vec3A;

const LEAF_TRIANGLES: usize = 4;

pub(super) type Triangle = [Vec3A; 3];

/// Triangles in a tree of boxes. Node `n` has children `2n + 1` and `2n + 2`, which halve its run.
pub(super) struct Surface {
    pub(super) triangles: Vec<Triangle>,
    boxes: Vec<[Vec3A; 2]>,
}

/// A triangle, and its squared distance from a point.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub(super) triangle: Triangle,
    pub(super) squared: f32,
}

impl Surface {
    pub(super) fn new(mut triangles: Vec<Triangle>) -> Self {
        let leaves = triangles.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut boxes = vec![[Vec3A::ZERO; 2]; 2 * leaves];
        build(&mut triangles, 0, &mut boxes);
        Self { triangles, boxes }
    }

    /// The least and the greatest corner.
    pub(super) fn bounds(&self) -> [Vec3A; 2] {
        self.boxes[0]
    }

    /// A good `guess` shortens the search.
    pub(super) fn nearest(&self, point: Vec3A, guess: Triangle) -> Nearest {
        let mut best = Nearest { triangle: guess, squared: distance_squared(point, &guess) };
        self.search(point, 0, &self.triangles, &mut best);
        best
    }

    fn search(&self, point: Vec3A, node: usize, run: &[Triangle], best: &mut Nearest) {
        if run.len() <= LEAF_TRIANGLES {
            for triangle in run {
                let squared = distance_squared(point, triangle);
                if squared < best.squared {
                    *best = Nearest { triangle: *triangle, squared };
                }
            }
            return;
        }
        let (left, right) = run.split_at(run.len() / 2);
        let mut children = [(2 * node + 1, left), (2 * node + 2, right)].map(|(child, run)| {
            let [least, greatest] = self.boxes[child];
            (point.distance_squared(point.max(least).min(greatest)), child, run)
        });
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (squared, child, run) in children {
            if squared < best.squared {
                self.search(point, child, run, best);
            }
        }
    }
}

fn build(run: &mut [Triangle], node: usize, boxes: &mut [[Vec3A; 2]]) {
    let empty = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    let [least, greatest] =
        run.as_flattened().iter().fold(empty, |[a, b], &corner| [a.min(corner), b.max(corner)]);
    boxes[node] = [least, greatest];
    if run.len() > LEAF_TRIANGLES {
        let (axis, middle) = ((greatest - least).max_position(), run.len() / 2);
        let key = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
        run.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
        let (left, right) = run.split_at_mut(middle);
        build(left, 2 * node + 1, boxes);
        build(right, 2 * node + 2, boxes);
    }
}

pub(super) fn edges(&[a, b, c]: &Triangle) -> [[Vec3A; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub(super) fn normal(&[a, b, c]: &Triangle) -> Vec3A {
    (b - a).cross(c - a)
}

pub(super) fn distance_squared(point: Vec3A, triangle: &Triangle) -> f32 {
    let normal = normal(triangle);
    let mut to_edges = f32::INFINITY;
    for [from, to] in edges(triangle) {
        let (edge, offset) = (to - from, point - from);
        // Holds for every edge of a triangle without area, which has only its edges.
        if edge.cross(offset).dot(normal) <= 0.0 {
            let along = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
            to_edges = to_edges.min(offset.distance_squared(edge * along.clamp(0.0, 1.0)));
        }
    }
    if to_edges.is_finite() {
        return to_edges;
    }
    (point - triangle[0]).dot(normal.normalize_or(Vec3A::X)).powi(2)
}
