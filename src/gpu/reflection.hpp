// What a kernel binds and how it uses it, read from its SPIR-V. It is written by hand because libbrasa links no
// library.
#pragma once

#include <array>
#include <span>

#include "brasa/brasa_backend.h"

namespace brasa::gpu {

struct Spirv {
    const char* name = nullptr;  ///< null for a user's shader
    std::span<const uint32_t> words;
};

using Constants = std::array<uint32_t, BRASA_MAX_CONSTANTS>;  ///< specialization constants, by id

/// With no constants, it gives the module's defaults. Drivers trust their input, so it throws on the likely mistakes in
/// a user's shader. That is no full validation.
brasa_kernel_desc reflect(Spirv code, const Constants* constants);

}  // namespace brasa::gpu
