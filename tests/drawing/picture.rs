//! Looking at pictures.

use std::path::PathBuf;

use massdraw::Image;
use massdraw::glam::Vec4;

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The sRGB byte for a linear value.
pub fn encode(linear: f32) -> u8 {
    let value = linear.clamp(0.0, 1.0);
    let curved =
        if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    (curved * 255.0).round() as u8
}

/// The linear colour of an sRGB pixel.
pub fn decode(pixel: [u8; 4]) -> Vec4 {
    let [red, green, blue, alpha] = pixel.map(|byte| f32::from(byte) / 255.0);
    let linear =
        |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    Vec4::new(linear(red), linear(green), linear(blue), alpha)
}

/// An opaque pixel of a linear colour.
pub fn pixel(linear: impl Into<[f32; 3]>) -> [u8; 4] {
    let [red, green, blue] = linear.into().map(encode);
    [red, green, blue, 255]
}

/// A square image of one colour.
pub fn plain(edge: u32, color: [u8; 4]) -> Image {
    Image::from_fn([edge; 2], |_, _| color)
}

pub fn pixels(picture: &Image) -> impl Iterator<Item = [u8; 4]> {
    picture.texels().as_chunks().0.iter().copied()
}

pub fn count(picture: &Image, wanted: [u8; 4]) -> usize {
    pixels(picture).filter(|pixel| *pixel == wanted).count()
}

/// The number of pixels that are not the default background.
pub fn covered(picture: &Image) -> usize {
    pixels(picture).filter(|pixel| *pixel != BLACK).count()
}

pub fn near(a: [u8; 4], b: [u8; 4], steps: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= steps)
}

#[track_caller]
pub fn assert_pixel(picture: &Image, [x, y]: [u32; 2], wanted: [u8; 4]) {
    let found = picture.texel(x, y);
    assert!(
        near(found, wanted, 2),
        "({x}, {y}) is {found:?}, not {wanted:?}; see {}",
        keep(&[picture]).display()
    );
}

/// Fails if more than `share` of the pixels differ by more than `steps` in a channel.
#[track_caller]
pub fn assert_alike(a: &Image, b: &Image, steps: u8, share: f64) {
    assert_eq!(a.size(), b.size());
    let differing = pixels(a).zip(pixels(b)).filter(|(a, b)| !near(*a, *b, steps)).count();
    if differing as f64 > share * pixels(a).count() as f64 {
        let difference = Image::from_fn(a.size(), |x, y| {
            if near(a.texel(x, y), b.texel(x, y), steps) { BLACK } else { WHITE }
        });
        panic!("{differing} pixels differ; see {}", keep(&[a, b, &difference]).display());
    }
}

#[track_caller]
pub fn assert_same(a: &Image, b: &Image) {
    assert_alike(a, b, 0, 0.0);
}

/// Saves pictures of one size side by side, under the test's name.
pub fn keep(pictures: &[&Image]) -> PathBuf {
    let [width, height] = pictures[0].size();
    let row = Image::from_fn([width * pictures.len() as u32, height], |x, y| {
        pictures[(x / width) as usize].texel(x % width, y)
    });
    let name = std::thread::current().name().unwrap_or("test").replace("::", "-");
    let path = std::env::temp_dir().join(format!("massdraw-{name}.png"));
    row.save_png(&path).expect("the temporary folder is writable");
    path
}
