#version 450
#include "render/light_directly.glsl"
