# libbrasa_scene: reads scene files and plays them through the C API.
find_package(tomlplusplus REQUIRED)

add_library(brasa_scene STATIC
    colour.cpp
    evaluate.cpp
    framing.cpp
    links.cpp
    names.cpp
    overrides.cpp
    param_reader.cpp
    player.cpp
    rows.cpp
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
target_link_libraries(brasa_scene PUBLIC brasa brasa_common PRIVATE tomlplusplus::tomlplusplus)
