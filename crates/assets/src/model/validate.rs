//! Checks of a model that was made by hand.

use super::{Model, Part};
use crate::error::{Result, ensure};
use crate::{Animation, limits};

impl Model {
    /// Checks every mesh and clip, that all indices of materials, images and joints are in range,
    /// and that the levels' errors do not fall. A loaded model passes.
    pub fn validate(&self) -> Result<()> {
        self.animation.iter().try_for_each(Animation::validate)?;
        let images = self.images.len();
        for (index, material) in self.materials.iter().enumerate() {
            for image in material.textures().map(|texture| texture.image) {
                ensure!(
                    image < images,
                    "material {index} uses image {image}, but there are {images}"
                );
            }
        }
        self.validate_parts(&self.parts)?;

        limits::check(self.lods.len(), limits::LODS, "levels of detail")?;
        let mut least = 0.0;
        for (index, lod) in self.lods.iter().enumerate() {
            self.validate_parts(&lod.parts)
                .map_err(|error| error.at(format_args!("LOD {index}")))?;
            let error = lod.error;
            ensure!(
                error.is_finite() && error >= least,
                "LOD {index} has an error of {error}, which must be finite and at least {least}"
            );
            least = error;
        }
        Ok(())
    }

    fn validate_parts(&self, parts: &[Part]) -> Result<()> {
        let materials = self.materials.len();
        let joints = self.animation.as_ref().map_or(0, |animation| animation.joints);
        for (index, Part { mesh, material }) in parts.iter().enumerate() {
            mesh.validate().map_err(|error| error.at(format_args!("part {index}")))?;
            ensure!(
                *material < materials,
                "part {index} uses material {material}, but there are {materials}"
            );
            if let Some(&joint) = mesh.joints.as_flattened().iter().max() {
                ensure!(
                    u32::from(joint) < joints,
                    "part {index} uses joint {joint}, but there are {joints}"
                );
            }
        }
        Ok(())
    }
}
