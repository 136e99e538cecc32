//! The twins of the structs in `shaders/massdraw/lib`, mostly in `tables.glsl`, which say what each
//! field means.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec2, Vec3};

pub const NONE: u32 = u32::MAX;
pub const FIELDS: usize = 21;
pub const CLUSTER: u32 = 256;
pub const HIDDEN: u32 = 1 << 31;
/// How many data textures shaders read in place.
pub const DATA_TEXTURES: usize = 3;
/// How many levels of detail a model can have.
pub const LEVELS: usize = 8;

pub const CASCADES: usize = 4;

/// The kinds of pass that can draw a batch.
pub mod pass {
    pub const COLOR: u32 = 1;
    pub const SHADOW: u32 = 2;
    pub const BAKE: u32 = 4;
}

/// What shading has to be able to do.
pub mod uses {
    pub const PHYSICAL: u32 = 1;
    pub const MAPS: u32 = 2;
    pub const SHADOWS: u32 = 4;
    pub const LIGHTS: u32 = 8;
    pub const LIGHTMAPS: u32 = 16;
}

/// The optional features that a device lacks.
pub mod lacks {
    pub const WIDE_ATOMICS: u32 = 1;
    pub const PRIMITIVE_ID: u32 = 2;
    pub const DRAW_COUNT: u32 = 4;
}

/// A batch's features beyond its fields.
pub mod feature {
    pub const MESH_TRANSFORM: u32 = 1 << 21;
    pub const WORLD_TRANSFORM: u32 = 1 << 22;
    pub const BILLBOARD: u32 = 1 << 23;
    pub const UPRIGHT: u32 = 1 << 24;
    pub const POINT: u32 = 1 << 25;
    pub const STATES: u32 = 1 << 26;
    pub const COUNTED: u32 = 1 << 27;
    pub const LAYERED: u32 = 1 << 28;
    pub const LAYERED_BY_Y: u32 = 1 << 29;
    pub const MERGED: u32 = 1 << 30;
    pub const OVERDRAW: u32 = 1 << 31;
}

/// The bits of `flags` whose conditions hold.
pub fn flags(bits: &[(u32, bool)]) -> u32 {
    bits.iter().filter(|(_, set)| *set).fold(0, |all, (bit, _)| all | bit)
}

/// A `mat4x3`.
pub fn columns(matrix: Mat4) -> [Vec3; 4] {
    [0, 1, 2, 3].map(|column| matrix.col(column).truncate())
}

/// Two floats whose sum is `value`, to 48 bits.
pub fn split(value: DVec3) -> (Vec3, Vec3) {
    let high = value.as_vec3();
    (high, (value - high.as_dvec3()).as_vec3())
}

macro_rules! shared_structs {
    ($($name:ident { $($field:ident: $ty:ty,)* })*) => {
        $(
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $(pub $field: $ty,)* }
        )*

        /// Each struct's name, size, and fields with their offsets.
        #[cfg(test)]
        const LAYOUTS: &[(&str, usize, &[(&str, usize)])] = &[$(
            (stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field))),*]),
        )*];
    };
}

