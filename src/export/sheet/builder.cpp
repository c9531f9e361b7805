#include "export/sheet/builder.hpp"

#include <algorithm>
#include <cmath>

#include "export/sheet/assets.hpp"
#include "export/sheet/clips.hpp"
#include "export/sheet/looks.hpp"
#include "scene/volume_node.hpp"
#include "sprite/dissolve.hpp"
#include "sprite/layout.hpp"

namespace brasa::sheet {
namespace {

using scene::EffectKind, scene::Node;

bool is_shown_model(const Node& node) {
    return node.is<scene::ModelSettings>() && node.in_scene;
}

/// The nearest node of a kind that this one follows, however indirectly.
template <typename Fields>
std::optional<size_t> ancestor_of(const scene::Scene& scene, size_t node) {
    std::optional<size_t> above = scene.nodes[node].parent;
    while (above && !scene.nodes[*above].is<Fields>()) above = scene.nodes[*above].parent;
    return above;
}

/// An effect's rows show the nodes attached to it, and the model that it is attached to with that model's attachments.
bool is_shown_with(const scene::Scene& scene, size_t node, std::optional<size_t> effect) {
    if (const auto own = ancestor_of<scene::EffectSettings>(scene, node)) return own == effect;
    if (!effect) return true;
    const auto model = ancestor_of<scene::ModelSettings>(scene, *effect);
    return model && (model == node || ancestor_of<scene::ModelSettings>(scene, node) == model);
}

/// A wall behind a fire would fill the frame.
bool is_backdrop(const scene::Scene& scene, const Node& node) {
    const auto* solid = std::get_if<scene::ColliderSettings>(&node.record);
    if (solid == nullptr || node.mesh_node || !scene.simulates()) return false;
    const brasa_collider_def& shape = solid->collider;
    const bool is_flat = shape.shape == BRASA_SHAPE_BOX || shape.shape == BRASA_SHAPE_PLANE;
    const float height = shape.shape == BRASA_SHAPE_SPHERE ? 0 : shape.height;
    return (is_flat ? std::ranges::max(shape.size) : std::max(2 * shape.radius, height)) > picture_size(scene);
}

/// Gives it the colours that the node asks for.
void finish(const Node& node, const scene::SpriteLook& look, bool dissolves, Recorded& recorded) {
    for (sprite::Volume& gas : recorded.gases) {
        apply_written_colours(node, look, gas);
        if (dissolves) gas = sprite::dissolving(gas);
    }
    for (sprite::Spray& spray : recorded.sprays) {
        sprite::Volume painted{.hot_colour = spray.hot_colour};
        apply_written_colours(node, look, painted);
        spray.hot_colour = painted.hot_colour;
    }
}

void add_once(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

int usual_fade(int frames) {
    return (frames + 1) / 3;
}

/// A sequence fills an action's frames a whole number of times, so that both loop together.
int fitted_frame(int frame, int action_frames, int sequence_frames, bool loops) {
    const int64_t cycles = loops ? std::max(1L, std::lround(static_cast<double>(action_frames) / sequence_frames)) : 1;
    return static_cast<int>(frame * cycles * sequence_frames / action_frames % sequence_frames);
}

}  // namespace

Builder::Builder(const scene::Scene& scene)
    : scene_(scene),
      settings_(std::get<scene::SpriteSettings>(scene.sprite_node().record)),
      style_(style_of(scene)),
      nature_(scene) {
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.copy_of) continue;
        if (is_prop(node)) props_.try_emplace(i, node, settings_.paints);
        if (node.volume.voxels) volumes_.emplace(i, volume_of(node));
        if (node.is<scene::EffectSettings>()) effects_.try_emplace(i, scene, i);
        if (sprite::Volume unused; node.is<scene::EffectSettings>() || i == scene.sprite_index)
            apply_written_colours(node, {}, unused);
    }
    const std::vector<std::string> clips = chosen_clips();
    if (clips.empty() || (scene.simulates() && !scene.sprite_node().gives("clips"))) {
        add_scene("");
    } else {
        for (const std::string& clip : clips) scene.simulates() ? add_scene(clip) : add_clip(clip);
    }
    for (const auto& [node, effect] : effects_) {
        if (scene.nodes[node].in_scene && !is_carried(node)) add_effect(node, clips.empty() ? "" : clips.front());
    }
    std::vector<int> frames(plans_.size());
    std::ranges::transform(plans_, frames.begin(), &ActionPlan::frames);
    sprite::lay_out(frames, style_);  // so that a sheet which cannot fit is refused before any simulation
}

