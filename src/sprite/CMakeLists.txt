# The pixel-art renderer. It knows neither scenes nor Vulkan.
find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
find_package(TBB CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(brasa_sprite STATIC
    anti_flicker.cpp
    clusters.cpp
    dense_grid.cpp
    dissolve.cpp
    framing.cpp
    layer.cpp
    layout.cpp
    march.cpp
    materials.cpp
    mesh.cpp
    oklab.cpp
    ramp.cpp
    rasteriser.cpp
    sheet.cpp
    sheet_files.cpp
    survey.cpp
    touch_up.cpp)
target_link_libraries(brasa_sprite
    PUBLIC brasa_formats TBB::tbb
    PRIVATE PkgConfig::BRASA_HIGHWAY nlohmann_json::nlohmann_json)
