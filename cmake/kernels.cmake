# Compiles GLSL kernels and embeds their SPIR-V. `#include "NAME_kernels.hpp"` then gives
# `brasa::spirv::advect` for advect.comp, and `brasa::spirv::NAME_kernels`, which lists them all.
function(brasa_add_kernels target name)
    set(folder ${PROJECT_BINARY_DIR}/kernels)
    file(MAKE_DIRECTORY ${folder})
    set(header "#pragma once\n#include \"gpu/reflection.hpp\"\nnamespace brasa::spirv {\n")
    set(code "#include \"${name}_kernels.hpp\"\nnamespace brasa::spirv {\n")
    foreach(kernel ${ARGN})
        get_filename_component(source ${kernel} ABSOLUTE)
        get_filename_component(stem ${kernel} NAME_WE)
        set(output ${folder}/${stem}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${BRASA_GLSLC} --target-env=vulkan1.1 -O -Werror -mfmt=num -MD -MF ${output}.d
                    -I ${PROJECT_SOURCE_DIR}/src -I ${PROJECT_SOURCE_DIR}/include -o ${output} ${source}
            DEPENDS ${source}
            DEPFILE ${output}.d
            COMMENT "Compiling ${kernel}"
            VERBATIM)
        list(APPEND outputs ${output})
        string(APPEND header "extern const gpu::Spirv ${stem};\n")
        string(APPEND code "static constexpr uint32_t ${stem}_words[] = {\n#include \"${stem}.inc\"\n};\n"
                           "constinit const gpu::Spirv ${stem}{\"${stem}\", ${stem}_words};\n")
        string(APPEND all "&${stem}, ")
    endforeach()
    string(APPEND header "extern const std::span<const gpu::Spirv* const> ${name}_kernels;\n")
    string(APPEND code "static constexpr const gpu::Spirv* all[] = {${all}};\n"
                       "constinit const std::span<const gpu::Spirv* const> ${name}_kernels = all;\n")
    file(CONFIGURE OUTPUT ${folder}/${name}_kernels.hpp CONTENT "${header}}\n")
    file(CONFIGURE OUTPUT ${folder}/${name}_kernels.cpp CONTENT "${code}}\n")
    set_source_files_properties(${folder}/${name}_kernels.cpp PROPERTIES OBJECT_DEPENDS "${outputs}")
    target_sources(${target} PRIVATE ${folder}/${name}_kernels.cpp ${outputs})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
