//! Images of sRGB colour with straight alpha, or of data.

mod blocks;
mod coverage;
mod jpeg;
mod ktx;
mod mips;

use std::fmt;
use std::io::Cursor;
use std::path::Path;

use image::ImageDecoder;

pub use self::coverage::coverage_scales;
use crate::error::{Error, Result, ensure, in_file};
use crate::{AlphaMode, file, limits};

/// What a material takes from an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    Color,
    ColorAndAlpha,
    Data,
}

impl From<AlphaMode> for Content {
    fn from(alpha: AlphaMode) -> Self {
        if alpha == AlphaMode::Opaque { Self::Color } else { Self::ColorAndAlpha }
    }
}

/// How texels are stored. Colour is sRGB, and alpha is linear and not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageFormat {
    /// Four bytes a texel: `VK_FORMAT_R8G8B8A8_SRGB`.
    Rgba8,
    /// Four bytes a texel that are numbers, not colour: `VK_FORMAT_R8G8B8A8_UNORM`.
    Rgba8Linear,
    /// Eight bytes a 4x4 block: `VK_FORMAT_BC1_RGBA_SRGB_BLOCK`.
    Bc1,
    /// Sixteen bytes a 4x4 block: `VK_FORMAT_BC3_SRGB_BLOCK`.
    Bc3,
    /// Sixteen bytes a 4x4 block: `VK_FORMAT_BC7_SRGB_BLOCK`.
    Bc7,
}

impl ImageFormat {
    fn is_rgba8(self) -> bool {
        matches!(self, Self::Rgba8 | Self::Rgba8Linear)
    }

    fn byte_length(self, size: [u32; 2]) -> usize {
        let (block_edge, block_bytes) = match self {
            Self::Rgba8 | Self::Rgba8Linear => (1, 4),
            Self::Bc1 => (4, 8),
            Self::Bc3 | Self::Bc7 => (4, 16),
        };
        let [columns, rows] = size.map(|edge| edge.div_ceil(block_edge) as usize);
        columns * rows * block_bytes
    }
}

/// A 2D image of at least one texel, stored row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    format: ImageFormat,
    texels: Vec<u8>,
    /// Levels 1 and up, where the file had its own.
    stored_mips: Vec<Image>,
}

