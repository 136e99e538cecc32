//! Drawing into another renderer's colour and depth.

use massdraw::glam::{Vec3, vec4};
use massdraw::{
    Backdrop, Blend, BlendFactor, Camera, DepthDirection, Format, Image, Material, Projection,
};
use massdraw::{Mesh, Samples, Texture, TextureDesc, View};

use crate::common::{self, TestResult};
use crate::picture::*;
use crate::studio::*;

/// A green picture, whose left half is a wall at z = 0 and whose right half is far away. The
/// camera sees from z = 100 to z = -100.
struct Theirs {
    color: Texture,
    depth: Texture,
    direction: DepthDirection,
}

impl Theirs {
    fn new(studio: &mut Studio, direction: DepthDirection) -> TestResult<Self> {
        let projection = Projection::Orthographic { height: EDGE as f32, near: 0.0, far: 200.0 };
        studio.camera = Camera::looking(Vec3::Z * 100.0, Vec3::ZERO, projection);
        let texture = |format| Texture::new(&studio.gpu, TextureDesc::flat(format, [EDGE; 2]));
        let theirs = Self {
            color: texture(Format::Rgba8Srgb)?,
            depth: texture(Format::Depth32)?,
            direction,
        };
        theirs.color.write(&[GREEN; (EDGE * EDGE) as usize])?;
        let z = |at: u32| if at % EDGE < EDGE / 2 { 0.0 } else { -100.0 };
        theirs
            .depth
            .write(&(0..EDGE * EDGE).map(|at| theirs.depth_of(z(at))).collect::<Vec<_>>())?;
        Ok(theirs)
    }

    fn depth_of(&self, z: f32) -> f32 {
        0.5 + z / if self.direction == DepthDirection::Reversed { 200.0 } else { -200.0 }
    }

    fn receive(&self, studio: &mut Studio) -> TestResult<(Image, Vec<f32>)> {
        let backdrop =
            Backdrop { color: &self.color, depth: &self.depth, direction: self.direction };
        let mut commands = studio.gpu.commands()?;
        studio.view.render_onto(&mut commands, &studio.scene, &studio.camera, backdrop)?;
        commands.submit()?;
        Ok((Image::from_rgba8([EDGE; 2], self.color.read()?)?, self.depth.read()?))
    }
}

#[test]
fn instances_are_tested_against_a_backdrop_and_write_its_depth() -> TestResult {
    on_every_path(|studio| {
        let glass = Material::unlit(vec4(0.0, 0.0, 1.0, 0.25)).blended(Blend::ALPHA);
        studio.quads(flat(RED), &[at(0.0, 24.0, 20.0, 12.0), at(0.0, 8.0, -20.0, 12.0)])?;
        studio.quads(glass, &[at(0.0, -8.0, 20.0, 12.0), at(0.0, -24.0, -20.0, 12.0)])?;
        let tinted = pixel([0.0, 0.75, 0.25]);
        // Left and right of the wall's edge, from the top: the colour and the z that must be there.
        let wanted = [
            [(RED, 20.0), (RED, 20.0)],
            [(GREEN, 0.0), (RED, -20.0)],
            [(tinted, 0.0), (tinted, -100.0)],
            [(GREEN, 0.0), (tinted, -100.0)],
        ];
        for (direction, instancing, render_scale, samples) in [
            (DepthDirection::Forward, true, 1.0, Samples::One),
            (DepthDirection::Reversed, true, 2.0, Samples::Two),
            (DepthDirection::Reversed, false, 1.0, Samples::One),
        ] {
            let settings = &mut studio.view.settings;
            (settings.instancing, settings.render_scale, settings.samples) =
                (instancing, render_scale, samples);
            let theirs = Theirs::new(studio, direction)?;
            let (picture, depths) = theirs.receive(studio)?;
            for (row, y) in wanted.into_iter().zip([8, 24, 40, 56]) {
                for ((color, z), x) in row.into_iter().zip([29, 35]) {
                    assert_pixel(&picture, [x, y], color);
                    let depth = depths[(y * EDGE + x) as usize];
                    assert!((depth - theirs.depth_of(z)).abs() < 1e-5, "{depth} at ({x}, {y})");
                }
            }
            assert_eq!(count(&picture, GREEN), 64 * 64 - 3 * 144);
        }
        Ok(())
    })
}

#[test]
fn a_backdrop_culls_what_it_hides() -> TestResult {
    by_default(|studio| {
        studio.quads(flat(RED), &[at(-16.0, 0.0, -20.0, 8.0), at(16.0, 0.0, -20.0, 8.0)])?;
        Theirs::new(studio, DepthDirection::Forward)?.receive(studio)?;
        let mut commands = studio.gpu.commands()?;
        let statistics = studio.view.statistics(&mut commands)?;
        commands.submit()?;
        let statistics = statistics.wait()?;
        assert_eq!((statistics.visible, statistics.culled_occluded), (1, 1));
        Ok(())
    })
}

