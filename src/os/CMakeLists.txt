include(sources.cmake)
add_library(brasa_os STATIC ${os_sources})
target_link_libraries(brasa_os PUBLIC brasa_common PRIVATE brasa)

# Gives a program UTF-8 for its arguments and its narrow strings, and long paths.
function(brasa_add_manifest target)
    if(MSVC)
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/program.manifest)
    elseif(WIN32)
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/program.rc)
    endif()
endfunction()
