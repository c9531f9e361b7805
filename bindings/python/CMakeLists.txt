# The native part of the Python package. build/python is a package that can be imported in place.
find_package(nlohmann_json REQUIRED)

add_library(brasa_python MODULE native/call.cpp native/scene_calls.cpp native/simulation.cpp)
target_include_directories(brasa_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(brasa_python PRIVATE brasa_commands nlohmann_json::nlohmann_json)
brasa_limit_exports(brasa_python ${CMAKE_CURRENT_SOURCE_DIR}/native/call.hpp)
set(package ${PROJECT_BINARY_DIR}/python/brasa)
set_target_properties(brasa_python PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Its threads outlive any import, and a host such as Blender has its own copies of the libraries that it holds.
    target_link_options(brasa_python PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic)
endif()

file(GLOB modules CONFIGURE_DEPENDS brasa/*.py brasa/py.typed)
file(COPY ${modules} DESTINATION ${package})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})

install(TARGETS brasa_python DESTINATION brasa COMPONENT python EXCLUDE_FROM_ALL)
