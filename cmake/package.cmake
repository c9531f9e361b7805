# What `cmake --install` and CPack ship beside the libraries and the program.
include(CMakePackageConfigHelpers)

# All that is installed, without the tests and the samples.
add_custom_target(brasa_products)
foreach(target brasa brasa_shared brasa_opengl brasa_opengl_shared brasa_scene brasa_scene_shared brasa_assets
        brasa_d3d11 brasa_d3d11_shared brasa_cli brasa_studio)
    if(TARGET ${target})
        add_dependencies(brasa_products ${target})
    endif()
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/brasa TYPE INCLUDE COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright COMPONENT library)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/brasa)
install(EXPORT brasa NAMESPACE brasa:: FILE brasa-targets.cmake DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/brasa-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/brasa-config.cmake ${PROJECT_BINARY_DIR}/brasa-config-version.cmake
    DESTINATION ${package_folder} COMPONENT library)

# Its paths start from its own folder, so that an installed tree can be moved.
file(RELATIVE_PATH pc_include_folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM BRASA_CXX_RUNTIME PREPEND -l OUTPUT_VARIABLE pc_runtime)
list(JOIN pc_runtime " " pc_runtime)
foreach(library brasa brasa_opengl brasa_scene brasa_assets)
    if(TARGET ${library})
        set(pc_file ${PROJECT_BINARY_DIR}/${library}.pc)
        configure_file(${CMAKE_CURRENT_LIST_DIR}/${library}.pc.in ${pc_file} @ONLY)
        install(FILES ${pc_file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
    endif()
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()
set(CPACK_GENERATOR TGZ)
find_program(BRASA_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(BRASA_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The Brasa maintainers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION "A library with a C API that simulates and draws effects inside a game's own frame.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Vulkan and EGL are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libegl1, libvulkan-dev")
if(TARGET brasa_studio)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", fonts-inter, fonts-font-awesome, fonts-droid-fallback")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, glslc")
include(CPack)
