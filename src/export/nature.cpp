#include "export/nature.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "export/sheet/recording.hpp"
#include "host/read_back.hpp"
#include "voxels/coarsen.hpp"
#include "voxels/fade.hpp"

namespace brasa::exports {
namespace {

using glm::dvec3;
using scene::load_vector, scene::Node, scene::Scene, scene::store_vector;

constexpr int samples = 48;

double seconds_of(const Scene& scene) {
    return scene.settings().frames / static_cast<double>(scene.settings().fps);
}

double time_of(const Scene& scene, int sample) {
    return scene.time_after(seconds_of(scene) * sample / samples);
}

bool is_source(const Node& node) {
    const auto* emitter = std::get_if<brasa_emitter_def>(&node.record);
    return emitter != nullptr && node.in_scene && emitter->drain == 0 && emitter->once == 0;
}

/// How much all that keeps emitting gives at that time, in no unit.
double feed_at(const Scene& scene, double time) {
    double feed = 0;
    for (const Node& node : scene.nodes) {
        const scene::Record record = local_record(node, time);
        if (const auto* own = std::get_if<brasa_emitter_def>(&record); own != nullptr && is_source(node)) {
            const bool is_on = own->enabled != 0 && time >= own->start && time < own->stop && own->rate > 0;
            if (is_on) feed += own->fuel + own->smoke + (own->shape == BRASA_SHAPE_SHADER ? 1 : 0);
        }
    }
    return feed;
}

bool differ(const scene::Transform& one, const scene::Transform& other, double slack) {
    return glm::distance(one.position, other.position) > slack ||
           std::abs(glm::dot(one.rotation, other.rotation)) < 0.99;
}

bool is_cut(const Scene& scene) {
    return scene.nodes[Scene::settings_node].gives("clip_below");
}

EffectKind kind_by_emitters(const Scene& scene) {
    if (scene.gases().empty()) return EffectKind::whole;
    std::vector<double> feeds;
    for (int sample = samples / 4; sample <= samples; ++sample)
        feeds.push_back(feed_at(scene, time_of(scene, sample) - 1e-6));
    const auto is_liquid = [&](size_t node) { return scene.nodes[node].is<brasa_liquid_def>(); };
    if (std::ranges::any_of(scene.gases(), is_liquid))
        return feeds.back() == 0 && is_cut(scene) ? EffectKind::burst : EffectKind::whole;
    if (feeds.back() == 0) return EffectKind::burst;
    const auto [least, most] = std::ranges::minmax(feeds);
    const auto catches = [](const Node& node) {
        const auto* solid = std::get_if<scene::ColliderSettings>(&node.record);
        return solid != nullptr && node.in_scene && solid->collider.fuel > 0;
    };
    const bool is_even =
        least > 0.5 * most && scene.speed_keys() == nullptr && std::ranges::none_of(scene.nodes, catches);
    return is_even ? EffectKind::steady : EffectKind::whole;
}

/// Whether every emitter is always where it was that much of the scene's time before.
bool repeats_after(const Scene& scene, double span) {
    const double slack = sheet::smallest_source(scene) / 2;
    for (int sample = 0; sample <= samples; ++sample) {
        const double time = time_of(scene, sample);
        const std::vector<scene::NodeState> now = evaluate(scene, time), later = evaluate(scene, time + span);
        for (size_t node = 0; node < scene.nodes.size(); ++node) {
            if (is_source(scene.nodes[node]) && differ(now[node].transform, later[node].transform, slack)) return false;
        }
    }
    return true;
}

/// The shortest span of looping keys or of a wave after which the emitters repeat, if the scene is that long.
std::optional<double> period_of(const Scene& scene) {
    std::set<double> spans;
    for (const Node& node : scene.nodes) {
        for (const scene::Channel& channel : node.channels) {
            const scene::Track& track = channel.track;
            if (!is_motion(channel)) continue;
            if (track.loop) spans.insert(track.keys.back().time - track.keys.front().time);
            if (track.wobbles.wave.is_on()) spans.insert(track.wobbles.wave.period);
        }
    }
    const double length = time_of(scene, samples) - time_of(scene, 0);
    for (const double span : spans) {
        if (span <= 0 || span > 1.001 * length) continue;
        // A slow drift shows only over many spans.
        if (repeats_after(scene, span) && repeats_after(scene, span * std::ceil(length / span)))
            return span * seconds_of(scene) / length;
    }
    return std::nullopt;
}

struct Seen {
    double all = 0, fire = 0;  ///< in square metres, from the front
    double stir = 0;           ///< a liquid's energy of motion, in no unit
};

double stir_of(const voxels::VoxelFrame& liquid) {
    double stir = 0;
    for (const voxels::Block& block : liquid.blocks) {
        for (size_t i = 0; i < block.velocity.size(); ++i) {
            const glm::vec3 flow(voxels::unpack(block.velocity[i]));
            stir += voxels::channel_of(block.scalars[i], voxels::smoke) * glm::dot(flow, flow);
        }
    }
    return stir;
}

Seen area_of(const voxels::VoxelFrame& frame, const scene::Record& record, std::optional<double> clip_below) {
    const auto* gas = std::get_if<brasa_gas_def>(&record);
    const double side = frame.scalar_voxel_size();
    std::map<std::pair<int, int>, glm::dvec2> depths;  // optical: of all, and of fire
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel texel) {
        if (clip_below && frame.origin.y + voxel.y * side < *clip_below) return;
        const glm::dvec4 own = voxels::unpack(texel);
        const bool burns =
            gas != nullptr && (own[voxels::flame] > 0.02 || (own[voxels::fuel] > 0.05 && own[voxels::heat] > 0.8));
        const double liquid = own[voxels::smoke] > 0.3 ? 9 : 0;  // opaque wherever it is
        const double smoke = gas != nullptr ? own[voxels::smoke] * gas->extinction * side : liquid;
        depths[{voxel.x, voxel.y}] += glm::dvec2(smoke, 0) + (burns ? 1.0 : 0.0);
    });
    Seen seen{.stir = gas == nullptr ? stir_of(frame) : 0};
    constexpr double faintest = 0.1;
    for (const auto& [column, depth] : depths) {
        const glm::dvec2 opaque = (1.0 - glm::exp(-depth)) * side * side;
        if (depth.x > faintest) seen = {seen.all + opaque.x, seen.fire + opaque.y, seen.stir};
    }
    return seen;
}

