# The editor is a program of its own, so that `brasa` needs no window system.
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(BRASA_STUDIO REQUIRED IMPORTED_TARGET imgui freetype2 fontconfig)

# Debian ships the sources of ImGui's back ends as documentation, which slim systems do not unpack.
find_path(BRASA_IMGUI_BACKENDS imgui_impl_opengl3.cpp
    HINTS /usr/share/doc/libimgui-dev/examples ${BRASA_STUDIO_INCLUDE_DIRS} PATH_SUFFIXES backends)
if(NOT BRASA_IMGUI_BACKENDS)
    message(FATAL_ERROR "The studio needs the sources of Dear ImGui's back ends. On Debian and Ubuntu, `./dev build` "
                        "installs them. Elsewhere, name their folder with -DBRASA_IMGUI_BACKENDS=FOLDER, or leave the "
                        "studio out with -DBRASA_BUILD_STUDIO=OFF.")
endif()
add_library(brasa_imgui STATIC
    ${BRASA_IMGUI_BACKENDS}/imgui_impl_glfw.cpp ${BRASA_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
list(TRANSFORM BRASA_STUDIO_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backend_headers)
target_include_directories(brasa_imgui SYSTEM PRIVATE ${backend_headers})
target_link_libraries(brasa_imgui PUBLIC PkgConfig::BRASA_STUDIO glfw OpenGL::GL ${CMAKE_DL_LIBS})

# All that needs no window.
add_library(brasa_studio_core STATIC
    model/document.cpp
    model/exports.cpp
    model/handles.cpp
    model/key_times.cpp
    model/node_edits.cpp
    model/outline.cpp
    model/recovery.cpp
    model/scene_cache.cpp
    model/sections.cpp
    model/settings.cpp
    model/view_camera.cpp
    model/wireframes.cpp
    model/wires.cpp
    preview/live_scene.cpp
    preview/preview.cpp
    preview/slice.cpp)
target_include_directories(brasa_studio_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(brasa_studio_core PUBLIC brasa_job Threads::Threads)
# It waits for people and devices, and -O2 would only slow the build.
target_compile_options(brasa_studio_core PUBLIC $<$<CONFIG:Release>:-O1>)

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
    platform/textures.cpp
    platform/window.cpp
    ui/dialogs.cpp
    ui/editor.cpp
    ui/export_dialog.cpp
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
    ui/typing.cpp
    ui/widget_map.cpp
    ui/widgets.cpp
    ${picture_table})
set_target_properties(brasa_studio PROPERTIES OUTPUT_NAME brasa-studio)
target_include_directories(brasa_studio SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(brasa_studio PRIVATE IMGUI_DEFINE_MATH_OPERATORS)
target_link_libraries(brasa_studio PRIVATE brasa_studio_core brasa_imgui)

install(TARGETS brasa_studio)
