//! Block-compressed textures on a device that cannot read them.

use ash::vk::Format;
use massdraw::{Blend, Gpu, Image, Material, TextureOptions};

use crate::common::{self, TestResult};
use crate::ktx_file::ktx_file;
use crate::picture::*;
use crate::studio::*;

const SIZE: [u32; 2] = [30, 21];

fn shot(gpu: &Gpu, image: &Image) -> TestResult<Image> {
    let mut studio = Studio::new(gpu)?;
    let options = TextureOptions { nearest: true, ..TextureOptions::default() };
    let material = Material { texture: studio.scene.add_texture(image, options)?, ..flat(WHITE) };
    studio.quads(material.blended(Blend::ALPHA), &[at(0.0, 0.0, 0.0, EDGE as f32)])?;
    studio.shoot()
}

#[test]
fn blocks_decoded_on_the_cpu_look_as_the_gpu_decodes_them() -> TestResult {
    let (with, without) = (common::gpu(), common::gpu_without(&["block_compression"]));
    let (folder, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    // Direct3D lets a decoder miss BC1 and BC3 colours by 3% of their range. BC7 is exact.
    for (format, block_bytes, steps) in [
        (Format::BC1_RGBA_SRGB_BLOCK, 8, 10),
        (Format::BC3_SRGB_BLOCK, 16, 10),
        (Format::BC7_SRGB_BLOCK, 16, 1),
    ] {
        let mut blocks =
            vec![0; (SIZE[0].div_ceil(4) * SIZE[1].div_ceil(4)) as usize * block_bytes];
        random.fill(&mut blocks);
        let path = folder.path().join("noise.ktx2");
        std::fs::write(&path, ktx_file(format.as_raw() as u32, SIZE, 0, &[&blocks]))?;
        let image = Image::load(path)?;
        let wanted = shot(&with, &image)?;
        assert!(covered(&wanted) > 3000);
        assert_alike(&shot(&without, &image)?, &wanted, steps, 0.0);
    }
    Ok(())
}
