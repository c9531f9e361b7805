find_package(TBB CONFIG REQUIRED)

add_library(brasa_leak STATIC leak.cpp poisson.cpp)
target_include_directories(brasa_leak PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(brasa_leak PUBLIC brasa_host PRIVATE TBB::tbb)

# The cases are the scene files beside this one; src/host embeds them.
add_library(brasa_bench STATIC painter.cpp runner.cpp)
target_link_libraries(brasa_bench PUBLIC brasa_leak brasa_stage)

add_executable(brasa_sprite_bench EXCLUDE_FROM_ALL sprite_bench.cpp)
target_include_directories(brasa_sprite_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(brasa_sprite_bench PRIVATE brasa_sheet)
add_dependencies(brasa_sprite_bench brasa_cli)
