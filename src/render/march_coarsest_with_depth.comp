#version 450
#define FINDS_DEPTH
#include "render/march_coarsest.glsl"
