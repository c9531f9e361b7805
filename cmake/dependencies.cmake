# All that the library needs to build: three sets of headers, and a GLSL compiler. It links none of them, so a cross
# build can use the build machine's copies.
if(BRASA_BUILD_VULKAN)
    find_path(BRASA_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
endif()
find_path(BRASA_GLM_INCLUDE_DIR glm/glm.hpp HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
find_path(BRASA_FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
find_program(BRASA_GLSLC glslc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
