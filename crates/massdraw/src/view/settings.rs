use glam::{Vec2, Vec4};
use massdraw_device::Adapter;

/// How a view draws.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ViewSettings {
    /// The linear colour, multiplied by its alpha, of pixels that nothing covers.
    pub background: Vec4,
    /// The view draws a batch if these bits and [the batch's](crate::BatchSettings::layers) share one.
    pub layers: u32,
    /// Multiplies all light.
    pub exposure: f32,
    /// Whether bright light rolls off towards white, instead of clipping. Below 0.6 nothing changes.
    pub tone_mapping: bool,
    /// Whether the scene's [shadows](crate::Light::shadows) are drawn.
    pub shadows: bool,
    /// Which rasteriser draws what.
    pub raster: Raster,
    /// The longest triangle edge, in pixels, of an instance that [`Raster::Auto`] draws in
    /// compute. The default suits the device, and 128 is the most that counts.
    pub compute_edge: f32,
    /// Whether instances that cannot show are skipped. Off, it also turns off occlusion culling.
    pub culling: bool,
    /// Whether instances that others hide are skipped. While under 1% are hidden it runs only in
    /// every sixteenth frame, to see if that has changed.
    pub occlusion_culling: bool,
    /// How far a coarser level of detail may move an edge, in pixels. Zero draws full detail.
    pub lod_error: f32,
    /// Draws at this multiple of the picture's size, from 1/8 to 4, and scales the result to fit.
    pub render_scale: f32,
    /// Anti-aliasing.
    pub samples: Samples,
    /// Off, each instance is a draw call of its own, unless it is batched. It shows what instancing gains.
    pub instancing: bool,
    /// Whether meshes of up to 256 vertices that are transparent, or not instanced, are merged
    /// into one draw.
    pub dynamic_batching: bool,
    /// Off, each material is a pipeline bind and a draw of its own. It shows what grouping gains.
    pub material_grouping: bool,
    /// Whether [`View::pass_times`](crate::View::pass_times) is measured.
    pub time_passes: bool,
    /// Shows how the frame was drawn.
    pub debug: Option<DebugView>,
}

/// Which rasteriser draws what is opaque or cut out, and additive points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Raster {
    /// Each instance goes to the faster one for its size on screen.
    #[default]
    Auto,
    /// Indirect draws only.
    Hardware,
    /// Compute, except for instances that cross the near plane or reach far off screen.
    Compute,
}

/// How many fixed positions in each pixel are drawn and averaged. Each takes a pass of its own, so
/// it smooths instances smaller than a pixel, cutouts and textures too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[expect(missing_docs, reason = "the names are the counts")]
pub enum Samples {
    #[default]
    One,
    Two,
    Four,
    Eight,
}

/// What a view can show in place of the plain picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DebugView {
    /// How many drawn triangles cover each pixel: 1 is blue, then cyan, green, yellow, orange, red,
    /// magenta, and white for 8 or more.
    Overdraw,
    /// Each opaque instance's level of detail, in the same colours from full detail on.
    Lod,
    /// Blue for hardware, and orange for compute.
    Rasteriser,
    /// Only the opaque instances that showed when this was switched on, from wherever the camera goes.
    FrozenCulling,
}

impl ViewSettings {
    pub(super) fn for_adapter(adapter: &Adapter) -> Self {
        Self {
            background: Vec4::W,
            layers: u32::MAX,
            exposure: 1.0,
            tone_mapping: false,
            shadows: true,
            raster: Raster::Auto,
            compute_edge: compute_edge(adapter),
            culling: true,
            occlusion_culling: true,
            lod_error: 1.0,
            render_scale: 1.0,
            samples: Samples::One,
            instancing: true,
            dynamic_batching: true,
            material_grouping: true,
            time_passes: false,
            debug: None,
        }
    }

    /// Whether what is opaque goes through the visibility buffer, as opposed to plain draws.
    pub(super) fn batches_opaque(&self) -> bool {
        self.instancing && self.material_grouping
    }
}

/// Where the two rasterisers break even depends on how much graphics hardware there is. Cards for
/// data centres have next to none.
fn compute_edge(adapter: &Adapter) -> f32 {
    let compute_card =
        ["H100", "H200", "H800", "B200"].iter().any(|name| adapter.name.contains(name));
    if compute_card { 128.0 } else { 16.0 }
}

impl Samples {
    /// Vulkan's standard sample positions, as offsets from the pixel's centre.
    pub(super) fn offsets(self) -> impl ExactSizeIterator<Item = Vec2> {
        let sixteenths: &[[i8; 2]] = match self {
            Self::One => &[[0, 0]],
            Self::Two => &[[4, 4], [-4, -4]],
            Self::Four => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
            Self::Eight => {
                &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]]
            }
        };
        sixteenths.iter().map(|offset| Vec2::from(offset.map(f32::from)) / 16.0)
    }
}
