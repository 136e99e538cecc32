//! Samplers that need no setting, because their names say what they are.

use massdraw_memory::{Filter, Numeric, Sampler, SamplerDesc, Wrap};

use crate::descriptors::{Descriptor, sampler_for};
use crate::{Bound, Declaration, DeclarationKind, Error, Interface, Resource, Result};

#[derive(Debug, Clone, Copy)]
pub(crate) enum ImpliedSampler {
    /// That of the texture with this index among the declarations.
    OfTexture(usize, Numeric),
    Named(SamplerDesc),
}

impl ImpliedSampler {
    pub fn of(sampler: &Declaration, all: &[Declaration]) -> Option<Self> {
        if sampler.kind != DeclarationKind::Sampler {
            return None;
        }
        let owner = sampler.name().strip_prefix("sampler");
        let of_texture = all.iter().enumerate().find_map(|(index, it)| match it.kind {
            DeclarationKind::Texture { numeric, .. } if Some(it.name()) == owner => {
                Some(Self::OfTexture(index, numeric))
            }
            _ => None,
        });
        of_texture.or_else(|| mode(&sampler.name().to_ascii_lowercase()).map(Self::Named))
    }

    pub fn descriptor(
        self,
        interface: &Interface,
        resources: &[Option<Bound>],
    ) -> Result<Descriptor> {
        let raw = match self {
            Self::Named(desc) => Sampler::new(&interface.device, desc)?.raw(),
            Self::OfTexture(index, numeric) => {
                let unset = || Error::Unset(interface.declarations[index].name().to_owned());
                resources[index].as_ref().ok_or_else(unset)?.with(|resource| match resource {
                    Resource::Texture(texture, sampler) => {
                        interface.device.require_same(texture.gpu())?;
                        sampler_for(texture, sampler.as_ref(), numeric)
                    }
                    _ => Err(unset()),
                })?
            }
        };
        Ok(Descriptor::of_sampler(raw))
    }
}

/// Reads a filter and wrap modes from a name such as `linear_clampu_repeatv`.
fn mode(name: &str) -> Option<SamplerDesc> {
    if name.contains("mirroronce") || name.contains("compare") {
        return None;
    }
    let filters = [
        ("trilinear", Filter::Linear, Filter::Linear),
        ("linear", Filter::Linear, Filter::Nearest),
        ("point", Filter::Nearest, Filter::Nearest),
    ];
    let (_, filter, mip_filter) = filters.into_iter().find(|(word, ..)| name.contains(word))?;

    let (mut by_axis, mut for_all, mut any) = ([None; 3], None, None);
    for (word, wrap) in [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)]
    {
        for after in name.split(word).skip(1) {
            let axes = after.chars().map_while(|letter| "uvw".find(letter));
            for_all = if axes.clone().count() == 0 { Some(wrap) } else { for_all };
            axes.for_each(|axis| by_axis[axis] = Some(wrap));
            any = Some(wrap);
        }
    }
    let otherwise = for_all.or(any)?;
    Some(SamplerDesc { filter, mip_filter, wrap: by_axis.map(|wrap| wrap.unwrap_or(otherwise)) })
}
