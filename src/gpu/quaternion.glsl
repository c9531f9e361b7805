// Turning a vector by a unit quaternion, and back.
#ifndef BRASA_GPU_QUATERNION_GLSL
#define BRASA_GPU_QUATERNION_GLSL

vec3 rotate(vec4 q, vec3 v) {
    return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}
vec3 unrotate(vec4 q, vec3 v) {
    return rotate(vec4(-q.xyz, q.w), v);
}

#endif
