//! What never moves: a road along -z, its houses and its lamps. Lengths are in metres.

use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use massdraw::{Material, MaterialId, Mesh, Piece, PointLight, Reflectance, Scene};
use massdraw_viewer::Result;

use crate::cobbles;
use crate::common::scatter::random;

pub const LENGTH: f32 = HOUSES as f32 * FRONTAGE;
/// How far the kerbs and the houses are from the middle of the road.
pub const KERB: f32 = 4.5;
pub const WALL: f32 = 8.0;
pub const PAVEMENT_HEIGHT: f32 = 0.14;
pub const LAMP_HEIGHT: f32 = 4.4;
/// The houses on each side.
pub const HOUSES: usize = 10;
const FRONTAGE: f32 = 8.0;
const STOREY: f32 = 3.2;

pub const LAMPLIGHT: Vec3 = vec3(1.0, 0.66, 0.34);
const NEON: [Vec3; 3] = [vec3(0.05, 0.7, 1.0), vec3(1.0, 0.08, 0.35), vec3(0.15, 1.0, 0.55)];
const PLASTER: [Vec3; 4] =
    [vec3(0.5, 0.22, 0.14), vec3(0.55, 0.47, 0.36), vec3(0.2, 0.3, 0.36), vec3(0.5, 0.36, 0.18)];

/// The place of a lamp, or on the other side that of a tree, in front of each pair of houses.
pub fn kerbside(number: usize, is_lamp: bool) -> Vec3 {
    let side = if number.is_multiple_of(2) == is_lamp { 1.0 } else { -1.0 };
    vec3(side * (KERB + 0.5), 0.0, -(number as f32 + 0.5) * FRONTAGE)
}

/// Where a lamp's light comes from.
pub fn bulb(number: usize) -> Vec3 {
    kerbside(number, true) * vec3(0.75, 1.0, 1.0) + Vec3::Y * LAMP_HEIGHT
}

/// It is all made of boxes.
pub struct Street {
    pub lights: Vec<PointLight>,
    cube: Mesh,
    boxes: Vec<(MaterialId, Mat4)>,
}

struct Palette {
    iron: MaterialId,
    stone: MaterialId,
    bulb: MaterialId,
    plaster: Vec<MaterialId>,
    neon: Vec<MaterialId>,
    windows: Vec<MaterialId>,
}

impl Palette {
    fn add(scene: &mut Scene) -> Result<Self> {
        let solid = |color: Vec3, metallic, roughness| Material {
            reflectance: Reflectance::MetallicRoughness { metallic, roughness },
            ..Material::lit(color.extend(1.0))
        };
        let glass = |emissive| Material { emissive, ..solid(Vec3::splat(0.01), 0.0, 0.15) };
        let mut add = |material| scene.add_material(material);
        let rooms = [0.0, 0.0, 0.25, 1.1].map(|lit| glass(lit * vec3(1.0, 0.5, 0.16)));
        Ok(Self {
            iron: add(solid(Vec3::splat(0.09), 1.0, 0.4))?,
            stone: add(solid(vec3(0.2, 0.19, 0.19), 0.0, 0.5))?,
            bulb: add(glass(14.0 * LAMPLIGHT))?,
            plaster: massdraw::Result::from_iter(
                PLASTER.map(|color| add(solid(color, 0.0, 0.85))),
            )?,
            neon: massdraw::Result::from_iter(NEON.map(|color| add(glass(2.5 * color))))?,
            windows: massdraw::Result::from_iter(rooms.map(add))?,
        })
    }
}

