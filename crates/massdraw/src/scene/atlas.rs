//! Packs textures into one array per format. `shaders/massdraw/lib/atlas.glsl` samples them.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Zeroable;
use guillotiere::{AllocId, AtlasAllocator, size2};
use massdraw_assets::{ImageFormat, Wrap, coverage_scales};
use massdraw_memory::{Region, TextureUse};
use parking_lot::Mutex;

use crate::roster::Roster;
use crate::table::{Heap, Table};
use crate::{Commands, Format, Gpu, Image, Result, Texture, TextureDesc, TextureId, tables};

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
    pub(super) textures: Roster<TextureId, TextureEntry>,
    /// The GPU's copy of `textures`, and how many changes of theirs it has seen.
    regions: Mutex<(Table<tables::Region>, Option<u64>)>,
    pub levels: Heap<tables::Level>,
    /// Each distinct image, since models often share one.
    packed: HashMap<blake3::Hash, Packed>,
    texel_bytes: u64,
}

pub(super) struct TextureEntry {
    region: tables::Region,
    /// Only `TextureId::NONE` and vacant rows have none.
    pub texels: Option<Texels>,
}

impl Default for TextureEntry {
    fn default() -> Self {
        Self { region: Zeroable::zeroed(), texels: None }
    }
}

/// A share in a packed image, to give back to [`Atlases::free`].
pub(super) struct Texels(blake3::Hash);

struct Packed {
    atlas: usize,
    levels: Range<u32>,
    /// Each mip level's layer, and its place there.
    places: Vec<(u32, AllocId)>,
    shares: usize,
}

struct Array {
    texture: Texture,
    /// One per layer. They count in blocks of the format.
    packers: Vec<AtlasAllocator>,
}

