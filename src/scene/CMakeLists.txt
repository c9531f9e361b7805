# libbrasa_scene: reads scene files and plays them through the C API.
find_package(tomlplusplus REQUIRED)

add_library(brasa_scene_objects OBJECT
    api.cpp
    clock.cpp
    colour.cpp
    environment_map.cpp
    evaluate.cpp
    fitting.cpp
    framing.cpp
    host_loader.cpp
    links.cpp
    names.cpp
    overrides.cpp
    param_reader.cpp
    particles_node.cpp
    player.cpp
    rows.cpp
    scaling.cpp
    scene_editor.cpp
    scene_reader.cpp
    sprite_tables.cpp
    tables.cpp
    text.cpp
    toml_editor.cpp
    toml_reader.cpp
    track.cpp
    value.cpp
    view.cpp
    volume_node.cpp)
target_link_libraries(brasa_scene_objects PRIVATE brasa_common tomlplusplus::tomlplusplus)
brasa_add_libraries(brasa_scene STATIC_ALIAS scene_static SHARED_ALIAS scene
    HEADERS ${PROJECT_SOURCE_DIR}/include/brasa/brasa_scene.h)

target_link_libraries(brasa_scene INTERFACE brasa
    $<BUILD_INTERFACE:$<LINK_ONLY:tomlplusplus::tomlplusplus>> $<INSTALL_INTERFACE:tomlplusplus>)
if(BRASA_BUILD_TOOLS)
    # The tools use its C++ headers too.
    target_link_libraries(brasa_scene INTERFACE $<BUILD_INTERFACE:brasa_common>)
endif()

# libbrasa.so keeps its copy of fmt to itself.
target_sources(brasa_scene_shared PRIVATE ../base/format.cpp)
target_link_libraries(brasa_scene_shared PUBLIC brasa_shared
    PRIVATE $<BUILD_INTERFACE:brasa_common> $<BUILD_INTERFACE:tomlplusplus::tomlplusplus>)
set_target_properties(brasa_scene_shared PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN)
