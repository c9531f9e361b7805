# libbrasa: everything that a game links.
add_library(brasa STATIC
    base/defs.cpp
    base/param_table.cpp
    api/guard.cpp
    api/params.cpp)
add_library(brasa::brasa ALIAS brasa)
target_include_directories(brasa PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(brasa PRIVATE brasa_common)
set_target_properties(brasa PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

install(TARGETS brasa)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/brasa TYPE INCLUDE)
