#version 450
#include "render/refine.glsl"
