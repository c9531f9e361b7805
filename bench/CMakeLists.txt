# The cases are the scene files beside this one; src/bake embeds them.
add_library(brasa_bench STATIC runner.cpp)
target_include_directories(brasa_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(brasa_bench PUBLIC brasa_bake)
