use std::collections::HashMap;
use std::sync::Arc;

use massdraw_memory::{Numeric, Shape};

use crate::{Error, Result, Type, load, reflect};

/// The pipeline stage that a shader is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A kernel.
    Compute,
    /// Runs once per vertex.
    Vertex,
    /// Runs once per covered pixel.
    Fragment,
}

/// A SPIR-V module with one entry point, and what it declares. Clones share it.
///
/// Shader code is trusted: it must be valid for Vulkan, and stay within what its addresses point to.
#[derive(Debug, Clone)]
pub struct Shader(pub(crate) Arc<Reflected>);

#[derive(Debug)]
pub(crate) struct Reflected {
    pub module: rspirv::dr::Module,
    /// Of the binary that was read.
    pub hash: blake3::Hash,
    pub stage: Stage,
    pub entry: String,
    pub group_size: [GroupAxis; 3],
    pub shared_bytes: u64,
    /// Of the largest variable that each thread has for itself.
    pub private_bytes: u64,
    pub has_inputs: bool,
    pub declarations: Vec<Declaration>,
    pub push_constants: Option<Type>,
    pub constants: Vec<(String, u32)>,
    pub structs: HashMap<String, Type>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct GroupAxis {
    pub threads: u32,
    /// The id of the specialization constant that can replace `threads`.
    pub constant: Option<u32>,
}

/// A buffer, uniform block, texture or sampler that a shader declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Declaration {
    /// The names that it answers to: the variable's, the block's, and a lone member's.
    pub names: Vec<String>,
    /// What it is.
    pub kind: DeclarationKind,
    /// Whether the entry point can reach it. One that it cannot reach need not be set.
    pub used: bool,
    /// Whether it is a buffer or storage texture that is not declared read-only.
    pub(crate) writable: bool,
    pub(crate) variable: u32,
}

impl Declaration {
    /// The first of its names.
    pub fn name(&self) -> &str {
        &self.names[0]
    }
}

/// The kinds of [`Declaration`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DeclarationKind {
    /// A storage buffer, with the type of its block.
    Buffer(Type),
    /// A block of uniforms.
    Uniforms(Type),
    /// A texture that is sampled or fetched.
    Texture {
        /// How its texels are arranged.
        shape: Shape,
        /// The kind of number that it gives.
        numeric: Numeric,
        /// Whether it carries its own sampler, as GLSL's `sampler2D` does.
        with_sampler: bool,
    },
    /// A texture that is written, or read and written.
    StorageTexture {
        /// How its texels are arranged.
        shape: Shape,
        /// The kind of number that it holds.
        numeric: Numeric,
    },
    /// A sampler.
    Sampler,
}

impl Shader {
    /// Reads a SPIR-V binary that still has its names. Of several entry points, the first counts.
    pub fn from_spirv(bytes: &[u8]) -> Result<Self> {
        if !ends_with_an_instruction(bytes) {
            return Err(Error::BadSpirv("it is cut short, or another kind of file".to_owned()));
        }
        let module = load::module(bytes).map_err(|error| Error::BadSpirv(error.to_string()))?;
        reflect::reflect(module, blake3::hash(bytes))
            .map(|reflected| Self(Arc::new(reflected)))
            .map_err(Error::BadSpirv)
    }

    /// The stage that the shader is for.
    pub fn stage(&self) -> Stage {
        self.0.stage
    }

    /// The name of the entry point.
    pub fn entry_name(&self) -> &str {
        &self.0.entry
    }

    /// Whether it reads inputs other than built-in ones: attributes, if it is a vertex shader.
    pub fn has_inputs(&self) -> bool {
        self.0.has_inputs
    }

    /// Fails unless the shader is for `wanted`.
    pub fn require_stage(&self, wanted: Stage) -> Result<()> {
        if self.stage() == wanted {
            Ok(())
        } else {
            Err(Error::WrongStage { wanted, given: self.stage() })
        }
    }

    /// The number of threads in a kernel's group, along each axis.
    pub fn group_size(&self) -> [u32; 3] {
        self.group_size_with(&[])
    }

    /// Like [`group_size`](Self::group_size), with these specialization constants set.
    pub fn group_size_with(&self, constants: &[(&str, u32)]) -> [u32; 3] {
        self.0.group_size.map(|axis| {
            let mut names = self.0.constants.iter().filter(|(_, id)| Some(*id) == axis.constant);
            let given = names.find_map(|(name, _)| constants.iter().find(|it| it.0 == name));
            given.map_or(axis.threads, |it| it.1)
        })
    }

    /// The least group-shared memory that a kernel needs, in bytes.
    pub fn shared_bytes(&self) -> u64 {
        self.0.shared_bytes
    }

    /// Whether the shader declares a specialization constant of this name.
    pub fn has_constant(&self, name: &str) -> bool {
        self.0.constants.iter().any(|(known, _)| known == name)
    }

    /// The resources that the shader declares.
    pub fn declarations(&self) -> &[Declaration] {
        &self.0.declarations
    }

    /// The layout of a struct or block that lives in a buffer, by its name in the source.
    pub fn struct_layout(&self, name: &str) -> Option<&Type> {
        self.0.structs.get(name)
    }
}

/// rspirv panics on an instruction that runs past the end.
fn ends_with_an_instruction(bytes: &[u8]) -> bool {
    const HEADER_BYTES: usize = 20;
    let mut next = HEADER_BYTES;
    while let Some(&[_, _, low, high]) = bytes.get(next..next + 4) {
        next += 4 * usize::from(u16::from_le_bytes([low, high]).max(1));
    }
    next == bytes.len()
}
