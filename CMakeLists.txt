cmake_minimum_required(VERSION 3.22)
project(brasa VERSION 0.1.0 DESCRIPTION "Real-time fire and smoke on Vulkan compute" LANGUAGES C CXX)

option(BRASA_BUILD_TOOLS "Build the command line, and what it needs" ${PROJECT_IS_TOP_LEVEL})
option(BRASA_BUILD_SCENE "Build libbrasa_scene, which needs toml++. The tools always do" OFF)
option(BRASA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BRASA_INSTALL "Make rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(BRASA_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/kernels.cmake)
include(cmake/libraries.cmake)

# Warnings, include paths and the header-only libraries that every part of the project uses.
add_library(brasa_common INTERFACE)
target_include_directories(brasa_common INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_include_directories(brasa_common SYSTEM INTERFACE
    ${BRASA_VULKAN_INCLUDE_DIR} ${BRASA_GLM_INCLUDE_DIR} ${BRASA_FMT_INCLUDE_DIR})
# Our copy of fmt gets a namespace of its own, or the static library would clash with a host's copy.
target_compile_definitions(brasa_common INTERFACE VK_NO_PROTOTYPES
    "FMT_BEGIN_NAMESPACE=namespace fmt { inline namespace in_brasa {" "FMT_END_NAMESPACE=}}")
if(NOT MSVC)
    target_compile_options(brasa_common INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers $<$<BOOL:${BRASA_WERROR}>:-Werror>)
endif()

add_subdirectory(src)
if(BRASA_BUILD_SCENE OR BRASA_BUILD_TOOLS)
    add_subdirectory(src/scene)
endif()

if(BRASA_BUILD_TOOLS)
    find_package(Vulkan 1.2 REQUIRED)
    foreach(part src/formats src/stage src/bake src/flipbook src/sprite src/sheet bench apps/cli)
        add_subdirectory(${part})
    endforeach()
    if(BRASA_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()

if(BRASA_INSTALL)
    include(cmake/package.cmake)
endif()
