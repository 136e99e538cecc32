use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

/// A scene's light, in linear units: a white surface that faces a sun of 1 is white.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// The direction towards the sun, of any length.
    pub to_sun: Vec3,
    /// The sun's colour and strength.
    pub sun: Vec3,
    /// The light that reaches every surface alike.
    pub ambient: Vec3,
    /// Lights the scene besides `ambient`, is mirrored in it, and replaces each view's background.
    pub sky: Option<Sky>,
    /// Fades what is far away.
    pub fog: Option<Fog>,
    /// The sun's shadows.
    pub shadows: Option<Shadows>,
    /// What the positions of [point lights](crate::Scene::set_point_lights) are relative to.
    pub origin: DVec3,
}

impl Default for Light {
    /// A high sun and a little ambient light, and nothing else.
    fn default() -> Self {
        Self {
            to_sun: Vec3::new(0.4, 0.8, 0.55),
            sun: Vec3::splat(0.8),
            ambient: Vec3::splat(0.2),
            sky: None,
            fog: None,
            shadows: None,
            origin: DVec3::ZERO,
        }
    }
}

/// Three linear colours that blend into one another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sky {
    /// Straight up.
    pub zenith: Vec3,
    /// All around.
    pub horizon: Vec3,
    /// Below.
    pub ground: Vec3,
}

/// An even haze.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fog {
    /// Its linear colour, which usually is the sky's at the horizon.
    pub color: Vec3,
    /// How far light gets before all but 1/e of it is lost.
    pub distance: f32,
}

/// Shadow maps that nest around the camera, each several times as wide as the one before.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shadows {
    /// How far from the camera shadows are sure to reach. Casters may be anywhere.
    pub distance: f32,
    /// The number of maps, from 1 to 4.
    pub cascades: u32,
    /// The edge of each, in texels.
    pub resolution: u32,
}

impl Shadows {
    /// Three cascades of 2048 texels.
    pub fn to_distance(distance: f32) -> Self {
        Self { distance, cascades: 3, resolution: 2048 }
    }
}

/// A light that shines from a point, as a kernel sees it: `float3, float, float3, float`.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PointLight {
    /// Where it is.
    pub position: Vec3,
    /// The distance at which it has faded to nothing.
    pub range: f32,
    /// Its colour and strength one unit away. It falls with the square of the distance.
    pub color: Vec3,
    /// Free for a kernel's own use.
    pub spare: f32,
}

impl PointLight {
    /// A light.
    pub fn new(position: Vec3, color: Vec3, range: f32) -> Self {
        Self { position, range, color, spare: 0.0 }
    }
}
