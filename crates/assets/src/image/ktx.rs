//! KTX2 files that hold one plain 2D image.

use ktx2::Format;

use super::{Content, Image, ImageFormat, halved};
use crate::error::{Error, Result, ensure};
use crate::srgb;

pub(super) fn decode(bytes: &[u8], content: Content) -> Result<Image> {
    let reader = ktx2::Reader::new(bytes).map_err(Error::invalid)?;
    if let Some(feature) = unsupported_feature(&reader) {
        return Err(Error::Unsupported(format!("KTX2 with {feature}")));
    }
    let header = reader.header();
    let format = image_format(header.format)?;
    if content == Content::Data && !format.is_rgba8() {
        return Err(Error::Unsupported("KTX2 with data in blocks; use RGBA8".into()));
    }
    let mut size = [header.pixel_width, header.pixel_height];
    let (levels, possible) = (header.level_count, size[0].max(size[1]).ilog2() + 1);
    ensure!(levels <= possible, "{levels} mip levels, where the size allows {possible}");

    let mut levels = Vec::new();
    for level in reader.levels() {
        let mut image = Image::new(size, format, level.data.to_vec())?;
        match header.format {
            Some(Format::R8G8B8A8_UNORM) if content != Content::Data => encode_as_srgb(&mut image),
            Some(Format::BC1_RGB_SRGB_BLOCK) if uses_bc1_black(level.data) => {
                let feature =
                    "BC1_RGB blocks with three colours and black; encode as BC1_RGBA or BC7";
                return Err(Error::Unsupported(feature.into()));
            }
            _ => {}
        }
        levels.push(image);
        size = halved(size);
    }
    let top = levels.remove(0);
    Ok(Image { stored_mips: levels, ..top })
}

fn unsupported_feature(reader: &ktx2::Reader<&[u8]>) -> Option<String> {
    let header = reader.header();
    if let Some(scheme) = header.supercompression_scheme {
        return Some(format!("{scheme:?} supercompression"));
    }
    if header.pixel_height == 0
        || header.pixel_depth > 1
        || header.layer_count > 1
        || header.face_count > 1
    {
        return Some("a 1D, 3D, array or cube image".into());
    }
    if reader.is_alpha_premultiplied() == Some(true) {
        return Some("premultiplied alpha".into());
    }
    reader.key_value_data().find_map(|(key, value)| {
        let usual: &[u8] = match key {
            "KTXorientation" => b"rd",
            "KTXswizzle" => b"rgba",
            _ => return None,
        };
        let value_text = String::from_utf8_lossy(value);
        (!value.starts_with(usual))
            .then(|| format!("{key} `{}`", value_text.trim_end_matches('\0')))
    })
}

fn image_format(format: Option<Format>) -> Result<ImageFormat> {
    match format {
        Some(Format::R8G8B8A8_SRGB | Format::R8G8B8A8_UNORM) => Ok(ImageFormat::Rgba8),
        Some(Format::BC1_RGBA_SRGB_BLOCK | Format::BC1_RGB_SRGB_BLOCK) => Ok(ImageFormat::Bc1),
        Some(Format::BC3_SRGB_BLOCK) => Ok(ImageFormat::Bc3),
        Some(Format::BC7_SRGB_BLOCK) => Ok(ImageFormat::Bc7),
        // Linear blocks are among these: they cannot become sRGB without being compressed again.
        Some(other) => Err(Error::Unsupported(format!(
            "KTX2 in {other:?}; use RGBA8, or the SRGB form of BC1, BC3 or BC7"
        ))),
        None => {
            Err(Error::Unsupported("KTX2 with no Vulkan format, such as Basis Universal".into()))
        }
    }
}

fn encode_as_srgb(image: &mut Image) {
    let encoded: [u8; 256] = std::array::from_fn(|linear| srgb::to_byte(linear as f32 / 255.0));
    for channel in image.rgba_mut().iter_mut().flat_map(|texel| &mut texel[..3]) {
        *channel = encoded[usize::from(*channel)];
    }
}

/// BC1 with and without alpha differ in one code only: index 3 of a block whose first colour is not
/// above its second is opaque black in one, and transparent in the other.
fn uses_bc1_black(blocks: &[u8]) -> bool {
    blocks.as_chunks().0.iter().any(|&block| {
        let bits = u64::from_le_bytes(block);
        let (first, second, indices) = (bits as u16, (bits >> 16) as u16, bits >> 32);
        first <= second && indices & (indices >> 1) & 0x5555_5555 != 0
    })
}
