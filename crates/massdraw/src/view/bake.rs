//! Bakes the sun and the point lights into a lightmap, through the same shadow maps as any frame.

use glam::{DVec3, Mat3, Mat4, Vec2, Vec3};

use super::lists::Lists;
use super::recorder::Recorder;
use super::shadows::{LightView, sun_camera};
use crate::programs::BuiltIn;
use crate::table::address;
use crate::tables::{NONE, pass};
use crate::{
    BatchId, BatchSettings, Buffer, Camera, Charts, Image, PointLight, Projection, Result, Scene,
    ViewSettings,
};

/// The largest edges of the shadow maps, in texels.
const SUN_EDGE: u32 = 4096;
const CUBE_EDGE: u32 = 512;
/// Each face of a point light's cube is this much wider than a right angle, for the filter's sake.
const CUBE_MARGIN: f32 = 1.1;

/// One shadow map's worth of baking.
struct Exposure {
    camera: Camera,
    edge: u32,
    lamp: u32,
    side: u32,
}

impl Scene {
    /// Bakes the direct light of the sun and the point lights onto the static batch of `charts`, with
    /// the shadows of every static batch that casts any. It blocks, and tells `progress` the share that is done.
    ///
    /// Give the image to [`set_lightmap`](Self::set_lightmap), or save it as a PNG for later.
    pub fn bake(
        &self,
        batch: BatchId,
        charts: &Charts,
        mut progress: impl FnMut(f32),
    ) -> Result<Image> {
        let BatchSettings { world_transform, origin, .. } = *self.batch(batch)?;
        let (gpu, texels) = (self.gpu(), charts.texels(world_transform));
        let lights_offset = (self.light.origin - origin).as_vec3();
        let (texels, sums) =
            (Buffer::<Mat3>::from_slice(gpu, &texels)?, Buffer::<Vec3>::zeroed(gpu, texels.len())?);
        let statistics = Buffer::<u64>::zeroed(gpu, super::statistics::LEN)?;
        let settings = ViewSettings { lod_error: 0.0, ..ViewSettings::for_adapter(gpu.adapter()) };
        let (exposures, mut view, mut lists) = (
            self.exposures(charts, world_transform, lights_offset)?,
            LightView::default(),
            Lists::new(gpu)?,
        );
        progress(0.0);
        for (number, Exposure { camera, edge, lamp, side }) in exposures.iter().enumerate() {
            let camera = &camera.with_origin(origin);
            let mut commands = gpu.commands()?;
            let scene = self.prepare(&mut commands)?;
            let mut frame = scene.frame().with_settings(gpu, &settings).with_camera(
                camera,
                [*edge; 2],
                [*edge; 2],
                Vec2::ZERO,
            )?;
            (frame.statistics, frame.lights_offset) =
                (address(&mut commands, &statistics)?, lights_offset);
            let mut recorder = Recorder {
                commands: &mut commands,
                scene,
                frame,
                counts: Default::default(),
                timer: None,
                backdrop: None,
            };
            recorder.frame.cascades[0] =
                view.draw(&mut recorder, &mut lists, camera, *edge, pass::BAKE)?;
            recorder.publish()?;
            let kernel = recorder.scene.kernel(BuiltIn::Bake)?;
            kernel
                .bindings
                .set("texels", address(recorder.commands, &texels)?)?
                .set("sums", address(recorder.commands, &sums)?)?;
            kernel
                .bindings
                .set("count", texels.len() as u32)?
                .set("lamp", lamp)?
                .set("side", side)?;
            kernel.run(recorder.commands, texels.len() as u32)?;
            drop(recorder);
            commands.submit()?.wait()?;
            progress((number + 1) as f32 / (exposures.len() + 1) as f32);
        }
        let lightmap = charts.encode(&sums.read()?);
        progress(1.0);
        Ok(lightmap)
    }

    /// Their cameras are relative to the batch's origin.
    fn exposures(
        &self,
        charts: &Charts,
        placement: Mat4,
        lights_offset: Vec3,
    ) -> Result<Vec<Exposure>> {
        let ((low, high), density) = (charts.bounds(placement), charts.texels_per_unit());
        // Two texels of shadow to one of lightmap.
        let edge_for = |width: f32, most| {
            ((2.0 * width * density) as u32).clamp(128, most).next_power_of_two()
        };
        let mut exposures = Vec::new();
        if let (Some(to_sun), true) =
            (self.light.to_sun.try_normalize(), self.light.sun != Vec3::ZERO)
        {
            let (width, center) = (low.distance(high), low.midpoint(high).as_dvec3());
            let edge = edge_for(width, SUN_EDGE);
            let camera = sun_camera(to_sun, DVec3::ZERO, center, f64::from(width) / 2.0, edge);
            exposures.push(Exposure { camera, edge, lamp: NONE, side: 0 });
        }
        let lamps = self.point_lights.as_ref().map(Buffer::read).transpose()?.unwrap_or_default();
        for (&PointLight { position, range, .. }, lamp) in lamps.iter().zip(0..) {
            let eye = position + lights_offset;
            let reach = range.min(eye.distance(low.midpoint(high)) + low.distance(high));
            if range > 0.0 && eye.distance(eye.clamp(low, high)) < range {
                let projection = Projection::Perspective {
                    vertical_fov: 2.0 * CUBE_MARGIN.atan(),
                    near: 1e-3 * reach,
                    far: f32::INFINITY,
                };
                exposures.extend((0..6).map(|side| {
                    let forward =
                        Vec3::AXES[side as usize / 2] * if side % 2 == 0 { 1.0 } else { -1.0 };
                    Exposure {
                        camera: Camera::looking(eye, eye + forward, projection),
                        edge: edge_for(2.0 * reach, CUBE_EDGE),
                        lamp,
                        side,
                    }
                }));
            }
        }
        Ok(exposures)
    }
}
