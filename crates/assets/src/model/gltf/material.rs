//! Materials and their base colour textures.

use std::path::Path;

use glam::Affine2;
use gltf::material::AlphaMode as FileAlphaMode;
use gltf::texture::{Info, MagFilter, WrappingMode};
use gltf::{Document, Material};

use super::accessors::Accessors;
use super::{Builder, uri};
use crate::error::{Error, Result};
use crate::{AlphaMode, Image, MaterialData, TextureRef, Wrap};

pub(super) fn read(
    material: &Material,
    document: &Document,
    accessors: &Accessors,
    path: &Path,
    builder: &mut Builder,
) -> Result<MaterialData> {
    note_unread_properties(material, builder);
    let alpha = match material.alpha_mode() {
        FileAlphaMode::Opaque => AlphaMode::Opaque,
        FileAlphaMode::Mask => AlphaMode::Mask(material.alpha_cutoff().unwrap_or(0.5)),
        FileAlphaMode::Blend => AlphaMode::Blend,
    };
    let pbr = material.pbr_metallic_roughness();
    let mut texture = None;
    if let Some(info) = pbr.base_color_texture() {
        // From the JSON, because the library's `source` panics where there is none.
        let source = document.as_json().textures[info.texture().index()].source.value();
        if source < document.images().len() {
            let image =
                builder.image(source, alpha, || read_image(source, document, accessors, path))?;
            texture = Some(sampling(&info, image));
        } else {
            builder.ignore("textures without a PNG, JPEG or KTX2 source");
        }
    }
    Ok(MaterialData {
        name: material.name().unwrap_or_default().to_owned(),
        base_color: pbr.base_color_factor().into(),
        texture,
        alpha,
        double_sided: material.double_sided(),
        unlit: material.unlit(),
    })
}

/// The `n` of the `TEXCOORD_n` that the base colour texture reads.
pub(super) fn uv_set(material: &Material) -> u32 {
    material.pbr_metallic_roughness().base_color_texture().map_or(0, |info| {
        info.texture_transform()
            .and_then(|transform| transform.tex_coord())
            .unwrap_or(info.tex_coord())
    })
}

fn note_unread_properties(material: &Material, builder: &mut Builder) {
    for (is_used, feature) in [
        (material.normal_texture().is_some(), "normal maps"),
        (material.occlusion_texture().is_some(), "occlusion maps"),
        (
            material.pbr_metallic_roughness().metallic_roughness_texture().is_some(),
            "metallic-roughness maps",
        ),
        (material.emissive_factor() != [0.0; 3], "emission"),
        (material.extension_value("MSFT_lod").is_some(), "MSFT_lod on materials"),
    ] {
        if is_used {
            builder.ignore(feature);
        }
    }
}

fn sampling(info: &Info, image: usize) -> TextureRef {
    let sampler = info.texture().sampler();
    let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::ClampToEdge => Wrap::Clamp,
    });
    let transform = info.texture_transform().map_or(Affine2::IDENTITY, |transform| {
        // The angle is counter-clockwise as seen, and v runs down.
        let angle = -transform.rotation();
        Affine2::from_scale_angle_translation(
            transform.scale().into(),
            angle,
            transform.offset().into(),
        )
    });
    TextureRef { image, wrap, nearest: sampler.mag_filter() == Some(MagFilter::Nearest), transform }
}

fn read_image(
    index: usize,
    document: &Document,
    accessors: &Accessors,
    path: &Path,
) -> Result<Image> {
    let image = &document.as_json().images[index];
    let view = image.buffer_view.and_then(|view| document.views().nth(view.value()));
    let decoded = match (view, &image.uri) {
        (Some(view), _) => Image::decode(accessors.view(&view)?),
        (None, Some(uri)) => uri::read(uri, path, |bytes| Image::decode(&bytes)),
        (None, None) => Err(Error::invalid("there is neither a URI nor a buffer view")),
    };
    decoded.map_err(|error| error.at(format_args!("image {index}")))
}