Scene spanning(Scene scene, Life life, int frames) {
    auto& settings = std::get<scene::SceneSettings>(scene.nodes[Scene::settings_node].record);
    for (Node& node : scene.nodes) {
        auto* volume = std::get_if<scene::VolumeSettings>(&node.record);
        if (volume != nullptr && volume->fps == 0) volume->fps = settings.fps;
    }
    settings.warm_up += static_cast<float>(life.from / scene.time_stretch());
    settings.frames = frames;
    settings.fps = static_cast<float>(frames / (life.until - life.from));
    return scene;
}

/// So that a loop holds neither the ignition, nor a stop that lay beyond the scene's end.
void settle(Scene& scene) {
    constexpr double longest_growth = 1.5;
    const double end = time_of(scene, samples);
    double lit = 0;
    for (Node& node : scene.nodes) {
        if (!is_source(node)) continue;
        auto& emitter = std::get<brasa_emitter_def>(node.record);
        if (emitter.start >= end || emitter.stop < end - 1e-6) continue;
        lit = std::max<double>(lit, emitter.start);
        emitter.stop = brasa_default_emitter_def().stop;
    }
    voxels::warm_up_for_loop(scene);
    float& warm_up = std::get<scene::SceneSettings>(scene.nodes[Scene::settings_node].record).warm_up;
    warm_up = std::max(warm_up, static_cast<float>(lit + std::min(seconds_of(scene), longest_growth)));
}

/// One for the start, and one for each sample.
std::vector<Seen> watch(const Scene& scene, std::optional<double> clip_below, host::Device& device,
                        const host::Progress& progress) {
    constexpr double voxels_across = 32;
    Scene coarse = spanning(scene, {0, seconds_of(scene)}, samples);
    const double size = std::min(sheet::picture_size(scene) / voxels_across, sheet::smallest_source(scene));
    voxels::coarsen(coarse, {.voxel_size = [&](const dvec3& /*box*/) { return size; }, .detail = 1});
    brasa_host_def context = device.host_def();
    context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(device, coarse, context, host::Runner::Mode::preview);
    std::vector<Seen> all;
    for (int sample = 0; sample <= samples; ++sample) {
        runner.run_to_frame(sample, progress);
        Seen& sum = all.emplace_back();
        for (const size_t node : coarse.gases()) {
            const Seen own = area_of(host::read_gas(runner, node), coarse.nodes[node].record, clip_below);
            sum = {sum.all + own.all, sum.fire + own.fire, sum.stir + own.stir};
        }
    }
    return all;
}

}  // namespace

bool is_motion(const scene::Channel& channel) {
    const std::string_view name = channel.param.name;
    return name == "position" || name == "rotation" || name == "target";
}

Nature::Nature(const Scene& scene)
    : kind_(static_cast<EffectKind>(scene.settings().kind)),
      is_chosen_(kind_ != EffectKind::automatic),
      life_{0, seconds_of(scene)} {
    if (!is_chosen_) kind_ = kind_by_emitters(scene);
    if (!scene.simulates()) kind_ = EffectKind::whole;
    if (kind_ == EffectKind::steady && !follow_emitters(scene)) {
        period_ = period_of(scene);
        if (!period_ && !is_chosen_) kind_ = EffectKind::whole;
    }
    if (is_cut(scene)) clip_below_ = scene.settings().clip_below;
}

