//! The sheet that is used when none is given, painted from distance functions.

use glam::{Vec2, Vec3, vec2};
use massdraw::assets::Cell;
use massdraw::{Image, Sheet};

const EDGE: u32 = 64;

/// A name, an sRGB colour, and roughly how far a point lies outside the shape. A cell goes from
/// -1 to 1, with y up.
type Icon = (&'static str, [f32; 3], fn(Vec2) -> f32);

const ICONS: [Icon; 6] = [
    ("star", [255.0, 215.0, 70.0], |p| 0.7 * (p.length() - 0.98 / (1.0 + 1.1 * petal(p, 5.0)))),
    ("flower", [255.0, 160.0, 215.0], |p| p.length() - 0.95 + 0.4 * petal(p, 6.0).powi(3)),
    ("heart", [255.0, 110.0, 110.0], |p| {
        vec2(p.x, 1.2 * p.y + 0.3 - 0.7 * p.x.abs().sqrt()).length() - 0.8
    }),
    ("gem", [110.0, 225.0, 255.0], |p| 0.7 * (1.25 * p.x.abs() + p.y.abs() - 0.95)),
    ("moon", [255.0, 240.0, 190.0], |p| (p.length() - 0.9).max(0.65 - p.distance(vec2(0.5, 0.3)))),
    ("ring", [140.0, 240.0, 140.0], |p| (p.length() - 0.62).abs() - 0.28),
];

pub fn sheet() -> Sheet {
    let image = Image::from_fn([EDGE * ICONS.len() as u32, EDGE], |x, y| {
        let (_, color, outside) = ICONS[(x / EDGE) as usize];
        let at = (vec2((x % EDGE) as f32, (EDGE - 1 - y) as f32) + 0.5) * 2.0 / EDGE as f32 - 1.0;
        let within = |depth: f32| (0.5 - (outside(at) + depth) * EDGE as f32 / 2.0).clamp(0.0, 1.0);
        // A dark outline keeps overlapping sprites apart.
        let shaded = Vec3::from(color) * (0.55 + (0.45 + 0.08 * at.y) * within(0.08));
        shaded.extend(255.0 * within(0.0)).to_array().map(|it| it as u8)
    });
    let cells = (0..).zip(ICONS).map(|(column, (name, ..))| Cell {
        name: name.to_owned(),
        origin: [column * EDGE, 0],
        size: [EDGE; 2],
    });
    Sheet { image, cells: cells.collect() }
}

/// From 0 at the tip of each of `count` petals to 1 between them.
fn petal(at: Vec2, count: f32) -> f32 {
    let petals = at.x.atan2(at.y) / std::f32::consts::TAU * count;
    2.0 * (petals - petals.round()).abs()
}
