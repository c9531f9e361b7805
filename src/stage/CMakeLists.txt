find_package(TBB CONFIG REQUIRED)

add_library(brasa_stage STATIC
    banded_pass.cpp
    panorama.cpp
    picture.cpp
    posed_mesh.cpp
    props.cpp
    stage.cpp)
target_link_libraries(brasa_stage PUBLIC brasa_host PRIVATE TBB::tbb)
brasa_add_kernels(brasa_stage stage add_reflections.comp add_sample.comp bloom.comp develop.comp shade_solids.comp)
