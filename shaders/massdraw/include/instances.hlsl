// Reads and writes massdraw's instances from a Unity-style kernel. Bind the batch as `Instances`.
// The functions are in instances.inc.
#ifndef MASSDRAW_INSTANCES
#define MASSDRAW_INSTANCES

#ifdef MASSDRAW_TEXTURE
RWTexture2DArray<uint4> Instances;
uint3 instanceTextureSize()
{
    uint3 size;
    Instances.GetDimensions(size.x, size.y, size.z);
    return size;
}
uint4 loadInstanceTexel(uint3 at) { return Instances[at]; }
void storeInstanceTexel(uint3 at, uint4 bits) { Instances[at] = bits; }
#else
RWStructuredBuffer<uint> Instances;
#endif

#include "massdraw/instances.inc"

#endif
