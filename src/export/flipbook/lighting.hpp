// Sets up the lights for each layer of a frame. It uses the C API, so a layer matches what `brasa render` would draw.
#pragma once

#include "host/runner.hpp"
#include "scene/view.hpp"

namespace brasa::flipbook {

class Lighting {
public:
    /// The scene's own lights must be out of the context.
    explicit Lighting(host::Runner& runner) : runner_(runner) {}

    /// The scene's own lights, with every gas and volume in its own colour.
    void as_given(const scene::View& view);

    /// No light but that of the fire.
    void by_fire(const scene::View& view);

    /// No lighting: flames glow and smoke is black. This is the cheapest.
    void not_at_all(const scene::View& view);

    /// Grey smoke with no fire, under a red, a green and a blue light. Each channel then holds one direction of light.
    void from_three_sides(const scene::View& view, const std::array<glm::dvec3, 3>& sides);

private:
    void use(const brasa_renderer_def& renderer, std::span<const brasa_light_def> lights, bool in_grey);
    void paint(bool in_grey);

    host::Runner& runner_;
    std::vector<brasa_light> lights_;
    std::vector<std::shared_ptr<const scene::EnvironmentMap>> maps_;  ///< which those lights have been given
    bool is_grey_ = false;
};

/// The tint that restores the effect's colour to a map rendered in grey. It is the colour of the first smoke, liquid or
/// volume, divided by the mean of its channels.
glm::vec3 tint_of(const scene::Scene& scene);

/// Whether that tint suits every smoke, liquid and volume, in every frame.
bool has_one_tint(const scene::Scene& scene);

}  // namespace brasa::flipbook
