# find_package(brasa) gives brasa::brasa, the shared library, and brasa::static; and, if they were built, brasa::scene and
# brasa::scene_static, for which COMPONENTS scene insists. brasa_INCLUDE_DIR is the folder from which shaders
# include <brasa/sample.glsl>.
find_path(BRASA_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
if(NOT BRASA_VULKAN_INCLUDE_DIR)
    set(brasa_FOUND FALSE)
    set(brasa_NOT_FOUND_MESSAGE "Brasa's headers need Vulkan's: install them, or set BRASA_VULKAN_INCLUDE_DIR")
    return()
endif()

if(NOT TARGET brasa::brasa)
    include(${CMAKE_CURRENT_LIST_DIR}/brasa-targets.cmake)
    set_property(TARGET brasa::brasa brasa::static APPEND
        PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${BRASA_VULKAN_INCLUDE_DIR})
endif()
if(TARGET brasa::scene)
    set(brasa_scene_FOUND TRUE)
elseif(brasa_FIND_REQUIRED_scene)
    set(brasa_FOUND FALSE)
    set(brasa_NOT_FOUND_MESSAGE "This Brasa was built without libbrasa_scene: build it with BRASA_BUILD_SCENE=ON")
endif()
get_target_property(brasa_INCLUDE_DIR brasa::brasa INTERFACE_INCLUDE_DIRECTORIES)
list(GET brasa_INCLUDE_DIR 0 brasa_INCLUDE_DIR)
