//! Compiles kernels in a build script, so that the program needs no shader compiler.
//!
//! ```no_run
//! gpgpu::build::kernels("scale", "shaders/scale.compute", &Default::default());
//! ```
//!
//! The program then calls `ComputeShader::from_bytes(&gpu, gpgpu::include_built!("scale"))`.

use std::path::Path;

use massdraw_shader::built::{BuiltKernels, write_for_cargo};
use massdraw_shader::compile::Source;

use crate::CompileOptions;

/// Compiles each kernel of a file with each combination of its keywords, up to 1,024 in all, for
/// [`include_built!`](crate::include_built) to find under `name`. It needs no GPU.
///
/// A keyword in `options` fixes its `#pragma multi_compile` line. A change to the file or an include
/// runs the script again, and an error in one fails the build.
///
/// # Panics
/// Outside a build script.
pub fn kernels(name: &str, path: impl AsRef<Path>, options: &CompileOptions) {
    write_for_cargo(name, |cache, files| {
        let source = Source::from_path(path)?;
        let built = BuiltKernels::compile(&source, &options.clone().cache(cache));
        files.merge(source.files());
        built
    });
}