std::vector<std::string> Builder::chosen_clips() const {
    std::vector<std::string> all, chosen;
    for (const Node& node : scene_.nodes) {
        if (!is_shown_model(node)) continue;
        const std::vector<scene::Clip> clips = node.geometry.model->clips();
        for (const scene::Clip& clip : clips) add_once(all, clip.name);
        if (node.geometry.clip) add_once(chosen, clips[*node.geometry.clip].name);
    }
    const Node& sprite = scene_.sprite_node();
    for (const char* key : {"play_once", "play_looped"}) clips_under(sprite, key, all);
    if (sprite.gives("clips")) return clips_under(sprite, "clips", all);
    return chosen.empty() ? all : chosen;
}

Builder::ActionPlan Builder::plan_with(const std::string& clip, std::optional<size_t> effect) const {
    ActionPlan plan{.name = clip, .scene = scene_, .effect = effect};
    if (!effect && nature_.kind() == EffectKind::steady) plan.scene = nature_.staged(scene_);
    for (const auto& [node, unused] : effects_) {
        if (!effect && is_carried(node)) plan.carried.push_back(node);
    }
    for (size_t i = 0; i < scene_.nodes.size(); ++i) {
        Node& node = plan.scene.nodes[i];
        const bool can_show = (is_prop(node) && !is_backdrop(scene_, node)) || node.is<scene::VolumeSettings>();
        const auto own = ancestor_of<scene::EffectSettings>(scene_, i);
        const bool is_here = own && is_carried(*own) ? !effect : is_shown_with(scene_, i, effect);
        const bool is_basin = !effect && nature_.clip_below() && node.is<scene::ColliderSettings>();
        if (can_show && node.in_scene && is_here && !is_basin) plan.shown.push_back(i);
        if (!node.is<scene::ModelSettings>()) continue;
        const std::vector<scene::Clip> clips = node.geometry.model->clips();
        const auto found = std::ranges::find(clips, clip, &scene::Clip::name);
        if (found == clips.end()) continue;
        node.geometry.clip = found - clips.begin();
        node.geometry.clip_duration = found->duration;
        if (!effect && scene_.simulates()) continue;  // a simulation keeps the timing that `render` has
        std::get<scene::ModelSettings>(node.record).loop = clip_loops(node, scene_.sprite_node()) ? 1 : 0;
        plan.clip_starts[i] = trim_clip(node);
    }
    return plan;
}

int Builder::frames_for(double seconds) const {
    constexpr double most_chosen = 1000;
    if (settings_.frames > 0) return settings_.frames;
    return static_cast<int>(std::clamp(std::round(seconds * settings_.fps), 1.0, most_chosen));
}

/// A steady effect on a model burns in that model's own rows, unless it has a length of its own.
bool Builder::is_carried(size_t effect) const {
    const auto model = ancestor_of<scene::ModelSettings>(scene_, effect);
    const Node& node = scene_.nodes[effect];
    return model && scene_.nodes[*model].in_scene && node.in_scene && !node.gives("frames") &&
           !node.gives("duration") && effects_.at(effect).nature().kind() == EffectKind::steady;
}

/// `frames` is 0 unless the user gave it.
void Builder::time_effect(ActionPlan& plan, const exports::Nature& nature, double seconds, int frames) const {
    constexpr int fewest_of_a_burst = 8;
    const std::optional<double> cycle = nature.loop_near(frames > 0 ? frames / double{settings_.fps} : 1);
    const bool is_steady = nature.kind() == EffectKind::steady, is_burst = nature.kind() == EffectKind::burst;
    plan.frames = frames > 0 ? frames : frames_for(is_steady ? cycle.value_or(1) : seconds);
    if (frames == 0 && is_burst) plan.frames = std::max(plan.frames, fewest_of_a_burst);
    plan.first_time = plan.frame_seconds =
        is_steady && !cycle ? 1.0 / settings_.fps : cycle.value_or(seconds) / plan.frames;
    plan.loops = is_steady;
    plan.fade = is_steady ? usual_fade(plan.frames) : 0;
}

