//! What the overlay holds.

use std::collections::VecDeque;

use egui::{Align, Align2, CollapsingHeader, Color32, Context, FontId, Layout};
use egui::{Sense, Slider, Stroke, Ui, Window, pos2, vec2};
use massdraw::{ViewSettings, Vsync};
use serde_json::Value;

use super::HISTORY;
use crate::Report;
use crate::flags::{COMPUTE_EDGES, Choices, DEBUG_VIEWS, RASTERISERS, SAMPLES, SCALES};

const MARGIN: f32 = 8.0;
const WIDTH: f32 = 270.0;
const GRAPH_HEIGHT: f32 = 48.0;

/// The numbers, under the names that they have in the JSON.
pub(super) fn statistics(context: &Context, report: &Report, frame_times: &VecDeque<f32>) {
    let height = context.content_rect().height() - 8.0 * MARGIN;
    let window = Window::new("Statistics (H hides)").anchor(Align2::LEFT_TOP, [MARGIN; 2]);
    window.fixed_size([WIDTH, height.max(0.0)]).show(context, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            ui.label(&report.device);
            graph(ui, frame_times);
            section(ui, "Time", report.times());
            section(ui, "GPU time per pass, ms", report.pass_times());
            section(ui, "Counts", report.counts());
        });
    });
}

/// `settings` is `None` for an example that draws no scene.
pub(super) fn switches(context: &Context, settings: Option<&mut ViewSettings>, vsync: &mut Vsync) {
    let window = Window::new("Settings").anchor(Align2::RIGHT_TOP, [-MARGIN, MARGIN]);
    window.auto_sized().max_width(WIDTH).show(context, |ui| {
        choose(ui, "vsync", vsync, &[("on", Vsync::On), ("off", Vsync::Off)]);
        let Some(settings) = settings else { return };
        choose(ui, "raster", &mut settings.raster, RASTERISERS);
        choose(ui, "samples", &mut settings.samples, SAMPLES);
        ui.horizontal_wrapped(|ui| {
            ui.label("debug");
            ui.selectable_value(&mut settings.debug, None, "off");
            for &(word, view) in DEBUG_VIEWS {
                ui.selectable_value(&mut settings.debug, Some(view), word);
            }
        });
        ui.checkbox(&mut settings.shadows, "shadows");
        ui.checkbox(&mut settings.tone_mapping, "tone mapping");
        ui.checkbox(&mut settings.culling, "culling");
        ui.checkbox(&mut settings.occlusion_culling, "occlusion culling");
        ui.checkbox(&mut settings.instancing, "instancing");
        ui.checkbox(&mut settings.dynamic_batching, "dynamic batching");
        ui.checkbox(&mut settings.material_grouping, "material grouping");
        // By default a slider rounds and clamps its value just by being shown.
        let slider = |value, range| Slider::new(value, range).clamping(egui::SliderClamping::Edits);
        ui.add(slider(&mut settings.compute_edge, COMPUTE_EDGES).text("compute edge, px"));
        ui.add(slider(&mut settings.lod_error, 0.0..=16.0).text("LOD error, px"));
        ui.add(slider(&mut settings.render_scale, SCALES).logarithmic(true).text("scale"));
    });
}

fn choose<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: Choices<T>) {
    ui.horizontal(|ui| {
        ui.label(name);
        for &(word, choice) in choices {
            ui.selectable_value(value, choice, word);
        }
    });
}

fn section(ui: &mut Ui, title: &str, rows: Vec<(&str, Value)>) {
    CollapsingHeader::new(title).default_open(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 0.0;
        for (name, value) in rows {
            let text = match value.as_f64() {
                Some(number) if value.is_f64() => format!("{number:.3}"),
                _ => value.to_string(),
            };
            ui.horizontal(|ui| {
                ui.label(name);
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| ui.strong(text));
            });
        }
    });
}

/// Frame times from zero up to the slowest, with the newest at the right.
fn graph(ui: &mut Ui, frame_times: &VecDeque<f32>) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), GRAPH_HEIGHT), Sense::hover());
    let (area, slowest) = (response.rect, frame_times.iter().copied().fold(1e-3, f32::max));
    painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
    let points = frame_times.iter().rev().enumerate().map(|(age, time)| {
        let left = area.width() * age as f32 / HISTORY as f32;
        pos2(area.right() - left, area.bottom() - 0.95 * area.height() * time / slowest)
    });
    painter.line(points.collect(), Stroke::new(1.0_f32, Color32::LIGHT_GREEN));
    let (label, font) = (format!("{slowest:.2} ms"), FontId::proportional(11.0));
    painter.text(
        area.left_top() + vec2(3.0, 1.0),
        Align2::LEFT_TOP,
        label,
        font,
        Color32::LIGHT_GRAY,
    );
}
