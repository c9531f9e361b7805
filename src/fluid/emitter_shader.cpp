#include "fluid/emitter_shader.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace brasa::fluid {
namespace {

constexpr std::array<uint32_t, 4> frame_slots{SLOT_BUFFER, SLOT_SAMPLED, SLOT_SAMPLED + 1, SLOT_IMAGE};

brasa_kernel_desc checked_module(std::span<const uint32_t> words) {
    const gpu::Constants constants{};
    const brasa_kernel_desc desc = gpu::reflect({.words = words}, &constants);
    const auto bindings = std::span(desc.bindings).first(desc.binding_count);
    for (const brasa_binding& binding : bindings) {
        if (std::ranges::count(frame_slots, binding.slot) == 0)
            fail(BRASA_ERROR_ARGUMENT, "the shader declares a resource of its own, which an emitter cannot have");
    }
    if (bindings.empty() || bindings.back().slot != SLOT_IMAGE)
        fail(BRASA_ERROR_ARGUMENT, "the shader is not a compute shader built around brasa/emitter.glsl");
    return desc;
}

}  // namespace

EmitterShader::EmitterShader(gpu::Device& device, std::span<const uint32_t> code)
    : pipeline_(device, checked_module(code)) {}

}  // namespace brasa::fluid
