// Reads instances, from a buffer or a data texture and in any layout.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

#include "keys.glsl"

// Read as integers, so that every bit survives.
layout(binding = 1) uniform utexture2DArray data_texture_0;
layout(binding = 2) uniform utexture2DArray data_texture_1;
layout(binding = 3) uniform utexture2DArray data_texture_2;

struct Instance {
    // Its index in its batch.
    uint index;
    // From the mesh to the world, whose origin is the camera's `origin`.
    mat4x3 toWorld;
    Span span;
    uint features;
    // Its first texel, in a data texture.
    uvec3 texel;
    uint model;
    // What replaces the model's materials, or 0.
    uint material;
    // The depth code of a layered instance, or 0.
    uint layeredCode;
};

bool has(Instance instance, uint feature) {
    return (FEATURES & (1u << feature)) != 0 && (instance.features & (1u << feature)) != 0;
}

// Texels are numbered along rows, then down, then by layer.
uvec3 wrapTexel(uvec3 texel, uvec2 size) {
    if (texel.x >= size.x) {
        uint row = texel.y + texel.x / size.x;
        texel = uvec3(texel.x % size.x, row % size.y, texel.z + row / size.y);
    }
    return texel;
}

uvec4 fetchTexel(Instance instance, uint number) {
    ivec3 at = ivec3(wrapTexel(instance.texel + uvec3(number, 0, 0), instance.span.texture_size));
    uint which = instance.span.texture;
    if (DATA_TEXTURES > 2 && which == 2) return texelFetch(data_texture_2, at, 0);
    if (DATA_TEXTURES > 1 && which == 1) return texelFetch(data_texture_1, at, 0);
    return texelFetch(data_texture_0, at, 0);
}

// Up to four words of an instance's struct, from `offset` on.
uvec4 readWords(Instance instance, uint offset, uint count) {
    if (DATA_TEXTURES > 0 && instance.span.texture != NONE) {
        uint skip = offset & 3;
        uvec4 a = fetchTexel(instance, offset >> 2), b = uvec4(0);
        if (skip + count > 4) b = fetchTexel(instance, (offset >> 2) + 1);
        return skip == 0 ? a
            : skip == 1 ? uvec4(a.yzw, b.x)
            : skip == 2 ? uvec4(a.zw, b.xy) : uvec4(a.w, b.xyz);
    }
    Words words = instance.span.data;
    uint at = instance.index * instance.span.stride + offset;
    uvec4 result = uvec4(words.at[at], 0, 0, 0);
    if (count > 1) result.y = words.at[at + 1];
    if (count > 2) result.z = words.at[at + 2];
    if (count > 3) result.w = words.at[at + 3];
    return result;
}

uint readUint(Instance instance, uint field) {
    return readWords(instance, instance.span.offsets[field], 1).x;
}

vec4 readFloats(Instance instance, uint field, uint count) {
    return uintBitsToFloat(readWords(instance, instance.span.offsets[field], count));
}

// The row that an id names in the table for `field`, or zero if it names nothing that is there.
// An id is a row's number under a mark, which a kernel may leave out.
uint rowOf(uint id, uint field) {
    uint row = id & ((1u << 20) - 1);
    uint count = field == MODEL ? frame.model_count
        : field == MATERIAL ? frame.material_count : frame.region_count;
    if (row == 0 || row >= count) return 0;
    uint present = field == MODEL ? (frame.models + row).id
        : field == MATERIAL ? (frame.materials + row).id : (frame.regions + row).id;
    return id == present || (id == row && present != 0) ? row : 0;
}

// The row that an instance names in `field`, or else `otherwise`.
uint readRow(Instance instance, uint field, uint otherwise) {
    uint row = has(instance, field) ? rowOf(readUint(instance, field), field) : 0;
    return row != 0 ? row : otherwise;
}

// A word of the instance's custom data, or 0 past its end.
uint customBits(Instance instance, uint word) {
    if (!has(instance, CUSTOM) || word >= instance.span.custom_words) return 0;
    return readWords(instance, instance.span.offsets[CUSTOM] + word, 1).x;
}

float customFloat(Instance instance, uint word) {
    return uintBitsToFloat(customBits(instance, word));
}

