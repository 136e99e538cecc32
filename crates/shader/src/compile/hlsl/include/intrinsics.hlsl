// Direct3D's intrinsics, where glslang's differ or are missing.

// Values that the optimiser cannot know. The pass `markers` turns them into plain constants.
[[vk::constant_id(MASSDRAW_ONE_ID)]] const int massdraw_opaque_one = 1;
[[vk::constant_id(MASSDRAW_STRIDE_MARK_ID)]] const uint massdraw_stride_mark = 0;
static int massdraw_one = massdraw_opaque_one;
uint massdraw_stride_of(uint element_count) { return element_count ^ massdraw_stride_mark; }

// Temporaries for use inside expressions.
static uint massdraw_x, massdraw_y, massdraw_z;

#define MASSDRAW_EACH_SIZE(define) \
    define(float, int, uint) define(float2, int2, uint2) define(float3, int3, uint3) define(float4, int4, uint4)

// glslang returns the argument's type, so that `sign(x) / 2` is no integer division.
#ifdef NEEDS_sign
#define MASSDRAW_SIGN(F, I, U) \
    I sign(F x) { return (I)(x > 0) - (I)(x < 0); } \
    I sign(I x) { return (I)(x > 0) - (I)(x < 0); } \
    I sign(U x) { return (I)(x > 0); }
MASSDRAW_EACH_SIZE(MASSDRAW_SIGN)
#endif

// glslang multiplies by the exponent.
#ifdef NEEDS_lit
float4 lit(float n_dot_l, float n_dot_h, float exponent) {
    return float4(1, max(n_dot_l, 0), n_dot_l < 0 || n_dot_h < 0 ? 0 : pow(n_dot_h, exponent), 1);
}
#endif

// As in Microsoft's compiler, the mantissa has no sign.
#ifdef NEEDS_frexp
#define MASSDRAW_FREXP(F, I, U) \
    F frexp(F x, out F exponent) { \
        exponent = x == 0 ? (I)0 : (asint(x) >> 23 & 255) - 126; \
        return x == 0 ? (F)0 : asfloat(asint(x) & 0x7fffff | 0x3f000000); \
    }
MASSDRAW_EACH_SIZE(MASSDRAW_FREXP)
#endif

// glslang cannot convert the whole part.
#ifdef NEEDS_modf
#define MASSDRAW_MODF(F, I, U) F modf(F x, out F whole) { whole = trunc(x); return x - whole; }
MASSDRAW_EACH_SIZE(MASSDRAW_MODF)
#endif

// glslang evaluates the arguments of these three more than once.
#ifdef NEEDS_dst
float4 dst(float4 a, float4 b) { return float4(1, a.y * b.y, a.z, b.w); }
#endif
#ifdef NEEDS_f16tof32
#define MASSDRAW_F16TOF32(F, I, U) F massdraw_f16tof32(U x) { return f16tof32(x); }
MASSDRAW_EACH_SIZE(MASSDRAW_F16TOF32)
#define f16tof32(x) massdraw_f16tof32(x)
#endif
#ifdef NEEDS_sincos
#define MASSDRAW_SINCOS(F, I, U) \
    void sincos(F angle, out F sine, out F cosine) { sine = sin(angle); cosine = cos(angle); }
MASSDRAW_EACH_SIZE(MASSDRAW_SINCOS)
#endif

// Direct3D rounds towards zero, so that no finite number becomes infinite.
#ifdef NEEDS_f32tof16
#define MASSDRAW_F32TOF16(F, I, U) \
    U f32tof16(F x) { \
        U size = asuint(x) & 0x7fffffffu; \
        U finite = size < 0x38800000u ? (U)(abs(x) * 16777216.0) : min(size - 0x38000000u >> 13, 0x7bffu); \
        U special = size > 0x7f800000u ? (U)0x7fffu : (U)0x7c00u; \
        return asuint(x) >> 16 & 0x8000u | (size < 0x7f800000u ? finite : special); \
    }
MASSDRAW_EACH_SIZE(MASSDRAW_F32TOF16)
#endif

// glslang makes a product of unsigned vectors signed.
#ifdef NEEDS_dot
#define MASSDRAW_SUM(T, T2, T3, T4) \
    T massdraw_sum(T v) { return v; } \
    T massdraw_sum(T2 v) { return v.x + v.y; } \
    T massdraw_sum(T3 v) { return v.x + v.y + v.z; } \
    T massdraw_sum(T4 v) { return v.x + v.y + v.z + v.w; }
MASSDRAW_SUM(float, float2, float3, float4)
MASSDRAW_SUM(double, double2, double3, double4)
MASSDRAW_SUM(int, int2, int3, int4)
MASSDRAW_SUM(uint, uint2, uint3, uint4)
#define dot(a, b) massdraw_sum((a) * (b))
#endif

// glslang returns the argument's type.
#ifdef NEEDS_countbits
#define countbits(x) asuint(countbits(x))
#endif

#ifdef NEEDS_fmod
#define fmod(a, b) ((a) * (float)massdraw_one % (b))
#endif
#ifdef NEEDS_ldexp
#define ldexp(x, exponent) ((x) * exp2(exponent))
#endif
#ifdef NEEDS_mad
#define mad(a, b, c) ((a) * (b) + (c))
#endif
#ifdef NEEDS_InterlockedCompareStore
#define InterlockedCompareStore(target, expected, value) \
    InterlockedCompareExchange(target, expected, value, massdraw_x)
#endif

// glslang evaluates the value once for each word, and after the address.
#ifdef NEEDS_Store2
static uint2 massdraw_words2;
#define Store2(address, value) Store2((massdraw_words2 = (value), (address)), massdraw_words2)
#endif
#ifdef NEEDS_Store3
static uint3 massdraw_words3;
#define Store3(address, value) Store3((massdraw_words3 = (value), (address)), massdraw_words3)
#endif
#ifdef NEEDS_Store4
static uint4 massdraw_words4;
#define Store4(address, value) Store4((massdraw_words4 = (value), (address)), massdraw_words4)
#endif
