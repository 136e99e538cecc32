//! An instance type of the examples' own, which extends a built-in one.

use bytemuck::{Pod, Zeroable};
use massdraw::{Color, Field, Instance, Layout, Pose};

/// A pose and a colour: nine words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tinted {
    pub pose: Pose,
    pub color: Color,
}

impl Instance for Tinted {
    const LAYOUT: Layout =
        Layout::of::<Self>().with_all(Pose::LAYOUT, 0).with(Field::Color, size_of::<Pose>());
}
