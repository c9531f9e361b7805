// The OpenGL textures that ImGui draws. Call these on the window's thread, while the window is open.
#pragma once

#include <imgui.h>

#include <memory>
#include <string>

#include "formats/image/image.hpp"

namespace brasa::studio {

enum class Filter : uint8_t { linear, nearest };

using SharedImage = std::shared_ptr<const formats::Image8>;

/// The texture of that name. The image is uploaded only if the last call gave a different one.
ImTextureID texture(const std::string& name, const SharedImage& image, Filter filter = Filter::linear);

/// Builds ImGui's font atlas and uploads it.
void upload_fonts();

/// Empties the cache of textures, whose context is about to be destroyed.
void forget_textures();

}  // namespace brasa::studio
