//! The window, and what the user does in it.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use massdraw::{Gpu, Swapchain, Texture};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::OsError;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{WindowAttributes, WindowId};

use crate::{Flags, Orbit, Result};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// How often a minimised window looks whether it is back.
const NAP: Duration = Duration::from_millis(50);

/// A window whose events are pumped, so that one loop serves with and without it.
pub(crate) struct Window {
    swapchain: Swapchain,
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
            swapchain,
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
            let size = self.swapchain.prepare(self.window.inner_size().into())?;
            if size.is_some() || self.closing {
                return Ok(size);
            }
            patience = NAP;
        }
    }

    pub fn present(&mut self, picture: &Texture) -> Result {
        self.window.pre_present_notify();
        self.swapchain.present(picture.gpu().commands()?, picture)?;
        Ok(())
    }

    fn handle(&mut self, event: &WindowEvent, orbit: &mut Orbit) {
        match event {
            WindowEvent::CloseRequested => self.closing = true,
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                self.closing |= event.logical_key == Key::Named(NamedKey::Escape);
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.dragging = *state == ElementState::Pressed;
            }
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                let moved = cursor - std::mem::replace(&mut self.cursor, cursor);
                if self.dragging {
                    orbit.drag(moved);
                }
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