bool Nature::follow_emitters(const Scene& scene) {
    std::vector<std::vector<scene::NodeState>> states;
    for (int sample = 0; sample <= samples; ++sample) states.push_back(evaluate(scene, time_of(scene, sample)));
    const double slack = sheet::smallest_source(scene) / 2;
    std::vector<dvec3> path;
    bool moves = false, is_rigid = true;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        if (!is_source(scene.nodes[node])) continue;
        for (size_t i = 0; i < states.size(); ++i) {
            const scene::Transform &now = states[i][node].transform, &first = states[0][node].transform;
            if (path.size() == i) path.push_back(now.position - first.position);
            moves = moves || differ(now, first, slack);
            is_rigid = is_rigid && glm::distance(now.position - first.position, path[i]) <= slack;
        }
    }
    if (!moves || scene.settings().follow == 0) return true;
    if (!is_rigid || std::ranges::any_of(scene.nodes, [](const Node& node) { return node.geometry.clip.has_value(); }))
        return false;
    dvec3 mean(0);
    double length = 0;
    for (size_t i = 1; i < path.size(); ++i) {
        mean += path[i] / double{samples};
        length += glm::distance(path[i], path[i - 1]);
    }
    const auto nearest =
        std::ranges::min_element(path, {}, [&](const dvec3& place) { return glm::distance(place, mean); });
    held_at_ = time_of(scene, length > slack ? static_cast<int>(nearest - path.begin()) : 0);
    // One that goes to and fro gets no wind.
    const double seconds = time_of(scene, samples) - time_of(scene, 0);
    if (glm::length(path.back()) > std::max(0.7 * length, slack)) velocity_ = path.back() / seconds;
    return true;
}

void Nature::ignore_period() {
    if (std::exchange(period_, std::nullopt) && !is_chosen_) kind_ = EffectKind::whole;
}

std::optional<double> Nature::loop_near(double seconds) const {
    if (!period_) return std::nullopt;
    return *period_ * std::max(std::round(seconds / *period_), 1.0);
}

void Nature::survey(const Scene& scene, host::Device& device, const host::Progress& progress) {
    if (kind_ != EffectKind::burst || scene.gases().empty()) return;
    const std::vector<Seen> seen = watch(scene, clip_below_, device, progress);
    const Seen peak{std::ranges::max(seen, {}, &Seen::all).all, std::ranges::max(seen, {}, &Seen::fire).fire};
    // A fire that spreads outlives its emitter.
    const bool burns_on = peak.fire > 0 && seen.back().fire > 0.5 * peak.fire;
    if (!is_chosen_ && (peak.all == 0 || burns_on)) {
        kind_ = EffectKind::whole;
        return;
    }
    // Coarse voxels miss a splash's crown, but not the blow that raises it.
    const double most_stir = std::ranges::max(seen, {}, &Seen::stir).stir;
    const auto first = std::ranges::find_if(
        seen, [&](const Seen& own) { return own.all >= 0.01 * peak.all || own.stir > 0.3 * most_stir; });
    const auto last =
        std::find_if(seen.rbegin(), seen.rend(), [&](const Seen& own) { return own.all >= 0.08 * peak.all; });
    const double each = seconds_of(scene) / samples;
    life_ = {each * static_cast<double>(std::max<ptrdiff_t>(first - seen.begin() - 1, 0)),
             each * static_cast<double>(std::min<ptrdiff_t>(seen.rend() - last + 1, samples))};
}

Scene Nature::staged(Scene scene) const {
    if (kind_ == EffectKind::burst) return spanning(scene, life_, scene.settings().frames);
    if (kind_ != EffectKind::steady) return scene;
    settle(scene);
    if (!held_at_) return scene;
    const std::vector<scene::NodeState> states = evaluate(scene, *held_at_);
    for (size_t index = 0; index < scene.nodes.size(); ++index) {
        Node& node = scene.nodes[index];
        const bool stands_still = !node.parent && std::ranges::none_of(node.channels, is_motion);
        node.record = local_record(node, *held_at_);
        std::erase_if(node.channels, is_motion);
        if (velocity_ == dvec3(0)) continue;
        if (node.is<scene::ColliderSettings>() && stands_still) node.in_scene = false;  // scenery, which it flies past
        if (auto* gas = std::get_if<brasa_gas_def>(&node.record))
            store_vector(load_vector(gas->wind) - velocity_, gas->wind);
        if (auto* emitter = std::get_if<brasa_emitter_def>(&node.record)) {
            const dvec3 lag =
                glm::conjugate(states[index].transform.rotation) * velocity_ * (emitter->inherit_velocity - 1.0);
            store_vector(load_vector(emitter->velocity) + lag, emitter->velocity);
        }
    }
    return scene;
}

std::string Nature::description() const {
    std::string text;
    if (kind_ == EffectKind::burst)
        text = fmt::format("a burst, seen from {:.3g} to {:.3g} s", life_.from, life_.until);
    if (kind_ == EffectKind::steady) text = held_at_ ? "steady, so it loops, held in place" : "steady, so it loops";
    if (period_) text += fmt::format(" with its emitters, which repeat every {:.3g} s", *period_);
    if (velocity_ != dvec3(0)) text += fmt::format(" in a wind of {:.3g} m/s", glm::length(velocity_));
    if (clip_below_) text += fmt::format("{}cut off below {:.3g} m", text.empty() ? "" : ", and ", *clip_below_);
    if (text.empty()) return text;
    return fmt::format("{}. To choose: scene.kind{}", text, held_at_ ? ", scene.follow" : "");
}

}  // namespace brasa::exports
