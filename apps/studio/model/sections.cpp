#include "model/sections.hpp"

#include <algorithm>

namespace brasa::studio {
namespace {

bool lists(std::string_view words, std::string_view word) {
    return (' ' + std::string(words) + ' ').find(' ' + std::string(word) + ' ') != std::string::npos;
}

/// A parameter that no heading lists goes with the one before it in its table, so a new one needs no entry here.
struct Heading {
    const char* kinds;
    const char* title;
    const char* keys;
    bool starts_open = true;
};

constexpr auto headings = std::to_array<Heading>({
    {"scene", "Time", "fps max_step"},
    {"scene", "World", "gravity seed"},
    {"render", "Picture", "width exposure samples"},
    {"render", "Floor and sky", "background"},
    {"render", "Quality", "surface_shadows half_resolution quality", false},
    {"camera", "Lens", "projection"},
    {"gas liquid", "Grid", "size"},
    {"gas", "Burning", "ignition_temperature"},
    {"gas", "Motion", "buoyancy"},
    {"liquid", "Motion", "viscosity"},
    {"liquid", "Heat and fire", "temperature"},
    {"liquid", "White water", "spray"},
    {"volume", "Place", "source enabled size"},
    {"liquid", "How it is drawn", "colour"},
    {"gas volume", "How it is drawn", "brightness temperature"},
    {"volume", "Sequence", "frames"},
    {"gas liquid", "Solver", "advection particle_budget", false},
    {"volume", "Voxels", "voxels density_grid heat_grid flame_grid velocity_grid colour_grid", false},
    {"emitter collider force particles", "Shape", "enabled source clip model"},
    {"emitter", "Emission", "fuel drain"},
    {"emitter", "Motion", "velocity"},
    {"emitter", "Noise", "noise"},
    {"emitter", "Shader", "parameters"},
    {"collider", "Burning", "fuel"},
    {"force", "Force", "type"},
    {"emitter force", "Timing", "once start"},
    {"particles", "Birth", "rate from"},
    {"particles", "Motion", "velocity"},
    {"particles", "Bouncing", "collides"},
    {"particles", "How they are drawn", "size"},
    {"particles", "Trails", "trail_smoke"},
    {"model", "Place", "source position"},
    {"model", "Animation", "clip speed"},
    {"collider model", "Surface", "visible hide"},
    {"light", "Light", "enabled"},
    {"row", "Copies", "input count"},
    {"effect", "Effect", "source set position"},
    {"sprite", "Sheet", "size clips"},
    {"sprite", "Shading", "light palette"},
    {"sprite", "How gas is drawn", "thickness"},
    {"volume effect", "As a sprite", "thickness", false},
    {"camera gas liquid emitter collider force particles light model volume effect", "Links", "target attach bone"},
});

/// Keys that apply only when a choice has one of certain values.
struct Condition {
    const char* kinds;
    const char* keys;
    const char* choice;
    const char* values;
};

constexpr auto conditions = std::to_array<Condition>({
    {"gas liquid", "size storage edge_fade", "size", "on"},
    {"gas liquid", "own_floor", "size", "off"},
    {"gas", "detail_noise", "detail", "2 4"},
    {"collider", "fuel_rate ignition_temperature heating_time blow_out_speed", "fuel", "on"},
    {"emitter collider force particles", "radius", "shape", "sphere cone capsule"},
    {"emitter collider force particles", "height", "shape", "cone capsule"},
    {"emitter collider force", "size", "shape", "box plane shader"},
    {"emitter collider", "scale clip model", "shape", "mesh"},
    {"emitter collider", "source", "shape", "mesh shader"},
    {"emitter", "parameters", "shape", "shader"},
    {"particles", "sides", "shape", "box plane"},
    {"particles", "shape radius height sides", "from_fire", "off"},
    {"force", "velocity", "type", "wind"},
    {"force", "noise_size noise_speed", "type", "turbulence"},
    {"light", "direction", "type", "directional spot"},
    {"light", "position radius", "type", "point spot"},
    {"light", "angle softness", "type", "spot"},
    {"light", "source rotation", "type", "environment"},
    {"volume", "liquid_colour clarity cloudiness", "liquid", "on"},
    {"camera", "fov", "projection", "perspective"},
    {"camera", "height", "projection", "orthographic"},
});

/// The name of a choice's value, or else "off" for 0 and "on" for the rest; empty if the node has no such key.
std::string_view choice_of(std::span<const Setting> settings, std::string_view key) {
    const Setting* setting = find_setting(settings, key);
    if (setting == nullptr) return {};
    if (setting->param.choice_count == 0) return setting->value[0] != 0 ? "on" : "off";
    const std::span choices(setting->param.choices, setting->param.choice_count);
    const auto found = std::ranges::find(choices, setting->value[0], &brasa_choice::value);
    return found == choices.end() ? "" : found->name;
}

}  // namespace

std::vector<Section> sections_of(const Entry& entry, std::span<const Setting> settings) {
    std::vector<const Heading*> own;
    std::vector<Section> sections;
    for (const Heading& heading : headings) {
        if (!lists(heading.kinds, entry.kind())) continue;
        own.push_back(&heading);
        sections.push_back({heading.title, heading.starts_open});
    }
    if (sections.empty()) sections.push_back({label_of(entry.kind())});
    const auto section_for = [&](std::string_view key, size_t otherwise) {
        const auto found = std::ranges::find_if(own, [&](const Heading* heading) { return lists(heading->keys, key); });
        return found == own.end() ? otherwise : static_cast<size_t>(found - own.begin());
    };
    const auto counts = [&](std::string_view key) {
        return std::ranges::none_of(conditions, [&](const Condition& rule) {
            return lists(rule.kinds, entry.kind()) && lists(rule.keys, key) &&
                   !lists(rule.values, choice_of(settings, rule.choice));
        });
    };
    size_t current = 0;
    for (const Setting& setting : settings) {
        if (!entry.is({"camera"})) current = section_for(setting.param.name, current);  // its `target` is a point
        if (counts(setting.param.name)) sections[current].settings.push_back(&setting);
    }
    for (const scene::LinkKey& link : entry.table->links) {
        const bool is_in_graph = link.name == std::string_view("nodes");
        if (!is_in_graph && counts(link.name)) sections[section_for(link.name, 0)].links.push_back(&link);
    }
    std::erase_if(sections, [](const Section& section) { return section.settings.empty() && section.links.empty(); });
    return sections;
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

std::string label_of(std::string_view key) {
    if (key == "fps") return "Frame rate";
    if (key == "fov") return "Field of view";
    std::string label(key);
    std::ranges::replace(label, '_', ' ');
    return capitalised(label);
}

std::string label_of(const Entry& entry) {
    return entry.table->stands_alone ? label_of(entry.name) : entry.name;
}

}  // namespace brasa::studio
