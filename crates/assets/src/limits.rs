//! The largest inputs that are read. A size that a file declares is checked against these before
//! memory is taken for it.

use crate::error::{Error, Result};

/// Bytes in one file.
pub const FILE_BYTES: usize = 1 << 30;
/// Texels along either edge of an image.
pub const IMAGE_EDGE: usize = 1 << 14;
/// Bytes in a model's decoded images, and again in its buffers and decoded accessors.
pub const MODEL_BYTES: usize = 1 << 31;
/// Vertices in a model, once every node and instance is placed.
pub const VERTICES: usize = 1 << 25;
/// Triangles in a model, once every node and instance is placed.
pub const TRIANGLES: usize = 1 << 26;
/// Meshes placed by the nodes and instances of a glTF scene, and again their primitives.
pub const PLACEMENTS: usize = 1 << 22;
/// Material libraries that an OBJ file names. Each that is missing costs a search of its folder.
pub const LIBRARIES: usize = 1 << 12;
/// Corners of one concave OBJ polygon, whose triangulation can take quadratic time.
pub const CONCAVE_CORNERS: usize = 1 << 14;
/// Triangles that meet in one place. Reordering and simplifying them takes quadratic time, so a mesh
/// with more, or with several places that cost as much together, is drawn as it is. It is no error.
pub const CROWDING: usize = 1 << 14;
/// Levels of detail, besides the full model.
pub const LODS: usize = 7;
/// Joints in a model.
pub const JOINTS: usize = 1 << 12;
/// Frames in one clip: 36 minutes, at the 30 a second that files are baked at.
pub const FRAMES: usize = 1 << 16;
/// Frames times joints, over all of a model's clips.
pub const MATRICES: usize = 1 << 22;
/// The work of baking a file's clips: their keys, and each frame's channels and nodes.
pub const SAMPLES: usize = 1 << 25;

pub(crate) fn check(size: usize, limit: usize, unit: &'static str) -> Result<()> {
    if size > limit {
        return Err(Error::TooLarge { size, unit, limit });
    }
    Ok(())
}

/// A running total that may not pass a limit.
pub(crate) struct Budget {
    spent: usize,
    limit: usize,
    unit: &'static str,
}

impl Budget {
    pub(crate) fn new(limit: usize, unit: &'static str) -> Self {
        Self { spent: 0, limit, unit }
    }

    pub(crate) fn spend(&mut self, amount: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        check(self.spent, self.limit, self.unit)
    }
}
