// A compute shader, compiled from the embedded HLSL with its constants.
#pragma once

#include <array>

#include "backends/cross/translate.hpp"
#include "backends/d3d11/com.hpp"
#include "brasa/brasa_d3d11.h"

namespace brasa::d3d11 {

struct Kernel {
    Kernel(const brasa_d3d11_def& def, const brasa_kernel_desc& desc);

    const char* name;
    ComPtr<ID3D11ComputeShader> shader;
    std::array<cross::Register, BRASA_MAX_BINDINGS> registers{};  ///< of a dispatch's bindings
};

}  // namespace brasa::d3d11
