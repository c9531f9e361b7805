#version 450
#define HAS_OCCLUDERS
#include "render/light_directly.glsl"
