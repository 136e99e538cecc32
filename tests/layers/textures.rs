//! Textures: regions, mip levels, blits and resizing.

use massdraw_memory::{Error, Format, Region, Texture, TextureDesc};

use crate::common::{self, TestResult};

/// Every texel of a box, in the order in which they are packed.
fn texels(Region { origin: [x, y, z], size: [width, height, depth] }: Region) -> Vec<[u32; 3]> {
    let rows = (z..z + depth).flat_map(|z| (y..y + height).map(move |y| (y, z)));
    rows.flat_map(|(y, z)| (x..x + width).map(move |x| [x, y, z])).collect()
}

fn all(size: [u32; 3]) -> Vec<[u32; 3]> {
    texels(Region { origin: [0; 3], size })
}

#[test]
fn overlapping_regions_land_in_place_and_in_order() -> TestResult {
    const SIZE: [u32; 3] = [7, 5, 3];
    let gpu = common::gpu();
    let random = &mut fastrand::Rng::with_seed(2);
    for desc in
        [TextureDesc::array(Format::R32Uint, [7, 5], 3), TextureDesc::volume(Format::R32Uint, SIZE)]
    {
        let (texture, mut twin) = (Texture::new(&gpu, desc)?, [0; 7 * 5 * 3]);
        for round in 0..40 {
            let origin = SIZE.map(|edge| random.u32(..edge));
            let region =
                Region { origin, size: [0, 1, 2].map(|it| random.u32(1..=SIZE[it] - origin[it])) };
            let values: Vec<_> = texels(region).iter().map(|_| random.u32(..)).collect();
            match round % 2 {
                0 => texture.write_region(region, &values)?,
                _ => texture.write_regions_with(&[region], |it| it.copy_from_slice(&values))?,
            }
            for ([x, y, z], value) in texels(region).into_iter().zip(values) {
                twin[((z * 5 + y) * 7 + x) as usize] = value;
            }
        }
        assert_eq!(texture.read::<u32>()?, twin);
    }
    Ok(())
}

#[test]
fn every_plain_format_starts_as_zero_and_keeps_its_bytes() -> TestResult {
    let gpu = common::gpu();
    // The top byte of a 24-bit depth is undefined, and devices may lack either format with a stencil.
    let has_stencil = |it| matches!(it, Format::Depth24Stencil8 | Format::Depth32Stencil8);
    for &format in Format::ALL.iter().filter(|&&it| it.block_edge() == 1 && !has_stencil(it)) {
        let texture = Texture::new(&gpu, TextureDesc::flat(format, [3, 1]))?;
        // Below 64, so that they make depths between 0 and 1.
        let bytes: Vec<_> = (1..=3 * format.block_bytes() as u8).collect();
        assert_eq!(texture.read::<u8>()?, vec![0; bytes.len()], "{format:?}");
        texture.write(&bytes)?;
        assert_eq!(texture.read::<u8>()?, bytes, "{format:?}");
    }
    Ok(())
}

#[test]
fn each_mip_level_is_the_mean_of_the_one_before() -> TestResult {
    let gpu = common::gpu();
    let texture = Texture::new(&gpu, TextureDesc::flat(Format::R32Float, [4, 2]).with_mips())?;
    texture.write(&[0f32, 4.0, 8.0, 12.0, 16.0, 20.0, 24.0, 28.0])?;
    let mut commands = gpu.commands()?;
    texture.generate_mips(&mut commands)?;
    commands.submit()?;
    assert_eq!(texture.levels(), 3);
    assert_eq!(texture.level(1)?.read::<f32>()?, [10.0, 18.0]);
    assert_eq!(texture.level(2)?.read::<f32>()?, [14.0]);

    texture.level(1)?.write(&[1f32, 2.0])?;
    assert_eq!(texture.level(1)?.read::<f32>()?, [1.0, 2.0]);
    assert_eq!((texture.read::<f32>()?[1], texture.level(2)?.read::<f32>()?[0]), (4.0, 14.0));
    Ok(())
}

#[test]
fn a_blit_scales_in_linear_light_and_converts() -> TestResult {
    let gpu = common::gpu();
    let source = Texture::new(&gpu, TextureDesc::flat(Format::Rgba8Srgb, [2, 1]))?;
    let target = Texture::new(&gpu, TextureDesc::flat(Format::Bgra8Srgb, [1, 1]))?;
    source.write(&[[255u8, 128, 0, 255], [0, 128, 0, 255]])?;
    let mut commands = gpu.commands()?;
    source.blit_to(&mut commands, &target)?;
    commands.submit()?;
    // Half of full red is 187.5 in sRGB.
    assert!(matches!(target.read::<u8>()?[..], [0, 128, 187 | 188, 255]));
    Ok(())
}

