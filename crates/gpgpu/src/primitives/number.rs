use bytemuck::Pod;

/// A type that the primitives can add and order: `u32`, `i32` or `f32`.
pub trait Number: Sealed {}

/// Unreachable from outside, since the shaders know only these three types.
pub trait Sealed: Pod + PartialOrd {
    /// The shaders' `NUMBER` constant.
    const KIND: u32;
    /// 1 for `f32`, as the shaders' `ADD_FLOATS` constant.
    const IS_FLOAT: u32 = 0;
    /// No number is below this.
    const LOWEST: Self;
    /// No number is above this.
    const HIGHEST: Self;

    /// The number as the shaders take it.
    fn bits(self) -> u32 {
        bytemuck::cast(self)
    }

    /// Whether it is neither infinite nor NaN.
    fn is_finite(&self) -> bool {
        Self::IS_FLOAT == 0 || f32::from_bits(self.bits()).is_finite()
    }
}

impl Number for u32 {}
impl Sealed for u32 {
    const KIND: u32 = 0;
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;
}

impl Number for i32 {}
impl Sealed for i32 {
    const KIND: u32 = 1;
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;
}

impl Number for f32 {}
impl Sealed for f32 {
    const KIND: u32 = 2;
    const IS_FLOAT: u32 = 1;
    const LOWEST: Self = Self::NEG_INFINITY;
    const HIGHEST: Self = Self::INFINITY;
}
