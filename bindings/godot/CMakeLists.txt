# The Godot add-on. Its native library holds libbrasa and libbrasa_scene, and needs only the C library.
set(BRASA_GODOT ${CMAKE_CURRENT_SOURCE_DIR}/run-godot CACHE FILEPATH "Godot 4.6 or later, which gives its C header")
find_package(tomlplusplus REQUIRED)

set(header ${CMAKE_CURRENT_BINARY_DIR}/include/gdextension_interface.h)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include)
add_custom_command(OUTPUT ${header} COMMAND ${BRASA_GODOT} --headless --quiet --dump-gdextension-interface
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include COMMENT "Asking Godot for its header" VERBATIM)

file(GLOB presets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/presets/*.toml)
brasa_embed(${CMAKE_CURRENT_BINARY_DIR}/include/embedded_files.inc ${presets})

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(brasa_godot MODULE ${sources} ${PROJECT_SOURCE_DIR}/src/host/embedded.cpp ${header}
    ${CMAKE_CURRENT_BINARY_DIR}/include/embedded_files.inc
    $<TARGET_OBJECTS:brasa_objects> $<TARGET_OBJECTS:brasa_scene_objects>)
target_include_directories(brasa_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(brasa_godot PRIVATE $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_COMPILE_OPTIONS>)
target_link_libraries(brasa_godot PRIVATE brasa_common)

set(addon ${PROJECT_BINARY_DIR}/godot/addons/brasa)
set_target_properties(brasa_godot PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${addon}/bin)
if(WIN32)
    file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n    brasa_godot_init\n")
    target_sources(brasa_godot PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
    set_target_properties(brasa_godot PROPERTIES PREFIX "")
    target_link_options(brasa_godot PRIVATE $<$<BOOL:${MINGW}>:-static -s>)
    return()
endif()
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: brasa_godot_init; local: *; };\n")
target_link_options(brasa_godot PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,defs
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)

add_executable(write_parameters write_parameters.cpp)
target_link_libraries(write_parameters PRIVATE brasa brasa_common)
set_target_properties(write_parameters PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Leaves the demo in build/godot, with a whole add-on in it.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS addons/brasa/* demo/*)
add_custom_command(OUTPUT addon.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${addon}/core ${addon}/editor ${addon}/files ${addon}/nodes
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addons/brasa ${addon}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/demo ${PROJECT_BINARY_DIR}/godot
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${addon}
    COMMAND write_parameters ${addon}/generated
    COMMAND ${CMAKE_COMMAND} -E touch addon.stamp
    DEPENDS ${scripts} write_parameters COMMENT "Gathering the Godot add-on" VERBATIM)
add_custom_target(brasa_godot_addon ALL DEPENDS addon.stamp brasa_godot)
