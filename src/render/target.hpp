// A host's render target: checking it, and telling the march what it holds.
#pragma once

#include "brasa/brasa_render.h"
#include "gpu/device.hpp"
#include "render/render_data.h"

namespace brasa::render {

/// Throws if the target cannot be drawn to.
MarchArgs describe_target(const gpu::Device& device, const brasa_camera_def& camera, const brasa_render_target& target);

}  // namespace brasa::render
