// What the three translations share.
#pragma once

#include <functional>
#include <spirv_cross/spirv_cross.hpp>

#include "backends/cross/translate.hpp"

namespace brasa::cross {

/// Calls `visit` for each binding with its variable, having marked the buffers that the kernel only reads.
void for_each_binding(spirv_cross::Compiler& compiler, const brasa_kernel_desc& kernel,
                      const std::function<void(const brasa_binding&, spirv_cross::ID)>& visit);

/// Gives SPIRV-Cross's own macros their values from ours.
std::string constant_macros(const brasa_kernel_desc& kernel);

}  // namespace brasa::cross
