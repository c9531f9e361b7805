find_package(Threads REQUIRED)
find_package(TBB CONFIG REQUIRED)

add_library(brasa_export STATIC
    frame_files.cpp
    manifest.cpp
    side_files.cpp
    unlisted_files.cpp
    animation/pictures.cpp
    vdb/checkpoint_keeper.cpp
    vdb/volume_sequence.cpp
    vdb/volumes.cpp)
target_link_libraries(brasa_export PUBLIC brasa_stage PRIVATE TBB::tbb Threads::Threads)

find_package(nlohmann_json REQUIRED)
target_link_libraries(brasa_export PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(flipbook)
add_subdirectory(sheet)

# Job stands on every kind of export.
add_library(brasa_job STATIC job.cpp flipbook/flipbook_job.cpp sheet/sprite_job.cpp)
target_link_libraries(brasa_job PUBLIC brasa_flipbook brasa_sheet)