void Builder::add_clip(const std::string& clip) {
    ActionPlan plan = plan_with(clip, {});
    const Node& lead = *std::ranges::find_if(plan.scene.nodes, [&](const Node& node) {
        return is_shown_model(node) && node.geometry.clip &&
               node.geometry.model->clips()[*node.geometry.clip].name == clip;
    });
    const auto& model = std::get<scene::ModelSettings>(lead.record);
    const double seconds = std::abs(model.speed) > 1e-6F ? lead.geometry.clip_duration / std::abs(model.speed) : 0;
    plan.loops = model.loop != 0;
    plan.frames = seconds > 0 ? frames_for(seconds) : 1;
    if (!plan.loops && seconds > 0 && settings_.frames == 0) plan.frames = std::max(plan.frames, 2);
    if (!plan.loops && model.speed < 0) plan.first_time = -seconds;  // which is the clip's end
    // A loop's last pose is its first again.
    plan.frame_seconds = seconds > 0 ? seconds / std::max(plan.frames - (plan.loops ? 0 : 1), 1) : 1 / settings_.fps;
    plans_.push_back(std::move(plan));
}

void Builder::add_scene(const std::string& clip) {
    ActionPlan plan = plan_with(clip, {});
    std::vector<size_t> simulated = scene_.gases();
    std::ranges::copy(scene_.particles(), std::back_inserter(simulated));
    if (plan.shown.empty() && simulated.empty()) return;
    bool has_volume = false, has_sequence = false;
    for (const size_t index : plan.shown) {
        const Node& node = scene_.nodes[index];
        if (!node.volume.voxels) continue;
        has_volume = true;
        if (node.volume.voxels->facts().frames == 1) continue;
        has_sequence = true;
        plan.loops = plan.loops && std::get<scene::VolumeSettings>(node.record).loop != 0;
    }
    const bool moves = std::ranges::any_of(scene_.nodes, [](const Node& node) {
        return !node.channels.empty() && !node.is<scene::EffectSettings>() && !node.is<brasa_camera_def>();
    });
    const scene::SceneSettings& clock = scene_.settings();
    const double seconds = clock.frames / static_cast<double>(clock.fps);
    if (has_sequence && simulated.empty()) {
        plan.frames = clock.frames;
    } else if (moves || !simulated.empty() || !plan.carried.empty()) {
        plan.frames = frames_for(seconds);
    }
    plan.frame_seconds = plan.frames == 1 && simulated.empty() ? 1.0 / clock.fps : seconds / plan.frames;
    plan.first_time = plan.frame_seconds;
    plan.on_scene_clock = true;
    plan.loops = plan.loops && simulated.empty();
    if (!simulated.empty()) time_effect(plan, nature_, seconds, settings_.frames);
    if (clip.empty())
        plan.name = !simulated.empty() ? scene_.nodes[simulated.front()].name : has_volume ? "volume" : "model";
    plans_.push_back(std::move(plan));
}

void Builder::add_effect(size_t node, const std::string& clip) {
    const auto& settings = std::get<scene::EffectSettings>(scene_.nodes[node].record);
    const double seconds = effects_.at(node).seconds();
    ActionPlan plan = plan_with(clip, node);
    plan.name = scene_.nodes[node].name;
    time_effect(plan, effects_.at(node).nature(), seconds, settings.frames > 0 ? settings.frames : settings_.frames);
    if (settings.duration > 0 || scene_.nodes[node].gives("fade")) {  // it is timed by hand
        plan.first_time = plan.frame_seconds = seconds / plan.frames;
        plan.fade = settings.fade;
    }
    plan.loops = plan.fade > 0;
    if (settings.fade > plan.frames) {
        scene::refuse(scene_.nodes[node].written.find("fade")->place, "fade is {}, more than the {} frames",
                      settings.fade, plan.frames);
    }
    plans_.push_back(std::move(plan));
}

