// The OpenGL textures that ImGui draws. Call these on the window's thread, while the window is open.
#pragma once

#include <imgui.h>

#include <memory>
#include <string>

#include "preview/picture.hpp"

namespace brasa::studio {

enum class Filter : uint8_t { linear, nearest };

using SharedPixels = std::shared_ptr<const formats::Image8>;

/// The texture of that name. The image is uploaded only if the last call gave a different one.
ImTextureID texture(const std::string& name, const SharedPixels& image, Filter filter = Filter::linear);

/// The same for a picture of the preview, which is not uploaded if it can be imported.
ImTextureID texture(const std::string& name, const std::shared_ptr<const Picture>& picture);

/// Builds ImGui's font atlas and uploads it.
void upload_fonts();

/// Empties the cache of textures, whose context is about to be destroyed.
void forget_textures();

}  // namespace brasa::studio
