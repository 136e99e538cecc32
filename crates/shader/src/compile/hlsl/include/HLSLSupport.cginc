// Stands in for Unity's header of this name, with the macros that compute kernels use.
#pragma once

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4

#define sampler2D_half sampler2D
#define sampler2D_float sampler2D

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]

#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_REVERSED_Z 1
#define UNITY_UV_STARTS_AT_TOP 1
