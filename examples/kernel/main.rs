//! Builds the kernels of a file and lists what they take, or runs one of them.
//!
//! ```text
//! kernel boids.compute
//! kernel paint.compute --run CSMain --threads 256,256 --set Time=1.5 --texture Result=256x256 --out Result=paint.png
//! ```

mod data;
mod numbers;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use data::Data;
use gpgpu::{CompileOptions, ComputeShader, DeclarationKind, Gpu, Kernel};
use numbers::Numbers;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Pair = (String, String);

/// Builds every kernel of FILE and lists its group size and bindings, or runs one.
#[derive(Parser)]
struct Flags {
    /// Unity HLSL (.compute), GLSL (.comp, .glsl) or SPIR-V (.spv)
    file: PathBuf,
    /// A folder in which to look for includes
    #[arg(long, short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// Defines a macro
    #[arg(long, short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Enables a `multi_compile` keyword
    #[arg(long, value_name = "NAME")]
    keyword: Vec<String>,
    /// Runs this kernel
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// The number of threads
    #[arg(long, requires = "run", value_name = "X[,Y,Z]", value_parser = threads, default_value = "1")]
    threads: [u32; 3],
    /// Sets a uniform; a matrix goes column by column
    #[arg(long, requires = "run", value_name = "NAME=V[,V...]", value_parser = pair)]
    set: Vec<Pair>,
    /// Binds a buffer of zeroed elements, or of a file's bytes
    #[arg(long, requires = "run", value_name = "NAME=LEN|@FILE", value_parser = pair)]
    buffer: Vec<Pair>,
    /// Binds a texture of zeros, or of a picture; a format such as Rgba8 may follow a size
    #[arg(long, requires = "run", value_name = "NAME=WxH[xD][:FORMAT]|@FILE", value_parser = pair)]
    texture: Vec<Pair>,
    /// Writes a buffer's bytes, or a texture as a PNG
    #[arg(long, requires = "run", value_name = "NAME=FILE", value_parser = pair)]
    out: Vec<Pair>,
    /// Prints a buffer or texture, an element to a line
    #[arg(long, requires = "run", value_name = "NAME")]
    print: Vec<String>,
}

fn pair(text: &str) -> std::result::Result<Pair, &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("expected NAME=VALUE")
}

fn threads(text: &str) -> std::result::Result<[u32; 3], String> {
    numbers::extent(text, ',')
}

fn main() -> ExitCode {
    let Err(error) = start(&Flags::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn start(flags: &Flags) -> Result {
    let mut options =
        flags.include.iter().fold(CompileOptions::default(), CompileOptions::include_root);
    options = flags.keyword.iter().fold(options, CompileOptions::keyword);
    for define in &flags.define {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        options = options.define(name, value);
    }
    let gpu = Gpu::new()?;
    let shader = ComputeShader::load_with(&gpu, &flags.file, &options)?;
    match &flags.run {
        Some(name) => run(&gpu, shader.kernel(name)?, flags),
        None => list(&shader),
    }
}

fn list(shader: &ComputeShader) -> Result {
    let (names, mut failures) = (shader.kernel_names(), 0);
    for name in &names {
        match shader.kernel(name) {
            Ok(kernel) => describe(&kernel),
            Err(error) => {
                eprintln!("kernel {name} failed:\n{error}");
                failures += 1;
            }
        }
    }
    match (failures, names.len()) {
        (_, 0) => Err("the file has no `#pragma kernel` line".into()),
        (0, _) => Ok(()),
        (_, all) => Err(format!("{failures} of {all} kernels failed").into()),
    }
}

fn describe(kernel: &Kernel) {
    let [x, y, z] = kernel.group_size();
    println!("kernel {}: groups of {x}x{y}x{z}", kernel.name());
    for resource in kernel.resources() {
        let what = match &resource.kind {
            DeclarationKind::Buffer(_) if resource.name().ends_with("@count") => "counter".into(),
            DeclarationKind::Buffer(block) => format!("buffer, stride {}", data::element(block).1),
            DeclarationKind::Texture { shape, numeric, .. } => {
                format!("texture, {shape:?} of {numeric:?}")
            }
            DeclarationKind::StorageTexture { shape, numeric } => {
                format!("writable texture, {shape:?} of {numeric:?}")
            }
            DeclarationKind::Sampler => "sampler".into(),
            DeclarationKind::Uniforms(_) => continue,
        };
        println!("  {}: {what}", resource.name());
    }
    for (name, shape) in kernel.uniforms() {
        println!("  {name}: uniform, {shape}");
    }
}

fn run(gpu: &Gpu, mut kernel: Kernel, flags: &Flags) -> Result {
    for (name, text) in &flags.set {
        let shape =
            kernel.uniforms().into_iter().find(|(known, _)| known == name).map(|(_, shape)| shape);
        match shape {
            Some(shape) => kernel.set(
                name,
                Numbers::parse(text, shape).map_err(|why| format!("`{name}`: {why}"))?,
            )?,
            // The kernel knows whether the name is another kernel's, or a mistake.
            None => kernel.set(name, 0)?,
        };
    }
    let mut bound = HashMap::new();
    for (name, text) in &flags.buffer {
        bound.insert(name, Data::bind_buffer(gpu, &mut kernel, name, text)?);
    }
    for (name, text) in &flags.texture {
        bound.insert(name, Data::bind_texture(gpu, &mut kernel, name, text)?);
    }
    let mut commands = gpu.commands()?;
    kernel.dispatch_threads(&mut commands, flags.threads)?;
    commands.submit()?.wait()?;

    let find =
        |name| bound.get(name).ok_or_else(|| format!("no --buffer or --texture is named `{name}`"));
    flags.out.iter().try_for_each(|(name, file)| find(name)?.save(file))?;
    flags.print.iter().try_for_each(|name| find(name)?.print())
}
