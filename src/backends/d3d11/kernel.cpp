#include "backends/d3d11/kernel.hpp"

#include <d3dcompiler.h>

#include <cstring>

#include "backends/d3d11/hlsl_sources.hpp"

namespace brasa::d3d11 {
namespace {

std::string source_of(const brasa_kernel_desc& desc) {
    if (desc.name == nullptr)
        fail(BRASA_ERROR_DEVICE, "Direct3D 11 takes no SPIR-V, so its back end cannot run a shader emitter");
    const auto found = std::ranges::find(hlsl_sources, std::string_view(desc.name), &HlslSource::name);
    if (found == hlsl_sources.end())
        fail(BRASA_ERROR_DEVICE, "libbrasa_d3d11 has no kernel {}: it must come from libbrasa's own build", desc.name);
    const std::string_view text = found->text;
    std::string source = "#define BRASA_TYPED_UAVS\n";
    for (size_t id = 0; id < BRASA_MAX_CONSTANTS; ++id) {
        // Only those that the kernel has, so that equal shaders have equal text for a host's cache.
        const std::string macro = fmt::format("BRASA_CONSTANT_{}", id);
        if (text.find(macro) != std::string_view::npos)
            source += fmt::format("#define {} {}\n", macro, desc.constants[id]);
    }
    return source += text;
}

brasa_result compile_with_system(void* /*user*/, const char* name, const char* hlsl, ID3DBlob** blob) {
    ComPtr<ID3DBlob> messages;
    if (SUCCEEDED(D3DCompile(hlsl, std::strlen(hlsl), name, nullptr, nullptr, "main", "cs_5_0", 0, 0, blob,
                             messages.GetAddressOf())))
        return BRASA_OK;
    *blob = messages.Detach();
    return BRASA_ERROR_DEVICE;
}

/// Warnings come first, and would fill a message.
std::string_view last_line(ID3DBlob* messages) {
    if (messages == nullptr) return "with no message";
    std::string_view text(static_cast<const char*>(messages->GetBufferPointer()), messages->GetBufferSize());
    text = text.substr(0, text.find_last_not_of(std::string_view("\0\r\n", 3)) + 1);
    return text.substr(text.rfind('\n') + 1);
}

}  // namespace

Kernel::Kernel(const brasa_d3d11_def& def, const brasa_kernel_desc& desc) : name(desc.name) {
    const std::string source = source_of(desc);
    ComPtr<ID3DBlob> blob;
    const auto compile = def.compile != nullptr ? def.compile : compile_with_system;
    if (compile(def.user, name, source.c_str(), blob.GetAddressOf()) != BRASA_OK || !blob)
        fail(BRASA_ERROR_DEVICE, "the HLSL compiler refused {} ({})", name, last_line(blob.Get()));
    require(def.device->CreateComputeShader(blob->GetBufferPointer(), blob->GetBufferSize(), nullptr,
                                            shader.GetAddressOf()),
            "CreateComputeShader");
    for (uint32_t i = 0; i < desc.binding_count; ++i) registers[i] = cross::hlsl_register(desc, desc.bindings[i]);
}

}  // namespace brasa::d3d11
