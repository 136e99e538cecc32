//! Working on another renderer's device, in its command buffers and with its images.
#![allow(unsafe_code, reason = "raw handles change hands")]

use std::sync::Arc;

use massdraw_device::{DeviceSetup, Error, vk};
use massdraw_draw::{Compare, Depth, GraphicsDesc, GraphicsPipeline, Pass, Target};
use massdraw_memory::{Buffer, Format, Texture, TextureDesc, TextureUse};
use massdraw_shader::Stage;

use crate::canvas::{self, Canvas, position};
use crate::common::{self, TestResult, message};
use crate::dispatches::mix;
use crate::host::Host;

#[test]
fn a_guest_works_as_any_gpu_and_leaves_the_device_to_its_owner() -> TestResult {
    let host = Host::new()?;
    let guest = host.guest()?;
    mix(&guest, 1, 700, 300)?;
    let last = Buffer::from_slice(&guest, &[1u8])?;
    drop(guest);
    assert!(host.has_guests());
    drop(last);
    assert!(!host.has_guests());
    assert_eq!(Buffer::from_slice(&host.gpu, &[5u8])?.read()?, [5]);
    Ok(())
}

#[test]
fn the_wanted_setup_has_every_feature_and_a_lesser_one_is_named() -> TestResult {
    let host = Host::new()?;
    // SAFETY: the handles belong together.
    let mut setup =
        unsafe { DeviceSetup::wanted(host.gpu.raw_instance(), host.gpu.raw_physical()) }?;
    assert_eq!(setup.core.tessellation_shader, vk::FALSE);
    let mut features = setup.features();
    features.swapchain = host.gpu.adapter().features.swapchain;
    assert_eq!(features, host.gpu.adapter().features);

    // As a custom material's buffers usually are, this one is not declared read-only.
    let text = "#version 460
        buffer Corners { vec4 corners[]; };
        layout(location = 0) flat out vec4 paint;
        void main() { gl_Position = paint = corners[gl_VertexIndex]; }";
    let (vertex, [_, fragment]) = (canvas::compile(Stage::Vertex, text)?, canvas::shaders()?);
    let desc = GraphicsDesc { color: Some(Format::Rgba8), ..Default::default() };
    GraphicsPipeline::new(host.guest_with(setup.clone())?.device(), &vertex, &fragment, &desc)?;

    setup.switch_off("int64")?;
    assert!(!host.guest_with(setup.clone())?.adapter().features.int64);
    setup.v13.synchronization2 = vk::FALSE;
    setup.extensions.retain(|&name| name != ash::khr::push_descriptor::NAME);
    let error = message(host.guest_with(setup));
    assert!(error.contains("lacks VK_KHR_push_descriptor, synchronization2;"), "{error}");
    Ok(())
}

#[test]
fn uploads_and_writes_run_in_their_places_in_the_hosts_buffer() -> TestResult {
    let host = Host::new()?;
    let gpu = host.guest()?;
    let (numbers, mut commands) = (Buffer::from_slice(&gpu, &[1u32, 2])?, gpu.commands()?);
    numbers.write(0, &[10])?;
    let first = numbers.read_later(&mut commands)?;
    numbers.write(1, &[20])?;
    let second = numbers.read_later(&mut commands)?;
    let (buffer, mut handover) = host.record(commands)?;

    numbers.write(0, &[100])?;
    let mut more = gpu.commands()?;
    let third = numbers.read_later(&mut more)?;
    // SAFETY: the buffer is still recording.
    unsafe { handover.append(more, buffer) }?;
    numbers.write(1, &[200])?;
    assert_eq!(first.poll()?, None);
    host.submit((buffer, handover))?.wait()?;
    assert_eq!([first.wait()?, second.wait()?, third.wait()?], [[10, 2], [10, 20], [100, 20]]);
    assert_eq!(numbers.read()?, [100, 200]);
    Ok(())
}

