#version 450
#define HAS_OCCLUDERS
#define HAS_SHADOW_MAP
#include "render/light_directly.glsl"