shared_structs! {
    Part {
        first_index: u32,
        triangles: u32,
        base_vertex: u32,
        vertices: u32,
        material: u32,
        first_triangle: u32,
        first_attribute: u32,
        attribute_words: u32,
        attribute_flags: u32,
    }
    Meshlet {
        part: Part,
        center: Vec3,
        half_size: Vec3,
        cone_axis: Vec3,
        cone_cutoff: f32,
    }
    Lod {
        first_part: u32,
        parts: u32,
        triangles: u32,
        vertices: u32,
        error: f32,
        longest_edge: f32,
        usual_edge: f32,
        first_meshlet: u32,
        meshlets: u32,
    }
    Model {
        center: Vec3,
        half_size: Vec3,
        displacement: Vec2,
        draw_distance: f32,
        first_lod: u32,
        lods: u32,
        first_part: u32,
        parts: u32,
        first_clip: u32,
        clips: u32,
        joints: u32,
        id: u32,
    }
    Clip {
        first_matrix: u32,
        frames: u32,
        duration: f32,
    }
    ShadowMap {
        world_to_clip: [f32; 16],
        keys: u64,
        edge: u32,
        texel: f32,
    }
    Material {
        color: [f32; 4],
        parameters: [[f32; 4]; 2],
        uv_transform: [f32; 6],
        texture: u32,
        normal_map: u32,
        metallic_roughness_map: u32,
        emissive_map: u32,
        emissive: Vec3,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        cutoff: f32,
        displacement: Vec2,
        flags: u32,
        group: u32,
        shader: u32,
        id: u32,
    }
    Region {
        first_level: u32,
        levels: u32,
        atlas: u32,
        wrap: [u32; 2],
        flags: u32,
        id: u32,
    }
    Level {
        origin: [u32; 3],
        size: [u32; 2],
        coverage: f32,
    }
    Box {
        low: Vec3,
        high: Vec3,
        draw_distance: f32,
    }
    Candidates {
        span: u32,
        first: u32,
        parts: u32,
    }
    Lists {
        tallies: u64,
        bins: u64,
        clusters: u64,
        items: u64,
        entries: u64,
        draws: u64,
        jobs: u64,
        tasks: u64,
        task_tally: u64,
        meshlet_draws: u64,
        first_span: u32,
        spans: u32,
        cluster_count: u32,
        phase: u32,
        last_phase: u32,
        has_pyramid: u32,
        group: u32,
        tiled: u32,
    }
    Ordered {
        batches: u64,
        keys: u64,
        records: u64,
        list: u64,
        totals: u64,
        marks: u64,
        starts: u64,
        draws: u64,
        merged: u64,
        light: u64,
        batch_count: u32,
        candidates: u32,
        group: u32,
        material: u32,
        vertex_range: [u32; 2],
        method: u32,
        blends: u32,
        tiled: u32,
        padding: u32,
    }
    Span {
        data: u64,
        count: u64,
        states: u64,
        clustered: u64,
        boxes: u64,
        first_id: u64,
        mesh_transform: [Vec3; 4],
        world_transform: [Vec3; 4],
        origin_high: Vec3,
        origin_low: Vec3,
        features: u32,
        first: u32,
        len: u32,
        batch_len: u32,
        first_slot: u32,
        first_layered: u32,
        first_created: u32,
        first_cluster: u32,
        ids_per_instance: u32,
        model: u32,
        material: u32,
        layers: u32,
        point_size: f32,
        texture: u32,
        texture_size: [u32; 2],
        stride: u32,
        custom_words: u32,
        offsets: [u32; FIELDS],
        passes: u32,
        lightmap: u32,
        padding: u32,
    }
    Frame {
        spans: u64,
        models: u64,
        lods: u64,
        parts: u64,
        meshlets: u64,
        materials: u64,
        clips: u64,
        matrices: u64,
        lights: u64,
        light_bins: u64,
        regions: u64,
        levels: u64,
        indices: u64,
        positions: u64,
        attributes: u64,
        ranks: u64,
        keys: u64,
        depth_in_use: u64,
        pyramid: u64,
        seen: u64,
        clusters_seen: u64,
        statistics: u64,
        overdraw: u64,
        cascades: [ShadowMap; CASCADES],
        world_to_clip: [f32; 16],
        clip_scale: [f32; 4],
        focus: [f32; 4],
        background: [f32; 4],
        camera_axes: [Vec3; 3],
        sight: [Vec3; 3],
        eye: Vec3,
        pixel_axes: [Vec3; 2],
        origin_high: Vec3,
        origin_low: Vec3,
        to_sun: Vec3,
        sun_color: Vec3,
        ambient: Vec3,
        zenith: Vec3,
        horizon: Vec3,
        ground: Vec3,
        fog_color: Vec3,
        lights_offset: Vec3,
        fog_density: f32,
        exposure: f32,
        cascade_count: u32,
        light_count: u32,
        pass: u32,
        size: [u32; 2],
        time: f32,
        pixels_per_unit: f32,
        lod_pixels: f32,
        compute_extent: f32,
        point_scale: f32,
        subpixel_steps: f32,
        flags: u32,
        layers: u32,
        slot_count: u32,
        model_count: u32,
        part_count: u32,
        material_count: u32,
        region_count: u32,
        layered_count: u32,
        opaque_groups: u32,
        meshlet_count: u32,
        spare_threads: u32,
        padding: u32,
    }
}

impl Part {
    pub const HAS_NORMAL: u32 = 1;
    pub const HAS_SHORT_UV: u32 = 2;
    pub const HAS_FLOAT_UV: u32 = 4;
    pub const HAS_COLOR: u32 = 8;
    pub const HAS_LIGHTMAP_UV: u32 = 16;
    pub const HAS_JOINTS: u32 = 32;
}

impl Material {
    pub const UNLIT: u32 = 1;
    pub const CUTOUT: u32 = 2;
    pub const DOUBLE_SIDED: u32 = 4;
    pub const PREMULTIPLIED: u32 = 8;
    pub const ADDITIVE: u32 = 16;
    pub const ALPHA_BLENDED: u32 = 32;
    pub const PHYSICAL: u32 = 64;
    pub const BACKDROP: u32 = 128;
}

impl Region {
    pub const NEAREST: u32 = 1;
    pub const HOLDS_PREMULTIPLIED: u32 = 2;
}

impl Frame {
    pub const CULL: u32 = 1;
    pub const OCCLUSION: u32 = 2;
    pub const FORCE_COMPUTE: u32 = 4;
    pub const MIRRORED_CAMERA: u32 = 8;
    pub const PAINT_BACKGROUND: u32 = 16;
    pub const FROZEN: u32 = 32;
    pub const SKY: u32 = 64;
    pub const SKY_BEHIND: u32 = 128;
    pub const TONE_MAP: u32 = 256;
    pub const NO_DEPTH: u32 = 512;
    pub const LOW_HALF: u32 = 1024;
}

#[cfg(test)]
mod tests {
    use crate::programs::BuiltIn;

    #[test]
    fn every_shared_struct_has_the_shaders_offsets_and_stride() {
        let shaders = [BuiltIn::Select, BuiltIn::Cull].map(|it| it.shader().unwrap());
        for (name, size, fields) in super::LAYOUTS {
            let glsl = shaders
                .iter()
                .find_map(|it| it.struct_layout(name))
                .unwrap_or_else(|| panic!("no struct {name}"));
            let reflected: Vec<_> =
                glsl.members().iter().map(|it| (it.name.as_str(), it.offset as usize)).collect();
            assert_eq!(reflected, *fields, "{name}");
            assert_eq!(glsl.size() as usize, *size, "{name}");
        }
    }
}