#[test]
fn a_resize_keeps_each_texel_in_its_place() -> TestResult {
    let gpu = common::gpu();
    let label =
        |[x, y, z]: [u32; 3]| if x < 4 && y < 3 && z < 2 { 1 + x + 10 * y + 100 * z } else { 0 };
    let labels = |size| all(size).into_iter().map(label).collect::<Vec<_>>();
    let texture = Texture::new(&gpu, TextureDesc::array(Format::R32Uint, [4, 3], 2))?;
    texture.write(&labels([4, 3, 2]))?;
    for size in [[6, 2, 3], [1, 5, 1]] {
        assert_eq!(texture.resized(size)?.read::<u32>()?, labels(size));
    }
    Ok(())
}

#[test]
fn a_write_falls_between_a_clear_and_a_readback() -> TestResult {
    let gpu = common::gpu();
    let texture = Texture::new(&gpu, TextureDesc::flat(Format::R32Float, [2, 1]))?;
    let mut commands = gpu.commands()?;
    texture.clear(&mut commands, [1.0; 4])?;
    texture.write_region(Region { origin: [1, 0, 0], size: [1; 3] }, &[2f32])?;
    let bits = texture.reinterpret(Format::R32Uint)?.read_later::<u32>(&mut commands)?;
    texture.clear(&mut commands, [3.0; 4])?;
    commands.submit()?;
    assert_eq!(bits.wait()?, [1f32, 2.0].map(f32::to_bits));
    assert_eq!(texture.read::<f32>()?, [3.0; 2]);
    Ok(())
}

#[test]
fn each_misuse_has_its_error() -> TestResult {
    let gpu = common::gpu();
    let flat = |format, size| Texture::new(&gpu, TextureDesc::flat(format, size));
    let (texture, mut commands) = (flat(Format::Rgba8, [2, 2])?, gpu.commands()?);
    assert!(matches!(flat(Format::Rgba8, [0, 2]), Err(Error::BadTexture { .. })));
    assert!(matches!(flat(Format::Rgba8, [1 << 20, 1]), Err(Error::TooLarge { .. })));
    assert_eq!(texture.write(&[0u8; 15]), Err(Error::WrongSize { given: 15, expected: 16 }));
    for origin in [[2, 0, 0], [0, 0, 1], [0, u32::MAX, 0]] {
        let outside = texture.write_region(Region { origin, size: [1; 3] }, &[0u32]);
        assert!(matches!(outside, Err(Error::BadRegion { .. })));
    }
    assert!(matches!(texture.level(1), Err(Error::OutOfRange { .. })));
    assert!(matches!(texture.reinterpret(Format::R8), Err(Error::IncompatibleFormats { .. })));
    assert_eq!(texture.blit_to(&mut commands, &texture), Err(Error::Overlap));
    let to_integers = texture.blit_to(&mut commands, &flat(Format::R32Uint, [2, 2])?);
    assert!(matches!(to_integers, Err(Error::IncompatibleFormats { .. })));
    Ok(())
}

#[test]
fn long_transfers_use_staging_memory_again_and_never_its_old_contents() -> TestResult {
    let gpu = common::gpu();
    let texture = Texture::new(&gpu, TextureDesc::flat(Format::R32Uint, [701, 499]))?;
    let (mut in_use, mut commands, mut arriving) = (Vec::new(), gpu.commands()?, Vec::new());
    for round in 0..6 {
        let texels: Vec<u32> = (0..701 * 499).map(|texel| texel * 7 + round).collect();
        texture.write(&texels)?;
        arriving.push((texture.read_later::<u32>(&mut commands)?, texels));
        if round % 2 == 1 {
            std::mem::replace(&mut commands, gpu.commands()?).submit()?;
            assert!(texture.read::<u32>()? == arriving[1].1);
            for (readback, texels) in arriving.drain(..) {
                assert!(readback.wait()? == texels, "round {round}");
            }
            gpu.finish()?;
            in_use.push(massdraw_memory::bytes_in_use(&gpu)?);
        }
    }
    assert!(in_use.iter().all(|&bytes| bytes < 2 * 4 * 701 * 499), "{in_use:?}");
    Ok(())
}
