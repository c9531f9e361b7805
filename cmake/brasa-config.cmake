# find_package(brasa) gives brasa::brasa, the shared library, and brasa::static. If they were built, it also gives
# brasa::scene, brasa::opengl and brasa::d3d11, each with a _static twin, and brasa::assets; COMPONENTS insists on them.
# brasa_INCLUDE_DIR is the folder from which shaders include <brasa/sample.glsl>.
if(NOT TARGET brasa::brasa)
    include(${CMAKE_CURRENT_LIST_DIR}/brasa-targets.cmake)
    # Only a host that includes brasa_vulkan.h needs them.
    find_path(BRASA_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
    if(BRASA_VULKAN_INCLUDE_DIR)
        set_property(TARGET brasa::brasa brasa::static APPEND
            PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${BRASA_VULKAN_INCLUDE_DIR})
    endif()
endif()
foreach(brasa_part scene opengl d3d11 assets)
    if(TARGET brasa::${brasa_part})
        set(brasa_${brasa_part}_FOUND TRUE)
    elseif(brasa_FIND_REQUIRED_${brasa_part})
        string(TOUPPER BRASA_BUILD_${brasa_part} brasa_option)
        string(REPLACE ASSETS TOOLS brasa_option ${brasa_option})
        set(brasa_FOUND FALSE)
        set(brasa_NOT_FOUND_MESSAGE "This Brasa was built without libbrasa_${brasa_part}: build it with ${brasa_option}=ON")
    endif()
endforeach()
get_target_property(brasa_INCLUDE_DIR brasa::brasa INTERFACE_INCLUDE_DIRECTORIES)
list(GET brasa_INCLUDE_DIR 0 brasa_INCLUDE_DIR)
