//! Turns a run of pipelines and their values into the fewest Vulkan calls.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use massdraw_device::Recording;
use smallvec::SmallVec;

use crate::descriptors::Descriptor;
use crate::{Bindings, Error, Pipeline, Result};

/// What a run of dispatches or draws binds. Each notes only what differs from the one before.
#[derive(Default)]
pub struct Binds {
    pipelines: Vec<Arc<Pipeline>>,
    /// Each with its binding.
    descriptors: Vec<(usize, Descriptor)>,
    push: Vec<u8>,
    /// What the last of `pipelines` has at each binding. Empty if it must be bound again.
    held: Vec<Option<Descriptor>>,
}

/// One entry in [`Binds`].
pub struct NotedBind {
    pipeline: usize,
    is_new: bool,
    descriptors: Range<usize>,
    push: Range<usize>,
}

impl NotedBind {
    /// Whether its pipeline differs from the one before.
    pub fn is_new_pipeline(&self) -> bool {
        self.is_new
    }
}

impl Binds {
    /// Notes `pipeline` and the present values of `bindings`. `keeper` keeps all that they use.
    pub fn note(
        &mut self,
        keeper: &mut Recording,
        pipeline: &Arc<Pipeline>,
        bindings: &Bindings,
    ) -> Result<NotedBind> {
        let interface = pipeline.interface();
        keeper.device().require_same(&interface.device)?;
        if !Arc::ptr_eq(bindings.interface(), interface) {
            return Err(Error::WrongInterface);
        }
        // It stays empty on failure, since this bind is then never recorded.
        let mut held = std::mem::take(&mut self.held);
        let is_last = self.pipelines.last().is_some_and(|last| Arc::ptr_eq(last, pipeline));
        let is_new = held.is_empty() || !is_last;
        if is_new {
            keeper.keep(pipeline.clone());
            self.pipelines.push(pipeline.clone());
            held.clear();
            held.resize(interface.declarations.len().max(1), None);
        }
        let (first_descriptor, first_byte) = (self.descriptors.len(), self.push.len());
        for (binding, _) in interface.declarations.iter().enumerate().filter(|(_, it)| it.used) {
            let descriptor = bindings.descriptor(binding, keeper, held[binding])?;
            if held[binding].replace(descriptor) != Some(descriptor) {
                self.descriptors.push((binding, descriptor));
            }
        }
        self.push.extend_from_slice(bindings.push_constants(keeper)?);
        self.held = held;
        Ok(NotedBind {
            pipeline: self.pipelines.len() - 1,
            is_new,
            descriptors: first_descriptor..self.descriptors.len(),
            push: first_byte..self.push.len(),
        })
    }

    /// The pipeline of `bind`.
    pub fn pipeline(&self, bind: &NotedBind) -> &Pipeline {
        &self.pipelines[bind.pipeline]
    }

    /// Records `bind`.
    ///
    /// # Safety
    ///
    /// The binds noted before it were recorded into `recording`, in order and with no others among
    /// them. Each one's keeper is of the same commands as `recording`.
    pub unsafe fn record(&self, recording: &mut Recording, bind: &NotedBind) {
        let pipeline = self.pipeline(bind);
        let (interface, point, raw) = (pipeline.interface(), pipeline.bind_point, recording.raw());
        let (device, layout) = (&interface.device, interface.layout);
        let writes =
            self.descriptors[bind.descriptors.clone()].iter().map(|(binding, descriptor)| {
                let write = vk::WriteDescriptorSet::default()
                    .dst_binding(*binding as u32)
                    .descriptor_type(interface.declarations[*binding].kind.raw());
                match descriptor {
                    Descriptor::Buffer(info) => write.buffer_info(std::slice::from_ref(info)),
                    Descriptor::Image(info) => write.image_info(std::slice::from_ref(info)),
                }
            });
        let (writes, push) = (writes.collect::<SmallVec<[_; 16]>>(), &self.push[bind.push.clone()]);
        // SAFETY: each write matches its binding in the layout, and its resource is checked and kept.
        unsafe {
            if bind.is_new {
                device.raw().cmd_bind_pipeline(raw, point, pipeline.raw);
            }
            if !writes.is_empty() {
                device.push_descriptor().cmd_push_descriptor_set(raw, point, layout, 0, &writes);
            }
            if !push.is_empty() {
                device.raw().cmd_push_constants(raw, layout, interface.stages, 0, push);
            }
        }
    }

    /// Starts a new run, which assumes that nothing is bound.
    pub fn clear(&mut self) {
        self.pipelines.clear();
        self.descriptors.clear();
        self.push.clear();
        self.held.clear();
    }
}
