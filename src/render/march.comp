#version 450
#include "render/march.glsl"
