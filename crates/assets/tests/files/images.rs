use ktx2::Format;
use massdraw_assets::{Error, Image, ImageFormat, coverage_scales};

use crate::support::*;

fn load(bytes: &[u8]) -> Result<Image, Error> {
    Image::load(Folder::new().write("picture.any", bytes))
}

/// A row of texels. Any palette is red, then transparent green.
pub fn png(width: u32, color: png::ColorType, depth: png::BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 255, 0]);
        encoder.set_trns(&[255, 0]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    bytes
}

pub fn ktx(format: Format, size: [u32; 2], supercompression: u32, levels: &[&[u8]]) -> Vec<u8> {
    crate::ktx_file::ktx_file(format.value(), size, supercompression, levels)
}

#[test]
fn palette_grey_and_16_bit_pngs_become_rgba8() {
    use png::{BitDepth, ColorType};
    for (color, depth, row, expected) in [
        (ColorType::Indexed, BitDepth::One, &[0b0100_0000][..], [RED, [0, 255, 0, 0]]),
        (ColorType::Grayscale, BitDepth::Eight, &[7, 128], [[7, 7, 7, 255], [128, 128, 128, 255]]),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Sixteen,
            &[9, 9, 3, 3, 255, 255, 0, 0],
            [[9, 9, 9, 3], [255, 255, 255, 0]],
        ),
    ] {
        assert_eq!(load(&png(2, color, depth, row)).unwrap().texels(), expected.as_flattened());
    }
}

#[test]
fn a_jpeg_is_known_by_its_content() {
    let mut bytes = Vec::new();
    let grey = image::GrayImage::from_pixel(9, 5, image::Luma([128]));
    grey.write_to(&mut std::io::Cursor::new(&mut bytes), image::ImageFormat::Jpeg).unwrap();
    assert_eq!(load(&bytes).unwrap(), Image::from_fn([9, 5], |_, _| [128, 128, 128, 255]));

    // With an end marker in a comment, as a thumbnail has one, and data after the real one.
    let bytes = [&bytes[..2], b"\xff\xfe\0\x04\xff\xd9", &bytes[2..]].concat();
    load(&[&bytes[..], b"\xff\xda more"].concat()).unwrap();
    for length in 3..bytes.len() {
        assert_error(load(&bytes[..length]), &["picture.any", "cut short"]);
    }
}

#[test]
fn a_crop_survives_saving() {
    let image = Image::from_fn([5, 4], |x, y| [x as u8, y as u8, 0, 9]);
    let folder = Folder::new();
    image.crop([3, 1], [2, 3]).unwrap().save_png(folder.path("crop.png")).unwrap();
    let expected = Image::from_fn([2, 3], |x, y| [x as u8 + 3, y as u8 + 1, 0, 9]);
    assert_eq!(Image::load(folder.path("crop.png")).unwrap(), expected);
    assert_error(image.crop([u32::MAX, 0], [2, 1]), &["outside the 5x4 image"]);
    assert_error(Image::from_rgba8([2, 2], vec![0; 15]), &["16 bytes, not 15"]);
    assert_error(Image::from_rgba8([0, 2], Vec::new()), &["empty"]);
}

#[test]
fn compressed_images_keep_their_own_levels() {
    for (stored, format, block) in [
        (Format::BC1_RGB_SRGB_BLOCK, ImageFormat::Bc1, 8),
        (Format::BC3_SRGB_BLOCK, ImageFormat::Bc3, 16),
        (Format::BC7_SRGB_BLOCK, ImageFormat::Bc7, 16),
    ] {
        let (top, next) = (vec![1; 6 * block], vec![2; block]);
        let levels = load(&ktx(stored, [9, 5], 0, &[&top, &next])).unwrap().mip_chain();
        let found: Vec<_> =
            levels.iter().map(|level| (level.format(), level.size(), level.texels())).collect();
        assert_eq!(found, [(format, [9, 5], &top[..]), (format, [4, 2], &next[..])]);
        assert_eq!(coverage_scales(&levels, 0.5), [1.0; 2]);
        assert_error(levels[0].crop([0, 0], [1, 1]), &["not supported"]);
    }
}

#[test]
fn rgba8_ktx2_is_made_srgb_and_its_chain_completed() {
    let (top, next) = ([128, 0, 255, 128].repeat(4), GREEN.repeat(2));
    for (format, red) in [(Format::R8G8B8A8_SRGB, 128), (Format::R8G8B8A8_UNORM, 188)] {
        let levels = load(&ktx(format, [4, 1], 0, &[&top, &next])).unwrap().mip_chain();
        let firsts: Vec<_> = levels.iter().map(|level| level.texel(0, 0)).collect();
        assert_eq!(firsts, [[red, 0, 255, 128], GREEN, GREEN]);
    }
}

#[test]
fn faults_name_the_file_and_the_cause() {
    let (block, black) = ([0; 16], [0, 0, 0, 0, 3, 0, 0, 0]);
    let wide = png(20_000, png::ColorType::Grayscale, png::BitDepth::One, &[0; 2500]);
    for (bytes, cause) in [
        (ktx(Format::BC7_SRGB_BLOCK, [4, 4], 2, &[&block]), "Zstandard"),
        (ktx(Format::BC7_UNORM_BLOCK, [4, 4], 0, &[&block]), "BC7_UNORM"),
        (ktx(Format::BC1_RGB_SRGB_BLOCK, [4, 4], 0, &[&black]), "black"),
        (ktx(Format::BC7_SRGB_BLOCK, [8, 4], 0, &[&block]), "32 bytes, not 16"),
        (ktx(Format::BC7_SRGB_BLOCK, [1, 1], 0, &[&block, &block]), "2 mip levels"),
        (ktx(Format::BC7_SRGB_BLOCK, [u32::MAX; 2], 0, &[&block]), "limit is 16384"),
        (wide, "limit is 16384"),
        (b"text".to_vec(), "not a PNG"),
    ] {
        assert_error(load(&bytes), &["picture.any", cause]);
    }
}

#[test]
fn truncated_images_are_refused() {
    let png = png(2, png::ColorType::Grayscale, png::BitDepth::Eight, &[1, 2]);
    let ktx = ktx(Format::R8G8B8A8_SRGB, [1, 1], 0, &[&RED]);
    // A PNG's last 20 bytes are checksums and the end marker.
    for bytes in [&png[..png.len() - 22], &ktx] {
        for length in 0..bytes.len() {
            assert_error(load(&bytes[..length]), &["picture.any"]);
        }
    }
}