bool Builder::needs_device() const {
    return scene_.simulates() ||
           std::ranges::any_of(plans_, [](const ActionPlan& plan) { return plan.effect || !plan.carried.empty(); });
}

std::vector<std::string> Builder::warnings() const {
    std::vector<std::string> all = simulation_warnings_;
    for (const auto& [node, prop] : props_)
        std::ranges::copy(prop.model().appearance.warnings, std::back_inserter(all));
    if (scene_.simulates() || !volumes_.empty() || !effects_.empty()) return all;
    for (const brasa_param& param : scene::with_sprite_look(0, {})) {
        const scene::Value* key = scene_.sprite_node().written.find(param.name);
        if (key == nullptr) continue;
        all.push_back(fmt::format("{}: {} in [sprite] does nothing, because the scene has no gas, volume or effect",
                                  key->place.text(), param.name));
    }
    return all;
}

RecordingOptions Builder::recording_for(const ActionPlan& plan, const exports::Nature& nature) const {
    return {.frames = plan.frames,
            .seconds = plan.frames * plan.frame_seconds,
            .fade = plan.fade,
            .pixels = settings_.coarsen != 0 ? std::max(style_.size.x, style_.size.y) : 0,
            .clip_below = nature.clip_below(),
            .trims_smoke = nature.kind() == EffectKind::steady};
}

void Builder::note(const std::string& name, const exports::Nature& nature) {
    if (!nature.description().empty()) add_once(notes_, fmt::format("{} is {}", name, nature.description()));
}

void Builder::simulate_scene(ActionPlan& plan, host::Device& device, const host::Progress& progress) {
    exports::Nature nature = nature_;
    nature.survey(plan.scene, device, progress);
    note(scene_.label, nature);
    const bool is_burst = nature.kind() == EffectKind::burst;
    if (is_burst) {
        plan.scene = nature.staged(std::move(plan.scene));
        plan.born_at = nature.life().from;
        time_effect(plan, nature, nature.life().until - nature.life().from, settings_.frames);
    }
    RecordingOptions options = recording_for(plan, nature);
    options.dissolves = is_burst;
    Recorded recorded = record_scene(plan.scene, options, device, progress, simulation_warnings_);
    finish(scene_.sprite_node(), settings_.look, is_burst, recorded);
    plan.is_burst = is_burst;
    plan.simulations.push_back({std::move(recorded), scene_.sprite_index});
}

void Builder::simulate_effect(ActionPlan& plan, size_t node, host::Device& device, const host::Progress& progress) {
    const auto& settings = std::get<scene::EffectSettings>(scene_.nodes[node].record);
    Effect& effect = effects_.at(node);
    const bool has_rows = plan.effect == node;
    if (has_rows && !plan.loops) effect.survey(device, progress);
    note(scene_.nodes[node].name, effect.nature());
    const bool is_burst = has_rows && !plan.loops && effect.nature().kind() == EffectKind::burst;
    if (is_burst)
        time_effect(plan, effect.nature(), effect.seconds(), settings.frames > 0 ? settings.frames : settings_.frames);
    RecordingOptions options = recording_for(plan, effect.nature());
    if (!has_rows) options.fade = plan.loops ? usual_fade(plan.frames) : 0;
    options.dissolves = is_burst && settings.dissolve != 0;
    options.voxel_size = effect.voxel_size();
    // A recording's first frame is one step in, and a clip's is at its start.
    const double lead = has_rows ? 0 : plan.first_time - plan.frame_seconds;
    const auto host_at = [&](double seconds) { return states_at(plan, seconds + lead)[node]; };
    const double until = (options.frames + options.fade) * plan.frame_seconds;
    Recorded recorded =
        record_scene(effect.moved_by(plan.scene, host_at, until), options, device, progress, simulation_warnings_);
    finish(scene_.nodes[node], settings.look, options.dissolves, recorded);
    for (sprite::Volume& gas : recorded.gases) gas.name = scene_.nodes[node].name;
    plan.is_burst = plan.is_burst || is_burst;
    plan.simulations.push_back({std::move(recorded), node, effect.origin_in(plan.scene), effect.scale()});
}

