// Stands in for Unity's header of this name. Its variables and functions are in
// unity_library.hlsl, from which a file gets only those that it does not declare itself.
#pragma once
#include "HLSLSupport.cginc"

#define UNITY_PI 3.14159265358979
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_FOUR_PI (4 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
#define UNITY_INV_PI (1 / UNITY_PI)
#define UNITY_INV_TWO_PI (1 / UNITY_TWO_PI)
#define UNITY_INV_FOUR_PI (1 / UNITY_FOUR_PI)
#define UNITY_INV_HALF_PI (1 / UNITY_HALF_PI)
