// A kernel's SPIR-V as source for other GPU layers, by SPIRV-Cross. docs/backends.md has the conventions.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "brasa/brasa_backend.h"

namespace brasa::cross {

/// These two take their constants from the macros BRASA_CONSTANT_0 and so on, and otherwise have the desc's.
std::string to_glsl(const brasa_kernel_desc& kernel);
std::string to_hlsl(const brasa_kernel_desc& kernel);

/// Its constants are function constants, with the same ids.
std::string to_msl(const brasa_kernel_desc& kernel);

struct Constant {
    uint32_t id;
    const char* type;  ///< "bool", "int" or "uint"
    int sizes_axis;    ///< the axis of the workgroup whose size it is, or -1
};

std::vector<Constant> constants_of(const brasa_kernel_desc& kernel);

struct Register {
    char kind;  ///< 't' or 'u'
    uint32_t number;
};

/// Images come first in each kind, so an image's number is its `index`. Buffers that are only read are 't'.
inline Register hlsl_register(const brasa_kernel_desc& kernel, const brasa_binding& binding) {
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

/// A buffer's or a texture's. A sampler has its texture's, and the arguments are the buffer after the last possible
/// one.
inline uint32_t msl_index(const brasa_binding& binding) {
    constexpr uint32_t most_sampled = 8;
    return binding.index + (binding.type == BRASA_BINDING_STORAGE_IMAGE ? most_sampled : 0);
}

}  // namespace brasa::cross
