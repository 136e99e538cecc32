//! What users' kernels need in order to read and write instances.

use massdraw_shader::{Bind, Bound, Slot};

/// The headers `massdraw/instances.glsl` and `massdraw/instances.hlsl`, as pairs of name and text.
pub const HEADERS: &[(&str, &str)] = &[
    ("massdraw/instances.glsl", include_str!("../generated/include/instances.glsl")),
    ("massdraw/instances.hlsl", include_str!("../generated/include/instances.hlsl")),
    ("massdraw/instances.inc", include_str!("../generated/include/instances.inc")),
];

#[cfg(feature = "compile")]
impl crate::Storage {
    /// Options under which a kernel finds the [`HEADERS`], set up for this kind of storage.
    pub fn kernel_options(self) -> gpgpu::CompileOptions {
        let options = gpgpu::CompileOptions::default().headers(HEADERS);
        if self == Self::Texture { options.define("MASSDRAW_TEXTURE", 1) } else { options }
    }
}

/// A batch's buffer or data texture, to bind to a kernel. It follows the batch as that grows.
///
/// While one of these or a kernel bound to it is alive, the batch counts as moving. Drop both
/// after a kernel has filled a batch for good, so that it is culled by clusters.
#[derive(Clone)]
pub struct Instances(pub(crate) Slot);

impl Bind for Instances {
    fn bound(&self) -> Bound {
        self.0.bound()
    }
}
