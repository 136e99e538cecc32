//! The buffers and textures that the flags ask for.

use std::io::Write;

use gpgpu::{
    Buffer, CounterBuffer, DeclarationKind, Format, Gpu, Kernel, Numeric, Scalar, Shape, Texture,
    TextureDesc,
};
use massdraw_shader::Type;

use crate::{Result, numbers};

pub enum Data {
    Buffer { buffer: CounterBuffer<u8>, block: Type, counted: bool },
    Texture(Texture),
}

/// The type and size of a buffer's elements. A block that is no array is one element.
pub fn element(block: &Type) -> (&Type, usize) {
    match (block.members(), block.stride()) {
        ([only], Some(stride)) if let Type::Array { element, .. } = &only.ty => {
            (element, stride as usize)
        }
        _ => (block, block.size().max(1) as usize),
    }
}

fn kind_of(kernel: &Kernel, name: &str) -> Option<DeclarationKind> {
    kernel.resources().find(|it| it.names.iter().any(|it| it == name)).map(|it| it.kind.clone())
}

impl Data {
    /// A counter starts at 0 for a new buffer, and at the number of elements for a file's.
    pub fn bind_buffer(gpu: &Gpu, kernel: &mut Kernel, name: &str, text: &str) -> Result<Self> {
        let block = match kind_of(kernel, name) {
            Some(DeclarationKind::Buffer(block) | DeclarationKind::Uniforms(block)) => block,
            _ => Type::Struct(Vec::new()),
        };
        let stride = element(&block).1;
        let buffer = if let Some(file) = text.strip_prefix('@') {
            let bytes = std::fs::read(file).map_err(|why| format!("cannot read {file}: {why}"))?;
            if block.stride().is_some() && bytes.len() % stride != 0 {
                return Err(format!(
                    "{file} has {} bytes, and `{name}` a stride of {stride}",
                    bytes.len()
                )
                .into());
            }
            CounterBuffer::with_items(
                Buffer::from_slice(gpu, &bytes)?,
                (bytes.len() / stride).try_into()?,
            )?
        } else {
            let len: usize = text.parse().map_err(|why| format!("`{text}` is no length: {why}"))?;
            CounterBuffer::new(gpu, len.saturating_mul(stride))?
        };
        kernel.set_buffer(name, &buffer)?;
        Ok(Self::Buffer {
            buffer,
            block,
            counted: kind_of(kernel, &format!("{name}@count")).is_some(),
        })
    }

    pub fn bind_texture(gpu: &Gpu, kernel: &mut Kernel, name: &str, text: &str) -> Result<Self> {
        let (shape, numeric) = match kind_of(kernel, name) {
            Some(
                DeclarationKind::Texture { shape, numeric, .. }
                | DeclarationKind::StorageTexture { shape, numeric },
            ) => (shape, numeric),
            _ => (Shape::Flat, Numeric::Float),
        };
        let texture = if let Some(file) = text.strip_prefix('@') {
            let picture = image::open(file)
                .map_err(|why| format!("cannot read {file}: {why}"))?
                .into_rgba32f();
            let texture = Texture::new(
                gpu,
                TextureDesc::flat(Format::Rgba32Float, picture.dimensions().into()),
            )?;
            texture.write(&picture)?;
            texture
        } else {
            let (size, format) = match (text.split_once(':'), numeric) {
                (Some((size, wanted)), _) => (size, format_named(wanted)?),
                (None, Numeric::Float) => (text, Format::Rgba32Float),
                (None, Numeric::Uint) => (text, Format::R32Uint),
                (None, Numeric::Int) => (text, Format::R32Int),
            };
            Texture::new(
                gpu,
                TextureDesc { format, shape, size: numbers::extent(size, 'x')?, levels: 1 },
            )?
        };
        kernel.set_texture(name, &texture)?;
        Ok(Self::Texture(texture))
    }

    /// A picture has layers below each other, and 0 to 1 (or integers to 255) as its range.
    pub fn save(&self, file: &str) -> Result {
        let saved: Result = match self {
            Self::Buffer { buffer, .. } => {
                std::fs::write(file, buffer.items().read()?).map_err(Into::into)
            }
            Self::Texture(texture) => {
                let ([width, height, depth], (scalar, channels, words)) =
                    (texture.size(), texels(texture)?);
                let byte = |word: u32| match scalar {
                    Scalar::Float(_) => (f32::from_bits(word) * 255.0).round() as u8,
                    _ => word.min(255) as u8,
                };
                let pixels = words.chunks(channels).flat_map(|texel| match *texel {
                    [grey] => [byte(grey), byte(grey), byte(grey), 255],
                    [red, green] => [byte(red), byte(green), 0, 255],
                    _ => [0, 1, 2, 3].map(|channel| byte(texel[channel])),
                });
                let (pixels, color): (Vec<_>, _) = (pixels.collect(), image::ColorType::Rgba8);
                image::save_buffer_with_format(
                    file,
                    &pixels,
                    width,
                    height * depth,
                    color,
                    image::ImageFormat::Png,
                )
                .map_err(Into::into)
            }
        };
        saved.map_err(|why| format!("cannot write {file}: {why}").into())
    }

    pub fn print(&self) -> Result {
        let mut out = std::io::stdout().lock();
        match self {
            Self::Buffer { buffer, block, counted } => {
                let (element, stride) = element(block);
                for bytes in buffer.items().read()?.chunks_exact(stride) {
                    writeln!(out, "{}", numbers::words(element, bytes).join(" "))?;
                }
                if *counted {
                    writeln!(out, "count: {}", buffer.read_count()?)?;
                }
            }
            Self::Texture(texture) => {
                let (scalar, channels, words) = texels(texture)?;
                for texel in words.chunks(channels) {
                    let texel: Vec<_> =
                        texel.iter().map(|it| numbers::word(scalar, &it.to_ne_bytes())).collect();
                    writeln!(out, "{}", texel.join(" "))?;
                }
            }
        }
        Ok(())
    }
}

fn format_named(name: &str) -> Result<Format> {
    let found = Format::ALL.iter().find(|it| format!("{it:?}").eq_ignore_ascii_case(name));
    Ok(*found.ok_or_else(|| format!("no format is named `{name}`; there are {:?}", Format::ALL))?)
}

/// The texels widened to 32 bits a channel: their type, the number of channels, and their bits.
fn texels(texture: &Texture) -> Result<(Scalar, usize, Vec<u32>)> {
    let (gpu, channels) = (texture.gpu(), texture.format().channels() as usize);
    match texture.format().numeric() {
        Numeric::Uint => Ok((Scalar::Uint(4), channels, texture.read()?)),
        Numeric::Int => Ok((Scalar::Int(4), channels, texture.read()?)),
        Numeric::Float => {
            let desc = TextureDesc {
                format: Format::Rgba32Float,
                shape: texture.shape(),
                size: texture.size(),
                levels: 1,
            };
            let (wide, mut commands) = (Texture::new(gpu, desc)?, gpu.commands()?);
            texture.blit_to(&mut commands, &wide)?;
            commands.submit()?;
            let words = wide
                .read::<[u32; 4]>()?
                .iter()
                .flat_map(|texel| &texel[..channels])
                .copied()
                .collect();
            Ok((Scalar::Float(4), channels, words))
        }
    }
}
