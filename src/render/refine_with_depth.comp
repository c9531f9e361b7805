#version 450
#define FINDS_DEPTH
#include "render/refine.glsl"
