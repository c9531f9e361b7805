# From a scene and flags to the actions that src/sprite draws.
add_library(brasa_sheet STATIC
    ../nature.cpp
    assets.cpp
    builder.cpp
    clips.cpp
    effect.cpp
    flags.cpp
    fluid_recording.cpp
    looks.cpp
    props.cpp
    recording.cpp
    sparks.cpp
    splash.cpp
    volume_spec.cpp)
target_link_libraries(brasa_sheet PUBLIC brasa_host brasa_sprite)
