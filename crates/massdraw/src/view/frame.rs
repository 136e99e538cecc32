//! Turns a camera and a view's settings into the uniforms of one frame.

use glam::{DMat4, DVec3, Vec2};
use massdraw_device::AdapterKind;

use crate::error::require;
use crate::tables::{self, Frame};
use crate::{Camera, DebugView, Gpu, Raster, Result, ViewSettings};

/// A larger triangle would keep one thread of the compute rasteriser busy for too long.
const LONGEST_COMPUTE_EDGE: f32 = 128.0;

/// Some eight times what the largest GPUs run at once.
const SPARE_THREADS: u32 = 1 << 21;

impl Frame {
    /// Sets how the frame is drawn.
    pub(super) fn with_settings(self, gpu: &Gpu, settings: &ViewSettings) -> Self {
        // The compute rasteriser hands out its work with 64-bit atomics.
        let raster =
            if gpu.adapter().features.int64_atomics { settings.raster } else { Raster::Hardware };
        Self {
            background: settings.background.to_array(),
            lod_pixels: settings.lod_error,
            compute_extent: match raster {
                Raster::Hardware => -1.0,
                Raster::Auto => settings.compute_edge.min(LONGEST_COMPUTE_EDGE),
                Raster::Compute => LONGEST_COMPUTE_EDGE,
            },
            point_scale: settings.render_scale,
            subpixel_steps: (1 << gpu.limits().core.sub_pixel_precision_bits.min(8)) as f32,
            exposure: settings.exposure,
            flags: self.flags
                | tables::flags(&[
                    (Self::TONE_MAP, settings.tone_mapping),
                    (Self::CULL, settings.culling),
                    (
                        Self::OCCLUSION,
                        settings.culling && settings.occlusion_culling && settings.batches_opaque(),
                    ),
                    (Self::FORCE_COMPUTE, raster == Raster::Compute),
                    (Self::FROZEN, settings.debug == Some(DebugView::FrozenCulling)),
                ]),
            spare_threads: if gpu.adapter().kind == AdapterKind::Cpu { 0 } else { SPARE_THREADS },
            layers: settings.layers,
            opaque_groups: if settings.batches_opaque() { self.opaque_groups } else { 0 },
            ..self
        }
    }

    /// Sets where the frame is seen from. The projection is for a picture of `picture` pixels,
    /// drawn into `size` pixels that are each sampled `offset` from their centre.
    pub(super) fn with_camera(
        self,
        camera: &Camera,
        picture: [u32; 2],
        size: [u32; 2],
        offset: Vec2,
    ) -> Result<Self> {
        let [width, height] = size.map(f64::from);
        let shift =
            DVec3::new(-2.0 * f64::from(offset.x) / width, 2.0 * f64::from(offset.y) / height, 0.0);
        let to_clip = DMat4::from_translation(shift) * camera.world_to_clip(picture);
        let determinant = to_clip.determinant();
        let usable =
            to_clip.as_mat4().is_finite() && determinant != 0.0 && camera.origin.is_finite();
        require(
            usable,
            "the camera's matrices are not finite, or flatten the world; is its near plane at 0, or at its far plane?",
        )?;

        let to_world = to_clip.inverse();
        let (right, up) = (to_world.x_axis.truncate(), to_world.y_axis.truncate());
        let back = right.cross(up) * determinant.signum();
        let focus = if to_clip.row(3).truncate() == DVec3::ZERO {
            to_world.z_axis.with_w(0.0)
        } else {
            to_world.z_axis / to_world.z_axis.w
        };
        // From the focus to the far end of the ray through (x, y), which is linear in x and y.
        let sight = [to_world.x_axis, to_world.y_axis, to_world.w_axis]
            .map(|it| it.truncate() * focus.w - focus.truncate() * it.w);
        let clip_scale = [0, 1, 2, 3].map(|row| to_clip.row(row).truncate().length());
        let (origin_high, origin_low) = tables::split(camera.origin);
        Ok(Self {
            world_to_clip: to_clip.as_mat4().to_cols_array(),
            clip_scale: clip_scale.map(|it| it as f32),
            focus: focus.as_vec4().to_array(),
            camera_axes: [right, up, back].map(|axis| axis.normalize().as_vec3()),
            sight: sight.map(|it| it.as_vec3()),
            eye: camera.view.as_dmat4().inverse().w_axis.truncate().as_vec3(),
            pixel_axes: [right * 2.0 / width, up * 2.0 / height].map(|axis| axis.as_vec3()),
            origin_high,
            origin_low,
            size,
            pixels_per_unit: (0.5 * (clip_scale[0] * width).max(clip_scale[1] * height)) as f32,
            flags: self.flags | tables::flags(&[(Self::MIRRORED_CAMERA, determinant < 0.0)]),
            ..self
        })
    }

    /// The frames of work that raises keys: without 64-bit atomics it runs once for each half.
    pub(super) fn for_each_half(self, gpu: &Gpu) -> impl Iterator<Item = Self> + use<> {
        let low = Self { flags: self.flags | Self::LOW_HALF, ..self };
        [self, low].into_iter().take(if gpu.adapter().features.int64_atomics { 1 } else { 2 })
    }

    /// Whether what showed in the last frame is drawn first, and the rest tested against it.
    pub(super) fn tests_occlusion(&self) -> bool {
        self.has(Self::OCCLUSION) && !self.has(Self::FROZEN)
    }

    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}
