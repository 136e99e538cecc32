mod dispatch;
mod rebuild;

use std::collections::HashMap;

use massdraw_compute::ComputePipeline;
use massdraw_shader::{Bindings, Shader, WatchedFiles};

use crate::program::{Program, Variant};
use crate::setting::{Setting, Value};
use crate::{Bind, ComputeShader, Declaration, Result, Uniform, UniformShape};
use rebuild::Watcher;

/// One kernel of a [`ComputeShader`], with the values that it runs with.
///
/// Each dispatch uses the values that were set when it was recorded, and sees the results of all
/// earlier work. Uniforms start as zero. A clone has values of its own.
#[derive(Clone)]
pub struct Kernel {
    shader: ComputeShader,
    name: String,
    settings: HashMap<String, Setting>,
    /// In the order in which they were enabled.
    keywords: Vec<String>,
    active: Active,
    /// The programs for keywords that were enabled earlier.
    shelved: HashMap<Vec<String>, Program>,
    files: WatchedFiles,
    watcher: Option<Watcher>,
}

/// The pipeline that the last dispatch used, with every setting applied.
#[derive(Clone)]
struct Active {
    program: Program,
    variant: Variant,
    pipeline: ComputePipeline,
    bindings: Bindings,
}

impl Active {
    fn new(program: Program, settings: &HashMap<String, Setting>) -> Result<Self> {
        let pipeline = program.plain.clone();
        let bindings = program.bindings(&pipeline, settings)?;
        Ok(Self {
            program,
            variant: Variant { formats: Vec::new(), split: false },
            pipeline,
            bindings,
        })
    }
}

impl Kernel {
    pub(crate) fn new(shader: ComputeShader, name: &str) -> Result<Self> {
        let (files, settings) = (WatchedFiles::default(), HashMap::new());
        let active = Active::new(shader.program(name, &[], &files)?, &settings)?;
        let (name, keywords, shelved) = (name.to_owned(), Vec::new(), HashMap::new());
        Ok(Self { shader, name, settings, keywords, active, shelved, files, watcher: None })
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of threads in a group, along each axis.
    pub fn group_size(&self) -> [u32; 3] {
        self.active.pipeline.group_size()
    }

    /// The buffers, textures, samplers and blocks of uniforms that the kernel uses.
    pub fn resources(&self) -> impl Iterator<Item = &Declaration> {
        self.active
            .program
            .shader
            .declarations()
            .iter()
            .filter(|it| it.used && it.name() != Shader::TABLES)
    }

    /// The name and type of each uniform, sorted by name.
    pub fn uniforms(&self) -> Vec<(&str, UniformShape)> {
        let mut uniforms: Vec<_> = self.active.program.plain.interface().uniforms().collect();
        uniforms.sort_by_key(|&(name, _)| name);
        uniforms
    }

    /// Sets a loose global, a member of a `cbuffer` or uniform block, or a push constant.
    ///
    /// The value's type must be the shader's, except that an integer may have another width or
    /// sign if it fits, an `f64` may stand for an `f32`, and an array for a vector.
    pub fn set(&mut self, name: &str, value: impl Uniform) -> Result<&mut Self> {
        self.remember(name, Setting::Uniform(Value::of(value)))
    }

    /// Sets a buffer: a [`Buffer`](crate::Buffer) or a slice of one, whose elements must have the
    /// shader's size, or a [`CounterBuffer`](crate::CounterBuffer). It may also fill a whole `cbuffer`.
    pub fn set_buffer(&mut self, name: &str, buffer: impl Bind) -> Result<&mut Self> {
        self.remember(name, Setting::Resource { bound: buffer.bound(), counter: buffer.counter() })
    }

    /// Sets a [`Texture`](crate::Texture), one of its [levels](crate::Texture::level), or a pair
    /// of a texture and the [`Sampler`](crate::Sampler) that is named after it.
    pub fn set_texture(&mut self, name: &str, texture: impl Bind) -> Result<&mut Self> {
        self.set_buffer(name, texture)
    }

    /// Sets a sampler. One that is named after a texture or a mode, as in Unity, needs no setting.
    pub fn set_sampler(&mut self, name: &str, sampler: &crate::Sampler) -> Result<&mut Self> {
        self.set_buffer(name, sampler)
    }

    fn remember(&mut self, name: &str, setting: Setting) -> Result<&mut Self> {
        self.active.program.apply(name, &setting, &mut self.active.bindings)?;
        match self.settings.get_mut(name) {
            Some(known) => *known = setting,
            None => drop(self.settings.insert(name.to_owned(), setting)),
        }
        Ok(self)
    }
}
