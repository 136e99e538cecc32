//! Drawing a scene.

mod answers;
mod backdrop;
mod bake;
mod canvas;
mod dormancy;
mod forecast;
mod frame;
mod lists;
mod memo;
mod ordered;
mod painter;
mod queries;
mod ranks;
mod recorder;
mod selection;
mod settings;
mod shadows;
mod statistics;
mod tiles;
mod visibility;

use std::time::Instant;

use massdraw_device::{Lap, Ticket, Timer};
use massdraw_memory::Shape;

pub use self::answers::{Found, Hit, Pending, Ray, Touching, Volume};
pub use self::backdrop::{Backdrop, DepthDirection};
use self::canvas::Canvas;
use self::dormancy::Dormancy;
use self::painter::Painter;
use self::queries::Shown;
use self::recorder::Recorder;
pub use self::settings::{DebugView, Raster, Samples, ViewSettings};
pub use self::statistics::Statistics;
use crate::error::require;
use crate::tables::Frame;
use crate::{Camera, Commands, Error, Format, Gpu, Image, Result, Scene, Texture, TextureDesc};

const PICTURE: Format = Format::Rgba8Srgb;

/// Where a frame goes.
#[derive(Clone, Copy)]
enum Destination<'a> {
    Own,
    Over(&'a Texture),
    Onto(Backdrop<'a>),
}

/// A picture of a scene, with all that it takes to draw one. Each view culls for itself.
pub struct View {
    /// How it draws.
    pub settings: ViewSettings,
    picture: Texture,
    painter: Painter,
    canvas: Canvas,
    dormancy: Dormancy,
    timer: Timer,
    /// What the CPU knows of the last frame.
    recorded: Statistics,
    bytes_uploaded: u64,
    shown: Option<Shown>,
    last_frame: Option<Ticket>,
}

impl View {
    /// A view whose picture is `size` pixels wide and high.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            settings: ViewSettings::for_adapter(gpu.adapter()),
            picture: new_picture(gpu, size)?,
            painter: Painter::new(gpu)?,
            canvas: Canvas::new(gpu)?,
            dormancy: Dormancy::default(),
            timer: Timer::default(),
            recorded: Statistics::default(),
            bytes_uploaded: 0,
            shown: None,
            last_frame: None,
        })
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u32; 2] {
        extent(&self.picture)
    }

    /// Makes a new picture if `size` differs. Call it every frame with the window's size.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        if size != self.size() {
            self.picture = new_picture(self.picture.gpu(), size)?;
        }
        Ok(())
    }

    /// The picture, in [`Format::Rgba8Srgb`]: present it, sample it, or draw over it.
    pub fn picture(&self) -> &Texture {
        &self.picture
    }

    /// Waits for the submitted frames, and returns the picture.
    pub fn read(&self) -> Result<Image> {
        Ok(Image::from_rgba8(self.size(), self.picture.read()?)?)
    }

    /// Records a frame. It sees all that was recorded or edited before it, so instances that a
    /// kernel has just moved are culled and drawn where they are now.
    pub fn render(
        &mut self,
        commands: &mut Commands,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<()> {
        self.record(commands, scene, camera, Destination::Own)
    }

    /// Records a frame over what `picture` holds, such as another view's, in place of this view's
    /// own picture and background.
    pub fn render_over(
        &mut self,
        commands: &mut Commands,
        scene: &Scene,
        camera: &Camera,
        picture: &Texture,
    ) -> Result<()> {
        if picture.format() != PICTURE || picture.shape() != Shape::Flat {
            return Err(Error::WrongTexture {
                what: "a picture",
                wanted: PICTURE,
                given: picture.format(),
            });
        }
        self.record(commands, scene, camera, Destination::Over(picture))
    }

    /// Records a readback of the statistics of the frame that was recorded last.
    pub fn statistics(&self, commands: &mut Commands) -> Result<Pending<Statistics>> {
        let recorded = self.recorded;
        Pending::new(commands, &self.painter.statistics, move |counters| recorded.with(counters))
    }

    /// The GPU time of each pass, in the newest frame that has finished with
    /// [`time_passes`](ViewSettings::time_passes) on. Never blocks.
    pub fn pass_times(&mut self) -> Result<Vec<Lap>> {
        let mut passes: Vec<Lap> = Vec::new();
        for lap in self.timer.latest()? {
            match passes.iter_mut().find(|pass| pass.name == lap.name) {
                Some(pass) => pass.time += lap.time,
                None => passes.push(*lap),
            }
        }
        Ok(passes)
    }

    fn record(
        &mut self,
        commands: &mut Commands,
        scene: &Scene,
        camera: &Camera,
        destination: Destination<'_>,
    ) -> Result<()> {
        let own = self.picture.clone();
        let (picture, over, backdrop) = match destination {
            Destination::Own => (&own, false, None),
            Destination::Over(picture) => (picture, true, None),
            Destination::Onto(backdrop) => (&own, false, Some(backdrop)),
        };
        let (start, mut settings, gpu) = (Instant::now(), self.settings, scene.gpu());
        settings.occlusion_culling &= self.dormancy.next_frame();
        gpu.require_same(self.picture.gpu())?;
        let size = self.canvas.fit(picture, &settings)?;

        let in_order =
            self.last_frame.as_ref().is_none_or(|it| !it.is_open() || *it == commands.ticket());
        require(
            in_order,
            "a view's frames go in order; submit or drop the commands that hold its last one",
        )?;
        (self.shown, self.last_frame) = (None, Some(commands.ticket()));
        let mut timer = settings.time_passes.then_some(&mut self.timer);
        timer.as_mut().map(|timer| timer.start(commands)).transpose()?;
        let scene = scene.prepare(commands)?;
        let needs_behind =
            || scene.plan.groups.iter().any(|it| !it.members.is_empty() && it.key.needs_behind());
        require(
            matches!(destination, Destination::Own)
                || self.canvas.texture.is_none()
                || !needs_behind(),
            "over another picture, a blend other than alpha, premultiplied or additive needs one sample and a render scale of 1",
        )?;
        let mut unplaced = scene.frame().with_settings(gpu, &settings);
        unplaced.lights_offset = (scene.scene.light.origin - camera.origin).as_vec3();
        if over || backdrop.is_some() {
            unplaced.background = [0.0; 4];
        } else if unplaced.has(Frame::SKY) {
            unplaced.flags |= Frame::SKY_BEHIND;
        }
        if !over || self.canvas.texture.is_some() {
            unplaced.flags |= Frame::PAINT_BACKGROUND;
        }
        let mut recorder = Recorder {
            commands,
            scene,
            frame: unplaced,
            counts: Default::default(),
            timer,
            backdrop,
        };
        recorder.frame = unplaced.with_camera(camera, extent(picture), size, glam::Vec2::ZERO)?;
        recorder.scene.set_target(picture);
        self.painter.begin(&mut recorder, &settings, camera, extent(picture))?;
        let unplaced = recorder.frame;
        let passes = settings.samples.offsets().len() as u32;
        for (offset, pass) in settings.samples.offsets().zip(0u32..) {
            recorder.frame = unplaced.with_camera(camera, extent(picture), size, offset)?;
            let target = self.canvas.texture.as_ref().unwrap_or(picture);
            self.painter.paint(&mut recorder, &settings, target)?;
            self.canvas.resolve(&mut recorder, picture, [pass, passes], over)?;
        }

        if let Some(backdrop) = backdrop {
            backdrop.receive_color(&mut recorder, picture)?;
            backdrop.receive_depth(&mut recorder, self.painter.visibility.hardware_depth())?;
        }
        if settings.occlusion_culling && settings.culling {
            self.dormancy.watch(recorder.commands, &self.painter.statistics)?;
        }
        self.shown = Some(Shown::new(&recorder, *camera, extent(picture)));
        let before = std::mem::replace(&mut self.bytes_uploaded, recorder.scene.bytes_uploaded());
        self.recorded = Statistics {
            instances: recorder.scene.plan.slots.into(),
            draw_calls: recorder.counts.draw_calls,
            pipeline_binds: recorder.counts.pipeline_binds,
            dispatches: recorder.scene.dispatches(),
            target_size: size,
            target_bytes: 4 * own.texel_count() + self.painter.bytes() + self.canvas.bytes(),
            bytes_uploaded: self.bytes_uploaded.saturating_sub(before),
            record_time: start.elapsed(),
            ..Statistics::default()
        };
        Ok(())
    }
}

fn new_picture(gpu: &Gpu, size: [u32; 2]) -> Result<Texture> {
    require(!size.contains(&0), "a view cannot be 0 pixels wide or high; skip the frame instead")?;
    Ok(Texture::new(gpu, TextureDesc::flat(PICTURE, size))?)
}

fn extent(texture: &Texture) -> [u32; 2] {
    [texture.size()[0], texture.size()[1]]
}
