// A drawn frame, on its way from the preview to the window.
#pragma once

#include "formats/image/image.hpp"
#include "host/shared_image.hpp"

namespace brasa::studio {

/// The card whose memory the window can import.
struct Display {
    host::CardIdentity card;
    bool is_proven = false;  ///< until it is, pictures come both ways, so that the window can compare them

    bool operator==(const Display&) const = default;
};

struct Picture {
    glm::uvec2 size{0};
    bool is_opaque = true;
    std::shared_ptr<const host::SharedImage> on_card;  ///< null if the window cannot import it
    formats::Image8 pixels;                            ///< empty if it stays on the card

    [[nodiscard]] uint64_t bytes() const { return pixels.rgba.size() + (on_card ? on_card->bytes() : 0); }
};

}  // namespace brasa::studio
