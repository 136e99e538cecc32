//! Sprite sheets in the XML `TextureAtlas` format of Starling, TexturePacker and Kenney.

use std::path::Path;

use crate::error::{Error, Result, ensure, in_file};
use crate::{Image, file};

/// An image, and the named rectangles in it.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The whole sheet.
    pub image: Image,
    /// In the order of the file. Each lies inside the image.
    pub cells: Vec<Cell>,
}

/// One sprite of a [`Sheet`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// As written, such as `bear.png`.
    pub name: String,
    /// The top left texel.
    pub origin: [u32; 2],
    /// Width and height in texels.
    pub size: [u32; 2],
}

impl Sheet {
    /// Reads a sheet, given its `.xml` file or the image of the same stem beside it.
    ///
    /// Given the XML, the image is its `imagePath`. Sheets are often renamed without that being
    /// updated, so where it names no file, the image is the `.png` of the same stem.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if file::extension(path) == "xml" {
            return Self::read(path, None);
        }
        let image = Image::load(path)?;
        Self::read(&file::sibling(path, "xml"), Some(image))
    }

    fn read(path: &Path, image: Option<Image>) -> Result<Self> {
        in_file(path, || {
            let bytes = file::read(path)?;
            let text = file::text(&bytes);
            let document = roxmltree::Document::parse(&text).map_err(Error::invalid)?;
            let atlas = document.root_element();
            let root = atlas.tag_name().name();
            ensure!(root == "TextureAtlas", "the root element is <{root}>, not <TextureAtlas>");

            let image = image.map_or_else(|| load_image(path, atlas.attribute("imagePath")), Ok)?;
            let elements = atlas.children().filter(|node| node.has_tag_name("SubTexture"));
            let cells =
                elements.map(|element| read_cell(element, &image)).collect::<Result<Vec<_>>>()?;
            ensure!(!cells.is_empty(), "there is no <SubTexture> element");
            Ok(Self { image, cells })
        })
    }
}

fn load_image(xml: &Path, image_path: Option<&str>) -> Result<Image> {
    let named = image_path.map(|name| file::resolve(xml, name));
    let sibling = file::sibling(xml, "png");
    Image::load(named.filter(|named| named.is_file() || !sibling.is_file()).unwrap_or(sibling))
}

fn read_cell(element: roxmltree::Node, image: &Image) -> Result<Cell> {
    let name = element.attribute("name").unwrap_or_default();
    let rotated = element.attribute("rotated").unwrap_or_default().trim().to_ascii_lowercase();
    if !matches!(rotated.as_str(), "" | "false" | "0" | "n" | "no") {
        return Err(Error::Unsupported(format!("rotated cell `{name}`; pack without rotation")));
    }
    let invalid = |cause: String| Error::Invalid(format!("cell `{name}`: {cause}"));
    let texels = |attribute: &str| {
        let value =
            element.attribute(attribute).ok_or_else(|| invalid(format!("no `{attribute}`")))?;
        // Some packers write `12.0`.
        let whole = value.trim().parse::<f64>().ok().filter(|n| *n >= 0.0 && n.fract() == 0.0);
        let fault = || invalid(format!("{attribute}=\"{value}\" is not a whole number of texels"));
        whole.map(|number| number as u32).ok_or_else(fault)
    };
    let (origin, size) = ([texels("x")?, texels("y")?], [texels("width")?, texels("height")?]);
    image.check_rectangle(origin, size).map_err(|error| invalid(error.to_string()))?;
    Ok(Cell { name: name.to_owned(), origin, size })
}
