//! Blending in compute, against hardware's blending and a painter on the CPU.

use massdraw::glam::{Vec3, Vec4, vec3, vec4};
use massdraw::{Blend, Camera, Image, Material, MaterialShader, Mesh, Raster, TextureOptions};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// The instances that hardware and compute drew, with compute forced.
fn rasterisers(studio: &mut Studio) -> TestResult<[u64; 2]> {
    studio.view.settings.raster = Raster::Compute;
    let statistics = studio.measure()?;
    Ok([statistics.by_hardware, statistics.by_compute])
}

#[test]
fn lit_textured_and_cut_glass_among_solids_matches_hardware() -> TestResult {
    by_default(|studio| {
        studio.view.resize([131, 77])?;
        studio.camera = Camera::perspective(vec3(20.0, 30.0, 90.0), Vec3::ZERO);
        let ramp = Image::from_fn([16, 16], |x, y| [255, 16 * x as u8, 16 * y as u8, 16 * x as u8]);
        let texture = studio.scene.add_texture(&ramp, TextureOptions::default())?;
        let glass = Material::lit(vec4(0.3, 0.6, 0.9, 0.5)).blended(Blend::ALPHA);
        studio.shapes(&Mesh::cube(), flat(RED), &jumble(1, 40, 60.0, 20.0))?;
        studio.shapes(&Mesh::cube(), glass.clone(), &jumble(2, 60, 60.0, 30.0))?;
        let painted = Material { texture, double_sided: true, ..glass };
        studio.quads(
            Material { cutoff: Some(0.05), ..painted.clone() },
            &jumble(3, 99, 60.0, 40.0),
        )?;
        studio.quads(painted.blended(Blend::ADDITIVE), &jumble(4, 99, 60.0, 40.0))?;
        for dynamic_batching in [true, false] {
            studio.view.settings.dynamic_batching = dynamic_batching;
            let [hardware, compute] = studio.shoot_both()?;
            assert!(covered(&hardware) > 2500);
            // Hardware rounds to 8 bits after each layer.
            assert_alike(&hardware, &compute, 4, 0.004);
            assert_eq!(rasterisers(studio)?[0], 0);
        }
        Ok(())
    })
}

#[test]
fn layers_of_several_rounds_stop_at_white_as_a_painter_does() -> TestResult {
    by_default(|studio| {
        studio.view.settings.raster = Raster::Compute;
        let layers = [
            (vec4(1.0, 0.1, 0.0, 0.5), Blend::ADDITIVE, 100),
            (vec4(0.0, 0.2, 1.0, 0.01), Blend::ALPHA, 100),
        ];
        let mut wanted = Vec3::ZERO;
        for (number, (color, blend, count)) in layers.into_iter().enumerate() {
            let quads = vec![at(0.0, 0.0, number as f32, 20.0); count];
            studio.quads(Material::unlit(color).blended(blend), &quads)?;
            for _ in 0..count {
                let through = if blend == Blend::ALPHA { 1.0 - color.w } else { 1.0 };
                wanted = (wanted * through + color.truncate() * color.w).min(Vec3::ONE);
            }
        }
        let picture = studio.shoot()?;
        assert_pixel(&picture, CENTER, pixel(wanted));
        assert_eq!((count(&picture, picture.texel(32, 32)), rasterisers(studio)?), (400, [0, 200]));
        Ok(())
    })
}

#[test]
fn what_the_tiles_refuse_is_drawn_by_hardware() -> TestResult {
    by_default(|studio| {
        studio.camera = Camera::perspective(Vec3::Z * 50.0, Vec3::ZERO);
        let glass = Material { double_sided: true, ..flat([255, 0, 0, 128]).blended(Blend::ALPHA) };
        let crosses_the_near_plane = vec![at(0.0, -5.0, 0.0, 500.0)];
        let too_many_in_a_tile = vec![at(0.0, -20.0, 0.0, 4.0); 20_000];
        for planes in [crosses_the_near_plane, too_many_in_a_tile] {
            let batch = studio.shapes(&Mesh::plane(1), glass.clone(), &planes)?;
            let [hardware, compute] = studio.shoot_both()?;
            assert!(covered(&hardware) > 0);
            assert_same(&hardware, &compute);
            assert_eq!(rasterisers(studio)?, [planes.len() as u64, 0]);
            studio.scene.remove_batch(batch)?;
        }
        Ok(())
    })
}

#[test]
fn a_custom_material_blends_in_compute() -> TestResult {
    by_default(|studio| {
        let text = "void vertex(inout Vertex v, Instance i) { v.worldOffset.x = 16.0; }
            float alpha(float builtIn, Fragment f, Instance i) { return 0.25; }";
        let shader = studio.scene.add_shader(MaterialShader::from_source("moved.glsl", text));
        let glass = Material::unlit(Vec4::ONE).blended(Blend::ALPHA);
        studio
            .quads(Material { shader, displacement: 16.0, ..glass }, &[at(0.0, 0.0, 0.0, 8.0)])?;
        assert_eq!(rasterisers(studio)?, [0, 1]);
        let picture = studio.shoot()?;
        assert_pixel(&picture, [48, 32], pixel([0.25; 3]));
        assert_eq!(covered(&picture), 64);
        Ok(())
    })
}
