//! Asking the GPU where instances are, without a stall.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use massdraw_device::AdapterKind;

use super::answers::{Found, Hit, Pending, Ray, Touching, Volume};
use super::recorder::Recorder;
use crate::error::{require, within_limit};
use crate::programs::{BuiltIn, Kernel};
use crate::scene::{Plan, Ready};
use crate::table::address;
use crate::tables::{Frame, feature};
use crate::{BatchId, Buffer, Camera, Commands, Error, Gpu, Result, Scene, View};

/// Every device can dispatch this many groups along z.
const MOST_RAYS: u64 = 65_535;

/// What a view last drew.
pub(super) struct Shown {
    roll: Roll,
    camera: Camera,
    picture: [u32; 2],
    frame: Frame,
}

impl Shown {
    pub fn new(recorder: &Recorder<'_>, camera: Camera, picture: [u32; 2]) -> Self {
        Self { roll: Roll::of(&recorder.scene), camera, picture, frame: recorder.frame }
    }
}

/// Who was in which slot at one moment.
#[derive(Clone)]
struct Roll {
    batches: Arc<[(BatchId, u32)]>,
    /// The number of slots, and of layered ones.
    slots: [u32; 2],
    revision: u64,
}

impl Roll {
    fn of(scene: &Ready<'_>) -> Self {
        let Plan { first_slots, slots, layered, .. } = &*scene.plan;
        Self {
            batches: first_slots.clone(),
            slots: [*slots, *layered],
            revision: scene.scene.revision,
        }
    }

    fn find(&self, slot: u32) -> Option<Found> {
        let &(batch, first) =
            self.batches[..self.batches.partition_point(|it| it.1 <= slot)].last()?;
        (slot < self.slots[0]).then_some(Found {
            batch,
            index: (slot - first) as usize,
            revision: self.revision,
        })
    }
}

/// Queries. They see the instances as they are at this point in `commands`, in the view's layers.
/// Positions are relative to the [origin](Camera::origin) of the last frame's camera, which
/// billboards also face. A custom material's functions are not run, except that picking sees what
/// they did to opaque and cutout surfaces.
impl View {
    /// Finds the nearest instance under a pixel of the frame that was recorded last, counted from
    /// the top left. Call it before instances or batches are added or removed.
    pub fn pick(
        &self,
        commands: &mut Commands,
        scene: &Scene,
        pixel: [u32; 2],
    ) -> Result<Pending<Option<Found>>> {
        let mut scene = scene.prepare(commands)?;
        let roll = Roll::of(&scene);
        let shown = self
            .shown
            .as_ref()
            .filter(|it| (&it.roll.batches, it.roll.slots) == (&roll.batches, roll.slots));
        let Shown { roll, camera, picture, frame } = shown.ok_or(Error::Invalid(
            "picking needs a frame of the scene's present batches; render first",
        ))?;
        require(
            pixel[0] < picture[0] && pixel[1] < picture[1],
            "the pixel to pick is outside the picture",
        )?;
        let [x, y] =
            [0, 1].map(|axis| (2 * pixel[axis] + 1) * frame.size[axis] / (2 * picture[axis]));

        let (key, at) = (Buffer::zeroed(commands.gpu(), 1)?, (y * frame.size[0] + x) as usize);
        self.painter.visibility.keys.slice(at..=at)?.copy_to(commands, &key)?;
        let placed = scene.frame().with_settings(commands.gpu(), &self.settings).with_camera(
            camera,
            *picture,
            frame.size,
            Vec2::ZERO,
        )?;
        if scene.plan.groups[placed.opaque_groups as usize..]
            .iter()
            .any(|group| !group.members.is_empty())
        {
            let ranks = self.painter.ranks.address(commands)?;
            for frame in (Frame { ranks, ..placed }).for_each_half(commands.gpu()) {
                scene.set_frame(commands, &frame)?;
                let (slots, inputs) = (scene.plan.slots, [x as f32, y as f32, 0.0]);
                query(&mut scene, commands, BuiltIn::Pick, &inputs, &key)?.run(commands, slots)?;
            }
        }
        let roll = roll.clone();
        Pending::new(commands, &key, move |key| roll.find((key[0] as u32).checked_sub(1)?))
    }

