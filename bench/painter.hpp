// The library's picture of a scene, as a game would ask for it.
#pragma once

#include "formats/image/image.hpp"
#include "host/runner.hpp"
#include "scene/view.hpp"
#include "stage/picture.hpp"

namespace brasa::bench {

class Painter {
public:
    explicit Painter(host::Runner& runner);

    /// Both take the scene's camera at the player's time.
    void record(brasa_commands commands);
    void set_viewer();

    /// From now on, draws the reference that a picture is judged by.
    void set_exact();

    /// From now on, looks from a quarter turn further round what the camera looks at.
    void cut() { has_cut_ = true; }

    /// The latest picture: linear and premultiplied.
    [[nodiscard]] std::vector<glm::vec4> read() const { return colour_.read(); }

private:
    [[nodiscard]] brasa_camera_def camera() const;

    host::Runner& runner_;
    scene::RenderSettings settings_;
    stage::Picture colour_, half_;
    uint32_t frame_ = 0;
    bool is_exact_ = false, has_cut_ = false;
};

/// The share of pixels with light or opacity over 1%.
double coverage_of(std::span<const glm::vec4> picture);

/// In decibels, after tone mapping, over the pixels that either covers. It is the worse of that over black and over
/// mid grey, so that both light and opacity count.
double psnr_of(std::span<const glm::vec4> picture, std::span<const glm::vec4> reference);

/// Two pictures of that width, tone mapped over dark grey.
formats::Image8 side_by_side(std::span<const glm::vec4> left, std::span<const glm::vec4> right, uint32_t width);

}  // namespace brasa::bench
