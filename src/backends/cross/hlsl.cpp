#include <algorithm>
#include <span>
#include <spirv_cross/spirv_hlsl.hpp>

#include "backends/cross/compiler.hpp"

namespace brasa::cross {

Register hlsl_register(const brasa_kernel_desc& kernel, const brasa_binding& binding) {
    const auto kind_of = [](const brasa_binding& of) {
        return of.type == BRASA_BINDING_STORAGE_IMAGE || (of.access & BRASA_ACCESS_WRITE) != 0 ? 'u' : 't';
    };
    const auto comes_before = [&](const brasa_binding& other) {
        return kind_of(other) == kind_of(binding) &&
               std::pair(-other.type, other.index) < std::pair(-binding.type, binding.index);
    };
    return {kind_of(binding), static_cast<uint32_t>(std::ranges::count_if(
                                  std::span(kernel.bindings, kernel.binding_count), comes_before))};
}

std::string to_hlsl(const brasa_kernel_desc& kernel) {
    spirv_cross::CompilerHLSL compiler(kernel.spirv, kernel.word_count);
    spirv_cross::CompilerHLSL::Options options;
    options.shader_model = 50;
    compiler.set_hlsl_options(options);
    for_each_binding(compiler, kernel, [&](const brasa_binding& binding, spirv_cross::ID variable) {
        compiler.set_decoration(variable, spv::DecorationBinding, hlsl_register(kernel, binding).number);
    });
    spirv_cross::HLSLResourceBinding arguments;
    arguments.stage = spv::ExecutionModelGLCompute;
    arguments.desc_set = spirv_cross::ResourceBindingPushConstantDescriptorSet;
    arguments.binding = spirv_cross::ResourceBindingPushConstantBinding;
    compiler.add_hlsl_resource_binding(arguments);
    return constant_macros(kernel) + compiler.compile();
}

}  // namespace brasa::cross
