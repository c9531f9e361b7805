add_library(brasa_voxels STATIC
    advect.cpp
    box_cut.cpp
    carry.cpp
    coarsen.cpp
    fade.cpp
    frame.cpp
    sequence.cpp
    tiles.cpp)
target_link_libraries(brasa_voxels PUBLIC brasa_scene)
