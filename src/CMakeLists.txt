# libbrasa: everything that a game links.
file(GLOB render_sources CONFIGURE_DEPENDS render/*.cpp)
add_library(brasa_objects OBJECT
    base/defs.cpp
    base/format.cpp
    base/param_table.cpp
    gpu/commands.cpp
    gpu/device.cpp
    gpu/memory.cpp
    gpu/receipts.cpp
    gpu/resources.cpp
    gpu/state.cpp
    grid/allocator.cpp
    grid/grid.cpp
    grid/mesh.cpp
    grid/pressure.cpp
    grid/shape.cpp
    gas/cycles.cpp
    gas/emitter_shader.cpp
    gas/field_map.cpp
    gas/objects.cpp
    gas/pools.cpp
    gas/probes.cpp
    gas/simulation.cpp
    gas/sizing.cpp
    gas/solver.cpp
    gas/sources.cpp
    gas/speed_meter.cpp
    gas/substeps.cpp
    liquid/flip.cpp
    ${render_sources}
    api/context.cpp
    api/frame.cpp
    api/guard.cpp
    api/liquids.cpp
    api/objects.cpp
    api/params.cpp
    api/rendering.cpp
    api/state.cpp)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} grid/*.comp gas/*.comp liquid/*.comp render/*.comp)
brasa_add_kernels(brasa_objects library ${kernels})
target_link_libraries(brasa_objects PRIVATE brasa_common)

set(headers brasa.h brasa_vulkan.h brasa_render.h brasa_state.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/include/brasa/)
brasa_add_libraries(brasa STATIC_ALIAS static SHARED_ALIAS brasa HEADERS ${headers})
