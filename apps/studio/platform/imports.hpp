// Draws the preview's pictures from where they lie on the card, by GL_EXT_memory_object.
// Call these on the window's thread, while the window is open.
#pragma once

#include <optional>

#include "preview/picture.hpp"

namespace brasa::studio {

/// Empty if the window's driver cannot import memory, or once it has imported a picture wrongly.
std::optional<Display> importing_display();

/// Binds and returns the texture of a picture's image on the card. Returns 0 if the driver fails to import it.
unsigned import_texture(const Picture& picture);

/// Ends a frame: lets the preview have the images back that were not drawn in it.
void release_imports();

/// For a context that is about to be destroyed.
void forget_imports();

}  // namespace brasa::studio