    /// Finds the nearest triangle along each ray, at full detail and from either side. A ray passes
    /// over a still batch 256 neighbours at a time, and over any other instance by instance.
    pub fn cast_rays(
        &self,
        commands: &mut Commands,
        scene: &Scene,
        rays: &[Ray],
    ) -> Result<Pending<Vec<Option<Hit>>>> {
        within_limit("the number of rays in one query", rays.len() as u64, MOST_RAYS)?;
        let mut inputs = Vec::new();
        for ray in rays {
            let direction = ray
                .direction
                .try_normalize()
                .filter(|_| ray.origin.is_finite() && ray.reach >= 0.0);
            let direction = direction.ok_or(Error::Invalid(
                "a ray needs a finite origin, a direction, and a reach of zero or more",
            ))?;
            inputs.extend(
                ray.origin
                    .to_array()
                    .into_iter()
                    .chain(direction.to_array())
                    .chain([ray.reach.min(f32::MAX)]),
            );
        }
        let ((mut scene, frame), nearest) =
            (self.prepare_query(commands, scene)?, Buffer::zeroed(commands.gpu(), rays.len())?);
        let (slots, rays) = (scene.plan.slots, rays.len() as u32);
        let rays_per_group = rays_per_group(commands.gpu(), slots, rays);
        for frame in frame.for_each_half(commands.gpu()) {
            scene.set_frame(commands, &frame)?;
            let kernel = query(&mut scene, commands, BuiltIn::Rays, &inputs, &nearest)?;
            kernel.bindings.set("rays", rays)?.set("rays_per_group", rays_per_group)?;
            kernel.run_deep(commands, slots, rays.div_ceil(rays_per_group))?;
        }
        let roll = Roll::of(&scene);
        let hit = move |word: &u64| {
            Some(Hit {
                instance: roll.find(!*word as u32)?,
                distance: f32::from_bits((!*word >> 32) as u32),
            })
        };
        Pending::new(commands, &nearest, move |words| words.iter().map(&hit).collect())
    }

    /// Lists up to `room` of the instances whose bounding boxes touch `volume`.
    pub fn touching(
        &self,
        commands: &mut Commands,
        scene: &Scene,
        volume: Volume,
        room: usize,
    ) -> Result<Pending<Touching>> {
        let (center, half_size, radius) = match volume {
            Volume::Sphere(center, radius) => (center, Vec3::ZERO, radius),
            Volume::Box(low, high) => (low.midpoint(high), (high - low) / 2.0, 0.0),
        };
        let inputs = [&center.to_array()[..], &half_size.to_array(), &[radius]].concat();
        require(
            inputs.iter().all(|it| it.is_finite()) && half_size.min_element().min(radius) >= 0.0,
            "a volume must be finite, and not inside out",
        )?;
        let (mut scene, frame) = self.prepare_query(commands, scene)?;
        scene.set_frame(commands, &frame)?;
        let (slots, room) = (scene.plan.slots, room.min(scene.plan.slots as usize));
        let list = Buffer::zeroed(commands.gpu(), 1 + room)?;
        let kernel = query(&mut scene, commands, BuiltIn::Touching, &inputs, &list)?;
        kernel.bindings.set("room", room as u32)?;
        kernel.run(commands, slots)?;
        let roll = Roll::of(&scene);
        Pending::new(commands, &list, move |words| {
            let (total, mut slots) = (words[0] as usize, words[1..].to_vec());
            slots.truncate(total);
            slots.sort_unstable();
            Touching {
                instances: slots.into_iter().filter_map(|slot| roll.find(slot as u32)).collect(),
                total,
            }
        })
    }

    fn prepare_query<'a>(
        &self,
        commands: &mut Commands,
        scene: &'a Scene,
    ) -> Result<(Ready<'a>, Frame)> {
        let (camera, size) = self
            .shown
            .as_ref()
            .map_or((Camera::pixels(), self.size()), |it| (it.camera, it.picture));
        let mut scene = scene.prepare(commands)?;
        // The 2D order is a matter of depth on screen, not of place in the world.
        scene.features &= !feature::LAYERED;
        let frame = scene.frame().with_settings(commands.gpu(), &self.settings).with_camera(
            &camera,
            size,
            size,
            Vec2::ZERO,
        )?;
        Ok((scene, Frame { point_scale: 1.0, ..frame }))
    }
}

/// A query's kernel, which takes a thread per slot.
fn query<'a>(
    scene: &'a mut Ready<'_>,
    commands: &mut Commands,
    program: BuiltIn,
    inputs: &[f32],
    results: &Buffer<u64>,
) -> Result<Kernel<'a>> {
    let batches = scene.plan.members.len() as u32;
    let inputs = Buffer::from_slice(commands.gpu(), inputs)?;
    let kernel = scene.kernel(program)?;
    kernel
        .bindings
        .set("inputs", address(commands, &inputs)?)?
        .set("results", address(commands, results)?)?
        .set("batches", batches)?;
    Ok(kernel)
}

/// Rays share the loading of a group's instances, once there are groups enough to fill the GPU.
fn rays_per_group(gpu: &Gpu, slots: u32, rays: u32) -> u32 {
    const GROUP: u32 = 256;
    // Lavapipe's limit on loops allows few.
    let (most, enough_groups) =
        if gpu.adapter().kind == AdapterKind::Cpu { (4, 16) } else { (GROUP, 4096) };
    (u64::from(slots.div_ceil(GROUP)) * u64::from(rays) / enough_groups).clamp(1, most.into())
        as u32
}