#[test]
fn a_handover_holds_up_other_submits_and_gives_the_writes_back_if_dropped() -> TestResult {
    let host = Host::new()?;
    let gpu = host.guest()?;
    let (numbers, mut commands) = (Buffer::from_slice(&gpu, &[1u32, 2])?, gpu.commands()?);
    numbers.fill(&mut commands, 9)?;
    numbers.write(1, &[20])?;
    let (ticket, recorded) = (commands.ticket(), host.record(commands)?);
    assert_eq!(numbers.read(), Err(Error::HandedOver.into()));
    assert_eq!(host.record(gpu.commands()?).err(), Some(Error::HandedOver));
    assert_eq!(gpu.finish(), Err(Error::HandedOver));
    drop(recorded);
    assert_eq!((ticket.wait(), numbers.read()?), (Err(Error::NotSubmitted), vec![1, 20]));
    assert_eq!(host.record(host.gpu.commands()?).err(), Some(Error::NotAdopted));
    Ok(())
}

#[test]
fn the_hosts_images_are_drawn_into_and_allow_only_their_stated_usage() -> TestResult {
    use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
    let host = Host::new()?;
    let gpu = host.guest()?;
    let formats = Format::ALL.iter().filter(|it| it.is_depth());
    for &format in formats.filter(|&&it| TextureUse::Drawing.is_supported(&gpu, it)) {
        let theirs =
            [canvas::target(&host.gpu, Format::Rgba8)?, canvas::target(&host.gpu, format)?];
        let usages = [Usage::COLOR_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT];
        let layouts = [Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL];
        let depth = Some(Depth { compare: Compare::Less, write: true });
        let canvas = Canvas::new(
            &gpu,
            GraphicsDesc { depth, depth_format: Some(format), ..Default::default() },
        )?;
        let (mut before, mut commands) = (host.gpu.commands()?, gpu.commands()?);
        theirs[1].clear(&mut before, [0.5; 4])?;
        let adopt = |index: usize| -> TestResult<_> {
            let (image, layout) = (&theirs[index], layouts[index]);
            let desc = TextureDesc::flat(image.format(), [image.size()[0], image.size()[1]]);
            // SAFETY: the image outlives the work, and each side states the layout that the other left.
            unsafe {
                image.hand_back(&mut before, layout)?;
                let texture =
                    Texture::from_raw(&gpu, image.raw(), desc, usages[index], Arc::new(()));
                texture.take_over(&mut commands, layout)?;
                Ok(texture)
            }
        };
        let [color, depth] = [0, 1].map(adopt);
        let (color, depth) = (color?, depth?);
        before.submit()?;
        assert!(message(color.clear(&mut commands, [0.0; 4])).contains("TRANSFER_DST"));
        assert!(message(color.read_later::<u8>(&mut commands)).contains("TRANSFER_SRC"));
        assert!(message(color.blit_to(&mut commands, &canvas.color)).contains("TRANSFER_SRC"));
        assert!(message(depth.require(TextureUse::Sampling)).contains("SAMPLED"));

        Pass::record(
            &mut commands,
            Some(Target::keep(&color)),
            Some(Target::keep(&depth)),
            |pass| {
                [(0..3, 0.25), (3..6, 0.75)].into_iter().try_for_each(|(vertices, z)| {
                    pass.bind(&canvas.pipeline, &canvas.look([1.0; 4], z)?)?;
                    pass.draw(vertices, 0..1)
                })
            },
        )?;
        host.submit(host.record(commands)?)?;
        let pixels = theirs[0].read::<[u8; 4]>()?;
        assert_eq!(
            [[0, 0], [1, 0]].map(|it| pixels[position(it)]),
            [[255; 4], [0; 4]],
            "{format:?}"
        );
        drop((color, depth));
        gpu.finish()?;
    }
    Ok(())
}

#[test]
fn names_reach_a_tool_and_are_not_made_without_one() -> TestResult {
    let gpu = common::gpu();
    let (numbers, mut commands) =
        (Buffer::<u32>::zeroed(&gpu, 1)?.named("lucky numbers"), gpu.commands()?);
    // SAFETY: the validation layer only reports the fill past the end, and it is never submitted.
    unsafe { gpu.raw().cmd_fill_buffer(commands.step()?.raw(), numbers.range().raw(), 0, 8, 0) };
    let messages = gpu.validation_log().take();
    assert!(messages.iter().any(|it| it.contains("lucky numbers")), "{messages:#?}");

    let options = massdraw_device::GpuOptions { validation: false, ..Default::default() };
    assert_eq!(massdraw_device::Gpu::with(&options)?.label("unheard"), None);
    Ok(())
}
