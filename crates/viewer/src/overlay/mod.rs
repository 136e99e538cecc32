//! The statistics and switches over a window's picture, in egui.

mod painter;
mod panels;

use std::collections::VecDeque;
use std::time::Instant;

use egui::{ClippedPrimitive, Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect};
use glam::Vec2;
use massdraw::{Commands, Gpu, Texture, ViewSettings, Vsync};

use self::painter::Painter;
use crate::{Flags, Report, Result};

/// The number of frames in the graph.
const HISTORY: usize = 240;

pub(crate) struct Overlay {
    pub is_shown: bool,
    pub vsync: Vsync,
    context: egui::Context,
    painter: Painter,
    /// The input since the last frame.
    events: Vec<Event>,
    primitives: Vec<ClippedPrimitive>,
    opened: Instant,
    last_frame: Option<Instant>,
    /// In milliseconds, oldest first.
    frame_times: VecDeque<f32>,
}

impl Overlay {
    pub fn new(gpu: &Gpu, flags: &Flags) -> Result<Self> {
        Ok(Self {
            is_shown: !flags.no_overlay,
            vsync: flags.vsync(),
            context: egui::Context::default(),
            painter: Painter::new(gpu)?,
            events: Vec::new(),
            primitives: Vec::new(),
            opened: Instant::now(),
            last_frame: None,
            frame_times: VecDeque::new(),
        })
    }

    /// Shows it if it is hidden, and hides it if not.
    pub fn toggle(&mut self) {
        self.is_shown ^= true;
        self.last_frame = None;
    }

    /// Whether a panel lies over this pixel, so that the mouse is not for the camera.
    pub fn covers(&self, pixel: Vec2) -> bool {
        let layer = self.context.layer_id_at(self.point(pixel));
        self.is_shown && layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub fn point_at(&mut self, pixel: Vec2) {
        self.send(Event::PointerMoved(self.point(pixel)));
    }

    pub fn button(&mut self, pixel: Vec2, pressed: bool) {
        let (pos, button) = (self.point(pixel), PointerButton::Primary);
        self.send(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    pub fn scroll(&mut self, notches: f32) {
        let (unit, delta) = (MouseWheelUnit::Line, egui::vec2(0.0, notches));
        self.send(Event::MouseWheel { unit, delta, modifiers: Modifiers::NONE });
    }

    /// Runs the panels for a window of `size` pixels, with `scale` of them to a point.
    pub fn lay_out(
        &mut self,
        size: [u32; 2],
        scale: f32,
        report: &Report,
        mut settings: Option<&mut ViewSettings>,
    ) -> Result {
        let before = self.last_frame.replace(Instant::now());
        self.frame_times.extend(before.map(|before| before.elapsed().as_secs_f32() * 1e3));
        self.frame_times.drain(..self.frame_times.len().saturating_sub(HISTORY));

        let points = egui::Vec2::from(size.map(|pixels| pixels as f32 / scale));
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, points)),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let output = self.context.run(input, |context| {
            panels::statistics(context, report, &self.frame_times);
            panels::switches(context, settings.as_deref_mut(), &mut self.vsync);
        });
        self.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.update_textures(&output.textures_delta)
    }

    /// Returns a copy of `picture`, scaled to `size`, with the panels over it.
    pub fn paint(
        &mut self,
        commands: &mut Commands,
        picture: &Texture,
        size: [u32; 2],
    ) -> Result<&Texture> {
        self.painter.paint(
            commands,
            picture,
            size,
            &self.primitives,
            self.context.pixels_per_point(),
        )
    }

    fn send(&mut self, event: Event) {
        self.events.extend(self.is_shown.then_some(event));
    }

    fn point(&self, pixel: Vec2) -> Pos2 {
        (pixel / self.context.pixels_per_point()).to_array().into()
    }
}