impl Atlases {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            arrays: Default::default(),
            textures: Roster::default(),
            regions: Mutex::new((Table::new(gpu)?, None)),
            levels: Heap::new(gpu)?,
            packed: HashMap::new(),
            texel_bytes: 0,
        })
    }

    /// The array for each of the shaders' formats, where there is one.
    pub fn arrays(&self) -> impl Iterator<Item = Option<&Texture>> {
        self.arrays.iter().map(|array| array.as_ref().map(|it| &it.texture))
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.texel_bytes + self.regions.lock().0.bytes_uploaded + self.levels.bytes_uploaded
    }

    /// Brings the tables up to date, and keeps them for `commands`.
    pub fn lend(&self, commands: &mut Commands) -> Result<()> {
        let (regions, seen) = &mut *self.regions.lock();
        if *seen != Some(self.textures.changes()) {
            let rows = self.textures.iter().enumerate();
            let rows =
                rows.map(|(row, it)| tables::Region { id: self.textures.id(row).0, ..it.region });
            regions.assign(&rows.collect::<Vec<_>>())?;
            *seen = Some(self.textures.changes());
        }
        regions.lend(commands)?;
        self.levels.lend(commands)
    }

    pub fn regions_address(&self) -> u64 {
        self.regions.lock().0.address()
    }

    /// Adds all of `images`, or none.
    pub fn add(
        &mut self,
        mut images: impl ExactSizeIterator<Item = Result<impl Borrow<Image>>>,
        options: TextureOptions,
    ) -> Result<Vec<TextureId>> {
        self.textures.check_room(images.len())?;
        let mut entries = Vec::new();
        let added = images
            .try_for_each(|image| self.entry(image?.borrow(), options).map(|it| entries.push(it)));
        if added.is_err() {
            entries.drain(..).filter_map(|entry| entry.texels).for_each(|texels| self.free(texels));
        }
        added.map(|()| self.textures.insert_all(entries))
    }

    pub(super) fn free(&mut self, Texels(hash): Texels) {
        let packed = self.packed.get_mut(&hash).expect("a share keeps it");
        packed.shares -= 1;
        if packed.shares == 0 {
            let packed = self.packed.remove(&hash).expect("found above");
            self.unpack(packed);
        }
    }

    fn entry(&mut self, image: &Image, options: TextureOptions) -> Result<TextureEntry> {
        let atlas = match image.format() {
            ImageFormat::Rgba8 => 0,
            ImageFormat::Bc1 => 1,
            ImageFormat::Bc3 => 2,
            ImageFormat::Bc7 => 3,
            ImageFormat::Rgba8Linear => 4,
        };
        let format = FORMATS[atlas as usize];
        if format.block_edge() > 1 && !TextureUse::Sampling.is_supported(&self.gpu, format) {
            return self.entry(&image.decompressed(), options);
        }
        let [width, height] = image.size();
        let particulars =
            [atlas, width, height, options.cutoff.to_bits(), options.premultiplied.into()];
        let hash = blake3::Hasher::new()
            .update(bytemuck::cast_slice(&particulars))
            .update(image.texels())
            .finalize();
        if !self.packed.contains_key(&hash) {
            let mut packed =
                Packed { atlas: atlas as usize, levels: 0..0, places: Vec::new(), shares: 0 };
            if let Err(error) = self.pack(&mut packed, image, options) {
                self.unpack(packed);
                return Err(error);
            }
            self.packed.insert(hash, packed);
        }
        let packed = self.packed.get_mut(&hash).expect("inserted above");
        packed.shares += 1;
        let region = tables::Region {
            first_level: packed.levels.start,
            levels: packed.levels.len() as u32,
            atlas,
            wrap: options.wrap.map(|wrap| match wrap {
                Wrap::Repeat => 0,
                Wrap::Mirror => 1,
                Wrap::Clamp => 2,
            }),
            flags: tables::flags(&[
                (tables::Region::NEAREST, options.nearest),
                (tables::Region::HOLDS_PREMULTIPLIED, options.premultiplied),
            ]),
            id: 0,
        };
        Ok(TextureEntry { region, texels: Some(Texels(hash)) })
    }

    /// Uploads an image, and notes in `packed` what that takes.
    fn pack(&mut self, packed: &mut Packed, image: &Image, options: TextureOptions) -> Result<()> {
        let mips = if options.premultiplied && packed.atlas == 0 {
            premultiplied_mips(image)
        } else {
            image.mip_chain()
        };
        let array = match &mut self.arrays[packed.atlas] {
            Some(array) => array,
            empty => empty.insert(Array::new(&self.gpu, FORMATS[packed.atlas])?),
        };
        let mut levels = Vec::new();
        for (mip, coverage) in mips.iter().zip(coverage_scales(&mips, options.cutoff)) {
            let (region, place) = array.allocate(mip.size())?;
            packed.places.push((region.origin[2], place));
            array.texture.write_region(region, mip.texels())?;
            self.texel_bytes += mip.texels().len() as u64;
            levels.push(tables::Level { origin: region.origin, size: mip.size(), coverage });
        }
        packed.levels = self.levels.add(&levels)?;
        Ok(())
    }

    fn unpack(&mut self, Packed { atlas, levels, places, .. }: Packed) {
        self.levels.free(levels);
        if let Some(Array { packers, .. }) = &mut self.arrays[atlas] {
            places.into_iter().for_each(|(layer, place)| packers[layer as usize].deallocate(place));
        }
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
    fn allocate(&mut self, size: [u32; 2]) -> Result<(Region, AllocId)> {
        let block = self.texture.format().block_edge();
        let [across, down] = size.map(|texels| texels.div_ceil(block));
        loop {
            for (packer, layer) in self.packers.iter_mut().zip(0..) {
                if let Some(found) = packer.allocate(size2(across as i32, down as i32)) {
                    let corner = found.rectangle.min;
                    let origin = [corner.x as u32 * block, corner.y as u32 * block, layer];
                    return Ok((
                        Region { origin, size: [across * block, down * block, 1] },
                        found.id,
                    ));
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
        self.packers.resize_with(layers as usize, || AtlasAllocator::new(size2(blocks, blocks)));
    }
}
