// The ways in which a frame is lit for its layers. All go through the C API, so each is what `brasa render` would draw.
#pragma once

#include "host/runner.hpp"
#include "scene/view.hpp"

namespace brasa::flipbook {

class Lighting {
public:
    /// The scene's own lights must be out of the context.
    explicit Lighting(host::Runner& runner) : runner_(runner) {}

    /// As the scene has it. Gases and volumes get their own looks back.
    void as_given(const scene::View& view);

    /// By its own fire alone.
    void by_fire(const scene::View& view);

    /// Flames shine and smoke is black, which costs the least.
    void not_at_all(const scene::View& view);

    /// No fire, grey smoke, and a red, a green and a blue light that come from these sides. So one picture holds three.
    void from_three_sides(const scene::View& view, const std::array<glm::dvec3, 3>& sides);

private:
    void use(const brasa_renderer_def& renderer, std::span<const brasa_light_def> lights, bool in_grey);
    void paint(bool in_grey);

    host::Runner& runner_;
    std::vector<brasa_light> lights_;
    bool is_grey_ = false;
};

/// What that grey took from the first gas, liquid or volume: its colour, over the mean of red, green and blue.
glm::vec3 tint_of(const scene::Scene& scene);

/// Whether that tint suits every gas, liquid and volume, in every frame.
bool has_one_tint(const scene::Scene& scene);

}  // namespace brasa::flipbook
