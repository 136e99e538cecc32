//! A view that changes at random, and the checks of its frames.

use fastrand::Rng;
use massdraw::glam::Vec2;
use massdraw::gpgpu::Readback;
use massdraw::{Camera, Commands, Found, Gpu, Image, Pending, Projection, Raster, Scene, View};

use super::twin::{Painting, Twin};
use crate::common::TestResult;
use crate::picture::assert_alike;

pub struct Viewpoint {
    view: View,
    center: Vec2,
    /// The pixels to pick, as shares of the picture.
    probes: [Vec2; 3],
}

/// A recorded frame, and what it must show.
pub struct Shot {
    wanted: Painting,
    texels: Readback<u8>,
    picks: Vec<([u32; 2], Pending<Option<Found>>)>,
}

impl Viewpoint {
    pub fn new(gpu: &Gpu) -> TestResult<Self> {
        Ok(Self { view: View::new(gpu, [64; 2])?, center: Vec2::ZERO, probes: [Vec2::ZERO; 3] })
    }

    pub fn wander(&mut self, random: &mut Rng) -> TestResult {
        self.probes = [(); 3].map(|()| Vec2::new(random.f32(), random.f32()));
        let settings = &mut self.view.settings;
        match random.u8(..16) {
            0 => self.view.resize([(); 2].map(|()| 2 * random.u32(1..50)))?,
            1 => *self = Self::new(self.view.picture().gpu())?,
            2 | 3 => self.center = Vec2::new(random.i8(-20..20).into(), random.i8(-20..20).into()),
            4 | 5 => {
                settings.raster =
                    [Raster::Auto, Raster::Hardware, Raster::Compute][random.usize(..3)]
            }
            6 => settings.layers = random.u32(1..4),
            7 => {
                let switches = [(); 5].map(|()| random.u8(..4) > 0);
                [
                    settings.culling,
                    settings.occlusion_culling,
                    settings.instancing,
                    settings.dynamic_batching,
                    settings.material_grouping,
                ] = switches;
            }
            _ => {}
        }
        Ok(())
    }

    /// What the next frame must show.
    pub fn expect(&mut self, twin: &Twin) -> Painting {
        // Thousands of plain draws take a software driver too long.
        if twin.batches.iter().any(|batch| batch.places.len() > 500) {
            (self.view.settings.instancing, self.view.settings.material_grouping) = (true, true);
        }
        twin.paint(self.view.size(), self.center, self.view.settings.layers)
    }

    pub fn shoot(
        &mut self,
        commands: &mut Commands,
        scene: &Scene,
        wanted: Painting,
    ) -> massdraw::Result<Shot> {
        let [width, height] = self.view.size().map(|it| it as f32);
        let projection = Projection::Orthographic { height, near: 1.0, far: 101.0 };
        let camera =
            Camera::looking(self.center.extend(100.0), self.center.extend(0.0), projection);
        self.view.render(commands, scene, &camera)?;
        let mut picks = Vec::new();
        for probe in self.probes {
            let pixel = (probe * Vec2::new(width, height)).as_uvec2().to_array();
            picks.push((pixel, self.view.pick(commands, scene, pixel)?));
        }
        Ok(Shot { wanted, texels: self.view.picture().read_later(commands)?, picks })
    }
}

impl Shot {
    pub fn check(&self) -> TestResult {
        let wanted = self.wanted.picture();
        let found = Image::from_rgba8(wanted.size(), self.texels.wait()?.to_vec())?;
        assert_alike(&found, &wanted, 2, 0.0);
        for (pixel, pick) in &self.picks {
            let found = pick.wait()?.map(|it| (it.batch, it.index));
            assert_eq!(found, self.wanted.owner(*pixel), "at {pixel:?}");
        }
        Ok(())
    }
}
