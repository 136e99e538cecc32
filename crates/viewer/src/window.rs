//! The window, and what the user does in it.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use massdraw::{Gpu, Swapchain, Texture, ViewSettings};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::OsError;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{WindowAttributes, WindowId};

use crate::overlay::Overlay;
use crate::{Flags, Orbit, Report, Result};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// How often a minimised window looks whether it is back.
const NAP: Duration = Duration::from_millis(50);

/// A window whose events are pumped, so that one loop serves with and without it.
pub(crate) struct Window {
    overlay: Overlay,
    swapchain: Swapchain,
    /// The size of the swapchain's images, unless the window is empty.
    size: Option<[u32; 2]>,
    window: Arc<winit::window::Window>,
    inbox: Inbox,
    events: EventLoop<()>,
    cursor: Vec2,
    dragging: bool,
    closing: bool,
}

/// Collects what winit hands out through callbacks.
struct Inbox {
    wanted: Option<WindowAttributes>,
    created: Option<Result<winit::window::Window, OsError>>,
    events: Vec<WindowEvent>,
}

impl ApplicationHandler for Inbox {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.created = self.wanted.take().map(|wanted| events.create_window(wanted));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.events.push(event);
    }
}

impl Window {
    pub fn open(gpu: &Gpu, title: &str, flags: &Flags) -> Result<Self> {
        let mut events = EventLoop::new().map_err(|_| {
            "there is no display to open a window on; pass --headless, and --png FILE for a picture"
        })?;
        let size = PhysicalSize::<u32>::from(flags.size);
        let wanted = WindowAttributes::default().with_title(title).with_inner_size(size);
        let mut inbox = Inbox { wanted: Some(wanted), created: None, events: Vec::new() };
        events.pump_app_events(Some(Duration::ZERO), &mut inbox);
        let window = Arc::new(inbox.created.take().ok_or("the display gave no window")??);
        let swapchain = Swapchain::new(gpu, window.clone(), flags.vsync())?;
        Ok(Self {
            overlay: Overlay::new(gpu, flags)?,
            swapchain,
            size: None,
            window,
            inbox,
            events,
            cursor: Vec2::ZERO,
            dragging: false,
            closing: false,
        })
    }

    pub fn is_closing(&self) -> bool {
        self.closing
    }

    pub fn shows_statistics(&self) -> bool {
        self.overlay.is_shown
    }

    pub fn set_title(&self, title: &str) {
        self.window.set_title(title);
    }

    /// Handles input, and returns the size to draw at. Waits while the window is empty, and
    /// returns `None` if it is closed meanwhile.
    pub fn next_frame(&mut self, orbit: &mut Orbit) -> Result<Option<[u32; 2]>> {
        let mut patience = Duration::ZERO;
        loop {
            let status = self.events.pump_app_events(Some(patience), &mut self.inbox);
            self.closing |= matches!(status, PumpStatus::Exit(_));
            for event in std::mem::take(&mut self.inbox.events) {
                self.handle(&event, orbit);
            }
            self.swapchain.set_vsync(self.overlay.vsync);
            self.size = self.swapchain.prepare(self.window.inner_size().into())?;
            if self.size.is_some() || self.closing {
                return Ok(self.size);
            }
            patience = NAP;
        }
    }

    /// Shows `picture`, which stays as it is, under the overlay.
    pub fn present(
        &mut self,
        picture: &Texture,
        report: &Report,
        settings: Option<&mut ViewSettings>,
    ) -> Result {
        let Some(size) = self.size else { return Ok(()) };
        let mut commands = picture.gpu().commands()?;
        let shown = if self.overlay.is_shown {
            self.overlay.lay_out(size, self.window.scale_factor() as f32, report, settings)?;
            self.overlay.paint(&mut commands, picture, size)?
        } else {
            picture
        };
        self.swapchain.present(commands, shown)?;
        Ok(())
    }

    fn handle(&mut self, event: &WindowEvent, orbit: &mut Orbit) {
        match event {
            WindowEvent::CloseRequested => self.closing = true,
            WindowEvent::KeyboardInput { event, .. }
                if event.state.is_pressed() && !event.repeat =>
            {
                match event.logical_key.as_ref() {
                    Key::Named(NamedKey::Escape) => self.closing = true,
                    Key::Character("h" | "H") => self.overlay.toggle(),
                    _ => {}
                }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.dragging = state.is_pressed() && !self.overlay.covers(self.cursor);
                self.overlay.button(self.cursor, state.is_pressed());
            }
            WindowEvent::CursorMoved { position, .. } => {
                let before =
                    std::mem::replace(&mut self.cursor, Vec2::from_array((*position).into()));
                if self.dragging {
                    orbit.drag(self.cursor - before);
                }
                self.overlay.point_at(self.cursor);
            }
            WindowEvent::MouseWheel { delta, .. } if self.overlay.covers(self.cursor) => {
                self.overlay.scroll(notches(*delta));
            }
            WindowEvent::MouseWheel { delta, .. } => orbit.zoom(notches(*delta)),
            _ => {}
        }
    }
}

fn notches(delta: MouseScrollDelta) -> f32 {
    match delta {
        MouseScrollDelta::LineDelta(_, lines) => lines,
        MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
    }
}
