//! Compiles kernels and materials in a build script, so that the program needs no shader compiler.
//!
//! ```no_run
//! let options = massdraw::Storage::Buffer.kernel_options();
//! massdraw::build::kernels("waves", "shaders/waves.compute", &options);
//! massdraw::build::material("grass", "shaders/grass.glsl", &[&[], &["DRY"]], &options);
//! ```
//!
//! The program gives `massdraw::include_built!("grass")` to [`MaterialShader::from_bytes`].

use std::path::Path;

use gpgpu::CompileOptions;
pub use gpgpu::build::kernels;
use massdraw_shader::built::write_for_cargo;

use super::MaterialShader;
use crate::Error;

/// Compiles a custom material for [`include_built!`](crate::include_built) to find under `name`.
/// It needs no GPU.
///
/// `variants` are the sets of [`Material::keywords`](crate::Material::keywords) that the program
/// uses. With no sets, it is compiled without keywords. A change to the file or an include runs the
/// script again, and an error in one fails the build.
///
/// # Panics
/// Outside a build script.
pub fn material(
    name: &str,
    path: impl AsRef<Path>,
    variants: &[&[&str]],
    options: &CompileOptions,
) {
    write_for_cargo(name, |cache, files| {
        files.add(path.as_ref());
        let mut shader = MaterialShader::load_with(path, options.clone().cache(cache))?;
        for keywords in variants.iter().copied().chain(variants.is_empty().then_some(&[][..])) {
            shader.precompile(keywords)?;
        }
        shader.source.iter().for_each(|functions| files.merge(&functions.includes));
        Ok::<_, Error>(shader.to_bytes())
    });
}
