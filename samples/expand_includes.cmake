# cmake -D SOURCE=file -D INCLUDE_DIR=folder -D OUTPUT=file -P expand_includes.cmake
# OpenGL's GLSL has no #include, so this puts each file's text in the place of its line.
function(expand path result)
    file(READ ${path} text)
    get_filename_component(folder ${path} DIRECTORY)
    while(text MATCHES "\n#include ([<\"])([^>\"]+).")
        set(line "${CMAKE_MATCH_0}")
        if(CMAKE_MATCH_1 STREQUAL "<")
            expand(${INCLUDE_DIR}/${CMAKE_MATCH_2} included)
        else()
            expand(${folder}/${CMAKE_MATCH_2} included)
        endif()
        string(REPLACE "${line}" "\n${included}" text "${text}")
    endwhile()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

expand(${SOURCE} whole)
file(WRITE ${OUTPUT} "${whole}")
