use std::path::PathBuf;

use bytemuck::Pod;
use gpgpu::groups::Extent;
use gpgpu::{Buffer, ComputeShader, Gpu, Kernel};

pub use crate::common::{TestResult, gpu, message};

/// The kernel `Main` of HLSL text, whose line numbers stay as they are.
pub fn hlsl(gpu: &Gpu, text: &str) -> gpgpu::Result<Kernel> {
    ComputeShader::from_source(gpu, "test.compute", &format!("{text}\n#pragma kernel Main"))?
        .kernel("Main")
}

/// A kernel of one thread to a group that runs `body`, with `id` as its thread id.
pub fn kernel(gpu: &Gpu, globals: &str, body: &str) -> gpgpu::Result<Kernel> {
    hlsl(
        gpu,
        &format!(
            "{globals}\n[numthreads(1, 1, 1)] void Main(uint3 id : SV_DispatchThreadID) {{ {body} }}"
        ),
    )
}

pub fn glsl(gpu: &Gpu, text: &str) -> gpgpu::Result<Kernel> {
    ComputeShader::from_source(gpu, "test.comp", &format!("#version 460\n{text}"))?.kernel("main")
}

pub fn run(gpu: &Gpu, kernel: &mut Kernel, threads: impl Extent) -> gpgpu::Result<()> {
    let mut commands = gpu.commands()?;
    kernel.dispatch_threads(&mut commands, threads)?;
    commands.submit()?;
    Ok(())
}

/// What the kernel writes to a new buffer `Out` of `len` elements.
pub fn output<T: Pod>(
    gpu: &Gpu,
    kernel: &mut Kernel,
    threads: impl Extent,
    len: usize,
) -> gpgpu::Result<Vec<T>> {
    let buffer = Buffer::zeroed(gpu, len)?;
    run(gpu, kernel.set_buffer("Out", &buffer)?, threads)?;
    Ok(buffer.read()?)
}

/// The one number that a kernel such as [`writing`] writes.
pub fn number(gpu: &Gpu, kernel: &mut Kernel) -> gpgpu::Result<i32> {
    Ok(output(gpu, kernel, 1, 1)?[0])
}

/// A whole file, after `head`, whose kernel `Main` writes `value`.
pub fn writing(head: &str, value: &str) -> String {
    format!(
        "#pragma kernel Main\n{head}\nRWStructuredBuffer<int> Out;\n\
         [numthreads(1, 1, 1)]\nvoid Main() {{ Out[0] = {value}; }}\n"
    )
}

/// A temporary folder of shader files.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("inside the folder")).expect("a new folder");
        std::fs::write(&path, bytes).expect("a new file");
        path
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} should mention {parts:?}");
}
