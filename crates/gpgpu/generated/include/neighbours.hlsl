// Searches a NeighbourGrid from an HLSL kernel, with the calls that neighbours.glsl shows.
#ifndef GPGPU_NEIGHBOURS
#define GPGPU_NEIGHBOURS
#define GPGPU_HLSL

StructuredBuffer<uint2> NeighbourTable;
StructuredBuffer<uint4> NeighbourPoints;

#include "neighbour_search.h"

#endif
