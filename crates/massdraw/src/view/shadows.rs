//! Shadow maps. Each is a visibility buffer of its own, culled and rasterised like any view's.

use glam::{DMat4, DVec3, DVec4, Vec2, Vec3};

use super::lists::Lists;
use super::recorder::Recorder;
use super::visibility::Visibility;
use crate::error::require;
use crate::tables::{self, CASCADES, Frame, ShadowMap};
use crate::{Camera, DepthRange, Result, Shadows};

/// Each cascade reaches this many times as far as the one before.
const GROWTH: f64 = 4.0;
/// A cascade's sphere fills this much of its map. `shadows.glsl` blends to the next in the rest.
const FILL: f64 = 0.9;
/// Casters count up to this many of a map's widths towards the sun.
const REACH: f64 = 4096.0;

/// A square visibility buffer for a light.
#[derive(Default)]
pub(super) struct LightView(Option<Visibility>);

impl LightView {
    pub fn bytes(&self) -> u64 {
        self.0.as_ref().map_or(0, Visibility::bytes)
    }

    /// Draws the casters of `pass` as `camera` sees them. The recorder's frame gives the rest, so
    /// that billboards and draw distances stay as its own camera has them.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        lists: &mut Lists,
        camera: &Camera,
        edge: u32,
        pass: u32,
    ) -> Result<ShadowMap> {
        let (seen, size) = (recorder.frame, [edge; 2]);
        let visibility = match self.0.take().filter(|it| it.size() == size) {
            Some(visibility) => self.0.insert(visibility),
            None => self.0.insert(Visibility::new(recorder.commands.gpu(), size)?),
        };
        let plan = recorder.scene.plan.clone();
        let flags = seen.flags & (Frame::CULL | Frame::FORCE_COMPUTE);
        recorder.frame = Frame {
            eye: seen.eye,
            camera_axes: seen.camera_axes,
            opaque_groups: plan.opaque_groups as u32,
            // A receiver may be a level apart from its own caster.
            lod_pixels: 0.5 * seen.lod_pixels,
            pass,
            ..Frame { flags, ..seen }.with_camera(camera, size, size, Vec2::ZERO)?
        };
        visibility.begin(recorder)?;
        plan.chunks.iter().try_for_each(|chunk| visibility.draw(recorder, lists, chunk))?;
        let Frame { world_to_clip, keys, pixels_per_unit, .. } =
            std::mem::replace(&mut recorder.frame, seen);
        Ok(ShadowMap { world_to_clip, keys, edge, texel: pixels_per_unit.recip() })
    }
}

/// A camera that looks away from the sun at a sphere, whose centre is relative to `origin`.
///
/// It moves in whole texels, so the edges of shadows hold still while the sphere moves.
pub(super) fn sun_camera(
    to_sun: Vec3,
    origin: DVec3,
    center: DVec3,
    radius: f64,
    edge: u32,
) -> Camera {
    let turn = Camera::perspective(Vec3::ZERO, -to_sun).view;
    let (half, exact) = (radius / FILL, turn.as_dmat4());
    let texel = 2.0 * half / f64::from(edge);
    let center = (exact.transform_point3(origin + center) / texel).round() * texel
        - exact.transform_point3(origin);
    // Depth starts just behind the sphere, where floats are finest.
    let depth = DVec4::new(0.0, 0.0, 1.0, half - center.z) / (2.0 * half * REACH);
    let projection = DMat4::from_cols(
        DVec4::new(1.0, 0.0, 0.0, -center.x) / half,
        DVec4::new(0.0, 1.0, 0.0, -center.y) / half,
        depth,
        DVec4::W,
    );
    Camera::from_matrices(turn, projection.transpose().as_mat4(), DepthRange::OneToZero)
        .with_origin(origin)
}

/// The sun's shadow maps for one view.
#[derive(Default)]
pub(super) struct Cascades([LightView; CASCADES]);

impl Cascades {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(LightView::bytes).sum()
    }

    /// Draws the maps, and puts them in the recorder's frame, which `camera` sees at `size`.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        lists: &mut Lists,
        shadows: Shadows,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<()> {
        let Shadows { distance, cascades, resolution } = shadows;
        require(
            distance > 0.0 && distance.is_finite(),
            "the distance of shadows must be positive and finite",
        )?;
        require((1..=CASCADES as u32).contains(&cascades), "shadows have from 1 to 4 cascades")?;
        require(
            (64..=8192).contains(&resolution),
            "the resolution of shadows must be from 64 to 8192",
        )?;
        let timer = recorder.timer.take();
        let mut near = 0.0;
        for (number, view) in self.0.iter_mut().enumerate().take(cascades as usize) {
            let far = f64::from(distance) / GROWTH.powi(cascades as i32 - 1 - number as i32);
            let (center, radius) = slice_sphere(camera, size, near, far);
            let sun = sun_camera(recorder.frame.to_sun, camera.origin, center, radius, resolution);
            recorder.frame.cascades[number] =
                view.draw(recorder, lists, &sun, resolution, tables::pass::SHADOW)?;
            near = far;
        }
        recorder.frame.cascade_count = cascades;
        recorder.timer = timer;
        recorder.lap("shadows")
    }
}

/// A sphere around what the camera sees between two depths. Its radius depends on the projection
/// alone, so a cascade keeps its texel size as the camera turns.
fn slice_sphere(camera: &Camera, size: [u32; 2], near: f64, far: f64) -> (DVec3, f64) {
    let to_view = Camera { view: glam::Mat4::IDENTITY, ..*camera }.world_to_clip(size).inverse();
    let corners = [near, far].map(|depth| {
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| {
            let [first, second] = [1.0, 0.5].map(|z| to_view.project_point3(DVec3::new(x, y, z)));
            let along = (second - first) / (second.z - first.z).abs();
            first + along * (depth - first.z * along.z)
        })
    });
    let corners = corners.as_flattened();
    let center = corners.iter().sum::<DVec3>() / 8.0;
    let radius = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f64::max);
    (camera.view.as_dmat4().inverse().transform_point3(center), radius)
}
