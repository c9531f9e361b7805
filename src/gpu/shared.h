// What lets one header serve both C++ and GLSL. Shared structs follow std430: a vec3 starts on 16 bytes, so a scalar
// comes after each.
#ifndef BRASA_GPU_SHARED_H
#define BRASA_GPU_SHARED_H

#ifdef __cplusplus
#include <glm/glm.hpp>
#define SHARED_BEGIN  \
    namespace brasa { \
    using glm::ivec3; \
    using glm::ivec4; \
    using glm::uint;  \
    using glm::uvec4; \
    using glm::vec2;  \
    using glm::vec3;  \
    using glm::vec4;
#define SHARED_END }
#define SHARED_SIZE(type, bytes) static_assert(sizeof(type) == (bytes));
#define SHARED_FUNCTION inline
#else
#define SHARED_BEGIN
#define SHARED_END
#define SHARED_SIZE(type, bytes)
#define SHARED_FUNCTION
#endif

// Every kernel has the same slots, and declares those that it uses.
#define SLOT_BUFFER 0  // the first SLOT_LOCAL_BUFFERS are a dispatch's own; the rest stay bound
#define SLOT_LOCAL_BUFFERS 8
#define SLOT_SAMPLED 20
#define SLOT_IMAGE 28
#define SLOT_COUNT 32

#define PUSH_BYTES 128

#endif
