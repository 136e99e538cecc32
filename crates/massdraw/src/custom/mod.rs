//! Custom materials: users' functions, compiled into the scene's own pipeline.

#[cfg(feature = "compile")]
pub mod build;
#[cfg(feature = "compile")]
mod compile;
mod shader;

use std::collections::BTreeMap;

use massdraw_shader::{Bind, Bindings, Bound, Interface, Shader, Uniform};

pub use self::shader::MaterialShader;
use self::shader::{Keywords, PROGRAMS};
use crate::error::require;
use crate::programs::BuiltIn;
use crate::roster::Roster;
use crate::{Gpu, Result, Scene, ShaderId};

/// A scene's custom shaders. Shader id n and variant n are at index n - 1, since 0 is built in.
#[derive(Default)]
pub(crate) struct Shaders {
    ids: Roster<ShaderId, ()>,
    shaders: Vec<Entry>,
    variants: Vec<Variant>,
}

struct Entry {
    shader: MaterialShader,
    values: BTreeMap<String, Value>,
}

enum Value {
    Uniform(Box<dyn Uniform + Send + Sync>),
    Resource(Bound),
}

struct Variant {
    shader: usize,
    keywords: Keywords,
    /// In the order of [`PROGRAMS`].
    programs: Vec<Shader>,
    /// Checks values when they are set, before any pipeline exists.
    trial: Bindings,
}

impl Value {
    fn apply(&self, name: &str, bindings: &mut Bindings) -> Result<(), massdraw_shader::Error> {
        match self {
            Self::Uniform(value) => bindings.set(name, &**value),
            Self::Resource(bound) => bindings.bind(name, bound),
        }
        .map(drop)
    }

    /// Keywords can take a name out of a variant, so one that is missing is passed over.
    fn apply_if_declared(&self, name: &str, bindings: &mut Bindings) -> Result<()> {
        match self.apply(name, bindings) {
            Err(massdraw_shader::Error::UnknownName { .. }) => Ok(()),
            other => Ok(other?),
        }
    }
}

impl Shaders {
    /// The number of a shader's variant for `keywords`, which is compiled if it is new.
    pub fn variant(&mut self, gpu: &Gpu, id: ShaderId, keywords: &[String]) -> Result<u32> {
        let Some(shader) = self.ids.row(id)?.checked_sub(1) else {
            return require(keywords.is_empty(), "only a custom shader has keywords").map(|()| 0);
        };
        let keywords: Keywords = keywords.iter().cloned().collect();
        if let Some(known) =
            self.variants.iter().position(|it| it.shader == shader && it.keywords == keywords)
        {
            return Ok(known as u32 + 1);
        }
        let entry = &mut self.shaders[shader];
        let programs = entry.shader.programs(&keywords)?;
        let mut trial = Bindings::new(&Interface::new(gpu, &[&programs[0]])?);
        entry
            .values
            .iter()
            .try_for_each(|(name, value)| value.apply_if_declared(name, &mut trial))?;
        self.variants.push(Variant { shader, keywords, programs, trial });
        Ok(self.variants.len() as u32)
    }

    pub fn shader(&self, variant: u32, program: BuiltIn) -> Result<Shader> {
        match (variant.checked_sub(1), PROGRAMS.iter().position(|it| *it == program)) {
            (Some(variant), Some(program)) => {
                Ok(self.variants[variant as usize].programs[program].clone())
            }
            _ => program.shader(),
        }
    }

    /// Sets on `bindings` all that the user has set on the variant's shader.
    pub fn apply(&self, variant: u32, bindings: &mut Bindings) -> Result<()> {
        let Some(variant) = variant.checked_sub(1) else { return Ok(()) };
        let values = &self.shaders[self.variants[variant as usize].shader].values;
        values.iter().try_for_each(|(name, value)| value.apply_if_declared(name, bindings))
    }

    fn set(&mut self, gpu: &Gpu, id: ShaderId, name: &str, value: Value) -> Result<()> {
        require(id != ShaderId::NONE, "the built-in shader takes no values by name")?;
        let shader = self.ids.row(id)? - 1;
        if self.variants.iter().all(|it| it.shader != shader) {
            // A build script may have left out the variant without keywords.
            let compiled = self.shaders[shader].shader.variants.keys().next();
            self.variant(gpu, id, &Vec::from_iter(compiled.into_iter().flatten().cloned()))?;
        }
        let variants = self.variants.iter_mut().filter(|it| it.shader == shader);
        let outcomes: Vec<_> =
            variants.map(|variant| value.apply(name, &mut variant.trial)).collect();
        let anywhere = outcomes.iter().any(Result::is_ok);
        let counts =
            |error: &_| !anywhere || !matches!(error, massdraw_shader::Error::UnknownName { .. });
        if let Some(error) = outcomes.into_iter().filter_map(Result::err).find(counts) {
            return Err(without_our_names(error).into());
        }
        self.shaders[shader].values.insert(name.to_owned(), value);
        Ok(())
    }
}

/// Leaves the pipeline's own inputs out of a list of known names.
fn without_our_names(mut error: massdraw_shader::Error) -> massdraw_shader::Error {
    if let massdraw_shader::Error::UnknownName { known, .. } = &mut error {
        let ours = ["frame.", "shading.", "FrameBlock", "data_texture_", "atlas_", "view_target"];
        known.retain(|name| !ours.iter().any(|prefix| name.starts_with(prefix)));
    }
    error
}

/// Custom materials.
impl Scene {
    /// Adds a custom shader, for [`Material::shader`](crate::Material::shader).
    pub fn add_shader(&mut self, shader: MaterialShader) -> ShaderId {
        self.shaders.shaders.push(Entry { shader, values: BTreeMap::new() });
        self.shaders.ids.insert(())
    }

    /// Sets a uniform for all materials of a custom shader.
    pub fn set_uniform(
        &mut self,
        shader: ShaderId,
        name: &str,
        value: impl Uniform + Send + Sync + 'static,
    ) -> Result<()> {
        let gpu = self.gpu().clone();
        self.shaders.set(&gpu, shader, name, Value::Uniform(Box::new(value)))
    }

    /// Binds a buffer or texture, which kernels may write, for all materials of a custom shader.
    pub fn set_resource(
        &mut self,
        shader: ShaderId,
        name: &str,
        resource: impl Bind,
    ) -> Result<()> {
        let gpu = self.gpu().clone();
        self.shaders.set(&gpu, shader, name, Value::Resource(resource.bound()))
    }
}
