use glam::{DMat4, DVec3, DVec4, Mat4, Vec3};

/// Where a view looks from, and how.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// From the world, as seen from `origin`, to the camera, which looks down -z.
    pub view: Mat4,
    /// From the camera to the screen.
    pub projection: Projection,
    /// The point that `view` is relative to. In a large world, keep it near the camera.
    pub origin: DVec3,
}

/// How a camera maps what it sees to the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Projection {
    /// Farther things look smaller.
    Perspective {
        /// The angle from the bottom of the picture to its top, in radians.
        vertical_fov: f32,
        /// The least distance that is drawn.
        near: f32,
        /// The greatest, which may be infinite.
        far: f32,
    },
    /// Distance does not change size.
    Orthographic {
        /// The world units from the bottom of the picture to its top.
        height: f32,
        /// The least distance that is drawn.
        near: f32,
        /// The greatest.
        far: f32,
    },
    /// One unit is one pixel, with (0, 0) at the bottom left, y up, and z from -1000 to 1000.
    Pixels,
    /// Your own matrix, into a clip space with y up.
    Matrix(Mat4, DepthRange),
}

/// The depth that a projection matrix gives from its near plane to its far one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DepthRange {
    /// As in Vulkan and Direct3D.
    ZeroToOne,
    /// Reversed, which is the most precise.
    OneToZero,
    /// As in OpenGL, and Unity's `Camera.projectionMatrix`.
    MinusOneToOne,
}

impl Camera {
    /// Looks from `eye` at `target` with y up, through 60 degrees, from 0.1 units to infinity.
    pub fn perspective(eye: Vec3, target: Vec3) -> Self {
        let projection = Projection::Perspective {
            vertical_fov: 60f32.to_radians(),
            near: 0.1,
            far: f32::INFINITY,
        };
        Self::looking(eye, target, projection)
    }

    /// Looks from `eye` at `target` with y up, and sees `height` units, to a distance of 10,000.
    pub fn orthographic(eye: Vec3, target: Vec3, height: f32) -> Self {
        Self::looking(eye, target, Projection::Orthographic { height, near: 0.0, far: 10_000.0 })
    }

    /// A camera for 2D: see [`Projection::Pixels`]. Translate its `view` to scroll.
    pub fn pixels() -> Self {
        Self { view: Mat4::IDENTITY, projection: Projection::Pixels, origin: DVec3::ZERO }
    }

    /// A camera from your own matrices.
    pub fn from_matrices(view: Mat4, projection: Mat4, depth: DepthRange) -> Self {
        Self { view, projection: Projection::Matrix(projection, depth), origin: DVec3::ZERO }
    }

    /// Looks from `eye` at `target`, with y up; or with -z up if it looks straight down.
    pub fn looking(eye: Vec3, target: Vec3, projection: Projection) -> Self {
        let forward = (target - eye).normalize_or(Vec3::NEG_Z);
        let up = if forward.cross(Vec3::Y).length_squared() > 1e-12 {
            Vec3::Y
        } else {
            Vec3::Z * forward.y
        };
        Self {
            view: glam::camera::rh::view::look_to_mat4(eye, forward, up),
            projection,
            origin: DVec3::ZERO,
        }
    }

    /// The same camera, relative to `origin`.
    #[must_use]
    pub fn with_origin(self, origin: DVec3) -> Self {
        Self { origin, ..self }
    }

    /// From the world, relative to `origin`, to a clip space with y up and depth from 1 at the
    /// near plane to 0, for a picture of `size` pixels.
    pub fn world_to_clip(&self, size: [u32; 2]) -> DMat4 {
        self.projection.reversed(size) * self.view.as_dmat4()
    }
}

impl Projection {
    fn reversed(self, size: [u32; 2]) -> DMat4 {
        let [width, height] = size.map(f64::from);
        let aspect = width / height;
        let rows = match self {
            Self::Perspective { vertical_fov, near, far } => {
                let (focal, near) = (1.0 / (f64::from(vertical_fov) / 2.0).tan(), f64::from(near));
                // Zero for an infinite far plane.
                let slope = near / (f64::from(far) - near);
                [
                    DVec4::X * focal / aspect,
                    DVec4::Y * focal,
                    DVec4::new(0.0, 0.0, slope, near * (1.0 + slope)),
                    -DVec4::Z,
                ]
            }
            Self::Orthographic { height, near, far } => {
                let (scale, near, far) = (2.0 / f64::from(height), f64::from(near), f64::from(far));
                [
                    DVec4::X * scale / aspect,
                    DVec4::Y * scale,
                    DVec4::new(0.0, 0.0, 1.0, far) / (far - near),
                    DVec4::W,
                ]
            }
            Self::Pixels => [
                DVec4::new(2.0 / width, 0.0, 0.0, -1.0),
                DVec4::new(0.0, 2.0 / height, 0.0, -1.0),
                DVec4::new(0.0, 0.0, 1.0 / 2000.0, 0.5),
                DVec4::W,
            ],
            Self::Matrix(matrix, depth) => {
                let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.as_dmat4().row(row));
                let z = match depth {
                    DepthRange::ZeroToOne => w - z,
                    DepthRange::OneToZero => z,
                    DepthRange::MinusOneToOne => (w - z) / 2.0,
                };
                [x, y, z, w]
            }
        };
        DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
    }
}
