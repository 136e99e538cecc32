// The variables and functions that come with UnityCG.cginc.

// Unity sets these itself. Here they are uniforms like any other.
#ifdef NEEDS__Time
float4 _Time;
#endif
#ifdef NEEDS__SinTime
float4 _SinTime;
#endif
#ifdef NEEDS__CosTime
float4 _CosTime;
#endif
#ifdef NEEDS_unity_DeltaTime
float4 unity_DeltaTime;
#endif
#ifdef NEEDS__WorldSpaceCameraPos
float3 _WorldSpaceCameraPos;
#endif
#ifdef NEEDS__ProjectionParams
float4 _ProjectionParams;
#endif
#ifdef NEEDS__ScreenParams
float4 _ScreenParams;
#endif
#ifdef NEEDS__ZBufferParams
float4 _ZBufferParams;
#endif
#ifdef NEEDS_unity_OrthoParams
float4 unity_OrthoParams;
#endif

// Headers that kernels share with vertex shaders call these two.
#ifdef NEEDS_UnityObjectToClipPos
float4x4 UNITY_MATRIX_MVP;
float4 UnityObjectToClipPos(float3 position) { return mul(UNITY_MATRIX_MVP, float4(position, 1)); }
#endif
#ifdef NEEDS_UnityStereoScreenSpaceUVAdjust
#define UnityStereoScreenSpaceUVAdjust(uv, scale_and_offset) (uv)
#endif

// The weights of a project in linear colour space.
#ifdef NEEDS_Luminance
float Luminance(float3 color) { return dot(color, float3(0.0396819152, 0.458021790, 0.00609653955)); }
#endif

// Unity's approximations of the sRGB curve, so that numbers agree with its own.
#ifdef NEEDS_LinearToGammaSpace
float3 LinearToGammaSpace(float3 color) { return max(1.055 * pow(max(color, 0.0), 1 / 2.4) - 0.055, 0.0); }
#endif
#ifdef NEEDS_GammaToLinearSpace
float3 GammaToLinearSpace(float3 color) {
    return 0.305306011 * color * color * color + 0.682171111 * color * color + 0.012522878 * color;
}
#endif
