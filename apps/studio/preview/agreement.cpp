#include "preview/agreement.hpp"

#include <cmath>
#include <map>

#include "base/param.hpp"
#include "model/outline.hpp"

namespace brasa::studio {
namespace {

using scene::Node;

constexpr double never = -HUGE_VAL, always = HUGE_VAL;

bool is_only_seen(std::string_view kind, std::string_view key) {
    static const std::map<std::string_view, std::vector<std::string_view>> keys{
        {"scene", {"frames", "kind", "follow", "clip_below"}},
        {"gas",
         {"brightness", "flame_edge", "flame_ramp", "smoke_colour", "anisotropy", "smoke_glow", "multiple_scattering",
          "haze", "firelight", "fire_lights", "edge_fade"}},
        {"liquid", {"colour", "clarity", "cloudiness", "brightness"}},
        {"collider", {"visible", "casts_shadow", "colour", "roughness", "metallic", "grain", "embers"}},
        {"particles", {"brightness", "flame_ramp", "colour", "opacity"}}};
    const auto found = keys.find(kind);
    return found != keys.end() && contains(found->second, key);
}

std::vector<const Node*> causes_in(const scene::Scene& scene) {
    constexpr auto only_seen = std::to_array<std::string_view>({"camera", "render", "light", "sprite", "effect"});
    std::vector<const Node*> causes;
    for (const Node& node : scene.nodes) {
        const auto carries = [&](const Node& other) { return other.parent && &scene.nodes[*other.parent] == &node; };
        if (!contains(only_seen, table_of(node.record).name) || std::ranges::any_of(scene.nodes, carries))
            causes.push_back(&node);
    }
    return causes;
}

/// All of a node but its parameters.
auto links_of(const Node& node) {
    std::map<std::string, std::string> written;
    for (const scene::Value& value : node.written.items) {
        if (table_of(node.record).find_param(value.key) == nullptr) written[value.key] = toml_of(value);
    }
    return std::tuple(node.name, node.record.index(), node.in_scene, written, node.geometry.model, node.volume.voxels,
                      node.spirv);
}

scene::Track track_of(const Node& node, const brasa_param& param) {
    for (const scene::Channel& channel : node.channels) {
        if (channel.param.offset == param.offset) return channel.track;
    }
    scene::Keyframe constant;
    for (size_t i = 0; i < param::components(param); ++i)
        constant.value[i] = param::read(param, fields_of(node.record), i);
    return {.keys = {constant}};
}

double agree_until(const Node& one, const Node& other) {
    if (links_of(one) != links_of(other)) return never;
    const scene::Table& table = table_of(one.record);
    double until = always;
    for (const brasa_param& param : table.params) {
        const std::string_view key = param.name;
        if (is_only_seen(table.name, key)) continue;
        const scene::Track ours = track_of(one, param), theirs = track_of(other, param);
        double own = ours.agrees_until(theirs);
        if (own == always) continue;
        // The scene's speed has its keys on another clock.
        if (table.stands_alone) return never;
        const bool is_constant =
            ours.keys.size() + theirs.keys.size() == 2 && !ours.wobbles.any() && !theirs.wobbles.any();
        if ((key == "start" || key == "stop") && is_constant &&
            (one.is<brasa_emitter_def>() || one.is<brasa_force_def>()))
            own = std::min(ours.keys.front().value[0], theirs.keys.front().value[0]) - 1e-4;
        until = std::min(until, own);
    }
    return until;
}

}  // namespace

double agree_until(const scene::Scene& one, const scene::Scene& other) {
    const std::vector<const Node*> ours = causes_in(one), theirs = causes_in(other);
    double until = ours.size() == theirs.size() ? always : never;
    for (size_t i = 0; i < ours.size() && until > never; ++i)
        until = std::min(until, agree_until(*ours[i], *theirs[i]));
    return until;
}

}  // namespace brasa::studio
