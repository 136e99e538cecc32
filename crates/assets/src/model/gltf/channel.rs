//! Key frames of one property of one node.

use std::rc::Rc;

use glam::{Affine3A, Quat, Vec3, Vec4};
use gltf::Node;
use gltf::accessor::Dimensions;
use gltf::animation::{Interpolation, Property};

use super::accessors::Accessors;
use crate::error::{Result, ensure};

/// A node's transform, in the parts that channels set.
#[derive(Clone, Copy)]
pub(super) struct Properties {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Properties {
    pub(super) fn of(node: &Node) -> Self {
        let (translation, rotation, scale) = node.transform().decomposed();
        Self {
            translation: translation.into(),
            rotation: Quat::from_array(rotation),
            scale: scale.into(),
        }
    }

    pub(super) fn transform(&self) -> Affine3A {
        let rotation = as_rotation(self.rotation.into());
        Affine3A::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }
}

pub(super) struct Channel {
    pub(super) node: usize,
    property: Property,
    interpolation: Interpolation,
    /// In `x`. There is at least one.
    times: Rc<[Vec4]>,
    /// A spline has three for each time: the tangent in, the value and the tangent out.
    values: Rc<[Vec4]>,
}

impl Channel {
    pub(super) fn read(
        channel: &gltf::animation::Channel,
        accessors: &mut Accessors,
    ) -> Result<Self> {
        let (sampler, target) = (channel.sampler(), channel.target());
        let (property, interpolation) = (target.property(), sampler.interpolation());
        let shape =
            if property == Property::Rotation { Dimensions::Vec4 } else { Dimensions::Vec3 };
        let times = accessors.vectors(&sampler.input(), &[Dimensions::Scalar])?;
        let values = accessors.vectors(&sampler.output(), &[shape])?;

        let (keys, given) = (times.len(), values.len());
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        ensure!(
            keys > 0 && given == keys * per_key,
            "{given} values for {keys} {interpolation:?} keys"
        );
        ensure!(
            times.iter().all(|time| time.is_finite()) && times.is_sorted_by_key(|time| time.x),
            "the times of the keys must be finite, and rise"
        );
        Ok(Self { node: target.node().index(), property, interpolation, times, values })
    }

    pub(super) fn keys(&self) -> usize {
        self.times.len()
    }

    /// The time of the last key.
    pub(super) fn end(&self) -> f32 {
        self.times[self.keys() - 1].x
    }

    pub(super) fn apply(&self, time: f32, properties: &mut Properties) {
        let value = self.sample(time);
        match self.property {
            Property::Translation => properties.translation = value.truncate(),
            Property::Rotation => properties.rotation = Quat::from_vec4(value),
            Property::Scale => properties.scale = value.truncate(),
            Property::MorphTargetWeights => {}
        }
    }

    /// Follows appendix C of the glTF specification. The first and the last value hold beyond them.
    fn sample(&self, time: f32) -> Vec4 {
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if is_spline { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|key| key.x <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.keys() {
            return value(last);
        }
        let span = self.times[next].x - self.times[last].x;
        let (from, to, t) = (value(last), value(next), (time - self.times[last].x) / span);
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                as_rotation(from).slerp(as_rotation(to), t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * last + 2], self.values[3 * next]);
                let bend = (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t));
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }
}

/// Splines, and rounding to bytes or shorts, leave a rotation off unit length.
pub(super) fn as_rotation(vector: Vec4) -> Quat {
    Quat::from_vec4(vector.normalize_or(Vec4::W))
}
