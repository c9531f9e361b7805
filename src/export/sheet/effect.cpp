#include "export/sheet/effect.hpp"

#include <algorithm>

#include "export/sheet/recording.hpp"
#include "host/catalogue.hpp"
#include "scene/framing.hpp"
#include "scene/links.hpp"

namespace brasa::sheet {
namespace {

/// In metres. A sheet has one scale, so a blast at its own size would make a character tiny.
constexpr double largest_usual_size = 3;

scene::Scene read_preset(const scene::Scene& host, const scene::Node& node) {
    const scene::Value* source = node.written.find("source");
    if (source == nullptr) fail(BRASA_ERROR_ARGUMENT, R"({} needs source = "PRESET")", node.label());
    std::vector<std::string> changes;
    if (const scene::Value* set = node.written.find("set")) {
        for (const scene::Value& change : scene::to_list(*set, "set", "a list"))
            changes.push_back(scene::to_text(change, "set"));
    }
    const std::string name = scene::to_text(*source, "source");
    const std::filesystem::path path = scene::path_named_by(*source, host.folder);
    try {
        const bool is_file = name.find_first_of("./\\") != std::string::npos;
        return host::open_scene(is_file ? scene::SceneSource::from_file(path) : host::find_built_in(name), changes);
    } catch (const Error& error) {
        scene::refuse_because(source->place, error.what());
    }
}

/// A flame of its real size is one pixel in a sprite's hand, so its source is made as large as a cartoon's fist.
std::optional<double> scale_in_hand(const scene::Scene& host, const scene::Node& node, const scene::Scene& preset) {
    if (!node.bone) return std::nullopt;
    const scene::Node& model = host.nodes[*node.parent];
    constexpr double fist = 0.095;  // its radius, in heights
    const double height =
        scene::rest_bounds(*model.geometry.model).size().y * std::get<scene::ModelSettings>(model.record).scale;
    return std::min(fist * height / smallest_source(preset), 3 * height / picture_size(preset));
}

}  // namespace

Effect::Effect(const scene::Scene& host, size_t node)
    : node_(node), preset_(read_preset(host, host.nodes[node])), nature_(preset_) {
    if (nature_.kind() == scene::EffectKind::steady) preset_ = nature_.staged(std::move(preset_));
    nature_.stop_motion();
    for (scene::Node& part : preset_.nodes) {
        const bool is_collider = part.is<scene::ColliderSettings>();
        // Colliders are the preset's scenery, but a splash needs what falls into it.
        if (is_collider && nature_.clip_below()) continue;
        std::erase_if(part.channels, exports::is_motion);
        if (is_collider) part.in_scene = false;
    }
    const auto first = std::ranges::find_if(preset_.nodes, &scene::Node::is<brasa_emitter_def>);
    if (first != preset_.nodes.end()) {
        emitter_ = scene::evaluate(preset_, 0)[static_cast<size_t>(first - preset_.nodes.begin())].transform.position;
    }
    const auto& settings = std::get<scene::EffectSettings>(host.nodes[node].record);
    const double own_size = picture_size(preset_);
    has_duration_ = settings.duration > 0;
    seconds_ = has_duration_ ? settings.duration : preset_.settings().frames / preset_.settings().fps;
    const double usual = std::min(own_size * preset_.settings().scale, largest_usual_size) / own_size;
    const auto held =
        nature_.kind() == scene::EffectKind::steady ? scale_in_hand(host, host.nodes[node], preset_) : std::nullopt;
    scale_ = settings.size > 0 ? settings.size / own_size : held.value_or(usual);
    voxel_size_ = settings.voxels > 0 ? own_size / settings.voxels : 0;
}

void Effect::survey(host::Device& device, const host::Progress& progress) {
    if (has_duration_ || nature_.kind() != scene::EffectKind::burst) return;
    nature_.survey(preset_, device, progress);
    preset_ = nature_.staged(std::move(preset_));
    seconds_ = nature_.life().until - nature_.life().from;
}

glm::dvec3 Effect::origin_in(const scene::Scene& host) const {
    return scene::evaluate(host, 0)[node_].transform.position - emitter_ * scale_;
}

scene::Scene Effect::moved_by(const scene::Scene& host, const std::function<scene::NodeState(double)>& node_at,
                              double until) const {
    const scene::Node& node = host.nodes[node_];
    const bool turns = node.gives("rotation");
    if (!node.parent && !turns && std::ranges::none_of(node.channels, exports::is_motion)) return preset_;

    // The preset's nodes get a parent that has the effect's motion. A force will do, if it stays out of the simulation.
    const scene::Table& table = *scene::find_table("force");
    scene::Node parent{.name = node.name, .place = node.place, .record = table.initial, .in_scene = false};
    parent.channels = {{.param = *table.find_param("position")}, {.param = *table.find_param("rotation")}};
    const glm::dvec3 origin = origin_in(host);
    const double warm_up = preset_.settings().warm_up;
    constexpr double keys_a_second = 60;
    for (int key = 0; key <= (warm_up + until) * keys_a_second + 1; ++key) {
        const double seconds = key / keys_a_second - warm_up;
        const double time = seconds > 0 ? preset_.time_after(seconds) : key / keys_a_second;
        if (key > 0 && time <= parent.channels[0].track.keys.back().time) continue;  // the preset is frozen
        const scene::NodeState state = node_at(seconds);
        const glm::dvec3 place = (state.transform.position - origin) / scale_ - state.transform.rotation * emitter_;
        const std::array<float, 3>& angles = std::get<scene::EffectSettings>(state.record).rotation;
        parent.channels[0].track.keys.push_back({time, {place.x, place.y, place.z}});
        parent.channels[1].track.keys.push_back({time, {angles[0], angles[1], angles[2]}});
    }

    scene::Scene moved = preset_;
    for (scene::Node& part : moved.nodes) {
        if (part.is_written() && !part.parent) part.parent = moved.nodes.size();
        // The preset's floor would stop an emitter that is carried below it.
        auto* gas = std::get_if<brasa_gas_def>(&part.record);
        if (gas != nullptr && node.parent && gas->size[0] == 0) gas->walls = 0;
    }
    moved.parents_first.insert(moved.parents_first.begin(), moved.nodes.size());
    moved.nodes.push_back(std::move(parent));
    return moved;
}

}  // namespace brasa::sheet
