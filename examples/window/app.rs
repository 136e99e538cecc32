//! The winit loop. All that massdraw needs of it is a window handle and the window's size.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;
use massdraw::{Gpu, Swapchain, Vsync};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use crate::frames::Frames;
use crate::{Args, Result};

struct App<'a> {
    args: &'a Args,
    gpu: &'a Gpu,
    frames: &'a mut Frames,
    screen: Option<(Arc<Window>, Swapchain)>,
    vsync: Vsync,
    start: Instant,
    cursor: Vec2,
    dragging: bool,
    /// winit's callbacks cannot fail, so an error waits here while the loop ends.
    outcome: Result,
}

/// Draws until the window is closed, or `--frames` is reached.
pub fn run(gpu: &Gpu, args: &Args, frames: &mut Frames) -> Result {
    let events = EventLoop::new().map_err(|_| "there is no display; pass --headless")?;
    let mut app = App {
        args,
        gpu,
        frames,
        screen: None,
        vsync: if args.no_vsync { Vsync::Off } else { Vsync::On },
        start: Instant::now(),
        cursor: Vec2::ZERO,
        dragging: false,
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let attributes = Window::default_attributes()
            .with_title("window: V switches vsync")
            .with_inner_size(PhysicalSize::<u32>::from(self.args.size));
        let window = Arc::new(events.create_window(attributes)?);
        self.screen = Some((window.clone(), Swapchain::new(self.gpu, window, self.vsync)?));
        Ok(())
    }

    fn redraw(&mut self) -> Result {
        let Some((window, swapchain)) = &mut self.screen else { return Ok(()) };
        swapchain.set_vsync(self.vsync);
        // A minimised window has no size. Restoring it asks for a redraw.
        let Some(size) = swapchain.prepare(window.inner_size().into())? else { return Ok(()) };
        self.frames.world.view.resize(size)?;
        let seconds = self.start.elapsed().as_secs_f32();
        self.frames.draw(seconds, |commands, picture| Ok(swapchain.present(commands, picture)?))?;
        window.request_redraw();
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.outcome.is_err() || self.args.frames.is_some_and(|most| self.frames.count >= most)
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = self.open(events);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested if !self.is_over() => self.outcome = self.redraw(),
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                match event.logical_key.as_ref() {
                    Key::Named(NamedKey::Escape) => events.exit(),
                    Key::Character("v") if self.vsync == Vsync::On => self.vsync = Vsync::Off,
                    Key::Character("v") => self.vsync = Vsync::On,
                    _ => {}
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.dragging = state.is_pressed();
            }
            WindowEvent::CursorMoved { position, .. } => {
                let before = std::mem::replace(&mut self.cursor, Vec2::from_array(position.into()));
                if self.dragging {
                    self.frames.world.turn(0.005 * (self.cursor - before));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.frames.world.zoom(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
            }),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.is_over() {
            events.exit();
        }
    }

    /// The swapchain must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
