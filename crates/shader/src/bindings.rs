use std::sync::Arc;

use ash::vk;
use massdraw_device::Recording;
use massdraw_memory::Format;

use crate::descriptors::{Descriptor, Write};
use crate::interface::Block;
use crate::{Bind, Bound, DeclarationKind, Error, Interface, Resource, Result, Uniform};

/// The values for one pipeline's buffers, textures, samplers and uniforms, set by name.
///
/// Each dispatch or draw uses the values that were set when it was recorded. Uniforms start as zero.
///
/// A sampler that is not set follows its name, as in Unity: `samplerGrass` and `sampler_Grass` are
/// those of the textures `Grass` and `_Grass`, and `my_point_clamp_sampler` is what it says.
#[derive(Clone)]
pub struct Bindings {
    interface: Arc<Interface>,
    /// One per declaration.
    resources: Vec<Option<Bound>>,
    /// One per declaration: the bytes of a uniform block, and empty otherwise.
    blocks: Vec<Vec<u8>>,
    push: Vec<u8>,
    /// The buffers whose addresses are in uniforms, by the uniform's name.
    addressed: Vec<(String, Resource)>,
}

impl Bindings {
    /// Bindings for `interface`, with nothing set.
    pub fn new(interface: &Arc<Interface>) -> Self {
        let blocks = interface.declarations.iter().map(|declaration| match &declaration.kind {
            // Hardware may fetch uniforms 16 bytes at a time, and drop a fetch that ends outside.
            DeclarationKind::Uniforms(ty) => vec![0; ty.size().next_multiple_of(16) as usize],
            _ => Vec::new(),
        });
        Self {
            interface: interface.clone(),
            resources: vec![None; interface.declarations.len()],
            blocks: blocks.collect(),
            push: vec![0; interface.push_size as usize],
            addressed: Vec::new(),
        }
    }

    /// The interface that these bindings are for.
    pub fn interface(&self) -> &Arc<Interface> {
        &self.interface
    }

    /// Sets a uniform or push constant. A field of a struct is named `light.tint`.
    pub fn set(&mut self, name: &str, value: impl Uniform) -> Result<&mut Self> {
        let Some(places) = self.interface.uniforms.get(name) else {
            return Err(Error::unknown(
                "uniform",
                name,
                self.interface.uniforms.keys().map(String::as_str),
            ));
        };
        let given = value.shape();
        if let Some((_, field)) = places.iter().find(|(_, field)| !field.shape.accepts(given)) {
            return Err(Error::WrongUniform { name: name.to_owned(), wanted: field.shape, given });
        }
        for (block, field) in places {
            let bytes = match block {
                Block::Push => &mut self.push,
                Block::Declaration(index) => &mut self.blocks[*index],
            };
            let mut offsets = field.offsets.iter();
            value.components(&mut |component| {
                if let Some(&offset) = offsets.next() {
                    bytes[offset as usize..][..component.len()].copy_from_slice(component);
                }
            });
        }
        Ok(self)
    }

    /// Sets all push constants at once, from a struct with the shader's layout and no names looked up.
    pub fn set_push_constants<T: bytemuck::Pod>(&mut self, constants: &T) -> Result<&mut Self> {
        let (shader, rust) = (self.push.len() as u32, size_of::<T>() as u32);
        if shader != rust {
            return Err(Error::WrongStride { name: "push constants".to_owned(), shader, rust });
        }
        self.push.copy_from_slice(bytemuck::bytes_of(constants));
        Ok(self)
    }

    /// Binds a buffer, texture, sampler or [`Slot`](crate::Slot).
    ///
    /// A buffer may also stand in for a whole uniform block, or give its address to a uniform of a
    /// `buffer_reference` type. An address is taken now, even from a slot.
    pub fn bind(&mut self, name: &str, resource: impl Bind) -> Result<&mut Self> {
        let (bound, declarations) = (resource.bound(), &self.interface.declarations);
        let first_named = declarations.iter().position(|it| it.name() == name);
        match first_named
            .or_else(|| declarations.iter().position(|it| it.names.iter().any(|it| it == name)))
        {
            Some(index) => {
                bound
                    .with(|it| Descriptor::new(&self.interface.device, &declarations[index], it))?;
                self.resources[index] = Some(bound);
                Ok(self)
            }
            None => self.bind_address(name, bound.with(Resource::clone)),
        }
    }

