//! The precompiled kernels, and their pipelines.

use massdraw_compute::ComputePipeline;
use massdraw_device::{Commands, Gpu};
use massdraw_memory::Buffer;
use massdraw_shader::{Bind, Bindings, Shader};

use super::Result;
use super::operands::{Count, Extent};
use super::tiles::Groups;

/// A kernel in `shaders/gpgpu`.
#[derive(Clone, Copy)]
pub(super) struct Program {
    pub name: &'static str,
    pub spirv: &'static [u8],
}

macro_rules! program {
    ($name:literal) => {
        $crate::primitives::programs::Program {
            name: $name,
            spirv: include_bytes!(concat!("../../generated/", $name, ".comp.spv")),
        }
    };
}
pub(super) use program;

type Constant = (&'static str, u32);

/// The pipelines made so far. There are few, so a list serves.
pub(super) struct Programs {
    gpu: Gpu,
    /// Stands in for a count on the GPU. Lavapipe 26 reads its address even where no thread does.
    no_count: Buffer<u32>,
    made: Vec<(&'static str, Vec<Constant>, ComputePipeline)>,
}

impl Programs {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), no_count: Buffer::zeroed(gpu, 1)?, made: Vec::new() })
    }

    /// Starts a call of `program` with these specialization constants, on `extent` elements.
    pub fn call(
        &mut self,
        program: Program,
        constants: &[Constant],
        extent: Extent,
    ) -> Result<Call> {
        let pipeline = self.pipeline(program, constants)?;
        let mut call = Call { bindings: pipeline.bindings(), pipeline };
        call.set("count.capacity", extent.capacity)?;
        match extent.count {
            Count::All => call.bind("count.source", &self.no_count)?,
            Count::Gpu(source) => call.bind("count.source", source)?.set("count.on_gpu", 1)?,
        };
        Ok(call)
    }

    fn pipeline(&mut self, program: Program, constants: &[Constant]) -> Result<ComputePipeline> {
        let found = self.made.iter().find(|it| it.0 == program.name && it.1 == constants);
        if let Some((.., pipeline)) = found {
            return Ok(pipeline.clone());
        }
        let shader = Shader::from_spirv(program.spirv)?;
        let pipeline = ComputePipeline::with_constants(&self.gpu, &shader, constants)?;
        self.made.push((program.name, constants.to_vec(), pipeline.clone()));
        Ok(pipeline)
    }
}

/// A pipeline and its arguments. It is made afresh each time, so no user's buffer is held on to.
pub(super) struct Call {
    pipeline: ComputePipeline,
    bindings: Bindings,
}

impl Call {
    pub fn bind(&mut self, name: &str, buffer: impl Bind) -> Result<&mut Self> {
        self.bindings.bind(name, buffer)?;
        Ok(self)
    }

    pub fn set(&mut self, name: &str, value: u32) -> Result<&mut Self> {
        self.bindings.set(name, value)?;
        Ok(self)
    }

    pub fn dispatch(&self, commands: &mut Commands, groups: &Groups) -> Result<()> {
        let Self { pipeline, bindings } = self;
        Ok(match groups {
            Groups::Known(groups) => pipeline.dispatch(commands, bindings, *groups),
            Groups::OnGpu(groups) => pipeline.dispatch_indirect(commands, bindings, groups),
        }?)
    }
}
