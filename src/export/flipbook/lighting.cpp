#include "export/flipbook/lighting.hpp"

#include <algorithm>
#include <utility>

#include "brasa/brasa.hpp"
#include "brasa/brasa_particles.h"

namespace brasa::flipbook {
namespace {

using scene::load_vector;
using scene::store_vector;

/// The renderer scatters light by the mean of the channels, so a grey of this level is lit as the colour is.
double mean_of(const float* colour) {
    return glm::dot(load_vector(colour), glm::dvec3(1.0 / 3));
}

void make_grey(float* colour) {
    store_vector(glm::dvec3(mean_of(colour)), colour);
}

template <typename Def>
Def smoke_look(Def def, bool in_grey) {
    if (in_grey) def.brightness = 0;
    return def;
}

brasa_renderer_def without_firelight(brasa_renderer_def renderer) {
    renderer.multiple_scattering = renderer.fire_light = 0;
    return renderer;
}

/// The colours of the smoke that emitters put into a gas.
std::vector<glm::vec3> smoke_colours(const scene::Scene& scene, size_t gas, double time) {
    const glm::vec3 own =
        load_vector(std::get<brasa_gas_def>(scene::local_record(scene.nodes[gas], time)).smoke_colour);
    if (!scene.is_coloured(gas)) return {own};
    std::vector<glm::vec3> colours;
    for (const scene::Node& node : scene.nodes) {
        if (!node.in_scene || !node.is<brasa_emitter_def>() || node.target.value_or(gas) != gas) continue;
        const auto emitter = std::get<brasa_emitter_def>(scene::local_record(node, time));
        colours.push_back(emitter.own_smoke_colour != 0 ? glm::vec3(load_vector(emitter.smoke_colour)) : own);
    }
    return colours;
}

/// The colour over its mean, for each smoke, liquid and volume that is not black.
std::vector<glm::vec3> tints_at(const scene::Scene& scene, int frame) {
    std::vector<glm::vec3> tints;
    const auto add = [&](const float* colour) {
        if (mean_of(colour) > 0) tints.emplace_back(load_vector(colour) / mean_of(colour));
    };
    for (size_t index = 0; index < scene.nodes.size(); ++index) {
        const scene::Node& node = scene.nodes[index];
        if (!node.in_scene) continue;
        const scene::Record record = scene::local_record(node, scene.frame_time(frame));
        if (node.is<brasa_gas_def>()) {
            for (const glm::vec3& colour : smoke_colours(scene, index, scene.frame_time(frame))) add(&colour.r);
        }
        if (const auto* liquid = std::get_if<brasa_liquid_def>(&record)) add(liquid->colour);
        if (const auto* volume = std::get_if<scene::VolumeSettings>(&record)) add(volume->volume.smoke_colour);
    }
    return tints;
}

}  // namespace

void Lighting::as_given(const scene::View& view) {
    use(view.settings.renderer, view.lights, /*in_grey=*/false);
    maps_.resize(lights_.size());
    for (size_t i = 0; i < view.maps.size(); ++i) {
        if (std::exchange(maps_[i], view.maps[i]) != view.maps[i])
            scene::set_environment(runner_.context(), lights_[i], maps_[i].get());
    }
}

void Lighting::by_fire(const scene::View& view) {
    use(view.settings.renderer, {}, /*in_grey=*/false);
}

void Lighting::not_at_all(const scene::View& view) {
    use(without_firelight(view.settings.renderer), {}, /*in_grey=*/false);
}

void Lighting::from_three_sides(const scene::View& view, const std::array<glm::dvec3, 3>& sides) {
    std::array<brasa_light_def, 3> lights{};
    for (size_t i = 0; i < lights.size(); ++i) {
        lights[i] = brasa_default_light_def();
        lights[i].type = BRASA_LIGHT_DIRECTIONAL;
        lights[i].intensity = 1;
        store_vector(-sides[i], lights[i].direction);
        store_vector({i == 0, i == 1, i == 2}, lights[i].colour);
    }
    use(without_firelight(view.settings.renderer), lights, /*in_grey=*/true);
}

void Lighting::use(const brasa_renderer_def& renderer, std::span<const brasa_light_def> lights, bool in_grey) {
    brasa_context* context = runner_.context();
    brasa_renderer_def clear_air = renderer;
    clear_air.haze = 0;
    if (in_grey) clear_air.smoke_saturation = 0;
    check(brasa_set_renderer(context, &clear_air));
    brasa_light_def off = brasa_default_light_def();
    off.enabled = 0;
    while (lights_.size() < lights.size()) check(brasa_create_light(context, &off, &lights_.emplace_back()));
    for (size_t i = 0; i < lights_.size(); ++i) {
        check(brasa_set_light(context, lights_[i], i < lights.size() ? &lights[i] : &off));
    }
    if (std::exchange(is_grey_, in_grey) != in_grey) paint(in_grey);
}

void Lighting::paint(bool in_grey) {
    brasa_context* context = runner_.context();
    const scene::Player& player = runner_.player();
    for (const size_t node : player.gases()) {
        scene::Record record = player.linked_record(node);
        if (auto* liquid = std::get_if<brasa_liquid_def>(&record)) {
            if (in_grey) make_grey(liquid->colour);
            check(brasa_set_liquid(context, player.gas(node), liquid));
        } else {
            const brasa_gas_def gas = smoke_look(std::get<brasa_gas_def>(record), in_grey);
            check(brasa_set_gas(context, player.gas(node), &gas));
        }
    }
    for (const size_t node : runner_.scene().particles()) {
        auto particles = smoke_look(std::get<brasa_particles_def>(player.linked_record(node)), in_grey);
        if (in_grey) make_grey(particles.colour);
        check(brasa_set_particles(context, player.objects(node).particles, &particles));
    }
    for (const size_t node : runner_.scene().volumes()) {
        const auto volume = smoke_look(std::get<scene::VolumeSettings>(player.linked_record(node)).volume, in_grey);
        check(brasa_set_volume(context, player.objects(node).volume, &volume));
    }
}

glm::vec3 tint_of(const scene::Scene& scene) {
    const std::vector<glm::vec3> tints = tints_at(scene, 1);
    return tints.empty() ? glm::vec3(1) : tints.front();
}

bool has_one_tint(const scene::Scene& scene) {
    // Warm and cool greys differ by less.
    constexpr float plain_difference = 0.25F;
    const glm::vec3 first = tint_of(scene);
    for (int frame = 1; frame <= scene.settings().frames; ++frame) {
        for (const glm::vec3& tint : tints_at(scene, frame)) {
            if (glm::distance(tint, first) > plain_difference) return false;
        }
    }
    return true;
}

}  // namespace brasa::flipbook
