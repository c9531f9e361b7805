#include "fluid/emitter_shader.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace brasa::fluid {
namespace {

// From the SPIR-V specification.
constexpr uint32_t spirv_magic = 0x07230203;
constexpr uint32_t newest_version = 0x00010500;  // that Vulkan 1.2 takes
constexpr size_t header_words = 5;
constexpr uint32_t op_entry_point = 15, op_function_end = 56, op_decorate = 71;
constexpr uint32_t decoration_binding = 33, decoration_descriptor_set = 34;
constexpr uint32_t model_compute = 5;
constexpr uint32_t name_main = 0x6e69616d;

constexpr std::array<uint32_t, 4> frame_bindings{SLOT_BUFFER, SLOT_SAMPLED, SLOT_SAMPLED + 1, SLOT_IMAGE};

void check_decoration(uint32_t decoration, uint32_t value) {
    const bool foreign_binding = decoration == decoration_binding && std::ranges::count(frame_bindings, value) == 0;
    if (foreign_binding || (decoration == decoration_descriptor_set && value != 0)) {
        fail(BRASA_ERROR_ARGUMENT, "the shader declares a resource of its own, which an emitter cannot have");
    }
}

/// Drivers trust their input, so the likely mistakes are caught here. This is no full validation.
gpu::Spirv checked_module(gpu::Spirv code) {
    if (code.size() < header_words || code[0] != spirv_magic) fail(BRASA_ERROR_ARGUMENT, "the shader is not SPIR-V");
    if (code[1] > newest_version) fail(BRASA_ERROR_ARGUMENT, "the shader is newer than SPIR-V 1.5: target Vulkan 1.2");
    bool has_main = false;
    bool writes_changes = false;
    uint32_t opcode = 0;
    for (gpu::Spirv rest = code.subspan(header_words); !rest.empty();) {
        const uint32_t length = rest[0] >> 16;
        opcode = rest[0] & 0xffff;
        if (length == 0 || length > rest.size()) fail(BRASA_ERROR_ARGUMENT, "the shader's SPIR-V is cut short");
        if (opcode == op_entry_point && length >= 5) {
            has_main = has_main || (rest[1] == model_compute && rest[3] == name_main && rest[4] == 0);
        } else if (opcode == op_decorate && length == 4) {
            check_decoration(rest[2], rest[3]);
            writes_changes = writes_changes || (rest[2] == decoration_binding && rest[3] == SLOT_IMAGE);
        }
        rest = rest.subspan(length);
    }
    if (opcode != op_function_end) fail(BRASA_ERROR_ARGUMENT, "the shader's SPIR-V is cut short");
    if (!has_main || !writes_changes) {
        fail(BRASA_ERROR_ARGUMENT, "the shader is not a compute shader built around brasa/emitter.glsl");
    }
    return code;
}

}  // namespace

EmitterShader::EmitterShader(gpu::Device& device, gpu::Spirv code) : pipeline_(device, checked_module(code)) {}

}  // namespace brasa::fluid
