# From a scene to the textures of a flipbook.
add_library(brasa_flipbook STATIC
    capture.cpp
    flipbook.cpp
    flow.cpp
    focus.cpp
    frame_renderer.cpp
    lighting.cpp
    loop.cpp
    packing.cpp
    plan.cpp
    plane.cpp
    playback.cpp
    preview.cpp
    textures.cpp
    viewpoint.cpp)
target_include_directories(brasa_flipbook PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(brasa_flipbook PUBLIC brasa_stage)
brasa_add_kernels(brasa_flipbook flipbook
    add_to_layer.comp add_velocity.comp find_seen_bounds.comp march_surface.comp measure_thickness.comp survey_view.comp)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/brasa)
