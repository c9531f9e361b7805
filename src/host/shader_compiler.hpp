#pragma once

#include <string_view>

#include "scene/loader.hpp"

namespace brasa::host {

/// Builds a user's emit() around emitter.glsl. Errors name `label` and the line of `text`.
std::vector<uint32_t> compile_emitter(std::string_view text, const std::string& label,
                                      std::span<const scene::ShaderParameter> parameters);

}  // namespace brasa::host