// Finds an instance, with all but its transform.
Instance locateInstance(Span span, uint index) {
    Instance instance;
    instance.span = span;
    instance.index = index;
    instance.features = span.features;
    instance.texel = uvec3(0);
    if (DATA_TEXTURES > 0 && span.texture != NONE) {
        instance.texel = wrapTexel(uvec3(index * (span.stride >> 2), 0, 0), span.texture_size);
    }
    instance.model = readRow(instance, MODEL, span.model);
    instance.material = readRow(instance, MATERIAL, span.material);
    instance.layeredCode = 0;
    return instance;
}

// A word of an array that only spans with `feature` have. Lavapipe 26 runs a short branch's loads
// even where no thread takes it, so other spans read a word of their own.
uint optionalWord(Span span, uint feature, uint64_t words, uint index, uint otherwise) {
    if ((FEATURES & (1u << feature)) == 0) return otherwise;
    bool present = (span.features & (1u << feature)) != 0;
    uint word = Words(present ? words + 4 * uint64_t(index) : uint64_t(span)).at[0];
    return present ? word : otherwise;
}

// Whether an index within the span names an instance that is shown.
bool isLive(Span span, uint index) {
    return index < optionalWord(span, COUNTED, uint64_t(span.count), 0, NONE)
        && (optionalWord(span, STATES, uint64_t(span.states), index, 0) & HIDDEN) == 0;
}

// The quaternion need not have length 1, and a zeroed one does not turn.
mat3 rotationMatrix(vec4 q) {
    float norm = dot(q, q);
    vec3 s = q.xyz * (norm > 0.0 ? 2.0 / norm : 0.0);
    vec3 d = q.xyz * s, w = q.w * s;
    float xy = q.x * s.y, xz = q.x * s.z, yz = q.y * s.z;
    return mat3(1.0 - d.y - d.z, xy + w.z, xz - w.y,
                xy - w.z, 1.0 - d.x - d.z, yz + w.x,
                xz + w.y, yz - w.x, 1.0 - d.x - d.y);
}

