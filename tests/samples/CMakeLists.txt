# Here the samples are built only so that clang-tidy can read them. check.sh builds and runs copies of them.
set(brasa_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include)
add_subdirectory(${PROJECT_SOURCE_DIR}/samples built)

if(NOT BRASA_INSTALL OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()
set(check ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
    ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR})
add_test(NAME samples COMMAND ${check} usage hello own_renderer game torch_vulkan torch_opengl opengl_glsl own_backend_alone)
add_test(NAME samples_long COMMAND ${check} unlit_game window own_backend CONFIGURATIONS Validate)
