# Compiles GLSL kernels and embeds their SPIR-V. `#include "NAME_kernels.hpp"` then gives
# `brasa::spirv::advect` for advect.comp.
function(brasa_add_kernels target name)
    set(folder ${PROJECT_BINARY_DIR}/kernels)
    file(MAKE_DIRECTORY ${folder})
    set(header "#pragma once\n#include <cstdint>\n#include <span>\nnamespace brasa::spirv {\n")
    set(code "#include \"${name}_kernels.hpp\"\nnamespace brasa::spirv {\n")
    foreach(kernel ${ARGN})
        get_filename_component(source ${kernel} ABSOLUTE)
        get_filename_component(stem ${kernel} NAME_WE)
        set(output ${folder}/${stem}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${BRASA_GLSLC} --target-env=vulkan1.2 -O -Werror -mfmt=num -MD -MF ${output}.d
                    -I ${PROJECT_SOURCE_DIR}/src -I ${PROJECT_SOURCE_DIR}/include -o ${output} ${source}
            DEPENDS ${source}
            DEPFILE ${output}.d
            COMMENT "Compiling ${kernel}"
            VERBATIM)
        list(APPEND outputs ${output})
        string(APPEND header "extern const std::span<const uint32_t> ${stem};\n")
        string(APPEND code "static constexpr uint32_t ${stem}_words[] = {\n#include \"${stem}.inc\"\n};\n"
                           "constinit const std::span<const uint32_t> ${stem} = ${stem}_words;\n")
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/${name}_kernels.hpp CONTENT "${header}}\n")
    file(CONFIGURE OUTPUT ${folder}/${name}_kernels.cpp CONTENT "${code}}\n")
    set_source_files_properties(${folder}/${name}_kernels.cpp PROPERTIES OBJECT_DEPENDS "${outputs}")
    target_sources(${target} PRIVATE ${folder}/${name}_kernels.cpp ${outputs})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
