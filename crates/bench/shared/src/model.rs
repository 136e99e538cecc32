//! A landscape's models as the benchmark hands them to a peer, so that both draw the same triangles
//! and have the same levels of detail.

use serde_derive::{Deserialize, Serialize};

/// A model as one mesh with one texture, which is the fastest form for a peer.
#[derive(Serialize, Deserialize)]
pub struct Model {
    /// From the finest to the coarsest.
    pub levels: Vec<Level>,
    /// The size of the texture's first mip level.
    pub texture_size: [u32; 2],
    /// Each mip level's texels, in sRGB with alpha.
    pub mips: Vec<Vec<u8>>,
    /// None if the model is rigid.
    pub clips: Vec<Clip>,
}

/// A level of detail. An attribute that the model lacks is empty.
#[derive(Default, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the attributes are glTF's")]
pub struct Level {
    /// How far it strays from the full model, in the model's units.
    pub error: f32,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

/// A motion that loops.
#[derive(Serialize, Deserialize)]
pub struct Clip {
    /// In seconds, from the first frame to the last.
    pub duration: f32,
    /// For each frame and joint, the columns of the 3x4 matrix that moves a stored vertex.
    pub frames: Vec<Vec<[f32; 12]>>,
}
