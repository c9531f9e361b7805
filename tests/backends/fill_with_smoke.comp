#version 450
#include <brasa/emitter.glsl>

void emit(inout Voxel voxel, float time, float dt) {
    voxel.smoke = brasa_parameter(5);
}
