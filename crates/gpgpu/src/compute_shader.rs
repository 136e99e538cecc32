use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use massdraw_shader::built::BuiltKernels;
#[cfg(feature = "compile")]
use massdraw_shader::compile::{CompileOptions, Source};
use massdraw_shader::{Error as ShaderError, Shader, WatchedFiles};

use crate::program::Program;
use crate::{Error, Gpu, Kernel, Result};

/// Far above any real module; it stops a wrong path from filling memory.
const MAX_SPIRV_BYTES: u64 = 64 << 20;

/// A file of kernels: Unity HLSL (`.compute`), GLSL (`.comp`, `.glsl`) or SPIR-V (`.spv`).
///
/// Each kernel is compiled when [`kernel`](Self::kernel) asks for it.
#[derive(Clone)]
pub struct ComputeShader {
    pub(crate) gpu: Gpu,
    code: Code,
    /// Where to read the code again.
    path: Option<PathBuf>,
    /// As they stood when the code was read.
    files: WatchedFiles,
}

#[derive(Clone)]
enum Code {
    Spirv(Shader),
    Built(Arc<BuiltKernels>),
    #[cfg(feature = "compile")]
    Text(Arc<Source>, Arc<CompileOptions>),
}

impl ComputeShader {
    /// Reads a file, whose extension gives its language.
    pub fn load(gpu: &Gpu, path: impl AsRef<Path>) -> Result<Self> {
        #[cfg(feature = "compile")]
        return Self::load_with(gpu, path, &CompileOptions::default());
        #[cfg(not(feature = "compile"))]
        Self::load_spirv(gpu, path.as_ref())
    }

    /// Like [`load`](Self::load), with defines, keywords, include roots or in-memory headers.
    #[cfg(feature = "compile")]
    pub fn load_with(gpu: &Gpu, path: impl AsRef<Path>, options: &CompileOptions) -> Result<Self> {
        let path = path.as_ref();
        if is_spirv(path) {
            return Self::load_spirv(gpu, path);
        }
        Ok(Self {
            path: Some(path.into()),
            ..Self::of_text(gpu, Source::from_path(path)?, options)
        })
    }

    /// Takes source text. `name` stands in error messages, and its extension gives the language.
    #[cfg(feature = "compile")]
    pub fn from_source(gpu: &Gpu, name: &str, text: &str) -> Result<Self> {
        Self::from_source_with(gpu, name, text, &CompileOptions::default())
    }

    /// Like [`from_source`](Self::from_source), with options.
    #[cfg(feature = "compile")]
    pub fn from_source_with(
        gpu: &Gpu,
        name: &str,
        text: &str,
        options: &CompileOptions,
    ) -> Result<Self> {
        Ok(Self::of_text(gpu, Source::from_text(name, text)?, options))
    }

    /// Takes a SPIR-V binary that still has its names. Its entry point is the one kernel.
    pub fn from_spirv(gpu: &Gpu, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(gpu, Code::Spirv(Shader::from_spirv(bytes)?)))
    }

    /// Takes the kernels that a build script compiled, from [`include_built!`](crate::include_built).
    pub fn from_bytes(gpu: &Gpu, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(gpu, Code::Built(Arc::new(BuiltKernels::from_bytes(bytes)?))))
    }

    /// The names of the kernels, in the file's order. GLSL has one, `main`.
    pub fn kernel_names(&self) -> Vec<&str> {
        match &self.code {
            Code::Spirv(shader) => vec![shader.entry_name()],
            Code::Built(built) => built.kernels().collect(),
            #[cfg(feature = "compile")]
            Code::Text(source, _) => source.kernels().collect(),
        }
    }

    /// The keywords on the file's `#pragma multi_compile` lines.
    pub fn keywords(&self) -> Vec<&str> {
        match &self.code {
            Code::Spirv(_) => Vec::new(),
            Code::Built(built) => built.keywords().collect(),
            #[cfg(feature = "compile")]
            Code::Text(source, _) => source.keywords().collect(),
        }
    }

    /// Compiles a kernel and builds its pipeline. Each kernel has buffers and uniforms of its own.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        Kernel::new(self.clone(), name)
    }

    #[cfg(feature = "compile")]
    fn of_text(gpu: &Gpu, source: Source, options: &CompileOptions) -> Self {
        Self::new(gpu, Code::Text(Arc::new(source), Arc::new(options.clone())))
    }

    fn new(gpu: &Gpu, code: Code) -> Self {
        Self { gpu: gpu.clone(), code, path: None, files: WatchedFiles::default() }
    }

    fn load_spirv(gpu: &Gpu, path: &Path) -> Result<Self> {
        if !is_spirv(path) {
            return Err(Error::NeedsCompiler(path.into()));
        }
        let (files, mut bytes) = (WatchedFiles::default(), Vec::new());
        files.add(path);
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(MAX_SPIRV_BYTES + 1).read_to_end(&mut bytes));
        let unreadable = |cause| Error::Read { path: path.into(), cause };
        if read.map_err(unreadable)? as u64 > MAX_SPIRV_BYTES {
            let limit = format!("SPIR-V is limited to {} MiB", MAX_SPIRV_BYTES >> 20);
            return Err(unreadable(std::io::Error::other(limit)));
        }
        Ok(Self { path: Some(path.into()), files, ..Self::from_spirv(gpu, &bytes)? })
    }

    /// The shader as its file stands now.
    pub(crate) fn read_again(&self) -> Result<Self> {
        match (&self.path, &self.code) {
            (None, _) | (_, Code::Built(_)) => Ok(self.clone()),
            (Some(path), Code::Spirv(_)) => Self::load_spirv(&self.gpu, path),
            #[cfg(feature = "compile")]
            (Some(path), Code::Text(_, options)) => Self::load_with(&self.gpu, path, options),
        }
    }

    /// Compiles a kernel, and adds the files that this read to `files` even if it fails.
    pub(crate) fn program(
        &self,
        kernel: &str,
        keywords: &[String],
        files: &WatchedFiles,
    ) -> Result<Program> {
        files.merge(&self.files);
        let file = self.path.as_deref().and_then(Path::file_name).unwrap_or_default().display();
        let name = format!("{kernel} {file}").trim_end().to_owned();
        match &self.code {
            Code::Spirv(shader) if kernel == shader.entry_name() => {
                Program::new(&self.gpu, name, shader.clone(), Vec::new())
            }
            Code::Spirv(_) => {
                Err(ShaderError::unknown("kernel", kernel, self.kernel_names()).into())
            }
            Code::Built(built) => {
                let (shader, globals) = built.variant(kernel, keywords)?;
                Program::new(&self.gpu, name, shader, globals)
            }
            #[cfg(feature = "compile")]
            Code::Text(source, options) => {
                let options =
                    keywords.iter().fold(CompileOptions::clone(options), CompileOptions::keyword);
                let compiled = source.compile_kernel(kernel, &options);
                files.merge(source.files());
                let compiled = compiled?;
                Program::new(
                    &self.gpu,
                    name,
                    Shader::from_spirv(compiled.bytes())?,
                    compiled.globals,
                )
            }
        }
    }
}

fn is_spirv(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"))
}
