//! What a kernel was given, kept so that it carries over to a reloaded or changed pipeline.

use bytemuck::pod_read_unaligned as read;
use massdraw_shader::{Bindings, Bound, Error as ShaderError};

use crate::{Error, Result, Scalar, Uniform, UniformShape};

#[derive(Clone)]
pub(crate) enum Setting {
    Uniform(Value),
    Resource { bound: Bound, counter: Option<Bound> },
}

impl Setting {
    pub fn apply(&self, name: &str, bindings: &mut Bindings) -> Result<()> {
        match self {
            Self::Uniform(value) => {
                let outcome = bindings.set(name, value).map(drop);
                match &outcome {
                    Err(ShaderError::WrongUniform { wanted, .. })
                        if let Some(value) = value.converted(*wanted) =>
                    {
                        bindings.set(name, value)?;
                    }
                    _ => outcome?,
                }
            }
            Self::Resource { bound, counter } => {
                // glslang declares a counter as a buffer of its own, and drops items that are unused.
                let names = || bindings.interface().declarations().iter().map(|it| it.name());
                let counting =
                    names().find(|it| it.strip_suffix("@count") == Some(name)).map(str::to_owned);
                let only_counts = counting.is_some() && names().all(|it| it != name);
                if counting.is_some() && counter.is_none() {
                    return Err(Error::NeedsCounter(name.to_owned()));
                }
                if !only_counts {
                    bindings.bind(name, bound)?;
                }
                if let Some((name, counter)) = counting.zip(counter.as_ref()) {
                    bindings.bind(&name, counter)?;
                }
            }
        }
        Ok(())
    }
}

/// A copy of any [`Uniform`].
#[derive(Clone)]
pub(crate) struct Value {
    shape: UniformShape,
    bytes: Vec<u8>,
}

impl Value {
    pub fn of(uniform: impl Uniform) -> Self {
        let mut bytes = Vec::new();
        uniform.components(&mut |component| bytes.extend_from_slice(component));
        Self { shape: uniform.shape(), bytes }
    }

    /// The same numbers in the shader's type, where Rust's literals, lengths and arrays have another.
    fn converted(&self, wanted: UniformShape) -> Option<Self> {
        let mut shape = UniformShape { scalar: wanted.scalar, ..self.shape };
        if (shape.len, shape.rows, wanted.len) == (Some(wanted.rows), 1, None) {
            shape = UniformShape { rows: wanted.rows, len: None, ..shape };
        }
        let words = self.numbers().map(|number| convert(number, self.shape.scalar, wanted.scalar));
        let bytes = words.collect::<Option<Vec<_>>>()?.concat();
        wanted.accepts(shape).then_some(Self { shape, bytes })
    }

    fn numbers(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.shape.scalar.size().max(1) as usize)
    }
}

fn convert(number: &[u8], from: Scalar, to: Scalar) -> Option<[u8; 4]> {
    let integer = match (from, to) {
        _ if from == to => return number.try_into().ok(),
        (Scalar::Float(8), Scalar::Float(4)) => {
            return Some((read::<f64>(number) as f32).to_ne_bytes());
        }
        (Scalar::Int(4), _) => i128::from(read::<i32>(number)),
        (Scalar::Uint(4), _) => read::<u32>(number).into(),
        (Scalar::Uint(8), _) => read::<u64>(number).into(),
        _ => return None,
    };
    match to {
        Scalar::Int(4) => i32::try_from(integer).ok().map(i32::to_ne_bytes),
        Scalar::Uint(4) => u32::try_from(integer).ok().map(u32::to_ne_bytes),
        _ => None,
    }
}

impl Uniform for Value {
    fn shape(&self) -> UniformShape {
        self.shape
    }

    fn components(&self, each: &mut dyn FnMut(&[u8])) {
        self.numbers().for_each(each);
    }
}
