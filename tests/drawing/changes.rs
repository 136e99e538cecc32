//! Whatever changes between frames, and whatever fails, no frame shows anything stale.

use massdraw::glam::{Mat4, Vec3, Vec4, vec3, vec4};
use massdraw::{
    Blend, Buffer, Camera, Facing, Material, MaterialId, Mesh, ModelId, Order, Piece, PointLight,
    Samples, Shadows, Storage, View, bytes_in_use, gpgpu,
};
use massdraw_device::Fault;

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

fn glass(color: [u8; 4]) -> Material {
    flat(color).blended(Blend::ALPHA)
}

/// Draws a frame, has a kernel move the batch into view, drops the kernel, and draws again.
fn moved_by_a_dropped_kernel(studio: &mut Studio, material: Material) -> TestResult {
    const TEXT: &str = "#version 460
        #include \"massdraw/instances.glsl\"
        layout(local_size_x = 1) in;
        void main() { storeScaled(0u, vec4(0.0, 0.0, 0.0, 8.0)); }";
    let far = massdraw::Scaled { position: Vec3::X * 1000.0, scale: 8.0 };
    let batch = studio.quads(material, &[far])?;
    let options = studio.storage.kernel_options();
    let mut kernel =
        gpgpu::ComputeShader::from_source_with(&studio.gpu, "move.comp", TEXT, &options)?
            .kernel("main")?;
    kernel.set_buffer("Instances", studio.scene.instances(batch)?)?;
    studio.shoot()?;
    let mut commands = studio.gpu.commands()?;
    kernel.dispatch_threads(&mut commands, 1)?;
    commands.submit()?;
    drop(kernel);
    assert_eq!(studio.scene.read(batch)?[0].position, Vec3::ZERO);
    assert_eq!(count(&studio.shoot()?, RED), 64);
    Ok(())
}

#[test]
fn the_last_write_of_a_dropped_kernel_reaches_the_sorted_list() -> TestResult {
    by_default(|studio| moved_by_a_dropped_kernel(studio, glass(RED)))
}

#[test]
fn the_last_write_of_a_dropped_kernel_reaches_a_fourth_data_texture() -> TestResult {
    by_default(|studio| {
        studio.storage = Storage::Texture;
        for _ in 0..3 {
            studio.quads(flat(BLUE), &[vec3(500.0, 0.0, 0.0)])?;
        }
        moved_by_a_dropped_kernel(studio, flat(RED))
    })
}

#[test]
fn glass_shows_when_the_cutout_before_it_dissolves() -> TestResult {
    by_default(|studio| {
        let solid = Material { cutoff: Some(0.5), ..flat(BLUE) };
        let wall = studio.quads(solid.clone(), &[at(0.0, 0.0, 10.0, 200.0)])?;
        studio.quads(glass(RED), &[at(0.0, 0.0, 0.0, 8.0)])?;
        studio.shoot()?;
        studio.camera = Camera::orthographic(Vec3::Z * 90.0, Vec3::ZERO, EDGE as f32);
        studio.shoot()?;
        let id = studio.scene.batch(wall)?.material;
        studio.scene.set_material(id, Material { color: vec4(0.0, 0.0, 1.0, 0.0), ..solid })?;
        let frames: Vec<_> = (0..40).map(|_| count(&studio.shoot().unwrap(), RED)).collect();
        assert_eq!(frames, [64; 40]);
        Ok(())
    })
}

/// Records a frame, changes the scene, and submits another view's frame first.
fn overtaken(studio: &mut Studio, change: impl FnOnce(&mut Studio) -> TestResult) -> TestResult {
    let (mut other, mut first) = (View::new(&studio.gpu, [EDGE; 2])?, studio.gpu.commands()?);
    studio.view.render(&mut first, &studio.scene, &studio.camera)?;
    change(studio)?;
    let mut second = studio.gpu.commands()?;
    other.render(&mut second, &studio.scene, &studio.camera)?;
    second.submit()?;
    let refusal =
        message(studio.view.render(&mut studio.gpu.commands()?, &studio.scene, &studio.camera));
    assert!(refusal.contains("frames go in order"));
    first.submit()?;
    assert_eq!(count(&studio.view.read()?, RED), 64);
    Ok(())
}

#[test]
fn a_frame_that_is_overtaken_stays_in_bounds() -> TestResult {
    by_default(|studio| {
        let batch = studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 8.0)])?;
        overtaken(studio, |studio| {
            studio.scene.extend(batch, &[at(20.0, 0.0, 0.0, 8.0); 255])?;
            Ok(())
        })
    })
}

#[test]
fn a_frame_that_is_overtaken_by_a_data_texture_stays_in_bounds() -> TestResult {
    by_default(|studio| {
        let batch = studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 8.0)])?;
        overtaken(studio, |studio| {
            studio.scene.remove_batch(batch)?;
            studio.storage = Storage::Texture;
            studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 8.0)])?;
            Ok(())
        })
    })
}

