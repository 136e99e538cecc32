// The scene and the frame as shaders see them. `crates/massdraw/src/tables.rs` is the twin of
// this file, and a test compares every offset.
#ifndef TABLES_GLSL
#define TABLES_GLSL

#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define POINTER(alignment) layout(buffer_reference, scalar, buffer_reference_align = alignment)

const uint NONE = 0xFFFFFFFFu;

// The fields that an instance may have, and after them what else a batch may use.
const uint POSITION = 0, POSITION_2D = 1, ROTATION = 2, ANGLE = 3, SCALE = 4, UNIFORM_SCALE = 5,
    SIZE_2D = 6, PIVOT = 7, AFFINE = 8, MODEL = 9, MATERIAL = 10, COLOR = 11, LINEAR_COLOR = 12,
    GREYSCALE = 13, CELL = 14, TILING = 15, CUTOFF = 16, LAYER = 17, SORT_KEY = 18, CUSTOM = 19,
    ANIMATION = 20, FIELDS = 21;
const uint MESH_TRANSFORM = 21, WORLD_TRANSFORM = 22, BILLBOARD = 23, UPRIGHT = 24, POINT = 25,
    STATES = 26, COUNTED = 27, LAYERED = 28, LAYERED_BY_Y = 29, MERGED = 30;
// Not a batch's feature, but a view's.
const uint OVERDRAW = 31;

// The bits above that any batch of the scene has set. Code for the rest is compiled out.
layout(constant_id = 0) const uint FEATURES = NONE;
// How many data textures the scene reads in place.
layout(constant_id = 1) const uint DATA_TEXTURES = 0;

// What shading has to be able to do.
layout(constant_id = 4) const uint SHADING = NONE;
const uint USES_PHYSICAL = 1, USES_MAPS = 2, USES_SHADOWS = 4, USES_LIGHTS = 8, USES_LIGHTMAPS = 16;

// The optional features that the device lacks. What would need one is cut from the SPIR-V there.
layout(constant_id = 5) const uint DEVICE_LACKS = 0;
const bool LACKS_WIDE_ATOMICS = (DEVICE_LACKS & 1) != 0, LACKS_PRIMITIVE_ID = (DEVICE_LACKS & 2) != 0,
    LACKS_DRAW_COUNT = (DEVICE_LACKS & 4) != 0;

POINTER(4) restrict readonly buffer Words { uint at[]; };
POINTER(4) buffer MutableWords { uint at[]; };
POINTER(4) restrict readonly buffer Positions { vec3 at[]; };

// As `VkDrawIndexedIndirectCommand`.
struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint base_vertex;
    uint first_instance;
};
POINTER(4) buffer Draws { Draw at[]; };

// One submesh at one level of detail.
POINTER(4) restrict readonly buffer Part {
    uint first_index;
    uint triangles;
    uint base_vertex;
    uint vertices;
    uint material;
    // The number of its first triangle among all of its model's, of every level.
    uint first_triangle;
    // Where its vertices' attributes start in `frame.attributes`, and which they have.
    uint first_attribute;
    uint attribute_words;
    uint attribute_flags;
};
const uint HAS_NORMAL = 1, HAS_SHORT_UV = 2, HAS_FLOAT_UV = 4, HAS_COLOR = 8,
    HAS_LIGHTMAP_UV = 16, HAS_JOINTS = 32;

// A run of neighbouring triangles in a part. It starts with a `Part` that holds just that run.
POINTER(4) restrict readonly buffer Meshlet {
    uint part[9];
    vec3 center;
    vec3 half_size;
    // A cone around the normals of its faces: the axis, and the sine of the half angle.
    vec3 cone_axis;
    float cone_cutoff;
};

POINTER(4) restrict readonly buffer Lod {
    uint first_part;
    uint parts;
    uint triangles;
    uint vertices;
    // How far it strays from the full model, in the model's units.
    float error;
    // The longest of all its edges, and the mean of each triangle's longest.
    float longest_edge;
    float usual_edge;
    // A dense level is also cut into meshlets.
    uint first_meshlet;
    uint meshlets;
};

