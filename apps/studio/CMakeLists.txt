# The editor is a program of its own, so that `brasa` needs no window system.
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
include(imgui.cmake)

# All that needs no window.
add_library(brasa_studio_core STATIC
    model/document.cpp
    model/exports.cpp
    model/handles.cpp
    model/key_edits.cpp
    model/key_times.cpp
    model/node_copies.cpp
    model/node_edits.cpp
    model/outline.cpp
    model/recent_files.cpp
    model/recovery.cpp
    model/scene_cache.cpp
    model/sections.cpp
    model/settings.cpp
    model/view_camera.cpp
    model/wireframes.cpp
    model/wires.cpp
    preview/agreement.cpp
    preview/live_scene.cpp
    preview/preview.cpp
    preview/slice.cpp
    preview/state_cache.cpp)
target_include_directories(brasa_studio_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(brasa_studio_core PUBLIC brasa_job Threads::Threads)
# It waits for people and devices, and -O2 would only slow the build.
target_compile_options(brasa_studio_core PUBLIC $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)

file(GLOB pictures CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pictures pictures/*.jpg)
list(TRANSFORM pictures PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/pictures/ OUTPUT_VARIABLE picture_paths)
set(picture_table ${CMAKE_CURRENT_BINARY_DIR}/preset_pictures.inc)
set(embed_script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_command(
    OUTPUT ${picture_table}
    COMMAND ${CMAKE_COMMAND} -D ROOT=${CMAKE_CURRENT_SOURCE_DIR}/pictures -D OUTPUT=${picture_table}
            -P ${embed_script} -- ${pictures}
    DEPENDS ${picture_paths} ${embed_script}
    COMMENT "Embedding the presets' pictures"
    VERBATIM)

add_executable(brasa_studio
    main.cpp
    platform/imports.cpp
    platform/textures.cpp
    platform/window.cpp
    ui/clipboard.cpp
    ui/dialogs.cpp
    ui/editor.cpp
    ui/export_dialog.cpp
    ui/export_settings.cpp
    ui/file_dialog.cpp
    ui/frame_views.cpp
    ui/graph_view.cpp
    ui/inspector.cpp
    ui/menu_bar.cpp
    ui/outliner.cpp
    ui/ramp_editor.cpp
    ui/scene_view.cpp
    ui/session.cpp
    ui/setting_row.cpp
    ui/sheet_views.cpp
    ui/start_page.cpp
    ui/status_bar.cpp
    ui/studio.cpp
    ui/theme.cpp
    ui/timeline.cpp
    ui/track_rows.cpp
    ui/typing.cpp
    ui/widget_map.cpp
    ui/widgets.cpp
    ${picture_table})
set_target_properties(brasa_studio PROPERTIES OUTPUT_NAME brasa-studio)
target_include_directories(brasa_studio SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(brasa_studio PRIVATE IMGUI_DEFINE_MATH_OPERATORS)
target_link_libraries(brasa_studio PRIVATE brasa_studio_core brasa_imgui glfw OpenGL::GL)
brasa_add_manifest(brasa_studio)
if(WIN32)
    find_package(Freetype REQUIRED)
    target_sources(brasa_studio PRIVATE platform/fonts_windows.cpp)
    target_link_libraries(brasa_studio PRIVATE Freetype::Freetype)
    # With no console of its own, and yet with main().
    set_target_properties(brasa_studio PROPERTIES WIN32_EXECUTABLE ON)
    target_link_options(brasa_studio PRIVATE $<$<BOOL:${MSVC}>:/ENTRY:mainCRTStartup>)
else()
    pkg_check_modules(BRASA_FONTCONFIG REQUIRED IMPORTED_TARGET fontconfig)
    target_sources(brasa_studio PRIVATE platform/fonts_fontconfig.cpp)
    target_link_libraries(brasa_studio PRIVATE PkgConfig::BRASA_FONTCONFIG)
endif()

install(TARGETS brasa_studio)
