#include "scene/fitting.hpp"

#include <algorithm>
#include <cmath>

#include "base/fitting.hpp"
#include "base/param.hpp"
#include "scene/evaluate.hpp"
#include "scene/framing.hpp"

namespace brasa::scene {
namespace {

// A box that the file gives is cut into at most this many voxels, cubed, and each side into at least the second.
constexpr double most_box_side = 128, fewest_box_side = 8;

/// Its def with each keyed number at its largest, so that an emitter that grows or flares is judged at its height.
brasa_emitter_def at_height(const Node& node) {
    auto def = std::get<brasa_emitter_def>(local_record(node, 0));
    for (const auto& [param, track] : node.channels) {
        const auto [least, most] = track.extent();
        for (size_t i = 0; i < param::components(param); ++i) param::write(param, &def, i, most[i]);
    }
    return def;
}

EffectSize size_of(const Scene& scene, const Node& node) {
    const brasa_emitter_def def = at_height(node);
    glm::dvec3 extent = emitter_bounds(def, mesh_bounds(scene, node)).size();
    if (node.mesh_node && node.mesh_node == node.parent)
        extent *= std::get<ModelSettings>(scene.nodes[*node.parent].record).scale;
    std::array sides{extent.x, extent.y, extent.z};
    std::ranges::sort(sides);
    // A long, thin emitter makes a row of flames, each little wider than it is.
    const double width = std::sqrt(sides[1] * std::min(sides[2], 4 * sides[1]));
    const bool is_brief = def.once != 0 || def.stop - def.start < std::sqrt(width);
    const bool bursts = is_brief && (def.expansion > 0 || (def.outward_speed > 0 && def.shape != BRASA_SHAPE_CONE));
    const brasa_effect_type burning = bursts ? BRASA_EFFECT_EXPLOSION : BRASA_EFFECT_FIRE;
    return {def.fuel > 0 ? burning : BRASA_EFFECT_SMOKE,
            std::clamp(static_cast<float>(width), narrowest_effect, widest_effect),
            def.shape == BRASA_SHAPE_MESH ? 0 : static_cast<float>(sides[0])};
}

/// An explosion decides before a fire, and that before smoke. Among those, the widest does.
bool matters_less(const EffectSize& one, const EffectSize& other) {
    const auto rank = [](const EffectSize& size) {
        return std::tuple(size.type == BRASA_EFFECT_EXPLOSION, size.type == BRASA_EFFECT_FIRE, size.width);
    };
    return rank(one) < rank(other);
}

/// A match lights a larger fire than its own. The voxels must still resolve the match.
void allow_for_spreading(const Scene& scene, Node& gas) {
    const float widest = std::min(4 * gas.size->width, widest_effect);
    for (const Node& node : scene.nodes) {
        const Bounds fuel = fuel_bounds(scene, node);
        if (fuel.empty() || (node.target && &scene.nodes[*node.target] != &gas)) continue;
        const EffectSize fire{BRASA_EFFECT_FIRE,
                              std::clamp(static_cast<float>(fire_width(fuel)), narrowest_effect, widest), 0};
        gas.size = std::max(*gas.size, fire, matters_less);
    }
}

bool feeds(const Scene& scene, const Node& node, const Node& fluid) {
    const auto* emitter = std::get_if<brasa_emitter_def>(&node.record);
    return emitter != nullptr && emitter->drain == 0 && (!node.target || &scene.nodes[*node.target] == &fluid);
}

/// To three digits, as a user would have typed it.
double rounded(double value) {
    if (value == 0) return 0;
    const double parts = std::pow(10, 2 - std::floor(std::log10(std::abs(value))));
    return std::round(value * parts) / parts;
}

/// `fitted` has the defaults, but for what the fit depends on.
void fit(Node& node, Record fitted, const EffectSize& size) {
    const Table& table = table_of(node.record);
    const Record before = fitted;
    // What is wrong with such a value is reported later, with its line.
    if (brasa_fit_def(*table.def_kind, fields_of(fitted), size.type, size.width, size.depth) != BRASA_OK) return;
    for (const brasa_param& param : table.params) {
        if (param::read(param, fields_of(fitted)) == param::read(param, fields_of(before))) continue;
        param::Triple value{};
        for (size_t i = 0; i < param::components(param); ++i)
            value[i] = rounded(param::read(param, fields_of(fitted), i));
        choose(node, param.name, value);
        if (param.type == BRASA_PARAM_RAMP && !node.gives(param.name))
            std::get<brasa_gas_def>(node.record).flame_ramp = std::get<brasa_gas_def>(fitted).flame_ramp;
    }
}

void fit_emitter(Node& node) {
    const brasa_emitter_def written = at_height(node);
    auto def = std::get<brasa_emitter_def>(table_of(node.record).initial);
    def.shape = written.shape;
    def.outward_speed = written.outward_speed;
    def.expansion = written.expansion;
    fit(node, def, *node.size);
}

void fit_gas(Node& node) {
    fit(node, table_of(node.record).initial, *node.size);
    const auto& gas = std::get<brasa_gas_def>(node.record);
    const glm::dvec3 box = load_vector(gas.size);
    const double shortest = std::min({box.x, box.y, box.z});
    if (shortest == 0) return;
    const double affordable = std::max<double>(gas.voxel_size, std::cbrt(box.x * box.y * box.z) / most_box_side);
    choose(node, "voxel_size", {rounded(std::min(affordable, shortest / fewest_box_side))});
}

/// Ten voxels span its narrowest emitter, and it has no box unless the file gives one.
void fit_liquid(const Scene& scene, Node& liquid) {
    constexpr double voxels_across = 10;
    choose(liquid, "size", {});
    if (load_vector(std::get<brasa_liquid_def>(liquid.record).size) != glm::dvec3(0)) return;
    double narrowest = INFINITY;
    for (const Node& node : scene.nodes) {
        if (feeds(scene, node, liquid)) narrowest = std::min<double>(narrowest, size_of(scene, node).width);
    }
    if (std::isfinite(narrowest)) choose(liquid, "voxel_size", {rounded(narrowest / voxels_across)});
}

/// `smallest` needs the shortest steps, and `largest` the longest time to rise.
void fit_time(Node& node, const EffectSize& smallest, const EffectSize& largest) {
    fit(node, table_of(node.record).initial, smallest);
    const auto& settings = std::get<SceneSettings>(node.record);
    // Whole steps in a frame, since a step a little too long would be cut in two.
    const double frame = 1.0 / settings.fps;
    choose(node, "max_step", {frame / std::ceil(0.95 * frame / settings.world.max_step)});
    const double frames = std::round(settings.fps * 2.5 * std::sqrt(largest.width * settings.scale));
    if (frames > settings.frames) choose(node, "frames", {std::min(frames, 1e6)});
}

}  // namespace

void choose(Node& node, std::string_view key, const param::Triple& value) {
    if (node.gives(key)) return;
    std::erase_if(node.chosen, [&](const brasa_param& earlier) { return earlier.name == key; });
    brasa_param& param = node.chosen.emplace_back(*table_of(node.record).find_param(key));
    for (size_t i = 0; i < param::components(param); ++i)
        param.initial[i] = param::holds_floats(param) ? std::clamp(value[i], param.min, param.max) : value[i];
    param::write_defaults({&param, 1}, fields_of(node.record));
}

void draw_as_in_a_game(Scene& scene) {
    choose(scene.nodes[Scene::render_node], "quality", {static_cast<double>(brasa_default_renderer_def().quality)});
}

void fit_to_emitters(Scene& scene) {
    std::vector<EffectSize> sizes;
    for (Node& gas : scene.nodes) {
        if (gas.is<brasa_liquid_def>()) fit_liquid(scene, gas);
        if (!gas.is<brasa_gas_def>()) continue;
        for (Node& node : scene.nodes) {
            if (!feeds(scene, node, gas)) continue;
            if (!node.size) node.size = size_of(scene, node);
            gas.size = std::max(gas.size.value_or(*node.size), *node.size, matters_less);
        }
        if (!gas.size) continue;
        allow_for_spreading(scene, gas);
        fit_gas(gas);
        if (gas.in_scene) sizes.push_back(*gas.size);
    }
    if (sizes.empty()) return;
    const auto [smallest, largest] = std::ranges::minmax(sizes, {}, &EffectSize::width);
    fit_time(scene.nodes[Scene::settings_node], smallest, largest);
    for (Node& node : scene.nodes) {
        if (node.is<brasa_emitter_def>() && node.size) fit_emitter(node);
        if (!node.is<brasa_force_def>()) continue;
        fit(node, table_of(node.record).initial,
            node.target ? scene.nodes[*node.target].size.value_or(largest) : largest);
    }
}

}  // namespace brasa::scene