POINTER(4) restrict readonly buffer Model {
    vec3 center;
    vec3 half_size;
    // As in `Material`: the most of any of its own.
    vec2 displacement;
    float draw_distance;
    uint first_lod;
    uint lods;
    // The parts of all its levels.
    uint first_part;
    uint parts;
    uint first_clip;
    uint clips;
    uint joints;
    // Zero while the row is vacant, as in `Material` and `Region`.
    uint id;
};

// An animation: for each of its evenly spaced frames, a matrix per joint.
POINTER(4) restrict readonly buffer Clip {
    uint first_matrix;
    uint frames;
    float duration;
};
POINTER(16) restrict readonly buffer Matrices { mat3x4 transposed[]; };

POINTER(4) restrict readonly buffer Material {
    vec4 color;
    vec4 parameters[2];
    mat3x2 uv_transform;
    uint texture;
    uint normal_map;
    uint metallic_roughness_map;
    uint emissive_map;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float cutoff;
    // How far it moves a vertex, and how much of that a coarser mesh can miss.
    vec2 displacement;
    uint flags;
    // Its place in the order of drawing. Materials of one group share pipelines.
    uint group;
    uint shader;
    uint id;
};
const uint UNLIT = 1, CUTOUT = 2, DOUBLE_SIDED = 4, PREMULTIPLIED = 8, ADDITIVE = 16,
    ALPHA_BLENDED = 32, PHYSICAL = 64, BACKDROP = 128;

// A texture in an atlas.
POINTER(4) restrict readonly buffer Region {
    uint first_level;
    uint levels;
    uint atlas;
    uint wrap[2];
    uint flags;
    uint id;
};
const uint WRAP_REPEAT = 0, WRAP_MIRROR = 1, WRAP_CLAMP = 2;
const uint NEAREST = 1, HOLDS_PREMULTIPLIED = 2;

// One mip level of a region.
POINTER(4) restrict readonly buffer Level {
    ivec3 origin;
    ivec2 size;
    // Scales alpha so that a cutout covers as much at this level as at the first.
    float coverage;
};

// The world bounds of one cluster, relative to its batch's origin.
POINTER(4) buffer Box { vec3 low; vec3 high; float draw_distance; };

// A batch, or as much of one as fits a chunk.
POINTER(8) restrict readonly buffer Span {
    Words data;
    // The live count, if the batch is COUNTED.
    Words count;
    // Per instance, if it has STATES: HIDDEN, and how much later than its index it was made.
    Words states;
    // A still batch's instances in the order of its clusters, and the clusters' bounds.
    Words clustered;
    Box boxes;
    // The id of its first triangle, within its chunk.
    uint64_t first_id;
    mat4x3 mesh_transform;
    mat4x3 world_transform;
    // An f64 as the sum of two floats.
    vec3 origin_high;
    vec3 origin_low;
    uint features;
    // The instances that the span covers, and the length of the whole batch.
    uint first;
    uint len;
    uint batch_len;
    // The number of the batch's instance 0 among all of the scene's, and among the layered ones.
    uint first_slot;
    uint first_layered;
    // The number of instances ever made in earlier layered batches.
    uint first_created;
    // The number of its first cluster among all of the scene's.
    uint first_cluster;
    uint ids_per_instance;
    uint model;
    uint material;
    uint layers;
    float point_size;
    // Which data texture holds the instances, or NONE for `data`; its width and height.
    uint texture;
    uvec2 texture_size;
    // The stride and the fields' offsets, in words.
    uint stride;
    uint custom_words;
    uint offsets[FIELDS];
    // The kinds of pass that draw it, as in `frame.pass`.
    uint passes;
    // The texture that holds its baked light, or 0.
    uint lightmap;
    uint padding;
};
const uint HIDDEN = 0x80000000u;
// The instances in a cluster.
const uint CLUSTER = 256;