// The instance's own transform: its position, and its shape around that position.
void readTransform(Instance instance, out vec3 position, out mat4x3 shape) {
    position = vec3(0.0);
    mat3 linear = mat3(1.0);
    if (has(instance, AFFINE)) {
        uint at = instance.span.offsets[AFFINE];
        mat4x3 affine = transpose(mat3x4(uintBitsToFloat(readWords(instance, at, 4)),
            uintBitsToFloat(readWords(instance, at + 4, 4)),
            uintBitsToFloat(readWords(instance, at + 8, 4))));
        position = affine[3];
        linear = mat3(affine);
    }
    if (has(instance, POSITION)) position = readFloats(instance, POSITION, 3).xyz;
    if (has(instance, POSITION_2D)) position.xy = readFloats(instance, POSITION_2D, 2).xy;
    if (has(instance, ROTATION)) linear = rotationMatrix(readFloats(instance, ROTATION, 4));
    if (has(instance, ANGLE)) {
        float angle = readFloats(instance, ANGLE, 1).x;
        linear = mat3(cos(angle), sin(angle), 0.0, -sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
    }
    vec3 scale = vec3(1.0);
    if (has(instance, SCALE)) scale = readFloats(instance, SCALE, 3).xyz;
    if (has(instance, UNIFORM_SCALE)) scale = readFloats(instance, UNIFORM_SCALE, 1).xxx;
    if (has(instance, SIZE_2D)) scale.xy = readFloats(instance, SIZE_2D, 2).xy;
    linear = mat3(linear[0] * scale.x, linear[1] * scale.y, linear[2] * scale.z);

    shape = mat4x3(linear[0], linear[1], linear[2], vec3(0.0));
    if (has(instance, MESH_TRANSFORM)) shape = linear * instance.span.mesh_transform;
    if (has(instance, PIVOT)) shape[3] -= linear * vec3(readFloats(instance, PIVOT, 2).xy - 0.5, 0.0);
}

// The most that `linear` lengthens any vector: exact without shear, and an upper bound with it.
float largestStretch(mat3 linear) {
    mat3 products = transpose(linear) * linear;
    vec3 sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
    return sqrt(max(sums.x, max(sums.y, sums.z)));
}

// The transform up to the batch's origin, before any turn towards the camera.
void readPlacement(Instance instance, out vec3 position, out mat4x3 shape) {
    readTransform(instance, position, shape);
    if (has(instance, WORLD_TRANSFORM)) {
        mat4x3 world = instance.span.world_transform;
        position = world * vec4(position, 1.0);
        if (has(instance, BILLBOARD) || has(instance, UPRIGHT)) shape *= largestStretch(mat3(world));
        else if (!has(instance, POINT)) shape = mat3(world) * shape;
    }
}

// The batch's origin as seen from the camera's. Each difference is exact where the two are close.
vec3 originOffset(Span span) {
    precise vec3 offset = (span.origin_high - frame.origin_high) + (span.origin_low - frame.origin_low);
    return offset;
}

// Every path projects with these same operations, so that shared corners meet exactly.
vec4 toClip(vec3 p) {
    mat4 m = frame.world_to_clip;
    precise vec4 clip = fma(m[0], p.xxxx, fma(m[1], p.yyyy, fma(m[2], p.zzzz, m[3])));
    return clip;
}

// A square of whole pixels, so that rounding can neither drop a point nor change its size.
mat4x3 pointSquare(Instance instance, vec3 position, float scale) {
    float size = clamp(round(instance.span.point_size * scale * frame.point_scale), 1.0, 128.0);
    vec4 clip = toClip(position);
    vec2 screen = ndcToScreen(clip.xy / clip.w);
    vec2 shift = floor(screen - 0.5 * size + 0.5) + 0.5 * size - screen;
    mat2x3 axes = frame.pixel_axes * (scale > 0.0 ? clip.w : 0.0);
    vec3 back = frame.camera_axes[2] * length(axes[0]) * size;
    return mat4x3(axes[0] * size, axes[1] * size, back, position + axes * vec2(shift.x, -shift.y));
}

Instance loadInstance(Span span, uint index) {
    Instance instance = locateInstance(span, index);
    vec3 position;
    mat4x3 shape;
    readPlacement(instance, position, shape);
    position += originOffset(span);
    if (has(instance, BILLBOARD)) shape = frame.camera_axes * shape;
    if (has(instance, UPRIGHT)) {
        vec3 right = normalize(frame.camera_axes[0] * vec3(1.0, 0.0, 1.0) + vec3(1e-9, 0.0, 0.0));
        shape = mat3(right, vec3(0.0, 1.0, 0.0), vec3(-right.z, 0.0, right.x)) * shape;
    }
    instance.toWorld = mat4x3(shape[0], shape[1], shape[2], shape[3] + position);
    if (has(instance, POINT)) instance.toWorld = pointSquare(instance, position, length(shape[0]));
    if (has(instance, LAYERED)) instance.layeredCode = FIRST_LAYERED_CODE + frame.ranks.at[span.first_layered + index];
    return instance;
}

// Whether the instance names a clip that its model has. If not, it keeps the pose of its mesh.
bool hasClip(Instance instance) {
    return has(instance, ANIMATION) && readUint(instance, ANIMATION) < (frame.models + instance.model).clips;
}

uint materialNumber(Instance instance, Part part) {
    return instance.material != 0 ? instance.material : part.material;
}

Material materialOf(Instance instance, Part part) {
    return frame.materials + materialNumber(instance, part);
}

// A static batch's vertices are in the world already; its transforms serve vertex functions only.
mat4x3 geometryToWorld(Instance instance) {
    if (!has(instance, MERGED)) return instance.toWorld;
    mat4x3 world = instance.span.world_transform;
    return mat4x3(world[0], world[1], world[2], world[3] + originOffset(instance.span));
}

// Whether the instance's triangles wind the other way on screen.
bool isMirrored(Instance instance) {
    return (determinant(mat3(geometryToWorld(instance))) < 0.0) != ((frame.flags & MIRRORED_CAMERA) != 0);
}

uint64_t firstId(Instance instance, Part part) {
    Span span = instance.span;
    return span.first_id + uint64_t(instance.index - span.first) * span.ids_per_instance + part.first_triangle;
}

// Sets `found` to the last of `count` rows from `first` on whose `start` is at most `value`.
// `start` is an expression of `found`.
#define SEARCH(found, first, count, start, value) \
    uint found = first; \
    for (uint left_ = count; left_ > 1; left_ -= left_ / 2) { \
        found += left_ / 2; \
        if ((start) > (value)) found -= left_ / 2; \
    }

#endif
