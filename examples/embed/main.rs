//! A plain ash renderer draws a floor, has massdraw draw cubes into its images, and adds a wall.
//!
//! Writes `embed.png`, or the file that its argument names.
#![allow(unsafe_code, reason = "the host is raw Vulkan")]

mod guest;
mod host;

use std::sync::Arc;

use ash::vk;
use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3, vec3, vec4};
use massdraw::{Camera, DepthRange, Mesh};

use crate::guest::Guest;
use crate::host::{Host, Result};

const SIZE: [u32; 2] = [1280, 720];

fn main() -> Result {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: the instance is for Vulkan 1.3, and `frame` leaves nothing of it behind.
    let picture = unsafe {
        let entry = ash::Entry::load()?;
        let instance = entry.create_instance(&info, None)?;
        let picture = frame(&entry, &instance);
        instance.destroy_instance(None);
        picture?
    };
    let path = std::env::args_os().nth(1).unwrap_or("embed.png".into());
    picture.save_png(&path)?;
    println!("Drew {}", path.display());
    Ok(())
}

/// # Safety
///
/// `instance` is for Vulkan 1.3.
unsafe fn frame(entry: &ash::Entry, instance: &ash::Instance) -> Result<massdraw::Image> {
    // SAFETY: the caller vouches for the instance.
    let host = Arc::new(unsafe { Host::new(instance, SIZE, vk::Format::D32_SFLOAT, false) }?);
    // SAFETY: the host is of this instance, and there is one thread.
    let mut guest = unsafe { Guest::new(entry, instance, &host) }?;

    // Waves of cubes, which dip under the host's floor.
    let cube = guest.scene.add_mesh(&Mesh::cube())?;
    let grid = (0..10_000).map(|i| 1.5 * vec3((i % 100 - 50) as f32, 0.0, (i / 100 - 50) as f32));
    let waves = grid.map(|at| at.with_y(2.0 * (at.length() / 3.0).cos() - 0.5));
    guest.scene.add_batch(cube, &waves.collect::<Vec<_>>())?;

    let view = view::look_at_mat4(vec3(20.0, 22.0, 48.0), Vec3::ZERO, Vec3::Y);
    let projection = proj::directx::perspective(0.9, SIZE[0] as f32 / SIZE[1] as f32, 1.0, 500.0);
    let camera = Camera::from_matrices(view, projection, DepthRange::ZeroToOne);
    let floor = Mat4::from_rotation_x(90f32.to_radians()) * Mat4::from_scale(Vec3::splat(80.0));
    let wall = Mat4::from_scale(vec3(30.0, 6.0, 1.0));

    // SAFETY: the buffer is new, and the first pass puts the images in their layouts.
    unsafe {
        host.device.begin_command_buffer(host.commands, &Default::default())?;
        host.draw(
            Some(vec4(0.4, 0.6, 0.9, 1.0)),
            &[(projection * view * floor, vec4(0.02, 0.15, 0.3, 1.0))],
        );
        let handover = guest.draw(&camera)?;
        host.draw(None, &[(projection * view * wall, vec4(0.9, 0.3, 0.05, 1.0))]);
        host.device.end_command_buffer(host.commands)?;
        guest.submit_and_read(handover)
    }
}