// Per pixel: depth above id. Both rasterisers write it with `atomicMax`.
POINTER(8) buffer Keys { uint64_t at[]; };

const uint COLOR_PASS = 1, SHADOW_PASS = 2, BAKE_PASS = 4;

POINTER(4) restrict readonly buffer PointLight {
    vec3 position;
    float range;
    vec3 color;
    float spare;
};

// A visibility buffer as a light sees it. It is square.
struct ShadowMap {
    mat4 world_to_clip;
    Words keys;
    uint edge;
    // The width of a texel in the world, where w is 1.
    float texel;
};
const uint CASCADES = 4;

const uint PYRAMID_LEVELS = 11;

struct Frame {
    Span spans;
    Model models;
    Lod lods;
    Part parts;
    Meshlet meshlets;
    Material materials;
    Clip clips;
    Matrices matrices;
    PointLight lights;
    MutableWords light_bins;
    Region regions;
    Level levels;
    Words indices;
    Positions positions;
    Words attributes;
    // Per layered instance, its place in the 2D order.
    Words ranks;
    Keys keys;
    // Whether hardware has drawn in this frame, and so has cleared its depth target.
    MutableWords depth_in_use;
    MutableWords pyramid;
    // A bit per slot: the instance owned a pixel in the last frame.
    MutableWords seen;
    // Per cluster: it was not occluded in the last frame.
    MutableWords clusters_seen;
    MutableWords statistics;
    // Per pixel, how many triangles cover it. Only with OVERDRAW.
    MutableWords overdraw;
    ShadowMap cascades[CASCADES];

    // Depth is reversed: 1 at the near plane.
    mat4 world_to_clip;
    // How far each clip coordinate can move for one unit in the world.
    vec4 clip_scale;
    // The point that every ray of the camera passes through. Its w is 0 if they are parallel.
    vec4 focus;
    vec4 background;
    // The camera's right, up and back.
    mat3 camera_axes;
    // From a place on screen, as (x, y, 1), to the direction in which the camera looks there.
    mat3 sight;
    vec3 eye;
    // One pixel right and up, in the world, where w is 1.
    mat2x3 pixel_axes;
    vec3 origin_high;
    vec3 origin_low;
    vec3 to_sun;
    vec3 sun_color;
    vec3 ambient;
    vec3 zenith;
    vec3 horizon;
    vec3 ground;
    vec3 fog_color;
    // From the lights' origin to the camera's.
    vec3 lights_offset;
    float fog_density;
    float exposure;
    uint cascade_count;
    uint light_count;
    uint pass;
    uvec2 size;
    float time;
    float pixels_per_unit;
    float lod_pixels;
    // The longest triangle edge that the compute rasteriser takes, in pixels.
    float compute_extent;
    float point_scale;
    float subpixel_steps;
    uint flags;
    uint layers;
    uint slot_count;
    uint model_count;
    uint part_count;
    uint material_count;
    uint region_count;
    uint layered_count;
    // The groups below this go through the visibility buffer; the rest are drawn in order.
    uint opaque_groups;
    uint meshlet_count;
    // Up to this many threads, a job of the compute rasteriser may take several per triangle.
    uint spare_threads;
    uint padding;
};
// Our uniforms sit inside structs, so that their names cannot clash with a custom material's.
layout(binding = 0, scalar) uniform FrameBlock { Frame frame; };
const uint CULL = 1, OCCLUSION = 2, FORCE_COMPUTE = 4, MIRRORED_CAMERA = 8, PAINT_BACKGROUND = 16,
    FROZEN = 32, SKY = 64, SKY_BEHIND = 128, TONE_MAP = 256;
// The keys are all zero, so nothing need be tested against them.
const uint NO_DEPTH = 512;
// See `raiseKey`.
const uint LOW_HALF = 1024;

#endif