#[test]
fn what_a_backdrop_no_longer_hides_shows_in_a_still_scene() -> TestResult {
    by_default(|studio| {
        let glass = Material::unlit(vec4(0.0, 0.0, 1.0, 0.25)).blended(Blend::ALPHA);
        studio.quads(flat(RED), &[at(16.0, 16.0, 20.0, 8.0)])?;
        studio.quads(glass, &[at(-16.0, 0.0, -20.0, 8.0)])?;
        let theirs = Theirs::new(studio, DepthDirection::Reversed)?;
        assert_pixel(&theirs.receive(studio)?.0, [16, 32], GREEN);
        theirs.depth.write(&[0f32; (EDGE * EDGE) as usize])?;
        assert_pixel(&theirs.receive(studio)?.0, [16, 32], pixel([0.0, 0.75, 0.25]));
        Ok(())
    })
}

#[test]
fn a_views_own_picture_is_no_backdrop() -> TestResult {
    by_default(|studio| {
        let color = studio.view.picture().clone();
        let theirs = Theirs { color, ..Theirs::new(studio, DepthDirection::Forward)? };
        assert!(theirs.receive(studio).is_err_and(|it| it.to_string().contains("own picture")));
        Ok(())
    })
}

#[test]
fn culling_changes_no_pixel_while_camera_and_backdrop_move() -> TestResult {
    for without in [&[][..], &["int64_atomics", "primitive_id", "draw_indirect_count"]] {
        let (gpu, mut random) = (common::gpu_without(without), fastrand::Rng::with_seed(1));
        let (studio, mut other) = (&mut Studio::new(&gpu)?, View::new(&gpu, [EDGE; 2])?);
        other.settings.culling = false;
        // Dense enough for clusters and a third phase.
        studio.shapes(&Mesh::cube(), Material::default(), &jumble(1, 9000, 60.0, 3.0))?;
        let glass = Material::unlit(vec4(0.0, 0.0, 1.0, 0.25)).blended(Blend::ALPHA);
        studio.quads(glass, &jumble(2, 50, 60.0, 9.0))?;
        for frame in 0..12 {
            let walls: [f32; 4] = std::array::from_fn(|_| random.f32());
            let wall = |at: u32| walls[(at % EDGE / 16) as usize];
            let mut draw = |studio: &mut Studio| -> TestResult<_> {
                let theirs = Theirs::new(studio, DepthDirection::Reversed)?;
                theirs.depth.write(&Vec::from_iter((0..EDGE * EDGE).map(wall)))?;
                studio.camera.origin.x = f64::from(frame / 3) * 0.7;
                let drawn = theirs.receive(studio)?;
                std::mem::swap(&mut studio.view, &mut other);
                Ok(drawn)
            };
            let (culled, whole) = (draw(studio)?, draw(studio)?);
            assert_same(&culled.0, &whole.0);
            assert!(culled.1 == whole.1, "the depths of frame {frame} differ");
        }
    }
    Ok(())
}

#[test]
fn a_multiplying_blend_darkens_the_backdrop_and_what_was_drawn_before_it() -> TestResult {
    by_default(|studio| {
        let multiply = Blend { source: BlendFactor::DstColor, destination: BlendFactor::Zero };
        let shade = Material::unlit(vec4(0.5, 0.25, 1.0, 1.0)).blended(multiply);
        let glass = Material::unlit(vec4(0.0, 0.0, 1.0, 0.5)).blended(Blend::ALPHA);
        studio.quads(flat(RED), &[at(0.0, 0.0, 10.0, 8.0)])?;
        studio.quads(shade, &[at(0.0, 0.0, 20.0, 40.0)])?;
        studio.quads(Material { queue: Some(3001), ..glass }, &[at(16.0, 0.0, 30.0, 8.0)])?;
        let theirs = Theirs::new(studio, DepthDirection::Forward)?;
        let (picture, _) = theirs.receive(studio)?;
        for (x, wanted) in [(16, [0.0, 0.25, 0.0]), (32, [0.5, 0.0, 0.0]), (48, [0.0, 0.125, 0.5])]
        {
            assert_pixel(&picture, [x, 32], pixel(wanted));
        }
        studio.view.settings.samples = Samples::Two;
        assert!(crate::common::message(theirs.receive(studio)).contains("one sample"));
        Ok(())
    })
}
