#include "preview/live_scene.hpp"

#include <algorithm>

#include "export/sheet/recording.hpp"
#include "host/read_back.hpp"
#include "model/outline.hpp"
#include "scene/view.hpp"
#include "scene/volume_node.hpp"

namespace brasa::studio {
namespace {

/// All that a scene's steps depend on.
auto causes_of(const scene::Scene& scene) {
    std::vector<std::tuple<std::string, std::string, const void*, const void*, std::vector<uint32_t>>> causes;
    for (const scene::Node& node : scene.nodes) {
        const std::string_view kind = table_of(node.record).name;
        constexpr auto only_seen = std::to_array<std::string_view>({"camera", "render", "light", "sprite", "effect"});
        if (std::ranges::count(only_seen, kind) > 0) continue;
        causes.emplace_back(node.name, toml_of(node.written), node.geometry.model.get(), node.volume.voxels.get(),
                            node.spirv);
    }
    return causes;
}

}  // namespace

LiveScene::LiveScene(host::Device& device)
    : runner_(device, device.host_def(), host::Runner::Mode::preview), stage_(device, runner_.context(), 16, 16) {
    if (!device.make_timestamps()) return;
    timer_.emplace(device);
    stage_.bracket([this](brasa_commands commands) { timer_->begin_step(commands); },
                   [this](brasa_commands commands) { timer_->end_step(commands); });
}

void LiveScene::clear() {
    runner_.stop();
    source_.reset();
}

void LiveScene::rewind() {
    slice_reach_ = {};
    step_ms_ = 0;
    is_stale_ = false;
    runner_.start(played_);
}

void LiveScene::start(const scene::Scene& scene, Quality quality) {
    runner_.stop();
    extent_ = sheet::picture_size(scene);
    played_ = coarsened(scene, quality, extent_);
    rewind();
}

bool LiveScene::set_scene(std::shared_ptr<const scene::Scene> scene, Quality quality) {
    bool goes_on = false;
    try {
        scene::Scene next = coarsened(*scene, quality, extent_);
        const auto comes_as_before = [&](int frame) { return played_.frame_time(frame) == next.frame_time(frame); };
        goes_on = has_scene() && quality == quality_ && scene::has_same_grids(played_, next) &&
                  std::ranges::all_of(std::array{0, 1, std::max(runner_.position().frame, 0)}, comes_as_before);
        if (goes_on) {
            const scene::Scene before = std::exchange(played_, std::move(next));
            runner_.follow_change(before);
            const bool simulates = !played_.gases().empty() || !played_.particles().empty();
            is_stale_ = is_stale_ || (simulates && time() > 0 && causes_of(*source_) != causes_of(*scene));
        } else {
            start(*scene, quality);
        }
    } catch (...) {
        runner_.stop();
        if (source_) start(*source_, quality_);
        throw;
    }
    source_ = std::move(scene);
    quality_ = quality;
    return !goes_on;
}

double LiveScene::milliseconds_of(const std::function<void()>& submit) {
    try {
        submit();
    } catch (...) {
        if (timer_) timer_.emplace(runner_.device());  // it would wait for timestamps that were never submitted
        throw;
    }
    const std::vector<host::StepTime> times = timer_ ? timer_->collect() : std::vector<host::StepTime>();
    return times.empty() ? 0 : times.back().ms;
}

bool LiveScene::step_toward(int frame) {
    bool has_stepped = false;
    const double taken =
        milliseconds_of([&] { has_stepped = runner_.step_toward(frame, timer_ ? &*timer_ : nullptr); });
    if (has_stepped) step_ms_ = taken;
    return has_stepped;
}

formats::Image8 LiveScene::draw(const std::optional<brasa_camera_def>& camera, glm::uvec2 size, bool all_samples) {
    runner_.player().update_volumes();
    scene::View view = scene::view_at(played_, time());
    if (!all_samples) view.settings.samples = 1;
    stage_.resize(size.x, size.y);
    draw_ms_ = milliseconds_of([&] {
        stage_.draw({.camera = camera.value_or(view.camera),
                     .settings = view.settings,
                     .props = view.props,
                     .surroundings = view.surroundings()});
    });
    return stage_.display_image();
}

Slice LiveScene::slice(const SliceChoice& choice) {
    for (size_t index = 0; index < played_.nodes.size(); ++index) {
        const scene::Node& node = played_.nodes[index];
        if (node.name != choice.node) continue;
        if (node.volume.voxels) return slice_of(node, scene::volume_frame(played_, node, time()), choice);
        if (time() == 0 || std::ranges::count(runner_.player().gases(), index) == 0) continue;
        const bool has_box = scene::simulated_box(node.record).size[0] > 0;
        const bool box_moves = has_box && (node.parent || !node.channels.empty());
        if (std::exchange(sliced_node_, choice.node) != choice.node || box_moves) slice_reach_ = {};
        return slice_of(host::read_gas(runner_, index), choice, played_.settings().world.ambient_temperature,
                        slice_reach_);
    }
    return {.choice = choice};
}

uint64_t LiveScene::voxels() const {
    uint64_t sum = 0;
    for (const size_t node : played_.gases()) sum += runner_.status(node).live_voxels;
    return sum;
}

std::string LiveScene::warning() const {
    return runner_.fault().value_or(runner_.warnings().empty() ? std::string() : runner_.warnings().front());
}

}  // namespace brasa::studio
