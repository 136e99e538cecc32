// The functions of instances.glsl and instances.hlsl, in the syntax that the two languages share.
// They work alike on a buffer and, where MASSDRAW_TEXTURE is defined, on a data texture.
//
// For a struct of your own that starts with one of the layouts below, define INSTANCE_WORDS as
// its size in 32-bit words before the include, and reach the rest with loadWords and storeWords.

#ifdef MASSDRAW_TEXTURE
// With n texels per instance, texel k of instance i is number i * n + k, wrapped by row and layer.
uint3 instanceTexel(uint index, uint words, uint word)
{
    uint3 size = instanceTextureSize();
    uint number = index * ((words + 3u) / 4u) + word / 4u;
    uint row = number / size.x;
    return uint3(number % size.x, row % size.y, row / size.y);
}
#endif

// Reads `count` words, from `first` on, of an instance of `words` words. They must lie within one
// aligned group of four.
uint4 loadWords(uint index, uint words, uint first, uint count)
{
    uint4 bits = uint4(0u, 0u, 0u, 0u);
#ifdef MASSDRAW_TEXTURE
    uint4 texel = loadInstanceTexel(instanceTexel(index, words, first));
    for (uint k = 0u; k < count; k++) bits[k] = texel[first % 4u + k];
#else
    for (uint k = 0u; k < count; k++) bits[k] = Instances[index * words + first + k];
#endif
    return bits;
}

// Writes what loadWords reads, and leaves the other words alone.
void storeWords(uint index, uint words, uint first, uint count, uint4 bits)
{
#ifdef MASSDRAW_TEXTURE
    uint3 at = instanceTexel(index, words, first);
    uint4 texel = uint4(0u, 0u, 0u, 0u);
    if (first % 4u != 0u || (count < 4u && first + count < words)) texel = loadInstanceTexel(at);
    for (uint k = 0u; k < count; k++) texel[first % 4u + k] = bits[k];
    storeInstanceTexel(at, texel);
#else
    for (uint k = 0u; k < count; k++) Instances[index * words + first + k] = bits[k];
#endif
}

#ifdef INSTANCE_WORDS
#define MASSDRAW_WORDS(own) uint(INSTANCE_WORDS)
#else
#define MASSDRAW_WORDS(own) own
#endif

// `Vec3`: a position alone.
float3 loadPosition(uint index)
{
    return asfloat(loadWords(index, MASSDRAW_WORDS(3u), 0u, 3u)).xyz;
}

void storePosition(uint index, float3 position)
{
    storeWords(index, MASSDRAW_WORDS(3u), 0u, 3u, asuint(float4(position, 0.0)));
}

// `Scaled`: a position in xyz, and one scale in w.
float4 loadScaled(uint index)
{
    return asfloat(loadWords(index, MASSDRAW_WORDS(4u), 0u, 4u));
}

void storeScaled(uint index, float4 scaled)
{
    storeWords(index, MASSDRAW_WORDS(4u), 0u, 4u, asuint(scaled));
}

// `Pose`. A rotation is a quaternion, xyzw.
struct Pose
{
    float3 position;
    float scale;
    float4 rotation;
};

Pose loadPose(uint index)
{
    float4 head = asfloat(loadWords(index, MASSDRAW_WORDS(8u), 0u, 4u));
    Pose pose;
    pose.position = head.xyz;
    pose.scale = head.w;
    pose.rotation = asfloat(loadWords(index, MASSDRAW_WORDS(8u), 4u, 4u));
    return pose;
}

void storePose(uint index, Pose pose)
{
    storeWords(index, MASSDRAW_WORDS(8u), 0u, 4u, asuint(float4(pose.position, pose.scale)));
    storeWords(index, MASSDRAW_WORDS(8u), 4u, 4u, asuint(pose.rotation));
}

// `Transform`.
struct Transform
{
    float3 position;
    float4 rotation;
    float3 scale;
};

Transform loadTransform(uint index)
{
    float4 a = asfloat(loadWords(index, MASSDRAW_WORDS(10u), 0u, 4u));
    float4 b = asfloat(loadWords(index, MASSDRAW_WORDS(10u), 4u, 4u));
    float4 c = asfloat(loadWords(index, MASSDRAW_WORDS(10u), 8u, 2u));
    Transform transform;
    transform.position = a.xyz;
    transform.rotation = float4(a.w, b.xyz);
    transform.scale = float3(b.w, c.xy);
    return transform;
}

void storeTransform(uint index, Transform transform)
{
    storeWords(index, MASSDRAW_WORDS(10u), 0u, 4u, asuint(float4(transform.position, transform.rotation.x)));
    storeWords(index, MASSDRAW_WORDS(10u), 4u, 4u, asuint(float4(transform.rotation.yzw, transform.scale.x)));
    storeWords(index, MASSDRAW_WORDS(10u), 8u, 2u, asuint(float4(transform.scale.yz, 0.0, 0.0)));
}

// `Affine`: row 0, 1 or 2 of a 3x4 matrix, with the translation in w.
float4 loadAffineRow(uint index, uint row)
{
    return asfloat(loadWords(index, MASSDRAW_WORDS(12u), 4u * row, 4u));
}

void storeAffineRow(uint index, uint row, float4 values)
{
    storeWords(index, MASSDRAW_WORDS(12u), 4u * row, 4u, asuint(values));
}

// `Animated` starts with a `Pose`, so define INSTANCE_WORDS as 12 for it. Then comes this.
struct Playback
{
    uint clip;
    float time;
    float speed;
};

Playback loadPlayback(uint index)
{
    uint4 bits = loadWords(index, MASSDRAW_WORDS(12u), 8u, 3u);
    Playback playback;
    playback.clip = bits.x;
    playback.time = asfloat(bits.y);
    playback.speed = asfloat(bits.z);
    return playback;
}

void storePlayback(uint index, Playback playback)
{
    storeWords(index, MASSDRAW_WORDS(12u), 8u, 3u, uint4(playback.clip, asuint(playback.time), asuint(playback.speed), 0u));
}

// The rotation by `angle` radians, counter-clockwise around `axis`, which has length 1.
float4 rotationAround(float3 axis, float angle)
{
    return float4(axis * sin(0.5 * angle), cos(0.5 * angle));
}
