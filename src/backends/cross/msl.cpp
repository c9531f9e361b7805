#include <spirv_cross/spirv_msl.hpp>

#include "backends/cross/compiler.hpp"

namespace brasa::cross {

std::string to_msl(const brasa_kernel_desc& kernel) {
    spirv_cross::CompilerMSL compiler(kernel.spirv, kernel.word_count);
    spirv_cross::CompilerMSL::Options options;
    options.set_msl_version(2, 1);
    compiler.set_msl_options(options);
    const auto place = [&](uint32_t set, uint32_t slot, uint32_t index) {
        spirv_cross::MSLResourceBinding binding;
        binding.stage = spv::ExecutionModelGLCompute;
        binding.desc_set = set;
        binding.binding = slot;
        binding.msl_buffer = binding.msl_texture = binding.msl_sampler = index;
        compiler.add_msl_resource_binding(binding);
    };
    for_each_binding(compiler, kernel, [&](const brasa_binding& binding, spirv_cross::ID /*variable*/) {
        place(0, binding.slot, msl_index(binding));
    });
    place(spirv_cross::kPushConstDescSet, spirv_cross::kPushConstBinding, BRASA_MAX_KERNEL_BUFFERS);
    return compiler.compile();
}

}  // namespace brasa::cross
