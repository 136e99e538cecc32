use std::sync::Arc;

use ash::vk;
use massdraw_device::{Commands, Deferred, Device, Gpu};
use massdraw_memory::Buffer;
use massdraw_shader::{Bindings, Interface, Pipeline, Shader, Stage};

use crate::dispatches::{Dispatches, Groups};
use crate::{Error, Result};

/// A kernel, compiled for a device. Clones share it.
#[derive(Clone)]
pub struct ComputePipeline {
    pipeline: Arc<Pipeline>,
    group_size: [u32; 3],
}

impl ComputePipeline {
    /// Compiles a compute shader.
    pub fn new(device: &Device, shader: &Shader) -> Result<Self> {
        Self::with_constants(device, shader, &[])
    }

    /// Compiles a compute shader with 32-bit specialization constants set by name.
    pub fn with_constants(
        device: &Device,
        shader: &Shader,
        constants: &[(&str, u32)],
    ) -> Result<Self> {
        shader.require_stage(Stage::Compute)?;
        let group_size = shader.group_size_with(constants);
        check_group(device, shader, group_size)?;
        let interface = Interface::new(device, &[shader])?;
        let modules = interface.modules(constants)?;
        let constants = modules[0].specialization();
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(modules[0].info(&constants))
            .layout(interface.raw_layout());
        // SAFETY: the module and the layout are the interface's own.
        let pipeline = unsafe {
            Pipeline::create(&interface, vk::PipelineBindPoint::COMPUTE, |cache| {
                device.raw().create_compute_pipelines(cache, &[info], None)
            })
        }?;
        Ok(Self { pipeline, group_size })
    }

    /// Names the pipeline and its dispatches, for debuggers such as RenderDoc. The first name stays.
    pub fn named(self, name: impl std::fmt::Display) -> Self {
        self.pipeline.set_name(name);
        self
    }

    /// The number of threads in a group, along each axis.
    pub fn group_size(&self) -> [u32; 3] {
        self.group_size
    }

    /// What the kernel declares.
    pub fn interface(&self) -> &Arc<Interface> {
        self.pipeline.interface()
    }

    /// New bindings for this pipeline, with nothing set.
    pub fn bindings(&self) -> Bindings {
        Bindings::new(self.pipeline.interface())
    }

    /// Records a dispatch of `groups` thread groups, which sees all earlier work.
    pub fn dispatch(
        &self,
        commands: &mut Commands,
        bindings: &Bindings,
        groups: [u32; 3],
    ) -> Result<()> {
        check_groups(commands.gpu(), groups)?;
        commands.defer(|run: &mut Dispatches, recording| {
            // SAFETY: the counts are within limits.
            unsafe { run.add(recording, &self.pipeline, bindings, Groups::Direct(groups)) }
        })
    }

    /// Dispatches without [`Commands`]. It is ordered as [`Buffer::write`] is.
    pub fn dispatch_as_edit(&self, gpu: &Gpu, bindings: &Bindings, groups: [u32; 3]) -> Result<()> {
        check_groups(gpu, groups)?;
        gpu.edit(0, |recording| {
            let mut run = Dispatches::default();
            // SAFETY: the counts are within limits, and the run goes into the recording that keeps it.
            unsafe { run.add(recording, &self.pipeline, bindings, Groups::Direct(groups)) }?;
            run.record(recording);
            Ok(())
        })
    }

    /// Records a dispatch whose group counts the GPU reads from the first three of `groups`.
    ///
    /// The counts are trusted, as shader code is: they must be within the device's limits.
    pub fn dispatch_indirect(
        &self,
        commands: &mut Commands,
        bindings: &Bindings,
        groups: &Buffer<u32>,
    ) -> Result<()> {
        let groups = groups.slice(..3)?;
        let range = groups.range();
        range.require_word_aligned()?;
        commands.defer(|run: &mut Dispatches, recording| {
            range.keep_in(recording)?;
            let groups = Groups::Indirect(range.raw(), range.offset());
            // SAFETY: the arguments are aligned, in bounds and kept.
            unsafe { run.add(recording, &self.pipeline, bindings, groups) }
        })
    }
}

fn check_groups(device: &Device, groups: [u32; 3]) -> Result<()> {
    let what = || "the number of groups along an axis".to_owned();
    let mut axes = groups.into_iter().zip(device.limits().core.max_compute_work_group_count);
    axes.try_for_each(|(count, limit)| Error::check_limit(what, count.into(), limit))
}

fn check_group(device: &Device, shader: &Shader, size: [u32; 3]) -> Result<()> {
    let limits = &device.limits().core;
    if size.contains(&0) {
        return Err(Error::BadSpirv(format!("its groups of {size:?} threads are empty")));
    }
    let check = |what: &str, size, limit| Error::check_limit(|| what.to_owned(), size, limit);
    for (threads, limit) in size.into_iter().zip(limits.max_compute_work_group_size) {
        check("a group's size along an axis", threads.into(), limit)?;
    }
    let threads = size.into_iter().map(u64::from).product();
    check("the number of threads in a group", threads, limits.max_compute_work_group_invocations)?;
    check(
        "the size of group-shared memory in bytes",
        shader.shared_bytes(),
        limits.max_compute_shared_memory_size,
    )
}
