//! Keeps two frames in flight, as massdraw's benchmark does, and reports each when the GPU has
//! finished it. Without a window nothing else would stop the CPU from running ahead.

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Render, RenderApp, RenderSystems};

pub struct Frame {
    /// The `FrameCount` after its update.
    pub number: u32,
    pub finished: Instant,
    /// Extraction, plus the longer of the main and render schedules, which run side by side.
    pub cpu: Duration,
}

#[derive(Resource)]
struct MainSchedule {
    start: Instant,
    time: Duration,
}

/// What the render world knows of its frame.
#[derive(Resource)]
struct Extracted {
    number: u32,
    main: Duration,
    extraction: Duration,
    end: Instant,
}

pub fn install(app: &mut App) -> Receiver<Frame> {
    app.insert_resource(MainSchedule { start: Instant::now(), time: Duration::ZERO })
        .add_systems(First, |mut main: ResMut<MainSchedule>| main.start = Instant::now())
        .add_systems(Last, |mut main: ResMut<MainSchedule>| main.time = main.start.elapsed());

    let render_app = app.sub_app_mut(RenderApp);
    let mut extract = render_app.take_extract().expect("the renderer extracts");
    render_app.set_extract(move |main_world, render_world| {
        let start = Instant::now();
        extract(main_world, render_world);
        render_world.insert_resource(Extracted {
            number: main_world.resource::<FrameCount>().0,
            main: main_world.resource::<MainSchedule>().time,
            extraction: start.elapsed(),
            end: Instant::now(),
        });
    });

    let ((sender, receiver), mut in_flight) = (channel(), None);
    let pace = move |frame: Res<Extracted>, device: Res<RenderDevice>, queue: Res<RenderQueue>| {
        let cpu = frame.extraction + frame.main.max(frame.end.elapsed());
        if let Some((index, number, cpu)) = in_flight.replace((queue.submit([]), frame.number, cpu))
        {
            let wait = PollType::Wait { submission_index: Some(index), timeout: None };
            device.poll(wait).expect("the GPU finishes the frame");
            // Nobody listens once the timing is over.
            sender.send(Frame { number, finished: Instant::now(), cpu }).ok();
        }
    };
    render_app.add_systems(Render, pace.after(RenderSystems::PostCleanup));
    receiver
}
