# libbrasa_assets: the tools' loaders, for a game. It is only shared, which spares a host the list of their libraries.
add_library(brasa_assets_objects OBJECT api.cpp store.cpp)
target_link_libraries(brasa_assets_objects PRIVATE brasa_common)
set_target_properties(brasa_assets_objects PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(brasa_assets SHARED $<TARGET_OBJECTS:brasa_assets_objects>)
add_library(brasa::assets ALIAS brasa_assets)
set_target_properties(brasa_assets PROPERTIES
    EXPORT_NAME assets VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN)
brasa_limit_exports(brasa_assets ${PROJECT_SOURCE_DIR}/include/brasa/brasa_assets.h)

# The shared libraries come first and answer every C call, so the static ones give only C++ helpers. What the rest of
# src/host and src/formats links, such as EGL's loader and the image writers, is then dropped.
target_link_libraries(brasa_assets PUBLIC brasa_scene_shared brasa_shared)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(brasa_assets PRIVATE LINKER:--no-as-needed LINKER:--gc-sections)
    target_link_libraries(brasa_assets PRIVATE -Wl,--as-needed)
endif()
target_link_libraries(brasa_assets PRIVATE $<BUILD_INTERFACE:brasa_host>)

if(BRASA_INSTALL)
    install(TARGETS brasa_assets EXPORT brasa COMPONENT library)
endif()
