//! Packs textures into one array per format. `shaders/massdraw/lib/atlas.glsl` samples them.

use std::collections::HashMap;

use guillotiere::{SimpleAtlasAllocator, size2};
use massdraw_assets::{ImageFormat, Wrap, coverage_scales};
use massdraw_memory::Region;

use crate::table::Heap;
use crate::{Format, Gpu, Image, Result, Texture, TextureDesc, TextureId, tables};

/// The formats of the shaders' atlases, in order.
const FORMATS: [Format; 5] =
    [Format::Rgba8Srgb, Format::Bc1Srgb, Format::Bc3Srgb, Format::Bc7Srgb, Format::Rgba8];
const FIRST_EDGE: u32 = 256;
/// An atlas grows wider up to here, and then deeper, unless an image needs more.
const USUAL_EDGE: u32 = 4096;

/// How a texture is read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextureOptions {
    /// What lies outside 0..1, across and down.
    pub wrap: [Wrap; 2],
    /// Whether texels are sharp squares, as in pixel art.
    pub nearest: bool,
    /// The cutoff at which cutouts cover the same share of every mip level.
    pub cutoff: f32,
    /// Whether the image's colours are already multiplied by its alpha.
    pub premultiplied: bool,
}

impl Default for TextureOptions {
    /// Repeats, and is smooth.
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], nearest: false, cutoff: 0.5, premultiplied: false }
    }
}

impl TextureOptions {
    /// Clamps, so that one edge of a sprite does not tint the opposite one.
    pub fn sprite() -> Self {
        Self { wrap: [Wrap::Clamp; 2], ..Self::default() }
    }
}

pub(crate) struct Atlases {
    gpu: Gpu,
    arrays: [Option<Array>; FORMATS.len()],
    pub regions: Heap<tables::Region>,
    pub levels: Heap<tables::Level>,
    /// The first level and the level count of each distinct image, since models often share one.
    known: HashMap<blake3::Hash, (u32, u32)>,
    texel_bytes: u64,
}

struct Array {
    texture: Texture,
    /// One per layer. They count in blocks of the format.
    packers: Vec<SimpleAtlasAllocator>,
}

impl Atlases {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (mut regions, levels) = (Heap::new(gpu)?, Heap::new(gpu)?);
        regions.add(&[bytemuck::Zeroable::zeroed()])?;
        Ok(Self {
            gpu: gpu.clone(),
            arrays: Default::default(),
            regions,
            levels,
            known: HashMap::new(),
            texel_bytes: 0,
        })
    }

    /// The array for each of the shaders' formats, where there is one.
    pub fn textures(&self) -> impl Iterator<Item = Option<&Texture>> {
        self.arrays.iter().map(|array| array.as_ref().map(|it| &it.texture))
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.texel_bytes + self.regions.bytes_uploaded + self.levels.bytes_uploaded
    }

    pub fn add(&mut self, image: &Image, options: TextureOptions) -> Result<TextureId> {
        let atlas = match image.format() {
            ImageFormat::Rgba8 => 0,
            ImageFormat::Bc1 => 1,
            ImageFormat::Bc3 => 2,
            ImageFormat::Bc7 => 3,
            ImageFormat::Rgba8Linear => 4,
        };
        let [width, height] = image.size();
        let particulars =
            [atlas, width, height, options.cutoff.to_bits(), options.premultiplied.into()];
        let hash = blake3::Hasher::new()
            .update(bytemuck::cast_slice(&particulars))
            .update(image.texels())
            .finalize();
        let (first_level, levels) = match self.known.get(&hash) {
            Some(known) => *known,
            None => self.upload(atlas as usize, image, options)?,
        };
        self.known.insert(hash, (first_level, levels));
        let wrap = options.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Mirror => 1,
            Wrap::Clamp => 2,
        });
        let flags = tables::flags(&[
            (tables::Region::NEAREST, options.nearest),
            (tables::Region::HOLDS_PREMULTIPLIED, options.premultiplied),
        ]);
        self.regions
            .add(&[tables::Region { first_level, levels, atlas, wrap, flags }])
            .map(|it| TextureId(it.start))
    }

    fn upload(
        &mut self,
        atlas: usize,
        image: &Image,
        options: TextureOptions,
    ) -> Result<(u32, u32)> {
        let mips = if options.premultiplied && atlas == 0 {
            premultiplied_mips(image)
        } else {
            image.mip_chain()
        };
        let array = match &mut self.arrays[atlas] {
            Some(array) => array,
            empty => empty.insert(Array::new(&self.gpu, FORMATS[atlas])?),
        };
        let mut levels = Vec::new();
        for (mip, coverage) in mips.iter().zip(coverage_scales(&mips, options.cutoff)) {
            let region = array.allocate(mip.size())?;
            array.texture.write_region(region, mip.texels())?;
            self.texel_bytes += mip.texels().len() as u64;
            levels.push(tables::Level { origin: region.origin, size: mip.size(), coverage });
        }
        Ok((self.levels.add(&levels)?.start, levels.len() as u32))
    }
}

/// Premultiplied colour is averaged plainly, and keeps what it holds where alpha is zero.
fn premultiplied_mips(image: &Image) -> Vec<Image> {
    let pairs = image.clone().into_opaque().mip_chain().into_iter().zip(image.mip_chain());
    let join = |(colors, alphas): (Image, Image)| {
        Image::from_fn(colors.size(), |x, y| {
            let [red, green, blue, _] = colors.texel(x, y);
            [red, green, blue, alphas.texel(x, y)[3]]
        })
    };
    pairs.map(join).collect()
}

impl Array {
    fn new(gpu: &Gpu, format: Format) -> Result<Self> {
        let texture = Texture::new(gpu, TextureDesc::array(format, [FIRST_EDGE; 2], 1))?;
        let mut array = Self { texture, packers: Vec::new() };
        array.extend_packers();
        Ok(array)
    }

    /// Finds room for an image, in whole blocks. Growing keeps every texel in its place.
    fn allocate(&mut self, size: [u32; 2]) -> Result<Region> {
        let block = self.texture.format().block_edge();
        let [across, down] = size.map(|texels| texels.div_ceil(block));
        loop {
            for (packer, layer) in self.packers.iter_mut().zip(0..) {
                if let Some(found) = packer.allocate(size2(across as i32, down as i32)) {
                    let origin = [found.min.x as u32 * block, found.min.y as u32 * block, layer];
                    return Ok(Region { origin, size: [across * block, down * block, 1] });
                }
            }
            let [edge, _, layers] = self.texture.size();
            let needed = size[0].max(size[1]).next_power_of_two();
            self.texture = self.texture.resized(if edge < USUAL_EDGE.max(needed) {
                [needed.max(2 * edge), needed.max(2 * edge), layers]
            } else {
                [edge, edge, layers + layers.div_ceil(4)]
            })?;
            self.extend_packers();
        }
    }

    fn extend_packers(&mut self) {
        let [edge, _, layers] = self.texture.size();
        let blocks = (edge / self.texture.format().block_edge()) as i32;
        self.packers.iter_mut().for_each(|packer| packer.grow(size2(blocks, blocks)));
        self.packers
            .resize_with(layers as usize, || SimpleAtlasAllocator::new(size2(blocks, blocks)));
    }
}
