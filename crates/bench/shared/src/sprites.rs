//! Small discs all over the screen, of several pictures and in several layers.

use crate::{SIZE, unit_point};

/// How many pictures there are.
pub const CELLS: u32 = 16;
/// The edge of each.
pub const CELL_TEXELS: u32 = 32;
/// Sprite i is in layer i modulo this.
pub const LAYERS: usize = 8;
/// The edge of a sprite on screen.
pub const PIXELS: f32 = 8.0;

/// Where a sprite rests, in pixels from the bottom left.
#[inline]
pub fn position(index: usize) -> [f32; 2] {
    let [x, y, _] = unit_point(index);
    [x * SIZE[0] as f32, y * SIZE[1] as f32]
}

/// Which picture a sprite shows.
#[inline]
pub fn cell(index: usize) -> usize {
    index / LAYERS % CELLS as usize
}

/// A texel of a picture, in sRGB.
pub fn texel(cell: u32, x: u32, y: u32) -> [u8; 4] {
    let inside = (x as f32 - 15.5).hypot(y as f32 - 15.5) < 15.0;
    [16 * cell as u8, 8 * x as u8, 8 * y as u8, if inside { 200 } else { 0 }]
}