impl Street {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let mut street = Self { lights: Vec::new(), cube: Mesh::cube(), boxes: Vec::new() };
        let (palette, world) = (Palette::add(scene)?, Mat4::IDENTITY);
        let road = cobbles::add(scene, vec2(2.0 * KERB, LENGTH))?;
        street.add(road, world, vec3(0.0, -0.1, -0.5 * LENGTH), vec3(2.0 * KERB, 0.2, LENGTH));
        for side in [-1.0, 1.0] {
            let middle = vec3(side * KERB.midpoint(WALL), 0.0, -0.5 * LENGTH);
            let size = vec3(WALL - KERB, 2.0 * PAVEMENT_HEIGHT, LENGTH);
            street.add(palette.stone, world, middle, size);
        }
        for number in 0..HOUSES {
            street.add_lamp(&palette, number);
        }
        for number in 0..HOUSES {
            for (side, house) in [(-1.0, 2 * number), (1.0, 2 * number + 1)] {
                let door = kerbside(number, true).with_x(side * WALL);
                let turn = Quat::from_rotation_arc(Vec3::Z, Vec3::X * -side);
                street.add_house(&palette, Mat4::from_rotation_translation(turn, door), house);
            }
        }
        // Two more close the far end.
        for (x, house) in [(-0.5, 2 * HOUSES), (0.5, 2 * HOUSES + 1)] {
            let door = vec3(x * FRONTAGE, 0.0, -LENGTH);
            street.add_house(&palette, Mat4::from_translation(door), house);
        }
        Ok(street)
    }

    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let piece = |&(material, transform)| Piece { mesh: &self.cube, material, transform };
        self.boxes.iter().map(piece).collect()
    }

    fn add(&mut self, material: MaterialId, place: Mat4, middle: Vec3, size: Vec3) {
        self.boxes
            .push((material, place * Mat4::from_translation(middle) * Mat4::from_scale(size)));
    }

    fn add_lamp(&mut self, palette: &Palette, number: usize) {
        let (foot, bulb, top) = (kerbside(number, true), bulb(number), LAMP_HEIGHT + 0.35);
        let mut add = |material, middle, size| self.add(material, Mat4::IDENTITY, middle, size);
        add(palette.iron, foot.with_y(0.4), vec3(0.22, 0.8, 0.22));
        add(palette.iron, foot.with_y(0.5 * top), vec3(0.1, top, 0.1));
        add(palette.iron, foot.midpoint(bulb).with_y(top), vec3(1.6, 0.07, 0.07));
        add(palette.iron, bulb + Vec3::Y * 0.26, vec3(0.55, 0.1, 0.55));
        // The glass is above the light, or it would shade the street in a bake.
        add(palette.bulb, bulb + Vec3::Y * 0.13, vec3(0.36, 0.16, 0.36));
        self.lights.push(PointLight::new(bulb, 21.0 * LAMPLIGHT, 9.0));
    }

    /// `place` takes the origin to the middle of the foot of its front, which faces +z.
    fn add_house(&mut self, palette: &Palette, place: Mat4, number: usize) {
        let pick = |from: &[MaterialId], share: f32| from[(share * from.len() as f32) as usize];
        let dice = random(number, 0);
        let storeys = 2 + (2.7 * dice.x) as usize;
        let height = storeys as f32 * STOREY + 0.8;
        // A box of a width and a height that stands out from the front.
        let mut relief = |material, at: Vec2, size: Vec2, depth: f32| {
            self.add(material, place, at.extend(0.5 * depth), size.extend(depth.abs()));
        };
        let plaster = pick(&palette.plaster, dice.y);
        relief(plaster, vec2(0.0, 0.5 * height), vec2(FRONTAGE, height), -3.0);
        relief(palette.stone, vec2(0.0, height), vec2(FRONTAGE, 0.3), 0.5);
        relief(palette.stone, vec2(0.0, STOREY), vec2(FRONTAGE, 0.2), 0.25);
        for (storey, bay) in (0..storeys).flat_map(|storey| (0..3).map(move |bay| (storey, bay))) {
            let at = vec2(2.5 * (bay as f32 - 1.0), storey as f32 * STOREY + 1.7);
            let size = if storey == 0 { vec2(1.9, 2.0) } else { vec2(1.1, 1.6) };
            let room = random(3 * storey + bay, number as u32 + 1).x;
            relief(pick(&palette.windows, room), at, size, 0.03);
            relief(palette.iron, at, size.with_x(0.07), 0.07);
            relief(palette.iron, at + 0.2 * size.with_x(0.0), size.with_y(0.07), 0.06);
            relief(palette.stone, at - 0.5 * size.with_x(0.0), vec2(size.x + 0.3, 0.12), 0.2);
        }
        if number % 3 != 1 {
            let (hue, at) = (number / 2 % NEON.len(), vec2(-1.25, STOREY + 1.2));
            relief(palette.neon[hue], at, vec2(0.1, 1.7), 0.6);
            let glow = place.transform_point3(at.extend(1.2));
            self.lights.push(PointLight::new(glow, 5.0 * NEON[hue], 8.0));
        }
    }
}
