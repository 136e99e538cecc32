//! What the programs' pictures must show.

use std::collections::HashSet;
use std::io::Cursor;

use anyhow::{Context, Result, ensure};

type Pixel = [u8; 4];

const BACKGROUND: Pixel = [0, 0, 0, 255];

#[derive(PartialEq)]
pub struct Picture {
    rows: Vec<Vec<Pixel>>,
}

impl Picture {
    pub fn decode(png: &[u8]) -> Result<Self> {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the PNG is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        ensure!(frame.line_size == 4 * frame.width as usize, "the PNG is not RGBA8");
        let rows = bytes.as_chunks().0.chunks(frame.width as usize);
        Ok(Self { rows: rows.map(<[Pixel]>::to_vec).collect() })
    }

    /// Lit cubes seen from above, which reach from the camera to the horizon.
    pub fn require_a_field_of_cubes(&self) -> Result<()> {
        let pixels = self.rows.concat();
        let covered = 100 * pixels.iter().filter(|&&it| it != BACKGROUND).count() / pixels.len();
        ensure!((20..95).contains(&covered), "{covered}% of the picture is covered");
        let shades = pixels.iter().collect::<HashSet<_>>().len();
        ensure!(shades >= 3, "the picture has {shades} shades, too few for lit cubes");
        let runs = |row: usize| self.rows[row].chunk_by(PartialEq::eq).count();
        let (far, near) = (runs(self.rows.len() / 3), runs(self.rows.len() * 3 / 4));
        ensure!(far > near && near > 10, "a far row crosses {far} faces, and a near one {near}");
        Ok(())
    }

    /// So many shapes of one colour, apart from each other, across the middle.
    pub fn require_a_row_of(&self, count: usize, color: Pixel) -> Result<()> {
        let runs = self.rows[self.rows.len() / 2].chunk_by(PartialEq::eq).map(|run| run[0]);
        let shapes: Vec<_> = runs.filter(|&it| it != BACKGROUND).collect();
        ensure!(shapes == vec![color; count], "{count} shapes of {color:?} came out as {shapes:?}");
        Ok(())
    }
}
