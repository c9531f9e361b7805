#include "stage/banded_pass.hpp"

#include <chrono>

#include "host/device.hpp"

namespace brasa::stage {
namespace {

/// Long enough to keep a GPU busy. A band may cost 20 times what was expected before a watchdog sees it.
constexpr double good_seconds = 0.1;

constexpr double growth = 4;
constexpr uint32_t workgroup_rows = 8;

}  // namespace

void BandedPass::cover(glm::uvec2 size, const std::function<double(Rows)>& draw) {
    double pixels = first_pixels_;
    double fitting = most_pixels_;  // at the slowest pace so far
    // The effect is usually in the middle, and bands that grew over empty sky would be too large for it.
    const uint32_t middle = pixels >= 1.0 * size.x * size.y ? 0 : size.y / 2 / workgroup_rows * workgroup_rows;
    for (const Rows half : {Rows{middle, size.y - middle}, Rows{0, middle}}) {
        for (uint32_t row = half.first; row < half.end();) {
            const auto most_rows = static_cast<uint32_t>(pixels / size.x);
            const uint32_t whole_groups = std::max(most_rows / workgroup_rows, 1U) * workgroup_rows;
            const uint32_t left = half.end() - row;
            const Rows band{row, most_rows >= left ? left : std::min(whole_groups, left)};
            const double seconds = std::max(draw(band), 1e-9);
            fitting = std::min(fitting, good_seconds / seconds * size.x * band.count);
            pixels = std::min(growth * pixels, fitting);
            row = band.end();
        }
    }
    first_pixels_ = pixels;
}

void BandedPass::run(host::Device& device, glm::uvec2 size, const std::function<void(brasa_commands, Rows)>& record,
                     const AfterSubmit& after_submit) {
    using Clock = std::chrono::steady_clock;
    cover(size, [&](Rows band) {
        Clock::time_point recorded;  // recording may compile a kernel, which is not the device's time
        device.run([&](brasa_commands commands) {
            record(commands, band);
            recorded = Clock::now();
        });
        const std::chrono::duration<double> taken = Clock::now() - recorded;
        if (after_submit) after_submit();
        return taken.count();
    });
}

}  // namespace brasa::stage