#[test]
fn a_removed_static_batch_frees_its_memory() -> TestResult {
    by_default(|studio| {
        let (mesh, mut sizes) = (Mesh::plane(40), Vec::new());
        studio.view.settings.culling = false;
        for _ in 0..20 {
            let piece =
                Piece { mesh: &mesh, material: MaterialId::NONE, transform: Mat4::IDENTITY };
            let batch = studio.scene.add_static_batch(&[piece; 10])?;
            assert_eq!(studio.measure()?.submeshes, 10);
            studio.scene.remove_batch(batch)?;
            studio.gpu.finish()?;
            sizes.push(bytes_in_use(&studio.gpu)?);
        }
        // Staging blocks come and go. Keeping the meshes would take over 10 MB.
        assert!(sizes[19] <= sizes[3] + (3 << 20), "{} grew to {}", sizes[3], sizes[19]);
        Ok(())
    })
}

#[test]
fn one_edit_leaves_the_other_clusters() -> TestResult {
    by_default(|studio| {
        let row: Vec<_> = (0..50_000).map(|it| vec3(it as f32, 0.0, 0.0)).collect();
        let batch = studio.quads(flat(RED), &row)?;
        let before = studio.measure()?.culled_in_clusters_outside;
        studio.scene.write(batch, 40_000, &[vec3(0.5, 10.5, 0.0)])?;
        let after = studio.measure()?.culled_in_clusters_outside;
        assert!(after > before - 600, "{before} fell to {after}");
        assert_pixel(&studio.view.read()?, [32, 21], RED);
        Ok(())
    })
}

fn mixed_scene(studio: &mut Studio) -> TestResult {
    studio.scene.light.shadows = Some(Shadows { distance: 200.0, cascades: 2, resolution: 128 });
    let lamp = PointLight::new(vec3(0.0, 0.0, 20.0), Vec3::splat(50.0), 40.0);
    studio.scene.set_point_lights(Some(&Buffer::from_slice(&studio.gpu, &[lamp])?))?;
    studio.storage = Storage::Texture;
    studio.shapes(&Mesh::cube(), Material::lit(Vec4::ONE), &jumble(1, 30, 50.0, 9.0))?;
    studio.quads(Material::lit(Vec4::ONE), &[at(0.0, 0.0, -40.0, 60.0)])?;
    studio.quads(glass([255, 0, 0, 128]), &jumble(2, 10, 50.0, 20.0))?;
    let sprites = studio.quads(flat(GREEN), &[at(9.0, 9.0, 0.0, 8.0)])?;
    studio.scene.batch_mut(sprites)?.order = Order::ByY;
    let far: Vec<_> = (0..5000).map(|it| vec3(it as f32, -20.0, 30.0)).collect();
    studio.batch(ModelId::QUAD, &far)?;
    Ok(())
}

#[test]
fn shadows_samples_copies_and_layers_agree_with_every_switch() -> TestResult {
    by_default(|studio| {
        mixed_scene(studio)?;
        studio.view.settings.samples = Samples::Two;
        let (usual, settings) = (studio.shoot()?, studio.view.settings);
        for switch in 0..3 {
            studio.view.settings = settings;
            match switch {
                0 => studio.view.settings.instancing = false,
                1 => studio.view.settings.material_grouping = false,
                _ => studio.view.settings.culling = false,
            }
            assert_alike(&studio.shoot()?, &usual, 3, 0.01);
        }
        Ok(())
    })
}

#[test]
fn a_frame_that_runs_out_of_memory_anywhere_spoils_no_later_one() -> TestResult {
    by_default(|studio| {
        mixed_scene(studio)?;
        let wanted = studio.shoot()?;
        for successes in 0.. {
            studio.view = View::new(&studio.gpu, [EDGE; 2])?;
            let mut commands = studio.gpu.commands()?;
            studio.gpu.inject_fault(Fault::OutOfMemory, successes);
            if studio.view.render(&mut commands, &studio.scene, &studio.camera).is_ok() {
                studio.gpu.inject_fault(Fault::OutOfMemory, 1_000_000);
                assert!(successes > 20);
                break;
            }
            commands.submit()?;
            assert_same(&studio.shoot()?, &wanted);
        }
        Ok(())
    })
}

#[test]
fn a_cutoff_set_later_applies_to_additive_points() -> TestResult {
    by_default(|studio| {
        let faint = flat([255, 0, 0, 64]).blended(Blend::ADDITIVE);
        let points = studio.quads(faint.clone(), &[Vec3::ZERO])?;
        studio.scene.batch_mut(points)?.facing = Facing::Point(4.0);
        studio.shoot()?;
        let id = studio.scene.batch(points)?.material;
        studio.scene.set_material(id, Material { cutoff: Some(0.5), ..faint })?;
        assert_eq!(covered(&studio.shoot()?), 0);
        Ok(())
    })
}
