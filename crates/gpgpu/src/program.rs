use std::collections::HashMap;

use massdraw_compute::ComputePipeline;
use massdraw_shader::{Bindings, Error as ShaderError, Shader};

use crate::setting::Setting;
use crate::{Buffer, Error, Format, Gpu, Result};

/// What a dispatch may need a pipeline of its own for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// Those of the bound storage textures.
    pub formats: Vec<Option<Format>>,
    pub split: bool,
}

/// A kernel with one set of keywords, and the pipelines made of it so far.
#[derive(Clone)]
pub(crate) struct Program {
    /// For debuggers.
    name: String,
    pub shader: Shader,
    /// The pipeline of the shader as it is.
    pub plain: ComputePipeline,
    /// The shader's large constant arrays.
    tables: Option<Buffer<u32>>,
    variants: HashMap<Variant, ComputePipeline>,
    /// What the file declares for its other kernels only.
    unused: Vec<String>,
}

impl Program {
    pub fn new(gpu: &Gpu, name: String, shader: Shader, mut globals: Vec<String>) -> Result<Self> {
        let (shader, tables) = match shader.with_tables_apart()? {
            Some((shader, words)) => (shader, Some(Buffer::from_slice(gpu, &words)?)),
            None => (shader, None),
        };
        let plain = ComputePipeline::new(gpu, &shader)?.named(&name);
        let resources = shader.declarations().iter().map(|it| it.name());
        for name in resources.chain(plain.interface().uniforms().map(|(name, _)| name)) {
            globals.retain(|global| global != variable_of(name));
        }
        Ok(Self { name, shader, plain, tables, variants: HashMap::new(), unused: globals })
    }

    pub fn pipeline(&mut self, gpu: &Gpu, variant: &Variant) -> Result<ComputePipeline> {
        if let Some(pipeline) = self.variants.get(variant) {
            return Ok(pipeline.clone());
        }
        let mut shader = self.shader.with_storage_formats(gpu, &variant.formats)?;
        if variant.split {
            shader = shader.splittable()?;
        }
        let pipeline = if shader == self.shader {
            self.plain.clone()
        } else {
            ComputePipeline::new(gpu, &shader)?.named(&self.name)
        };
        self.variants.insert(variant.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// As in Unity, a name that only the file's other kernels use is accepted and has no effect.
    pub fn apply(&self, name: &str, setting: &Setting, bindings: &mut Bindings) -> Result<()> {
        if self.unused.iter().any(|unused| unused == variable_of(name)) {
            return Ok(());
        }
        setting.apply(name, bindings)
    }

    /// Bindings for `pipeline` with those of `settings` that this program still has a name for.
    pub fn bindings(
        &self,
        pipeline: &ComputePipeline,
        settings: &HashMap<String, Setting>,
    ) -> Result<Bindings> {
        let mut bindings = pipeline.bindings();
        if let Some(tables) = &self.tables {
            bindings.bind(Shader::TABLES, tables)?;
        }
        for (name, setting) in settings {
            match self.apply(name, setting, &mut bindings) {
                Err(Error::Shader(ShaderError::UnknownName { .. })) => {}
                outcome => outcome?,
            }
        }
        Ok(bindings)
    }
}

/// `lights` for `lights[2].tint`, and for its counter `lights@count`.
fn variable_of(name: &str) -> &str {
    name.split(['.', '[', '@']).next().unwrap_or(name)
}
