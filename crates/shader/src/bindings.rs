use std::sync::Arc;

use massdraw_device::Recording;
use massdraw_memory::{BufferRange, Format};
use smallvec::SmallVec;

use crate::descriptors::Descriptor;
use crate::interface::Block;
use crate::uniform::Field;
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
    /// One per declaration: the descriptor of a resource that is not in a slot, and so cannot change.
    fixed: Vec<Option<Descriptor>>,
    values: Values,
    /// The buffers whose addresses are in uniforms, each with where its uniform is in the interface.
    addressed: SmallVec<[(usize, BufferRange); 8]>,
}

/// The bytes of the uniforms.
#[derive(Clone)]
struct Values {
    /// One per declaration: the bytes of a uniform block, and empty otherwise.
    blocks: Vec<Vec<u8>>,
    push: Vec<u8>,
}

impl Values {
    fn set(&mut self, name: &str, places: &[(Block, Field)], value: impl Uniform) -> Result<()> {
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
        Ok(())
    }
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
            fixed: vec![None; interface.declarations.len()],
            values: Values {
                blocks: blocks.collect(),
                push: vec![0; interface.push_size as usize],
            },
            addressed: SmallVec::new(),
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
        self.values.set(name, places, value)?;
        Ok(self)
    }

    /// Sets all push constants at once, from a struct with the shader's layout and no names looked up.
    pub fn set_push_constants<T: bytemuck::Pod>(&mut self, constants: &T) -> Result<&mut Self> {
        let (shader, rust) = (self.values.push.len() as u32, size_of::<T>() as u32);
        if shader != rust {
            return Err(Error::WrongStride { name: "push constants".to_owned(), shader, rust });
        }
        self.values.push.copy_from_slice(bytemuck::bytes_of(constants));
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
                let descriptor = bound
                    .with(|it| Descriptor::new(&self.interface.device, &declarations[index], it))?;
                self.fixed[index] = matches!(bound, Bound::Fixed(_)).then_some(descriptor);
                self.resources[index] = Some(bound);
                Ok(self)
            }
            None => self.bind_address(name, bound.into_resource()),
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
        let Some(places) = uniforms.get(name).filter(|places| places[0].1.is_address) else {
            let addresses = uniforms.iter().filter(|(_, places)| places[0].1.is_address);
            let known =
                declarations.iter().map(|it| it.name()).chain(addresses.map(|(it, _)| it.as_str()));
            return Err(Error::unknown("buffer, texture or sampler", name, known));
        };
        let Resource::Buffer { range, .. } = resource else {
            let (name, wanted) = (name.to_owned(), "a buffer".to_owned());
            return Err(Error::WrongResource { name, wanted, given: resource.describe() });
        };
        device.require_same(range.device())?;
        self.values.set(name, places, range.address())?;
        let uniform = places.as_ptr().addr();
        match self.addressed.iter_mut().find(|(known, _)| *known == uniform) {
            Some((_, held)) => *held = range,
            None => self.addressed.push((uniform, range)),
        }
        Ok(self)
    }

    /// The descriptor for a declaration. `recording` keeps its resource, unless the descriptor is
    /// `held`: one whose resource is kept already, so that its handles cannot have been reused.
    pub(crate) fn descriptor(
        &self,
        index: usize,
        recording: &mut Recording,
        held: Option<Descriptor>,
    ) -> Result<Descriptor> {
        let Interface { device, declarations, implied_samplers, .. } = &*self.interface;
        match (&self.resources[index], &declarations[index].kind) {
            (Some(bound), _) => bound.with(|resource| {
                let describe = || Descriptor::new(device, &declarations[index], resource);
                let descriptor = self.fixed[index].map_or_else(describe, Ok)?;
                if held != Some(descriptor) {
                    resource.keep_in(recording)?;
                }
                Ok(descriptor)
            }),
            (None, DeclarationKind::Uniforms(_)) => Ok(Descriptor::of_range(
                &massdraw_memory::stage(recording, &self.values.blocks[index])?,
            )),
            (None, _) => match implied_samplers[index] {
                Some(implied) => implied.descriptor(&self.interface, &self.resources),
                None => Err(Error::Unset(declarations[index].name().to_owned())),
            },
        }
    }

    /// The push constants. `recording` keeps the buffers whose addresses are among the uniforms.
    pub(crate) fn push_constants(&self, recording: &mut Recording) -> Result<&[u8]> {
        self.addressed.iter().try_for_each(|(_, range)| range.keep_in(recording))?;
        Ok(&self.values.push)
    }
}