impl Image {
    /// Reads a PNG, JPEG or KTX2 file, told apart by content.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        in_file(path, || Self::decode(&file::read(path)?, Content::ColorAndAlpha))
    }

    /// An image of four bytes a texel. The size must agree with the bytes, and not be zero.
    pub fn from_rgba8(size: [u32; 2], texels: Vec<u8>) -> Result<Self> {
        Self::new(size, ImageFormat::Rgba8, texels)
    }

    /// An RGBA8 image whose texels are `texel(x, y)`.
    ///
    /// # Panics
    /// If an edge is zero or past [`limits::IMAGE_EDGE`].
    pub fn from_fn(size: [u32; 2], mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        check_size(size).unwrap_or_else(|error| panic!("{error}"));
        let coordinates = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        Self::from_texels(size, coordinates.map(|(x, y)| texel(x, y)).collect())
    }

    /// Width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How [`Self::texels`] are stored.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// The bytes of level 0, without padding.
    pub fn texels(&self) -> &[u8] {
        &self.texels
    }

    /// The texel in column `x` and row `y`.
    ///
    /// # Panics
    /// If that is outside the image, or the image is not RGBA8.
    pub fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(self.format.is_rgba8(), "only RGBA8 texels can be read one by one");
        let [width, height] = self.size;
        assert!(x < width && y < height, "texel ({x}, {y}) is outside a {width}x{height} image");
        self.row(y as usize)[x as usize]
    }

    /// A copy of a rectangle of an RGBA8 image.
    pub fn crop(&self, origin: [u32; 2], size: [u32; 2]) -> Result<Self> {
        self.require_rgba8("cropping")?;
        self.check_rectangle(origin, size)?;
        let ([x, y], [width, height]) = (origin.map(|it| it as usize), size.map(|it| it as usize));
        let rows: Vec<_> = (y..y + height).map(|y| &self.row(y)[x..x + width]).collect();
        Self::new(size, self.format, rows.concat().into_flattened())
    }

    /// Writes level 0 of an RGBA8 image.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        in_file(path, || {
            self.require_rgba8("saving")?;
            let [width, height] = self.size;
            let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
            image::save_buffer_with_format(path, &self.texels, width, height, color, format)
                .map_err(codec_error)
        })
    }

    /// The same bytes as [`ImageFormat::Rgba8Linear`], as normal and metallic-roughness maps need.
    /// A block-compressed image is unchanged.
    #[must_use]
    pub fn into_linear(mut self) -> Self {
        if self.format == ImageFormat::Rgba8 {
            self.format = ImageFormat::Rgba8Linear;
            self.stored_mips = self.stored_mips.into_iter().map(Self::into_linear).collect();
        }
        self
    }

    /// The bytes of data are left as the file has them, ready for [`Self::into_linear`].
    pub(crate) fn decode(bytes: &[u8], content: Content) -> Result<Self> {
        if bytes.starts_with(&ktx2::MAGIC) {
            return ktx::decode(bytes, content);
        }
        let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        ensure!(reader.format().is_some(), "not a PNG, JPEG or KTX2 image");
        let is_jpeg = reader.format() == Some(image::ImageFormat::Jpeg);
        ensure!(!(is_jpeg && jpeg::is_cut_short(bytes)), "the JPEG is cut short");
        let decoder = reader.into_decoder().map_err(codec_error)?;
        let size = decoder.dimensions().into();
        check_size(size)?;
        let image = image::DynamicImage::from_decoder(decoder).map_err(codec_error)?;
        Self::from_rgba8(size, image.into_rgba8().into_raw())
    }

    pub(crate) fn check_rectangle(
        &self,
        [x, y]: [u32; 2],
        [width, height]: [u32; 2],
    ) -> Result<()> {
        let [columns, rows] = self.size;
        ensure!(width > 0 && height > 0, "a {width}x{height} rectangle is empty");
        ensure!(
            x.saturating_add(width) <= columns && y.saturating_add(height) <= rows,
            "a {width}x{height} rectangle at ({x}, {y}) reaches outside the {columns}x{rows} image"
        );
        Ok(())
    }

    fn new(size: [u32; 2], format: ImageFormat, texels: Vec<u8>) -> Result<Self> {
        check_size(size)?;
        let ([width, height], needed, given) = (size, format.byte_length(size), texels.len());
        ensure!(
            given == needed,
            "a {width}x{height} {format:?} image needs {needed} bytes, not {given}"
        );
        Ok(Self { size, format, texels, stored_mips: Vec::new() })
    }

    fn from_texels(size: [u32; 2], texels: Vec<[u8; 4]>) -> Self {
        Self::from_rgba8(size, texels.into_flattened())
            .expect("the caller made texels for this size")
    }

    fn require_rgba8(&self, action: &str) -> Result<()> {
        match self.format {
            format if format.is_rgba8() => Ok(()),
            format => Err(Error::Unsupported(format!("{action} a {format:?} image"))),
        }
    }

    fn rgba(&self) -> &[[u8; 4]] {
        self.texels.as_chunks().0
    }

    fn rgba_mut(&mut self) -> &mut [[u8; 4]] {
        self.texels.as_chunks_mut().0
    }

    fn row(&self, y: usize) -> &[[u8; 4]] {
        let width = self.size[0] as usize;
        &self.rgba()[y * width..][..width]
    }

    pub(crate) fn is_opaque_rgba8(&self) -> bool {
        self.format == ImageFormat::Rgba8 && self.rgba().iter().all(|texel| texel[3] == u8::MAX)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Image")
            .field("size", &self.size)
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    ensure!(width > 0 && height > 0, "a {width}x{height} image is empty");
    limits::check(width.max(height) as usize, limits::IMAGE_EDGE, "texels along an image's edge")
}

/// The size of the next mip level, as Vulkan and KTX define it.
fn halved(size: [u32; 2]) -> [u32; 2] {
    size.map(|edge| (edge / 2).max(1))
}

fn codec_error(error: image::ImageError) -> Error {
    match error {
        image::ImageError::IoError(error) => Error::Io(error),
        image::ImageError::Unsupported(error) => Error::Unsupported(error.to_string()),
        error => Error::invalid(error),
    }
}
