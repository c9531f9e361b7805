# The pixel-art renderer. It knows neither scenes nor Vulkan.
find_package(hwy CONFIG REQUIRED)

add_library(brasa_sprite STATIC
    anti_flicker.cpp
    clusters.cpp
    dissolve.cpp
    framing.cpp
    layer.cpp
    layout.cpp
    licks.cpp
    march.cpp
    materials.cpp
    mesh.cpp
    oklab.cpp
    peek.cpp
    preview.cpp
    ramp.cpp
    rasteriser.cpp
    sheet.cpp
    sparks.cpp
    survey.cpp
    touch_up.cpp)
target_link_libraries(brasa_sprite PUBLIC brasa_formats PRIVATE hwy::hwy)
