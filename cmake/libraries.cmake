# Makes a static and a shared library, both called lib${name}, from one compilation: the target `${name}_objects`.
# The shared one exports the functions that HEADERS declare with BRASA_API, and nothing else.
#
#   target            alias, installed too
#   ${name}           brasa::${STATIC_ALIAS}
#   ${name}_shared    brasa::${SHARED_ALIAS}
function(brasa_add_libraries name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "STATIC_ALIAS;SHARED_ALIAS" "HEADERS")
    set_target_properties(${name}_objects PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    add_library(${name} STATIC $<TARGET_OBJECTS:${name}_objects>)
    add_library(${name}_shared SHARED $<TARGET_OBJECTS:${name}_objects>)
    add_library(brasa::${arg_STATIC_ALIAS} ALIAS ${name})
    add_library(brasa::${arg_SHARED_ALIAS} ALIAS ${name}_shared)
    set_target_properties(${name} PROPERTIES EXPORT_NAME ${arg_STATIC_ALIAS})
    # No release breaks a program, so the name that programs record never changes.
    set_target_properties(${name}_shared PROPERTIES
        EXPORT_NAME ${arg_SHARED_ALIAS} OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION 0)
    if(MSVC)
        # The import library is ${name}.lib.
        set_target_properties(${name} PROPERTIES OUTPUT_NAME ${name}_static)
    endif()
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT BRASA_INSTALL)
        set_target_properties(${name} ${name}_shared PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()

    foreach(target ${name} ${name}_shared)
        target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        if(BRASA_BUILD_VULKAN)
            target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${BRASA_VULKAN_INCLUDE_DIR}>)
        else()
            target_compile_definitions(${target} INTERFACE BRASA_NO_VULKAN)
        endif()
    endforeach()
    # A C project knows nothing of the C++ runtime.
    foreach(runtime ${BRASA_CXX_RUNTIME})
        target_link_libraries(${name} INTERFACE $<INSTALL_INTERFACE:${runtime}>)
    endforeach()
    brasa_limit_exports(${name}_shared ${arg_HEADERS})

    if(BRASA_INSTALL)
        install(TARGETS ${name} ${name}_shared EXPORT brasa COMPONENT library
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
endfunction()

# Hidden visibility alone would still export the standard library's templates.
function(brasa_limit_exports target)
    set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}_exports)
    if(WIN32)
        set(text "EXPORTS\n")
        foreach(header ${ARGN})
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
            file(READ ${header} declarations)
            string(REGEX MATCHALL "\nBRASA_API [^(]*\\(" functions "${declarations}")
            list(TRANSFORM functions REPLACE ".*(brasa_[a-z0-9_]+)\\($" "    \\1\n")
            string(APPEND text ${functions})
        endforeach()
        file(CONFIGURE OUTPUT ${list}.def CONTENT "${text}")
        target_sources(${target} PRIVATE ${list}.def)
    elseif(APPLE)
        target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_brasa_*")
    else()
        file(CONFIGURE OUTPUT ${list}.map CONTENT "{ global: brasa_*; local: *; };\n")
        target_link_options(${target} PRIVATE "LINKER:--version-script=${list}.map")
    endif()
endfunction()

# Writes the table that src/host/embedded.cpp includes. The files are named from the project's root.
function(brasa_embed table)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
    set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
    add_custom_command(OUTPUT ${table}
        COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -D OUTPUT=${table} -P ${script} -- ${ARGN}
        DEPENDS ${paths} ${script} COMMENT "Embedding files in ${table}" VERBATIM)
endfunction()

set(BRASA_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM BRASA_CXX_RUNTIME ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} gcc gcc_s)
list(REMOVE_DUPLICATES BRASA_CXX_RUNTIME)
