// A user's kernel, built around include/brasa/emitter.glsl.
#pragma once

#include "gpu/resources.hpp"
#include "grid/grid_data.h"

namespace brasa::fluid {

/// The push constants of emitter.glsl.
struct EmitterShaderArgs {
    vec3 position;
    float time;
    vec4 rotation;
    vec3 half_size;
    float dt;
    float ambient_temperature;
    uint on_scalars;
    std::array<uint, 2> spare;
    std::array<float, BRASA_MAX_SHADER_PARAMETERS> parameters;
};
static_assert(sizeof(EmitterShaderArgs) == PUSH_BYTES);

/// The size of its BrasaJob.
constexpr size_t shader_job_bytes = 80;

class EmitterShader {
public:
    /// Refuses words that are not a compute shader with the resources of emitter.glsl.
    EmitterShader(gpu::Device& device, std::span<const uint32_t> code);

    [[nodiscard]] gpu::Kernel kernel() const { return pipeline_.kernel(); }

private:
    gpu::Pipeline pipeline_;
};

}  // namespace brasa::fluid
