//! The built-in instance types. `shaders/massdraw/include/instances.inc` reads the same layouts.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec2, Vec3};

use crate::{Field, Layout, TextureId};

/// A struct that a scene can store and draw. Implement it for your own with
/// [`instance_layout!`](crate::instance_layout), or by hand.
pub trait Instance: Pod + Send + Sync {
    /// Where its fields are.
    const LAYOUT: Layout;
}

/// Implements [`Instance`] for a struct, by naming the [`Field`] that each member is.
///
/// ```
/// use massdraw::bytemuck::{Pod, Zeroable};
/// use massdraw::{Color, glam::Vec3};
///
/// #[derive(Clone, Copy, Pod, Zeroable)]
/// #[bytemuck(crate = "massdraw::bytemuck")]
/// #[repr(C)]
/// struct Ember { position: Vec3, color: Color, heat: [f32; 2] }
/// massdraw::instance_layout!(Ember { position: Position, color: Color, heat: Custom(2) });
/// ```
#[macro_export]
macro_rules! instance_layout {
    ($name:ty { $($member:ident: $field:ident $(($words:expr))?),* $(,)? }) => {
        impl $crate::Instance for $name {
            const LAYOUT: $crate::Layout = $crate::Layout::of::<Self>()
                $(.with($crate::Field::$field $(($words))?, ::std::mem::offset_of!(Self, $member)))*;
        }
    };
}

impl Instance for Vec3 {
    const LAYOUT: Layout = Layout::of::<Self>().with(Field::Position, 0);
}

/// Red, green and blue in sRGB, as colour pickers give them, and alpha.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// The tint that changes nothing.
    pub const WHITE: Self = Self([255; 4]);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// An opaque colour from a linear one, which is clamped to 0..1.
    pub fn from_linear(linear: Vec3) -> Self {
        let [red, green, blue] = linear.to_array().map(massdraw_assets::srgb_byte);
        Self::rgb(red, green, blue)
    }
}

/// A position and one scale: 16 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Scaled {
    /// Where the instance is.
    pub position: Vec3,
    /// Its scale along every axis.
    pub scale: f32,
}
instance_layout!(Scaled { position: Position, scale: UniformScale });

/// A position, one scale and a rotation: 32 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Pose {
    /// Where the instance is.
    pub position: Vec3,
    /// Its scale along every axis.
    pub scale: f32,
    /// A quaternion, xyzw. A `Quat` would pad the structs that hold this one.
    pub rotation: [f32; 4],
}
instance_layout!(Pose { position: Position, scale: UniformScale, rotation: Rotation });

impl Pose {
    /// Scales, then rotates, then moves to `position`.
    pub fn new(position: Vec3, rotation: Quat, scale: f32) -> Self {
        Self { position, scale, rotation: rotation.to_array() }
    }
}

/// A position, a rotation and a scale per axis: 40 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// Where the instance is.
    pub position: Vec3,
    /// A quaternion, xyzw.
    pub rotation: [f32; 4],
    /// Its scale along each of its own axes. A negative one mirrors.
    pub scale: Vec3,
}
instance_layout!(Transform { position: Position, rotation: Rotation, scale: Scale });

impl Transform {
    /// Scales, then rotates, then moves to `position`.
    pub fn new(position: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self { position, rotation: rotation.to_array(), scale }
    }
}

/// Any affine transform, shear included: 48 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Affine {
    /// The first three rows of the matrix.
    pub rows: [[f32; 4]; 3],
}
instance_layout!(Affine { rows: Affine });

impl From<Mat4> for Affine {
    fn from(matrix: Mat4) -> Self {
        Self { rows: [0, 1, 2].map(|row| matrix.row(row).to_array()) }
    }
}

/// A quad in the xy plane, for 2D: 48 bytes. Draw it as [`ModelId::QUAD`](crate::ModelId::QUAD).
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sprite {
    /// Where its pivot is.
    pub position: Vec2,
    /// Its width and height. A negative one flips it around the pivot.
    pub size: Vec2,
    /// The point that it turns around, from (0, 0) at its bottom left to (1, 1).
    pub pivot: Vec2,
    /// Radians, counter-clockwise.
    pub angle: f32,
    /// Its picture.
    pub cell: TextureId,
    /// Its tint.
    pub color: Color,
    /// 0 keeps the picture's colour, and 1 makes it grey.
    pub greyscale: f32,
    /// A higher layer covers a lower one, in a batch that has an [`Order`](crate::Order).
    pub layer: i32,
    /// Within a layer, a higher key covers a lower one.
    pub key: f32,
}
instance_layout!(Sprite {
    position: Position2d,
    size: Size2d,
    pivot: Pivot,
    angle: Angle,
    cell: Cell,
    color: Color,
    greyscale: Greyscale,
    layer: Layer,
    key: SortKey,
});

impl Sprite {
    /// An upright, untinted sprite that is centred on `position`.
    pub fn new(cell: TextureId, position: Vec2, size: Vec2) -> Self {
        Self {
            position,
            size,
            pivot: Vec2::splat(0.5),
            cell,
            color: Color::WHITE,
            ..Self::zeroed()
        }
    }

    /// Flips it left to right, top to bottom, or both.
    #[must_use]
    pub fn flipped(self, x: bool, y: bool) -> Self {
        Self { size: Vec2::select(glam::BVec2::new(x, y), -self.size, self.size), ..self }
    }
}

/// A quad in 3D: 32 bytes. Draw it as [`ModelId::QUAD`](crate::ModelId::QUAD), in a batch whose
/// [`Facing`](crate::Facing) turns it to the camera.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Billboard {
    /// Where its centre is.
    pub position: Vec3,
    /// Its picture.
    pub cell: TextureId,
    /// Its width and height.
    pub size: Vec2,
    /// Its tint.
    pub color: Color,
    /// 0 keeps the picture's colour, and 1 makes it grey.
    pub greyscale: f32,
}
instance_layout!(Billboard {
    position: Position,
    cell: Cell,
    size: Size2d,
    color: Color,
    greyscale: Greyscale
});

impl Billboard {
    /// An untinted billboard.
    pub fn new(cell: TextureId, position: Vec3, size: Vec2) -> Self {
        Self { position, cell, size, color: Color::WHITE, greyscale: 0.0 }
    }
}

/// Which of its model's clips an instance plays, and where in it the instance is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Playback {
    /// The clip's index in the model. One that the model lacks leaves the mesh as it is stored.
    pub clip: u32,
    /// Seconds into the clip when [`Scene::time`](crate::Scene::time) is zero. Clips loop.
    pub time: f32,
    /// Seconds of the clip per second of the scene's time.
    pub speed: f32,
}

/// One of a crowd: 48 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Animated {
    /// Where it is.
    pub pose: Pose,
    /// What it does.
    pub playback: Playback,
    /// Its tint.
    pub color: Color,
}

impl Instance for Animated {
    const LAYOUT: Layout = Layout::of::<Self>()
        .with_all(Pose::LAYOUT, 0)
        .with(Field::Animation, std::mem::offset_of!(Self, playback))
        .with(Field::Color, std::mem::offset_of!(Self, color));
}