void Builder::simulate(ActionPlan& plan, host::Device& device, const host::Progress& progress) {
    if (plan.effect) return simulate_effect(plan, *plan.effect, device, progress);
    if (scene_.simulates()) simulate_scene(plan, device, progress);
    for (const size_t node : plan.carried) simulate_effect(plan, node, device, progress);
}

std::vector<scene::NodeState> Builder::states_at(const ActionPlan& plan, double seconds) {
    return scene::evaluate(plan.scene, plan.on_scene_clock ? plan.scene.time_after(std::max(seconds, 0.0)) : seconds);
}

sprite::Moment Builder::moment_of(const ActionPlan& plan, int frame) const {
    const double seconds = plan.first_time + frame * plan.frame_seconds;
    const double time = plan.on_scene_clock ? plan.scene.time_after(seconds) : seconds;
    std::vector<scene::NodeState> states = states_at(plan, seconds);
    for (const auto& [node, start] : plan.clip_starts) states[node].pose.time += start;
    sprite::Moment moment;
    for (const size_t index : plan.shown) {
        const Node& node = plan.scene.nodes[index];
        const size_t original = node.copy_of.value_or(index);
        const auto* settings = std::get_if<scene::VolumeSettings>(&states[index].record);
        if (settings == nullptr) {
            moment.meshes.push_back(props_.at(original).placed(states[index]));
            continue;
        }
        const sprite::Volume& volume = volumes_.at(original);
        const glm::dmat4 own_to_world = scene::node_to_world(states[index]) * scene::own_to_node(node);
        moment.volumes.push_back({.volume = &volume,
                                  .frame = plan.on_scene_clock ? scene::volume_frame(plan.scene, node, time)
                                                               : fitted_frame(frame, plan.frames, volume.frames,
                                                                              settings->loop != 0 && plan.loops),
                                  .position = states[index].transform.position,
                                  .axes = glm::dmat3(own_to_world),
                                  .look = look_of(node, settings->look, style_),
                                  .visible = settings->volume.enabled != 0,
                                  .is_held = node.bone.has_value()});
    }
    for (const auto& [recorded, owner, origin, scale] : plan.simulations) {
        const auto* effect = std::get_if<scene::EffectSettings>(&states[owner].record);
        sprite::VolumeLook look = look_of(
            scene_.nodes[owner],
            effect != nullptr ? effect->look : std::get<scene::SpriteSettings>(states[owner].record).look, style_);
        // A splash changes so much between frames that an average would blunt its points.
        if (plan.is_burst && std::ranges::any_of(recorded.gases, &sprite::Volume::liquid) &&
            !scene_.nodes[owner].gives("anti_flicker"))
            look.anti_flicker = false;
        const bool is_held = scene_.nodes[owner].bone.has_value();
        for (const sprite::Volume& gas : recorded.gases)
            moment.volumes.push_back({&gas, frame, origin, glm::mat3(static_cast<float>(scale)), look, true, is_held});
        for (const sprite::Spray& spray : recorded.sprays)
            moment.sprays.push_back({&spray, frame, origin, static_cast<float>(scale)});
    }
    return moment;
}

std::vector<sprite::Action> Builder::actions(host::Device* device, const host::Progress& progress) {
    constexpr double quickest_frame = 1.0 / 30;  // a muzzle flash at its own pace would fall between a game's frames
    std::vector<sprite::Action> actions;
    for (ActionPlan& plan : plans_) {
        if (needs_device()) simulate(plan, *device, progress);
        actions.push_back({plan.name,
                           plan.frames,
                           plan.is_burst ? std::max(plan.frame_seconds, quickest_frame) : plan.frame_seconds,
                           plan.loops,
                           [this, &plan](int frame) { return moment_of(plan, frame); },
                           {plan.born_at + plan.first_time, plan.frame_seconds}});
    }
    return actions;
}

}  // namespace brasa::sheet
