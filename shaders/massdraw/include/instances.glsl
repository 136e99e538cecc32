// Reads and writes massdraw's instances from a GLSL kernel. Bind the batch as `Instances`.
// The functions are in instances.inc.
#ifndef MASSDRAW_INSTANCES
#define MASSDRAW_INSTANCES

#ifdef MASSDRAW_TEXTURE
layout(binding = 31, rgba32ui) uniform uimage2DArray Instances;
uvec3 instanceTextureSize() { return uvec3(imageSize(Instances)); }
uvec4 loadInstanceTexel(uvec3 at) { return imageLoad(Instances, ivec3(at)); }
void storeInstanceTexel(uvec3 at, uvec4 bits) { imageStore(Instances, ivec3(at), bits); }
#else
layout(binding = 31, std430) buffer InstanceWords { uint Instances[]; };
#endif

#define float2 vec2
#define float3 vec3
#define float4 vec4
#define uint3 uvec3
#define uint4 uvec4
#define asfloat uintBitsToFloat
#define asuint floatBitsToUint
#include "massdraw/instances.inc"
#undef float2
#undef float3
#undef float4
#undef uint3
#undef uint4
#undef asfloat
#undef asuint

#endif
