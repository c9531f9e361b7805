# Compiles GLSL kernels to SPIR-V as lists of numbers: `#include "gas/advect.comp.inc"` inside an array embeds
# src/gas/advect.comp.
function(brasa_add_kernels target)
    if(NOT TARGET Vulkan::glslc)
        message(FATAL_ERROR "glslc was not found: install it, or the Vulkan SDK")
    endif()
    set(folder ${PROJECT_BINARY_DIR}/kernels)
    foreach(kernel ${ARGN})
        get_filename_component(source ${kernel} ABSOLUTE)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${source})
        set(output ${folder}/${name}.inc)
        get_filename_component(output_folder ${output} DIRECTORY)
        file(MAKE_DIRECTORY ${output_folder})
        add_custom_command(
            OUTPUT ${output}
            COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -Werror -mfmt=num -MD -MF ${output}.d
                    -I ${PROJECT_SOURCE_DIR}/src -I ${PROJECT_SOURCE_DIR}/include -o ${output} ${source}
            DEPENDS ${source}
            DEPFILE ${output}.d
            COMMENT "Compiling kernel ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
