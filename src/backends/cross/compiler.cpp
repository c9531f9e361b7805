#include "backends/cross/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace brasa::cross {

void for_each_binding(spirv_cross::Compiler& compiler, const brasa_kernel_desc& kernel,
                      const std::function<void(const brasa_binding&, spirv_cross::ID)>& visit) {
    const std::span bindings(kernel.bindings, kernel.binding_count);
    const spirv_cross::ShaderResources all = compiler.get_shader_resources();
    for (const auto* resources : {&all.storage_buffers, &all.sampled_images, &all.storage_images}) {
        for (const spirv_cross::Resource& resource : *resources) {
            const uint32_t slot = compiler.get_decoration(resource.id, spv::DecorationBinding);
            const brasa_binding& binding = *std::ranges::find(bindings, slot, &brasa_binding::slot);
            if (binding.type == BRASA_BINDING_BUFFER && binding.access == BRASA_ACCESS_READ)
                compiler.set_decoration(resource.id, spv::DecorationNonWritable);
            visit(binding, resource.id);
        }
    }
}

std::vector<Constant> constants_of(const brasa_kernel_desc& kernel) {
    const spirv_cross::Compiler compiler(kernel.spirv, kernel.word_count);
    std::array<spirv_cross::SpecializationConstant, 3> sides{};
    compiler.get_work_group_size_specialization_constants(sides[0], sides[1], sides[2]);
    std::vector<Constant> constants;
    for (const spirv_cross::SpecializationConstant& found : compiler.get_specialization_constants()) {
        if (found.constant_id >= BRASA_MAX_CONSTANTS) continue;
        // One id may be declared twice: as the workgroup's size, and for the kernel's own use.
        if (std::ranges::count(constants, found.constant_id, &Constant::id) > 0) continue;
        const auto type = compiler.get_type(compiler.get_constant(found.id).constant_type).basetype;
        Constant constant{found.constant_id,
                          type == spirv_cross::SPIRType::Boolean ? "bool"
                          : type == spirv_cross::SPIRType::Int   ? "int"
                                                                 : "uint",
                          -1};
        for (int axis = 0; axis < 3; ++axis) {
            if (sides[axis].id != 0U && sides[axis].constant_id == constant.id) constant.sizes_axis = axis;
        }
        constants.push_back(constant);
    }
    std::ranges::sort(constants, {}, &Constant::id);
    return constants;
}

std::string constant_macros(const brasa_kernel_desc& kernel) {
    std::string text;
    for (const Constant& constant : constants_of(kernel)) {
        text += fmt::format(
            "#ifndef BRASA_CONSTANT_{0}\n#define BRASA_CONSTANT_{0} {1}\n#endif\n"
            "#define SPIRV_CROSS_CONSTANT_ID_{0} {2}(BRASA_CONSTANT_{0})\n",
            constant.id, kernel.constants[constant.id], constant.type);
    }
    return text;
}

}  // namespace brasa::cross
