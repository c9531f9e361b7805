// An environment light's picture, on the device.
#pragma once

#include <memory>

#include "api/for_tools.hpp"
#include "scene/environment_map.hpp"

namespace brasa::stage {

class Panorama {
public:
    explicit Panorama(gpu::Device& device);

    /// Needs a full barrier on each side. The texels are sent only when they are another picture's.
    void upload(const gpu::Commands& commands, const scene::Surroundings& surroundings, bool is_backdrop);
    void bind(const gpu::Commands& commands) const;

private:
    gpu::Device& device_;
    gpu::Buffer buffer_;
    std::shared_ptr<const scene::EnvironmentMap> sent_;
    float unit_ = 1;  ///< the radiance of a stored 1
};

}  // namespace brasa::stage
