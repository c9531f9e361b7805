# volk comes as a header and a source file, side by side.
find_path(BRASA_VOLK_DIR volk.c REQUIRED)
add_library(brasa_volk STATIC ${BRASA_VOLK_DIR}/volk.c)
target_include_directories(brasa_volk SYSTEM PUBLIC ${BRASA_VOLK_DIR})
target_link_libraries(brasa_volk PUBLIC Vulkan::Headers ${CMAKE_DL_LIBS})

find_package(TBB CONFIG REQUIRED)

add_library(brasa_stage STATIC
    banded_pass.cpp
    box_tree.cpp
    buffer.cpp
    device.cpp
    gas_snapshot.cpp
    instance.cpp
    stage.cpp
    leak.cpp
    pass_timer.cpp
    picture.cpp
    pipeline_cache.cpp
    poisson.cpp
    posed_mesh.cpp
    props.cpp)
target_link_libraries(brasa_stage PUBLIC brasa brasa_common brasa_volk PRIVATE brasa_formats TBB::tbb)
brasa_add_kernels(brasa_stage stage add_reflections.comp add_sample.comp bloom.comp develop.comp shade_solids.comp)
