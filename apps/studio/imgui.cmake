# Makes brasa_imgui: Dear ImGui 1.86, with FreeType and its back ends for GLFW and OpenGL 3.
if(WIN32)
    # vcpkg's, or that of cmake/windows.
    find_package(freetype CONFIG REQUIRED)
    find_package(imgui CONFIG REQUIRED)
    add_library(brasa_imgui INTERFACE)
    target_link_libraries(brasa_imgui INTERFACE imgui::imgui)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_STUDIO REQUIRED IMPORTED_TARGET imgui freetype2)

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
target_include_directories(brasa_imgui SYSTEM PUBLIC ${backend_headers})
target_link_libraries(brasa_imgui PUBLIC PkgConfig::BRASA_STUDIO glfw OpenGL::GL ${CMAKE_DL_LIBS})
