use massdraw_assets::{Image, coverage_scales};

use crate::support::*;

fn texels(image: &Image) -> &[[u8; 4]] {
    image.texels().as_chunks().0
}

#[test]
fn sizes_halve_down_to_one_texel() {
    let sizes: Vec<_> =
        Image::from_fn([11, 2], |_, _| RED).mip_chain().iter().map(Image::size).collect();
    assert_eq!(sizes, [[11, 2], [5, 1], [2, 1], [1, 1]]);
}

#[test]
fn every_flat_colour_survives_exactly() {
    for value in 0..=255 {
        let texel = [value, 255 - value, value, value.max(1)];
        for level in Image::from_fn([7, 6], |_, _| texel).mip_chain() {
            assert!(texels(&level).iter().all(|&found| found == texel), "{texel:?}");
        }
    }
}

#[test]
fn each_texel_adds_the_same_light_whatever_the_size() {
    // sRGB encodes 1/2 as 188, and 1/7 as 106.
    for (width, expected) in [(2, 188), (7, 106)] {
        for lit in 0..width {
            let image =
                Image::from_fn([width, 1], |x, _| if x == lit { RED } else { [0, 0, 0, 255] });
            let red = image.mip_chain().last().unwrap().texel(0, 0)[0];
            assert!(red.abs_diff(expected) <= 1, "texel {lit} of {width} gives {red}");
        }
    }
}

#[test]
fn the_colour_of_transparent_texels_never_shows() {
    let image =
        Image::from_fn([33, 20], |x, y| if x < 8 && y < 8 { GREEN } else { [255, 0, 0, 0] });
    let levels = image.mip_chain();
    for level in &levels {
        assert!(texels(level).iter().all(|texel| texel[..3] == GREEN[..3]));
    }
    let alphas = |image: &Image| texels(image).iter().map(|texel| texel[3]).collect::<Vec<_>>();
    assert_eq!(alphas(&levels[0]), alphas(&image));
    assert_eq!(image.into_opaque().mip_chain()[0].texel(30, 15), RED);
}

#[test]
fn a_transparent_texel_takes_its_neighbours_colour_not_its_blocks() {
    let row = [GREEN, [0; 4], [0; 4], [0; 4], RED, RED, RED, RED];
    let top = &Image::from_fn([8, 1], |x, _| row[x as usize]).mip_chain()[0];
    assert_eq!([top.texel(1, 0), top.texel(3, 0)], [[0, 255, 0, 0], [255, 0, 0, 0]]);
}

#[test]
fn scaled_cutouts_keep_their_coverage() {
    let mut random = fastrand::Rng::with_seed(1);
    let levels = Image::from_fn([256, 256], |_, _| if random.f32() < 0.3 { GREEN } else { [0; 4] })
        .mip_chain();
    let coverage = |level: &Image, scale: f32| {
        let passing =
            texels(level).iter().filter(|texel| f32::from(texel[3]) / 255.0 * scale >= 0.5);
        passing.count() as f32 / texels(level).len() as f32
    };
    let scales = coverage_scales(&levels, 0.5);
    assert_eq!(scales[0], 1.0);
    assert_eq!(coverage(&levels[4], 1.0), 0.0);
    for level in 3..=5 {
        let kept = coverage(&levels[level], scales[level]);
        assert!((kept - 0.3).abs() < 0.05, "level {level} covers {kept}");
    }
    assert_eq!(coverage_scales(&Image::from_fn([4, 4], |_, _| RED).mip_chain(), 0.5), [1.0; 3]);
}
