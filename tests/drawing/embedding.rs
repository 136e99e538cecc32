//! The example `embed`'s renderer and massdraw draw one picture together, which rays predict.
#![allow(unsafe_code, reason = "the host is raw Vulkan")]

#[path = "../../examples/embed/guest.rs"]
mod guest;
#[path = "../../examples/embed/host.rs"]
mod host;

use std::sync::Arc;

use massdraw::glam::camera::rh::{proj, view};
use massdraw::glam::{Mat4, Vec3, Vec4, vec3};
use massdraw::{Camera, DepthRange, Format, Material, Mesh, Raster};
use massdraw_memory::TextureUse;

use self::guest::Guest;
use self::host::Host;
use crate::common::{self, TestResult};

const SIZE: [u32; 2] = [96, 64];
const EYE: Vec3 = vec3(2.0, 3.0, 6.0);
const SKY: [u8; 4] = [0, 0, 0, 255];
const CUBE: [u8; 4] = [255, 0, 0, 255];
const FLOOR: [u8; 4] = [0, 255, 0, 255];
const WALL: [u8; 4] = [0, 0, 255, 255];
/// Half in the floor, through the wall, behind the wall, and under the floor.
const CUBES: [Vec3; 4] =
    [vec3(-1.5, 0.0, 2.0), vec3(0.0, 0.8, 0.0), vec3(1.2, 1.2, -1.5), vec3(1.5, -1.0, 1.0)];

/// The colour of the nearest thing along a ray, each thing being a box.
fn seen(direction: Vec3) -> [u8; 4] {
    let hosts = [(Vec3::ZERO, vec3(3.0, 0.0, 3.0), FLOOR), (Vec3::ZERO, vec3(2.0, 1.5, 0.0), WALL)];
    let boxes = hosts.into_iter().chain(CUBES.map(|centre| (centre, Vec3::splat(0.5), CUBE)));
    let hits = boxes.filter_map(|(centre, half, color)| {
        let (a, b) = ((centre - half - EYE) / direction, (centre + half - EYE) / direction);
        let enters = a.min(b).max_element();
        (enters <= a.max(b).min_element()).then_some((enters, color))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(SKY, |hit| hit.1)
}

#[test]
fn host_and_guest_hide_each_other_in_both_depth_directions() -> TestResult {
    // It lends an instance under validation, which at the end reports whatever was left.
    let gpu = common::gpu();
    let linear = |color: [u8; 4]| Vec4::from(color.map(|it| f32::from(it) / 255.0));
    let with_stencil = [Format::Depth24Stencil8, Format::Depth32Stencil8]
        .into_iter()
        .find(|&it| TextureUse::Drawing.is_supported(&gpu, it));
    for (format, reversed, raster) in [
        (with_stencil.ok_or("Vulkan requires one of them")?, false, Raster::Hardware),
        (Format::Depth32, true, Raster::Compute),
    ] {
        // SAFETY: the instance is for Vulkan 1.3, and outlives both.
        let (host, mut guest) = unsafe {
            let host = Arc::new(Host::new(gpu.raw_instance(), SIZE, format.raw(), reversed)?);
            (host.clone(), Guest::new(gpu.raw_entry(), gpu.raw_instance(), &host)?)
        };
        let red = guest.scene.add_material(Material::unlit(linear(CUBE)))?;
        let cube = guest.scene.add_parts(&[(&Mesh::cube(), red)])?;
        guest.scene.add_batch(cube, &CUBES)?;
        guest.view.settings.raster = raster;

        let (near, far, range) = if reversed {
            (50.0, 1.0, DepthRange::OneToZero)
        } else {
            (1.0, 50.0, DepthRange::ZeroToOne)
        };
        let (view, projection) = (
            view::look_at_mat4(EYE, Vec3::ZERO, Vec3::Y),
            proj::directx::perspective(0.8, 1.5, near, far),
        );
        let floor = Mat4::from_rotation_x(90f32.to_radians()) * Mat4::from_scale(Vec3::splat(3.0));
        let (wall, to_clip) = (Mat4::from_scale(vec3(2.0, 1.5, 1.0)), projection * view);
        // SAFETY: the buffer is new, and the first pass puts the images in their layouts.
        let picture = unsafe {
            host.device.begin_command_buffer(host.commands, &Default::default())?;
            host.draw(Some(linear(SKY)), &[(to_clip * floor, linear(FLOOR))]);
            let handover = guest.draw(&Camera::from_matrices(view, projection, range))?;
            host.draw(None, &[(to_clip * wall, linear(WALL))]);
            host.device.end_command_buffer(host.commands)?;
            guest.submit_and_read(handover)?
        };

        let mut checked = Vec::new();
        for (number, found) in (0..).zip(crate::picture::pixels(&picture)) {
            let [x, y] = [number % SIZE[0], number / SIZE[0]].map(|it| it as f32 + 0.5);
            // A pixel whose centre is within a tenth of a pixel of an edge may go either way.
            let around = [(-0.1, -0.1), (0.1, -0.1), (-0.1, 0.1), (0.1, 0.1)].map(|(dx, dy)| {
                let clip = vec3(
                    2.0 * (x + dx) / SIZE[0] as f32 - 1.0,
                    1.0 - 2.0 * (y + dy) / SIZE[1] as f32,
                    0.5,
                );
                seen(to_clip.inverse().project_point3(clip) - EYE)
            });
            if around == [around[0]; 4] {
                assert_eq!(found, around[0], "at {x}, {y} with {format:?}");
                checked.push(found);
            }
        }
        for color in [SKY, CUBE, FLOOR, WALL] {
            assert!(checked.iter().filter(|&&it| it == color).count() > 200, "{color:?}");
        }
        drop(guest);
        assert_eq!(Arc::strong_count(&host), 1, "the guest has let go of the host");
    }
    Ok(())
}
