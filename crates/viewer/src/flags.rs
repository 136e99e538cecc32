//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use massdraw::{DebugView, Raster, Samples, Storage, ViewSettings, Vsync};

/// The words for the values of one setting.
pub(crate) type Choices<T> = &'static [(&'static str, T)];

const STORAGES: Choices<Storage> = &[("buffer", Storage::Buffer), ("texture", Storage::Texture)];
pub(crate) const RASTERISERS: Choices<Raster> =
    &[("auto", Raster::Auto), ("hardware", Raster::Hardware), ("compute", Raster::Compute)];
pub(crate) const SAMPLES: Choices<Samples> =
    &[("1", Samples::One), ("2", Samples::Two), ("4", Samples::Four), ("8", Samples::Eight)];
pub(crate) const DEBUG_VIEWS: Choices<DebugView> = &[
    ("overdraw", DebugView::Overdraw),
    ("lod", DebugView::Lod),
    ("rasteriser", DebugView::Rasteriser),
    ("frozen", DebugView::FrozenCulling),
];
pub(crate) const SCALES: RangeInclusive<f32> = 0.125..=4.0;
pub(crate) const COMPUTE_EDGES: RangeInclusive<f32> = 0.0..=128.0;

/// The flags that every drawing example takes. Flatten them into the example's own.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Shared options")]
pub struct Flags {
    /// Draw without a window, at 60 frames to the second of scene time
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames (60 if headless)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// The size of the picture or window
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub size: [u32; 2],
    /// Save the last frame
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Save the statistics and timings
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// How many instances to draw; the default suits the device
    #[arg(long, value_name = "N")]
    pub instances: Option<u32>,
    /// Where instances are kept
    #[arg(long, value_parser = one_of(STORAGES), default_value = "buffer")]
    pub storage: Storage,
    /// Which rasteriser draws
    #[arg(long, value_parser = one_of(RASTERISERS), default_value = "auto")]
    raster: Raster,
    /// The longest triangle edge that `--raster auto` draws in compute
    #[arg(long, value_name = "PX", value_parser = within(COMPUTE_EDGES))]
    compute_edge: Option<f32>,
    /// Draw instances that cannot show, too
    #[arg(long)]
    no_cull: bool,
    /// Draw instances that others hide, too
    #[arg(long)]
    no_occlusion: bool,
    /// Draw full detail at every distance
    #[arg(long)]
    no_lod: bool,
    /// Draw no shadows
    #[arg(long)]
    no_shadows: bool,
    /// Make each instance a draw call of its own, unless it is batched
    #[arg(long)]
    no_instancing: bool,
    /// Do not merge small meshes into one draw
    #[arg(long)]
    no_dynamic_batching: bool,
    /// Give each material a pipeline bind and a draw of its own
    #[arg(long)]
    no_material_grouping: bool,
    /// Show how the frame was drawn
    #[arg(long, value_name = "VIEW", value_parser = one_of(DEBUG_VIEWS))]
    debug: Option<DebugView>,
    /// Draw at this multiple of the size, and scale the result to fit
    #[arg(long, value_name = "F", value_parser = within(SCALES))]
    scale: Option<f32>,
    /// Anti-aliasing samples per pixel
    #[arg(long, value_parser = one_of(SAMPLES))]
    samples: Option<Samples>,
    /// Do not wait for the display
    #[arg(long)]
    no_vsync: bool,
    /// Start with the statistics hidden; the H key shows them
    #[arg(long)]
    pub(crate) no_overlay: bool,
    /// A part of the name of the GPU to use
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

impl Flags {
    /// Changes the settings that a flag names, and leaves the others.
    pub fn apply(&self, settings: &mut ViewSettings) {
        settings.raster = self.raster;
        settings.compute_edge = self.compute_edge.unwrap_or(settings.compute_edge);
        settings.culling &= !self.no_cull;
        settings.occlusion_culling &= !self.no_occlusion;
        settings.instancing &= !self.no_instancing;
        settings.dynamic_batching &= !self.no_dynamic_batching;
        settings.material_grouping &= !self.no_material_grouping;
        settings.debug = self.debug.or(settings.debug);
        settings.render_scale = self.scale.unwrap_or(settings.render_scale);
        settings.samples = self.samples.unwrap_or(settings.samples);
        settings.shadows &= !self.no_shadows;
        if self.no_lod {
            settings.lod_error = 0.0;
        }
    }

    pub(crate) fn vsync(&self) -> Vsync {
        if self.no_vsync { Vsync::Off } else { Vsync::On }
    }
}

fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word)).map(move |given| {
        choices.iter().find(|(word, _)| *word == given).expect("clap checked the word").1
    })
}

fn within(range: RangeInclusive<f32>) -> impl TypedValueParser<Value = f32> {
    move |text: &str| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let pixels = |text: &str| text.parse().ok().filter(|pixels| (1..=16384).contains(pixels));
    let size = text.split_once('x').and_then(|(x, y)| Some([pixels(x)?, pixels(y)?]));
    size.ok_or("give a width and a height from 1 to 16384, as in 1920x1080")
}
