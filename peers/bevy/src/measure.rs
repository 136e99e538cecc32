//! Runs Bevy without a window, and times whole frames by the wall clock.

use std::mem::ManuallyDrop;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bench_shared::timing::{self, Sample};
use bench_shared::{Row, SIZE};
use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::diagnostic::FrameCount;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::log::{Level, LogPlugin};
use bevy::pbr::experimental::meshlet::MeshletPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::ExitCondition;

use crate::pacing::{self, Frame};
use crate::picture::Picture;
use crate::scenes::{Benchmark, Setup};
use crate::settings::{Setting, Settings};
use crate::{lambert, levels, motion, skins, tagged};

/// The warm-up and the timing each end after this many frames, or this long and their least count.
const FRAMES: usize = 300;
const LONGEST: Duration = Duration::from_secs(1);

pub fn measure(scene: &Benchmark, setup: &Setup) -> Result<(Row, Picture)> {
    let mut run = Run::new(scene, &setup.settings);
    let start = Instant::now();
    let world = run.app.world_mut();
    let camera = (scene.build)(world, setup)?;
    let target = RenderTarget::Image(run.target.clone().into());
    world.entity_mut(camera).insert((target, Msaa::Off, Tonemapping::None, DebandDither::Disabled));

    let first_frame = run.first_drawn_frame()? - start;
    let _warm_up = run.frames(2)?;
    let frames = run.frames(10)?;
    let sample = |it: &[Frame]| Sample { whole: it[1].finished - it[0].finished, cpu: it[1].cpu };
    let samples: Vec<_> = frames.windows(2).map(sample).collect();
    let picture = run.picture()?;
    run.come_to_rest()?;
    ensure!(picture.covered() > 0.0, "the last picture is blank");

    let world = run.app.world();
    let memory = world.resource::<RenderDevice>().wgpu_device().generate_allocator_report();
    let mut row = Row {
        device: world.resource::<RenderAdapterInfo>().name.clone(),
        gpu_bytes: memory.map(|it| it.total_allocated_bytes),
        ..timing::summary(&samples, first_frame)
    };
    let mean = samples.iter().map(|it| it.whole).sum::<Duration>() / samples.len() as u32;
    row.note("mean_ms", timing::milliseconds(mean));
    row.note("covered", picture.covered());
    Ok((row, picture))
}

struct Run {
    /// The process ends with the run, and freeing a million entities takes seconds.
    app: ManuallyDrop<App>,
    target: Handle<Image>,
    finished: Receiver<Frame>,
}

impl Run {
    fn new(scene: &Benchmark, settings: &Settings) -> Self {
        let mut task_pool_options = TaskPoolOptions::default();
        if settings.has(Setting::AllCores) {
            task_pool_options.io.max_threads = 1;
            task_pool_options.async_compute.max_threads = 1;
        }
        let exit_condition = ExitCondition::DontExit;
        let plugins = DefaultPlugins
            .set(TaskPoolPlugin { task_pool_options })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        let mut app = App::new();
        app.add_plugins(plugins).insert_resource(ClearColor(Color::BLACK));
        app.add_systems(Update, (motion::orbit, levels::swap, skins::pose));
        if settings.has(Setting::Meshlets) {
            app.add_plugins(MeshletPlugin { cluster_buffer_slots: 1 << 23 });
        }
        if settings.has(Setting::Lambert) {
            app.add_plugins(lambert::plugin);
        }
        if settings.has(Setting::Tagged) {
            app.add_plugins(tagged::plugin);
        }
        if scene.moves {
            // Tracking what stood still is wasted when nothing does.
            app.insert_resource(StaticTransformOptimizations::Disabled);
            app.add_systems(Update, motion::wave);
        }
        let finished = pacing::install(&mut app);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        // With no point lights, clustering on the GPU would only add passes.
        app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
        let image =
            Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
        Self { target: app.world_mut().add_asset(image), app: ManuallyDrop::new(app), finished }
    }

    fn update(&mut self) -> Result<()> {
        self.app.update();
        ensure!(self.app.should_exit().is_none(), "the renderer stopped");
        Ok(())
    }

    /// When the first frame that shows anything was finished. Bevy's frames are blank until its
    /// shaders have loaded.
    fn first_drawn_frame(&mut self) -> Result<Instant> {
        let (sender, pictures) = channel();
        let number = loop {
            Picture::request(self.app.world_mut(), &self.target, sender.clone());
            self.update()?;
            if let Some(picture) = pictures.try_iter().find(|it| it.covered() > 0.0) {
                break picture.frame;
            }
        };
        self.update()?;
        self.finish_of(number)
    }

    fn frames(&mut self, least: usize) -> Result<Vec<Frame>> {
        let (mut frames, start) = (Vec::new(), Instant::now());
        while frames.len() <= FRAMES && (frames.len() <= least || start.elapsed() < LONGEST) {
            self.update()?;
            frames.extend(self.finished.try_iter());
        }
        Ok(frames)
    }

    fn picture(&mut self) -> Result<Picture> {
        let (sender, pictures) = channel();
        Picture::request(self.app.world_mut(), &self.target, sender);
        loop {
            self.update()?;
            if let Ok(picture) = pictures.try_recv() {
                return Ok(picture);
            }
        }
    }

    /// Waits for the render thread and the GPU. A driver can crash if the process exits mid-frame.
    fn come_to_rest(&self) -> Result<()> {
        let world = self.app.world();
        self.finish_of(world.resource::<FrameCount>().0 - 1)?;
        world.resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Waits for a frame's report, which comes at the end of the next frame.
    fn finish_of(&self, number: u32) -> Result<Instant> {
        let frame = self.finished.iter().find(|frame| frame.number >= number);
        Ok(frame.context("the renderer stopped")?.finished)
    }
}
