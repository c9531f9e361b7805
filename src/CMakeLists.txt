# libbrasa: everything that a game links.
file(GLOB render_sources CONFIGURE_DEPENDS render/*.cpp)
add_library(brasa STATIC
    base/defs.cpp
    base/format.cpp
    base/param_table.cpp
    gpu/commands.cpp
    gpu/device.cpp
    gpu/resources.cpp
    grid/allocator.cpp
    grid/grid.cpp
    grid/mesh.cpp
    grid/pressure.cpp
    grid/shape.cpp
    gas/emitter_shader.cpp
    gas/objects.cpp
    gas/simulation.cpp
    gas/solver.cpp
    gas/sources.cpp
    ${render_sources}
    api/context.cpp
    api/guard.cpp
    api/objects.cpp
    api/params.cpp
    api/rendering.cpp)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} grid/*.comp gas/*.comp render/*.comp)
brasa_add_kernels(brasa library ${kernels})
add_library(brasa::brasa ALIAS brasa)
target_include_directories(brasa PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(brasa PRIVATE brasa_common)
set_target_properties(brasa PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

install(TARGETS brasa)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/brasa TYPE INCLUDE)
