#version 450
#include "render/march_coarsest.glsl"
