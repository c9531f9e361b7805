#include <algorithm>
#include <spirv_cross/spirv_glsl.hpp>

#include "backends/cross/compiler.hpp"

namespace brasa::cross {

std::string to_glsl(const brasa_kernel_desc& kernel) {
    spirv_cross::CompilerGLSL compiler(kernel.spirv, kernel.word_count);
    spirv_cross::CompilerGLSL::Options options;
    options.version = 450;
    options.emit_push_constant_as_uniform_buffer = true;
    compiler.set_common_options(options);
    for_each_binding(compiler, kernel, [&](const brasa_binding& binding, spirv_cross::ID variable) {
        compiler.set_decoration(variable, spv::DecorationBinding, binding.index);
    });
    for (const spirv_cross::Resource& block : compiler.get_shader_resources().push_constant_buffers)
        compiler.set_decoration(block.id, spv::DecorationBinding, 0);
    std::string source = compiler.compile();
    // SPIRV-Cross may use gl_WorkGroupSize in a constant before the line that declares it.
    const size_t first_constant = source.find("\nconst "), size_line = source.find("\nlayout(local_size_x");
    if (first_constant < size_line) {
        const size_t end = source.find('\n', size_line + 1);
        std::rotate(&source[first_constant], &source[size_line], &source[end]);
    }
    return source.insert(source.find('\n') + 1, constant_macros(kernel));
}

}  // namespace brasa::cross
