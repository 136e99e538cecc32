//! Numbers of a shader's types, from and to text.

use bytemuck::pod_read_unaligned as read;
use gpgpu::{Scalar, Uniform, UniformShape};
use massdraw_shader::Type;

use crate::Result;

/// A uniform whose type is known only at run time.
pub struct Numbers {
    shape: UniformShape,
    components: Vec<Vec<u8>>,
}

impl Numbers {
    /// Reads numbers between commas. An array may be given in part.
    pub fn parse(text: &str, shape: UniformShape) -> Result<Self> {
        let components = text
            .split(',')
            .map(|word| parse(word.trim(), shape.scalar))
            .collect::<Result<Vec<_>>>()?;
        let (given, per_element) = (components.len() as u32, shape.rows * shape.columns);
        if given % per_element != 0 || given / per_element > shape.len.unwrap_or(1) {
            return Err(format!("it is {shape}, but {given} numbers were given").into());
        }
        Ok(Self {
            shape: UniformShape { len: shape.len.map(|_| given / per_element), ..shape },
            components,
        })
    }
}

impl Uniform for Numbers {
    fn shape(&self) -> UniformShape {
        self.shape
    }

    fn components(&self, each: &mut dyn FnMut(&[u8])) {
        self.components.iter().for_each(|component| each(component));
    }
}

fn parse(word: &str, scalar: Scalar) -> Result<Vec<u8>> {
    Ok(match (scalar, word) {
        (Scalar::Uint(4), "true" | "false") => u32::from(word == "true").to_ne_bytes().into(),
        (Scalar::Uint(4), _) => word.parse::<u32>()?.to_ne_bytes().into(),
        (Scalar::Uint(8), _) => word.parse::<u64>()?.to_ne_bytes().into(),
        (Scalar::Int(4), _) => word.parse::<i32>()?.to_ne_bytes().into(),
        (Scalar::Float(4), _) => word.parse::<f32>()?.to_ne_bytes().into(),
        (Scalar::Float(8), _) => word.parse::<f64>()?.to_ne_bytes().into(),
        _ => return Err(format!("cannot set a {scalar:?}").into()),
    })
}

/// Reads one to three sizes. The rest are 1.
pub fn extent(text: &str, separator: char) -> std::result::Result<[u32; 3], String> {
    let mut sizes = [1; 3];
    for (axis, word) in text.split(separator).enumerate() {
        let size = sizes.get_mut(axis).ok_or("there are only three axes")?;
        *size = word.trim().parse().map_err(|why| format!("`{word}` is no size: {why}"))?;
    }
    Ok(sizes)
}

/// Each number of a value of type `ty` that starts at the first of `bytes`.
pub fn words(ty: &Type, bytes: &[u8]) -> Vec<String> {
    let from = |offset: u32| bytes.get(offset as usize..).unwrap_or_default();
    match ty {
        &Type::Numbers { scalar, rows, columns } => {
            let offsets = (0..columns.0)
                .flat_map(|column| (0..rows.0).map(move |row| column * columns.1 + row * rows.1));
            offsets.map(|offset| word(scalar, &from(offset)[..scalar.size() as usize])).collect()
        }
        Type::Array { element, len, stride } => {
            let len = len.unwrap_or(bytes.len() as u32 / stride);
            (0..len).flat_map(|index| words(element, from(index * stride))).collect()
        }
        Type::Struct(members) => {
            members.iter().flat_map(|it| words(&it.ty, from(it.offset))).collect()
        }
        Type::Address => vec![word(Scalar::Uint(8), &bytes[..8])],
    }
}

pub fn word(scalar: Scalar, bytes: &[u8]) -> String {
    match scalar {
        Scalar::Float(4) => read::<f32>(bytes).to_string(),
        Scalar::Float(8) => read::<f64>(bytes).to_string(),
        Scalar::Int(4) => read::<i32>(bytes).to_string(),
        Scalar::Uint(4) => read::<u32>(bytes).to_string(),
        Scalar::Uint(8) => read::<u64>(bytes).to_string(),
        _ => format!("{bytes:02x?}"),
    }
}
