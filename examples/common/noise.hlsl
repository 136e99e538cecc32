// Random numbers, noise and colours for the examples' kernels.

static const float TAU = 6.2831853;

// Four numbers in [0, 1), by the pcg4d hash of Jarzynski and Olano.
float4 random(uint number, uint stream)
{
    uint4 v = uint4(number, stream, 1, 2) * 1664525u + 1013904223u;
    v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
    v ^= v >> 16;
    v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
    return float4(v >> 8) / 16777216.0;
}

float2 circle(float turns) { return float2(cos(TAU * turns), sin(TAU * turns)); }

// Four smooth fields in [0, 1), with hills about a unit apart.
float4 smoothNoise(float2 at)
{
    uint2 cell = asuint(int2(floor(at)));
    float2 blend = smoothstep(0.0, 1.0, frac(at));
    return lerp(lerp(random(cell.x, cell.y), random(cell.x + 1, cell.y), blend.x),
        lerp(random(cell.x, cell.y + 1), random(cell.x + 1, cell.y + 1), blend.x), blend.y);
}

// An opaque `Color`, from sRGB between 0 and 1.
uint packColor(float3 srgb)
{
    uint3 bytes = uint3(255.0 * saturate(srgb));
    return bytes.r | bytes.g << 8 | bytes.b << 16 | 0xFF000000u;
}
