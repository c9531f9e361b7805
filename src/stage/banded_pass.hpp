// A pass over a picture, cut into bands of rows so that no submit is long. Windows and amdgpu reset a card that spends
// 2 s on one submit, and a job can be cancelled only between submits.
#pragma once

#include <algorithm>
#include <functional>
#include <glm/glm.hpp>

#include "brasa/brasa.h"

namespace brasa::host {
class Device;
}

namespace brasa::stage {

/// Runs after each submit, and may throw to cancel.
using AfterSubmit = std::function<void()>;

struct Rows {
    uint32_t first = 0;
    uint32_t count = 0;

    [[nodiscard]] uint32_t end() const { return first + count; }
};

/// It learns how many pixels fit in a submit, so keep one for each kind of pass.
class BandedPass {
public:
    /// About 1080p. It bounds the submit in which a picture suddenly turns costly.
    static constexpr double usual_most_pixels = 1 << 21;

    explicit BandedPass(double most_pixels = usual_most_pixels) : most_pixels_(most_pixels) {}

    /// Records, submits and waits for each band. They come in no fixed order.
    void run(host::Device& device, glm::uvec2 size, const std::function<void(brasa_commands, Rows)>& record,
             const AfterSubmit& after_submit);

    /// The same with no device. `draw` returns the seconds that its band took.
    void cover(glm::uvec2 size, const std::function<double(Rows)>& draw);

private:
    double most_pixels_;
    double first_pixels_ = std::min<double>(1 << 14, most_pixels_);  ///< of the next picture's first band
};

}  // namespace brasa::stage
