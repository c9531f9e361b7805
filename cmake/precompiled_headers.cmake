# Parsing these takes over a third of a source file's time. Targets share a precompiled header where their flags allow.
set(common_headers algorithm array chrono cmath filesystem functional map memory optional ranges span string variant
    vector fmt/format.h glm/glm.hpp glm/gtc/packing.hpp glm/gtc/quaternion.hpp glm/gtc/type_ptr.hpp)
set(test_headers ${common_headers} gmock/gmock.h)

# The first target compiles the headers. It must define no macro that the others lack.
# Those that are not built here are passed over.
function(brasa_share_headers headers first)
    list(TRANSFORM ${headers} REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>" OUTPUT_VARIABLE includes)
    target_precompile_headers(${first} PRIVATE ${includes})
    foreach(target ${first} ${ARGN})
        if(NOT TARGET ${target})
            continue()
        endif()
        # GCC refuses a header that was compiled with -fPIC in a program that has -fPIE.
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
        target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
        if(NOT target STREQUAL first)
            target_precompile_headers(${target} REUSE_FROM ${first})
        endif()
    endforeach()
endfunction()

brasa_share_headers(common_headers brasa_objects brasa_opengl_objects brasa_scene_objects brasa_assets_objects
    brasa_godot)
brasa_share_headers(common_headers brasa_voxels brasa_formats brasa_host brasa_stage brasa_sprite
    brasa_python brasa_flipbook brasa_sheet brasa_job brasa_leak brasa_bench brasa_commands brasa_cli brasa_studio_core)
get_property(test_programs GLOBAL PROPERTY BRASA_TEST_PROGRAMS)
if(test_programs)
    brasa_share_headers(test_headers brasa_test_headers ${test_programs})
endif()
