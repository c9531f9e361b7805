find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(flipbook)
add_subdirectory(sheet)

add_library(brasa_job STATIC
    draft.cpp
    frame_files.cpp
    godot_import.cpp
    job.cpp
    manifest.cpp
    metadata.cpp
    request.cpp
    side_files.cpp
    thumbnails.cpp
    animation/animation_job.cpp
    animation/frame_painter.cpp
    animation/moving_volumes.cpp
    animation/passes.cpp
    flipbook/flipbook_job.cpp
    sheet/sprite_job.cpp
    sweep/contact_sheet.cpp
    sweep/dask.cpp
    sweep/share_out.cpp
    sweep/sweep.cpp
    sweep/take.cpp
    sweep/variations.cpp
    vdb/bake_job.cpp
    vdb/checkpoint_keeper.cpp
    vdb/points.cpp
    vdb/vat_job.cpp
    vdb/vertex_animation.cpp
    vdb/volume_sequence.cpp)
# The passes of an animation use the flipbook's kernels.
target_include_directories(brasa_job SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/kernels ${BRASA_STB_INCLUDE_DIR})
target_link_libraries(brasa_job PUBLIC brasa_flipbook brasa_sheet
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
