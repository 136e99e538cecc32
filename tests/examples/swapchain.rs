//! A swapchain in a real window, which is read back from the X server.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use massdraw::draw::OutOfDate;
use massdraw::{Camera, Gpu, Image, Material, Mesh, Scene, Swapchain, TextureOptions, View, Vsync};
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::Window;

use crate::child;
use crate::common::{self, TestResult};
use crate::picture::{assert_same, covered, pixels};
use crate::xvfb::{Screen, Xvfb};

const GREY: [u8; 4] = [128, 128, 128, 255];

/// A window that shows an unlit grey square, half as high as itself, in front of a lit cube.
struct Stage {
    gpu: Gpu,
    screen: Screen,
    swapchain: Swapchain,
    scene: Scene,
    view: View,
}

/// winit allows one event loop in a process and finds the display in the environment, so `test`
/// runs in a process of its own.
fn on_stage(test: impl FnOnce(&mut Stage) -> TestResult) -> TestResult {
    if !child::is_child() {
        let server = Xvfb::start()?;
        return child::run_again(|it| it.env("DISPLAY", &server.display));
    }
    let events = EventLoop::builder().with_x11().with_any_thread(true).build()?;
    #[expect(deprecated, reason = "the X server is asked directly, so the loop never runs")]
    let window = Arc::new(events.create_window(Window::default_attributes())?);
    let gpu = common::gpu();
    let mut scene = Scene::new(&gpu)?;
    let texture =
        scene.add_texture(&Image::from_fn([4, 4], |_, _| GREY), TextureOptions::default())?;
    let grey = scene.add_material(Material { texture, ..Material::unlit(Vec4::ONE) })?;
    let (square, cube) =
        (scene.add_parts(&[(&Mesh::quad(), grey)])?, scene.add_mesh(&Mesh::cube())?);
    scene.add_batch(square, &[Vec3::ZERO])?;
    scene.add_batch(cube, &[Vec3::new(0.3, 0.3, -2.0)])?;
    test(&mut Stage {
        screen: Screen::connect(&std::env::var("DISPLAY")?)?,
        swapchain: Swapchain::new(&gpu, window, Vsync::On)?,
        view: View::new(&gpu, [1, 1])?,
        gpu: gpu.clone(),
        scene,
    })
}

impl Stage {
    /// Draws and presents a frame, unless the swapchain gives no size.
    fn present(&mut self, window_size: [u32; 2]) -> TestResult<Option<[u32; 2]>> {
        let Some(size) = self.swapchain.prepare(window_size)? else { return Ok(None) };
        self.view.resize(size)?;
        let mut commands = self.gpu.commands()?;
        self.view.render(&mut commands, &self.scene, &camera())?;
        self.swapchain.present(commands, self.view.picture())?.wait()?;
        Ok(Some(size))
    }

    /// Checks that the window shows what a new view draws, and returns that.
    fn expect_shown(&self) -> TestResult<Image> {
        let mut fresh = View::new(&self.gpu, self.view.size())?;
        fresh.settings = self.view.settings;
        let mut commands = self.gpu.commands()?;
        fresh.render(&mut commands, &self.scene, &camera())?;
        commands.submit()?;
        let wanted = fresh.read()?;
        assert!(covered(&wanted) > 0);
        Ok(self
            .screen
            .wait_until(|shown| shown.size() == wanted.size() && pixels(shown).eq(pixels(&wanted))))
    }
}

fn camera() -> Camera {
    Camera::orthographic(Vec3::Z * 5.0, Vec3::ZERO, 2.0)
}

#[test]
fn the_picture_follows_the_window_through_every_size() -> TestResult {
    on_stage(|stage| {
        for size in [[800, 600], [0, 0], [1, 1], [801, 599], [0, 599], [801, 599]] {
            // An X window cannot be empty, but one that is minimised on Windows is.
            if size.contains(&0) {
                assert_eq!(stage.present(size)?, None);
                continue;
            }
            stage.screen.resize(size)?;
            for _ in 0..3 {
                assert_eq!(stage.present(size)?, Some(size));
            }
            stage.expect_shown()?;
        }
        Ok(())
    })
}

#[test]
fn an_outdated_chain_is_replaced_by_one_of_the_size_obtained() -> TestResult {
    on_stage(|stage| {
        // The size that the application knows stays behind the window's.
        const KNOWN: [u32; 2] = [64, 48];
        stage.screen.resize(KNOWN)?;
        stage.present(KNOWN)?;
        for (call, size) in [(OutOfDate::Acquire, [90, 70]), (OutOfDate::Present, [51, 33])] {
            stage.swapchain.inject_out_of_date(call);
            stage.view.settings.background.x += 0.25;
            stage.present(KNOWN)?;
            // The frame's commands have run, whether or not it was shown.
            assert_eq!(
                stage.view.read()?.texel(0, 0)[0],
                crate::picture::encode(stage.view.settings.background.x)
            );
            stage.screen.resize(size)?;
            assert_eq!(stage.present(KNOWN)?, Some(size), "after {call:?}");
            stage.expect_shown()?;
        }
        stage.swapchain.set_vsync(Vsync::Off);
        stage.view.settings.background.y = 1.0;
        stage.present(KNOWN)?;
        stage.expect_shown().map(drop)
    })
}

#[test]
fn an_unlit_texel_of_128_is_128_in_a_png_and_in_the_window() -> TestResult {
    on_stage(|stage| {
        stage.screen.resize([64, 64])?;
        stage.present([64, 64])?;
        let (shown, folder) = (stage.expect_shown()?, tempfile::tempdir()?);
        let path = folder.path().join("grey.png");
        stage.view.read()?.save_png(&path)?;
        assert_eq!(shown.texel(32, 32), GREY);
        assert_eq!(image::open(&path)?.to_rgba8().get_pixel(32, 32).0, GREY);
        assert_same(&shown, &Image::load(&path)?);
        Ok(())
    })
}
