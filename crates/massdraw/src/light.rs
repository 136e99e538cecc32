use glam::Vec3;

/// A scene's light, in linear units: a white surface that faces a sun of 1 is white.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// The direction towards the sun, of any length.
    pub to_sun: Vec3,
    /// The sun's colour and strength.
    pub sun: Vec3,
    /// The light that reaches every surface alike.
    pub ambient: Vec3,
}

impl Default for Light {
    fn default() -> Self {
        Self { to_sun: Vec3::new(0.4, 0.8, 0.55), sun: Vec3::splat(0.8), ambient: Vec3::splat(0.2) }
    }
}
