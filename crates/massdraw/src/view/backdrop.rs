//! Drawing into another renderer's colour and depth.
//!
//! Its depth starts the visibility buffer, so it hides instances and culls them too. The view's
//! picture is then blended over its colour, and the view's depth is written into its own.

use massdraw_draw::{Compare, Depth, Pass, PassCounts, Target};
use massdraw_memory::Shape;
use massdraw_shader::{Resource, Slot};

use super::recorder::Recorder;
use super::{View, extent};
use crate::error::require;
use crate::programs::{BuiltIn, Graphics, GraphicsKey};
use crate::{Blend, Camera, Commands, Result, Scene, Texture};

/// What another renderer has drawn, for [`View::render_onto`].
#[derive(Clone, Copy)]
pub struct Backdrop<'a> {
    /// Its colour, in any format that can be blended into. It receives linear colours.
    pub color: &'a Texture,
    /// Its depth, of the same size, drawn with the same near and far planes as the camera's.
    pub depth: &'a Texture,
    /// Which end of its depth is near.
    pub direction: DepthDirection,
}

/// Which end of a depth image's range is near.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DepthDirection {
    /// 0 at the near plane and 1 at the far one.
    Forward,
    /// 1 at the near plane and 0 at the far one.
    Reversed,
}

impl View {
    /// Records a frame into what another renderer has drawn, tested against its depth. What is
    /// opaque writes that depth too, so the other renderer can go on drawing.
    ///
    /// The view takes the backdrop's size, and uses its own picture on the way.
    pub fn render_onto(
        &mut self,
        commands: &mut Commands,
        scene: &Scene,
        camera: &Camera,
        backdrop: Backdrop<'_>,
    ) -> Result<()> {
        let Backdrop { color, depth, .. } = backdrop;
        require(
            color.shape() == Shape::Flat
                && depth.shape() == Shape::Flat
                && color.size() == depth.size(),
            "a backdrop's colour and depth must be flat textures of one size",
        )?;
        require(depth.format().is_depth(), "a backdrop's depth must have a depth format")?;
        require(color.raw() != self.picture.raw(), "a view cannot draw onto its own picture")?;
        self.resize(extent(color))?;
        self.record(commands, scene, camera, super::Destination::Onto(backdrop))
    }
}

impl Backdrop<'_> {
    /// Writes its depth into the keys.
    pub(super) fn seed(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        let kernel = recorder.scene.kernel(BuiltIn::Seed)?;
        let depth = Slot::new(Resource::Texture(self.depth.clone(), None));
        kernel.bindings.set("reversed", self.is_reversed())?.bind("their_depth", &depth)?;
        let recorded = kernel.run_2d(recorder.commands, recorder.frame.size);
        // The scene's pipeline must not keep hold of another renderer's image.
        depth.set(Resource::NoTexture);
        recorded
    }

    /// Takes the colour of a view's `picture`.
    pub(super) fn receive_color(
        &self,
        recorder: &mut Recorder<'_>,
        picture: &Texture,
    ) -> Result<()> {
        let graphics = recorder.scene.graphics(GraphicsKey {
            color: Some(self.color.format()),
            blend: Some(Blend::PREMULTIPLIED),
            ..GraphicsKey::full_screen(BuiltIn::OntoColor)
        })?;
        graphics.bindings.bind("picture", picture)?;
        recorder.counts += cover(recorder.commands, graphics, Some(self.color), None)?;
        Ok(())
    }

    /// Takes the depth of the keys, and of `hardware_depth`.
    pub(super) fn receive_depth(
        &self,
        recorder: &mut Recorder<'_>,
        hardware_depth: Option<&Texture>,
    ) -> Result<()> {
        let compare = if self.is_reversed() { Compare::Greater } else { Compare::Less };
        let graphics = recorder.scene.graphics(GraphicsKey {
            depth: Some(Depth { compare, write: true }),
            depth_format: Some(self.depth.format()),
            ..GraphicsKey::full_screen(BuiltIn::OntoDepth)
        })?;
        let depth =
            hardware_depth.map_or(Resource::NoTexture, |it| Resource::Texture(it.clone(), None));
        graphics.bindings.bind("hardware_depth", Slot::new(depth))?;
        graphics
            .bindings
            .set("target_size", glam::UVec2::from(extent(self.depth)))?
            .set("reversed", self.is_reversed())?;
        recorder.counts += cover(recorder.commands, graphics, None, Some(self.depth))?;
        recorder.lap("backdrop")
    }

    fn is_reversed(&self) -> bool {
        self.direction == DepthDirection::Reversed
    }
}

fn cover(
    commands: &mut Commands,
    graphics: &Graphics,
    color: Option<&Texture>,
    depth: Option<&Texture>,
) -> Result<PassCounts> {
    Ok(Pass::record(commands, color.map(Target::keep), depth.map(Target::keep), |pass| {
        pass.bind(&graphics.pipeline, &graphics.bindings)?;
        pass.draw(0..3, 0..1)
    })?)
}
