//! GLSL to SPIR-V.

use std::path::Path;

use anyhow::{Result, bail};
use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

use super::includes;
use crate::files;

const DEEPEST_INCLUDE: usize = 32;

pub fn to_spirv(source: &Path, shaders: &Path) -> Result<Vec<u8>> {
    let kind = match source.extension().and_then(|extension| extension.to_str()) {
        Some("comp") => ShaderKind::Compute,
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => bail!("{} is no shader stage", source.display()),
    };
    let mut options = CompileOptions::new()?;
    // As for shaders compiled at run time, which share these sources.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    // The optimiser strips the names that reflection binds by, and drivers optimise anyway.
    options.set_optimization_level(shaderc::OptimizationLevel::Zero);
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, includer, depth| {
        if depth > DEEPEST_INCLUDE {
            return Err(format!("`{name}` is nested too deeply; is there an include cycle?"));
        }
        let path = includes::resolve(name, Path::new(includer), shaders)
            .ok_or_else(|| format!("`{name}` is neither beside this file nor in shaders/"))?;
        let content = files::read_text(&path).map_err(|error| format!("{error:#}"))?;
        Ok(ResolvedInclude { resolved_name: path.to_string_lossy().into_owned(), content })
    });

    let (text, name) = (files::read_text(source)?, source.to_string_lossy());
    let spirv = Compiler::new()?.compile_into_spirv(&text, kind, &name, "main", Some(&options))?;
    Ok(spirv.as_binary_u8().to_vec())
}