    /// The format in which the shader sees each storage texture that it uses, in the order of its
    /// declarations. `None` for one that is not set.
    pub fn storage_formats(&self) -> impl Iterator<Item = Option<Format>> {
        let used =
            self.interface.declarations.iter().zip(&self.resources).filter(|(it, _)| it.used);
        used.filter_map(|(declaration, bound)| {
            let DeclarationKind::StorageTexture { numeric, .. } = declaration.kind else {
                return None;
            };
            let format = |resource: &Resource| match resource {
                Resource::Texture(texture, _) => {
                    texture.format().without_srgb().as_numeric(numeric)
                }
                _ => None,
            };
            Some(bound.as_ref().and_then(|bound| bound.with(format)))
        })
    }

    fn bind_address(&mut self, name: &str, resource: Resource) -> Result<&mut Self> {
        let Interface { uniforms, declarations, device, .. } = &*self.interface;
        if !uniforms.get(name).is_some_and(|places| places[0].1.is_address) {
            let addresses = uniforms.iter().filter(|(_, places)| places[0].1.is_address);
            let known =
                declarations.iter().map(|it| it.name()).chain(addresses.map(|(it, _)| it.as_str()));
            return Err(Error::unknown("buffer, texture or sampler", name, known));
        }
        let Resource::Buffer { range, .. } = &resource else {
            let (name, wanted) = (name.to_owned(), "a buffer".to_owned());
            return Err(Error::WrongResource { name, wanted, given: resource.describe() });
        };
        device.require_same(range.device())?;
        self.set(name, range.address())?;
        match self.addressed.iter_mut().find(|(known, _)| known == name) {
            Some((_, held)) => *held = resource,
            None => self.addressed.push((name.to_owned(), resource)),
        }
        Ok(self)
    }

    /// The caller has checked that `recording` is of the interface's device, and keeps the interface.
    /// `pushed` is what the command buffer holds for this pipeline, and is brought up to date.
    pub(crate) fn record(
        &self,
        recording: &mut Recording,
        bind_point: vk::PipelineBindPoint,
        pushed: &mut Vec<Write>,
    ) -> Result<()> {
        let Interface { device, declarations, layout, stages, .. } = &*self.interface;
        let mut descriptors = Vec::with_capacity(declarations.len());
        for (index, declaration) in declarations.iter().enumerate().filter(|(_, it)| it.used) {
            let descriptor = match (&self.resources[index], &declaration.kind) {
                (Some(bound), _) => bound.with(|resource| {
                    resource.keep_in(recording)?;
                    Descriptor::new(device, declaration, resource)
                })?,
                (None, DeclarationKind::Uniforms(_)) => {
                    Descriptor::of_range(&massdraw_memory::stage(recording, &self.blocks[index])?)
                }
                (None, _) => match self.interface.implied_samplers[index] {
                    Some(implied) => implied.descriptor(&self.interface, &self.resources)?,
                    None => return Err(Error::Unset(declaration.name().to_owned())),
                },
            };
            descriptors.push((index as u32, declaration.kind.raw(), descriptor));
        }
        self.addressed.iter().try_for_each(|(_, resource)| resource.keep_in(recording))?;

        let changed = if *pushed == descriptors { &[][..] } else { &descriptors };
        let writes = changed.iter().map(|(binding, kind, descriptor)| {
            let write =
                vk::WriteDescriptorSet::default().dst_binding(*binding).descriptor_type(*kind);
            match descriptor {
                Descriptor::Buffer(info) => write.buffer_info(std::slice::from_ref(info)),
                Descriptor::Image(info) => write.image_info(std::slice::from_ref(info)),
            }
        });
        let (writes, commands): (Vec<_>, _) = (writes.collect(), recording.raw());
        // SAFETY: each write matches its binding in the layout, and its resource is checked and kept.
        unsafe {
            if !writes.is_empty() {
                device
                    .push_descriptor()
                    .cmd_push_descriptor_set(commands, bind_point, *layout, 0, &writes);
            }
            if !self.push.is_empty() {
                device.raw().cmd_push_constants(commands, *layout, *stages, 0, &self.push);
            }
        }
        *pushed = descriptors;
        Ok(())
    }
}
