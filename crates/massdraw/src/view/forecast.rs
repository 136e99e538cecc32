//! Foresees a frame's pipelines, so that the driver compiles them side by side. One that is left
//! out is compiled on first use.

use super::recorder::Recorder;
use super::selection::{Method, Selection};
use super::{ordered, tiles};
use crate::Result;
use crate::programs::{BuiltIn, GraphicsKey, KernelKey};

/// More would be a thread each, for variants that few frames draw.
const MOST_GROUPS: usize = 16;

pub(super) fn compile(recorder: &mut Recorder<'_>, selections: &[Selection]) -> Result<()> {
    use BuiltIn::*;
    let (Recorder { scene, frame, .. }, mut kernels, mut graphics) =
        (recorder, Vec::new(), Vec::new());
    let (plan, gpu) = (&scene.plan, scene.scene.gpu());
    let opaque = frame.opaque_groups > 0 && !plan.chunks.is_empty();
    let shared = [
        (&[Clusters, Cull, Allocate, Scatter][..], opaque),
        (&[Meshlets], opaque && frame.meshlet_count > 0),
        (&[Remember, Pyramid], opaque && frame.tests_occlusion()),
        (&[Shade], !opaque),
        (&[Rank], plan.layered > 0),
        (&[BinLights], frame.light_count > 0),
        (&[Splat, Composite], selections.iter().any(|it| it.method == Method::Splat)),
        (&[Select, Measure, Commands], selections.iter().any(|it| it.method != Method::Splat)),
    ];
    let shared =
        shared.into_iter().filter(|(_, needed)| *needed).flat_map(|(programs, _)| programs);
    kernels.extend(shared.copied().map(KernelKey::from));

    for (_, group) in plan.drawn_opaque_groups().filter(|_| opaque).take(MOST_GROUPS) {
        kernels.push(KernelKey::shade(group.key.variant));
        kernels.extend((frame.compute_extent >= 0.0).then(|| KernelKey::raster(group.key)));
        graphics.push(GraphicsKey::visibility(group.key, scene.features));
    }
    for selection in selections.iter().filter(|it| it.method != Method::Splat).take(MOST_GROUPS) {
        let tiled = tiles::suit(selection, frame, gpu);
        kernels.extend(tiled.then(|| KernelKey::tiles(selection.key)));
        graphics.push(ordered::draw_key(selection, tiled, plan));
    }
    scene.compile(&kernels, &graphics)
}
