// The library's kernels as HLSL, which backends/cross/embed writes at build time.
#pragma once

#include <span>
#include <string_view>

namespace brasa::d3d11 {

struct HlslSource {
    std::string_view name;
    const char* text;
};

extern const std::span<const HlslSource> hlsl_sources;

}  // namespace brasa::d3d11
