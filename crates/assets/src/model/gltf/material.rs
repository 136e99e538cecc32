//! Materials and their maps.

use std::path::Path;

use glam::{Affine2, Vec2, Vec3};
use gltf::json::deserialize;
use gltf::json::extensions::texture::TextureTransform;
use gltf::material::{AlphaMode as FileAlphaMode, NormalTexture};
use gltf::texture::{Info, MagFilter, WrappingMode};
use gltf::{Document, Material, Texture};

use super::accessors::Accessors;
use super::{Builder, uri};
use crate::error::{Error, Result};
use crate::image::Content;
use crate::{AlphaMode, Image, MaterialData, TextureRef, Wrap};

/// What a material's images are read from.
pub(super) struct Sources<'a> {
    pub(super) document: &'a Document,
    pub(super) accessors: &'a Accessors,
    pub(super) path: &'a Path,
}

/// A texture, and the coordinates that it is read with.
struct Map<'a> {
    texture: Texture<'a>,
    /// The `n` of `TEXCOORD_n`.
    uv_set: u32,
    transform: Affine2,
}

pub(super) fn read(
    material: &Material,
    sources: &Sources,
    builder: &mut Builder,
) -> Result<MaterialData> {
    if material.occlusion_texture().is_some() {
        builder.ignore("occlusion maps");
    }
    if material.extension_value("MSFT_lod").is_some() {
        builder.ignore("MSFT_lod on materials");
    }
    let alpha = match material.alpha_mode() {
        FileAlphaMode::Opaque => AlphaMode::Opaque,
        FileAlphaMode::Mask => AlphaMode::Mask(material.alpha_cutoff().unwrap_or(0.5)),
        FileAlphaMode::Blend => AlphaMode::Blend,
    };
    let maps = maps(material);
    let coordinates = maps.iter().flatten().next().map(|first| (first.uv_set, first.transform));
    let [base, metallic_roughness, normal, emissive] = maps;
    let texture = base.map(|map| map.load(alpha.into(), sources, builder)).transpose()?.flatten();

    // A model can be shown without these.
    let mut load = |map: Option<&Map>, name: &str, content: Content| {
        let Some(map) = map else { return Ok(None) };
        if coordinates != Some((map.uv_set, map.transform)) {
            builder.ignore(format!("{name} maps with UVs or a transform of their own"));
            return Ok(None);
        }
        map.load(content, sources, builder).or_else(|error| {
            let Error::Unsupported(feature) = error.root_cause() else { return Err(error) };
            builder.ignore(format!("{name} maps ({feature})"));
            Ok(None)
        })
    };
    let emissive_texture = load(emissive.as_ref(), "emissive", Content::Color)?;
    // Without the map that confines it, the whole surface would glow.
    let glows = emissive.is_some() == emissive_texture.is_some();
    let pbr = material.pbr_metallic_roughness();
    Ok(MaterialData {
        name: material.name().unwrap_or_default().to_owned(),
        base_color: pbr.base_color_factor().into(),
        texture,
        alpha,
        double_sided: material.double_sided(),
        unlit: material.unlit(),
        metallic: pbr.metallic_factor().clamp(0.0, 1.0),
        roughness: pbr.roughness_factor().clamp(0.0, 1.0),
        emissive: if glows { emission(material) } else { Vec3::ZERO },
        normal_scale: material.normal_texture().map_or(1.0, |normal| normal.scale()),
        metallic_roughness_texture: load(
            metallic_roughness.as_ref(),
            "metallic-roughness",
            Content::Data,
        )?,
        normal_texture: load(normal.as_ref(), "normal", Content::Data)?,
        emissive_texture,
    })
}

/// The `n` of the `TEXCOORD_n` that the material's maps read.
pub(super) fn uv_set(material: &Material) -> u32 {
    maps(material).iter().flatten().next().map_or(0, |first| first.uv_set)
}

/// An unlit material shows only its base colour.
fn emission(material: &Material) -> Vec3 {
    let strength = if material.unlit() { 0.0 } else { material.emissive_strength().unwrap_or(1.0) };
    (Vec3::from(material.emissive_factor()) * strength).max(Vec3::ZERO)
}

/// The base colour, metallic-roughness, normal and emissive maps, where they have an effect.
fn maps<'a>(material: &Material<'a>) -> [Option<Map<'a>>; 4] {
    let (pbr, is_lit) = (material.pbr_metallic_roughness(), !material.unlit());
    [
        pbr.base_color_texture().map(Map::new),
        pbr.metallic_roughness_texture().filter(|_| is_lit).map(Map::new),
        material.normal_texture().filter(|_| is_lit).map(Map::of_normals),
        material.emissive_texture().filter(|_| emission(material) != Vec3::ZERO).map(Map::new),
    ]
}

impl<'a> Map<'a> {
    fn new(info: Info<'a>) -> Self {
        let given = info.texture_transform();
        Self {
            texture: info.texture(),
            uv_set: given.as_ref().and_then(|given| given.tex_coord()).unwrap_or(info.tex_coord()),
            transform: given.map_or(Affine2::IDENTITY, |given| {
                transform(given.scale(), given.rotation(), given.offset())
            }),
        }
    }

    /// The library leaves the transform of a normal map as JSON.
    fn of_normals(info: NormalTexture<'a>) -> Self {
        let json = info.extension_value("KHR_texture_transform").cloned();
        let given: TextureTransform =
            json.and_then(|json| deserialize::from_value(json).ok()).unwrap_or_default();
        Self {
            texture: info.texture(),
            uv_set: given.tex_coord.unwrap_or(info.tex_coord()),
            transform: transform(given.scale.0, given.rotation.0, given.offset.0),
        }
    }

    fn load(
        &self,
        content: Content,
        sources: &Sources,
        builder: &mut Builder,
    ) -> Result<Option<TextureRef>> {
        // From the JSON, because the library's `source` panics where there is none.
        let source = sources.document.as_json().textures[self.texture.index()].source.value();
        if source >= sources.document.images().len() {
            builder.ignore("textures without a PNG, JPEG or KTX2 source");
            return Ok(None);
        }
        let image = builder.image(source, content, || sources.image(source, content))?;
        let sampler = self.texture.sampler();
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        });
        let nearest = sampler.mag_filter() == Some(MagFilter::Nearest);
        Ok(Some(TextureRef { image, wrap, nearest, transform: self.transform }))
    }
}

fn transform(scale: [f32; 2], rotation: f32, offset: [f32; 2]) -> Affine2 {
    // The angle is counter-clockwise as seen, and v runs down.
    Affine2::from_scale_angle_translation(Vec2::from(scale), -rotation, Vec2::from(offset))
}

impl Sources<'_> {
    fn image(&self, index: usize, content: Content) -> Result<Image> {
        let image = &self.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let decoded = match (view, &image.uri) {
            (Some(view), _) => Image::decode(self.accessors.view(&view)?, content),
            (None, Some(uri)) => uri::read(uri, self.path, |bytes| Image::decode(&bytes, content)),
            (None, None) => Err(Error::invalid("there is neither a URI nor a buffer view")),
        };
        decoded.map_err(|error| error.at(format_args!("image {index}")))
    }
}
