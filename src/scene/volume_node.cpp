#include "scene/volume_node.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "base/param.hpp"

namespace brasa::scene {
namespace {

float held_in_range(const char* key, double value) {
    const brasa_param& param = *table_of(VolumeSettings{}).find_param(key);
    return static_cast<float>(std::clamp(value, param.min, param.max));
}

bool is_keyed(const Node& node, std::string_view key) {
    return std::ranges::any_of(node.channels, [&](const Channel& channel) { return key == channel.param.name; });
}

glm::dvec3 stretch_for(const VolumeSettings& settings, const glm::dvec3& own) {
    if (settings.longest_side > 0) return glm::dvec3(settings.longest_side / std::max({own.x, own.y, own.z}));
    glm::dvec3 stretch = load_vector(settings.size.data()) / own;
    // A side of 0 keeps in proportion to those that are given.
    double product = 1;
    int given = 0;
    for (int axis = 0; axis < 3; ++axis) {
        product *= stretch[axis] > 0 ? stretch[axis] : 1;
        given += stretch[axis] > 0 ? 1 : 0;
    }
    const double mean = std::pow(product, 1.0 / std::max(given, 1));
    for (int axis = 0; axis < 3; ++axis) stretch[axis] = stretch[axis] > 0 ? stretch[axis] : mean;
    return stretch;
}

void take_look(Node& node, const Value& written, brasa_volume_def look) {
    brasa_volume_def& def = std::get<VolumeSettings>(node.record).volume;
    // Both are per metre, so a larger copy needs less of them to look the same.
    const glm::dvec3& stretch = node.volume.stretch;
    const double growth = std::cbrt(stretch.x * stretch.y * stretch.z) * (is_keyed(node, "scale") ? 1 : def.scale);
    look.extinction = held_in_range("extinction", look.extinction / growth);
    look.brightness = held_in_range("brightness", look.brightness / growth);
    look.smoke_glow = held_in_range("smoke_glow", look.smoke_glow * growth);  // which those two both scale
    look.clarity = held_in_range("clarity", look.clarity * growth);
    if (written.find("solid") != nullptr) look.liquid = 0;
    for (uint32_t i = 0; const brasa_param* param = brasa_get_param(BRASA_KIND_VOLUME, i); ++i) {
        if (written.find(param->name) != nullptr) continue;
        const size_t bytes = param->type == BRASA_PARAM_RAMP ? sizeof(brasa_ramp) : 4 * param::components(*param);
        std::memcpy(reinterpret_cast<std::byte*>(&def) + param->offset,
                    reinterpret_cast<const std::byte*>(&look) + param->offset, bytes);
    }
}

double frame_rate(const Scene& scene, const Node& node) {
    const float own = std::get<VolumeSettings>(node.record).fps;
    return own > 0 ? own : scene.settings().fps;
}

}  // namespace

VolumeRequest volume_request(const Node& node, const Value& written) {
    const auto& settings = std::get<VolumeSettings>(node.record);
    if (settings.frames > 0 && 2 * settings.fade > settings.frames) {
        refuse(written.find("fade")->place, "fade is {}, more than half of the {} frames", settings.fade,
               settings.frames);
    }
    const glm::dvec3 size = load_vector(settings.size.data());
    return {.proportions = glm::all(glm::greaterThan(size, glm::dvec3(0))) ? size : glm::dvec3(0),
            .voxels = settings.voxels,
            .up = static_cast<Up>(settings.up),
            .files = settings.frames,
            .every = settings.every,
            .fade = settings.fade};
}

void adopt_volume(Node& node, const Value& written, std::shared_ptr<const Volume> volume) {
    auto& settings = std::get<VolumeSettings>(node.record);
    const VolumeFacts& facts = volume->facts();
    node.volume = {.voxels = std::move(volume),
                   .stretch = stretch_for(settings, facts.box.size()),
                   .extinction_unit = written.find("extinction") != nullptr ? facts.density_unit : 1};
    const glm::dvec3 size = facts.box.size() * node.volume.stretch;
    store_vector(size, settings.size.data());
    take_look(node, written, facts.look);
    if (facts.loops && written.find("loop") == nullptr) settings.loop = *facts.loops ? 1 : 0;
    if (written.find("position") != nullptr || written.find("attach") != nullptr) return;

    const glm::dvec3 centre = facts.stands ? glm::dvec3(0, size.y / 2, 0) : facts.box.centre();
    const double limit = table_of(node.record).find_param("position")->max;
    if (glm::any(glm::greaterThan(glm::abs(centre), glm::dvec3(limit)))) {
        fail(BRASA_ERROR_ARGUMENT, "{} lies more than {} m from the origin; give it a position", node.label(), limit);
    }
    store_vector(centre, settings.volume.position);
}

void fit_scene_to_volumes(Scene& scene, const Value& settings, const Value& render) {
    if (!scene.gases().empty() || scene.volumes().empty()) return;
    const float own_rate = scene.nodes[scene.volumes().front()].volume.voxels->facts().fps;
    if (own_rate > 0 && settings.find("fps") == nullptr && settings.find("frames") == nullptr)
        std::get<SceneSettings>(scene.nodes[Scene::settings_node].record).fps = own_rate;
    const std::vector<NodeState> states = evaluate(scene, scene.frame_time(1));
    double frames = 1;
    bool buried = false;
    for (const size_t index : scene.volumes()) {
        const Node& node = scene.nodes[index];
        const VolumeFacts& facts = node.volume.voxels->facts();
        if (facts.frames > 1)
            frames = std::max(frames, facts.frames * (scene.settings().fps / frame_rate(scene, node)));
        const Bounds box = facts.visible.moved(node_to_world(states[index]) * own_to_node(node));
        buried = buried || box.low.y < -0.1 * box.size().y;
    }
    const bool moves =
        std::ranges::any_of(scene.nodes, [](const Node& node) { return !node.channels.empty() || node.geometry.clip; });
    if (settings.find("frames") == nullptr && (frames > 1 || !moves)) {
        std::get<SceneSettings>(scene.nodes[Scene::settings_node].record).frames =
            static_cast<int32_t>(std::min(std::round(frames), 1e6));
    }
    if (buried && render.find("floor") == nullptr) {
        std::get<RenderSettings>(scene.nodes[Scene::render_node].record).floor = 0;
    }
}

glm::dmat4 own_to_node(const Node& node) {
    return glm::translate(glm::scale(glm::dmat4(1), node.volume.stretch), -node.volume.voxels->facts().box.centre());
}

glm::dmat4 node_to_world(const NodeState& state) {
    const glm::dvec3 scale(std::get<VolumeSettings>(state.record).volume.scale);
    return glm::scale(
        glm::translate(glm::dmat4(1), state.transform.position) * glm::mat4_cast(state.transform.rotation), scale);
}

int volume_frame(const Scene& scene, const Node& node, double time) {
    // From the scene's first frame; the slack keeps a rounded time from showing a frame twice.
    const double shown = std::floor((time - scene.frame_time(1)) * frame_rate(scene, node) + 1e-3);
    const double count = node.volume.voxels->facts().frames;
    const bool loops = std::get<VolumeSettings>(node.record).loop != 0;
    return static_cast<int>(std::clamp(loops ? std::fmod(shown, count) : shown, 0.0, count - 1));
}

brasa_volume_def volume_def(const Node& node, const VolumeSettings& settings) {
    brasa_volume_def def = settings.volume;
    def.extinction = held_in_range("extinction", def.extinction * node.volume.extinction_unit);
    return def;
}

}  // namespace brasa::scene
