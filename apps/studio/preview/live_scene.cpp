#include "preview/live_scene.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "export/sheet/recording.hpp"
#include "host/read_back.hpp"
#include "preview/agreement.hpp"
#include "scene/view.hpp"
#include "scene/volume_node.hpp"

namespace brasa::studio {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

LiveScene::LiveScene(host::Device& device, host::SharedImages* images)
    : runner_(device, device.host_def(), host::Runner::Mode::preview),
      stage_(device, runner_.context(), 16, 16),
      images_(images) {
    if (!device.make_timestamps()) return;
    timer_.emplace(device);
    stage_.bracket([this](brasa_commands commands) { timer_->begin_step(commands); },
                   [this](brasa_commands commands) { timer_->end_step(commands); });
}

void LiveScene::clear() {
    runner_.stop();
    source_.reset();
    states_ = {};
}

void LiveScene::rewind(int frame) {
    slice_reach_ = {};
    step_ms_ = unkept_seconds_ = 0;
    is_stale_ = false;
    runner_.start(played_);
    try {
        if (const std::optional<int> kept = states_.frame_before(frame)) states_.restore(runner_, *kept);
    } catch (const Error&) {
        // As when memory is short. States only save time, so the run can do without them.
        states_ = {};
        runner_.start(played_);
    }
}

void LiveScene::skip_toward(int frame) {
    if (!is_stale_ && states_.frame_before(frame) > runner_.position().frame + 1) rewind(frame);
}

void LiveScene::keep_state(double least_seconds) {
    const host::Runner::Position& position = runner_.position();
    const bool is_on_frame = position.steps_done == position.steps.count && position.frame >= 0;
    if (is_stale_ || !is_on_frame || position.frame > played_.settings().frames || !warning().empty()) return;
    // So that keeping takes a tenth of the time at most.
    const double least =
        position.frame == 0 ? std::min(least_seconds, 0.1) : std::max(least_seconds, 10 * keeping_seconds_);
    if (unkept_seconds_ <= least || states_.frame_before(position.frame) == position.frame) return;
    const auto start = std::chrono::steady_clock::now();
    try {
        states_.keep(runner_);
        keeping_seconds_ = seconds_since(start);
    } catch (const Error&) {
        keeping_seconds_ = seconds_since(start) + 1;  // no memory for it, so the next try can wait
    }
    unkept_seconds_ = 0;
}

void LiveScene::start(const scene::Scene& scene, Quality quality) {
    runner_.stop();
    extent_ = sheet::picture_size(scene);
    played_ = coarsened(scene, quality, extent_);
    states_ = {};
    rewind(-1);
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
            const double agreed = agree_until(before, played_);
            states_.forget_after(agreed);
            // A state fits only objects that were made in the scene's own order.
            time() > 0 ? runner_.follow_change(before) : rewind(-1);
            is_stale_ = is_stale_ || (played_.simulates() && time() > std::max(agreed, 0.0));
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
    const auto start = std::chrono::steady_clock::now();
    bool has_stepped = false;
    const double taken =
        milliseconds_of([&] { has_stepped = runner_.step_toward(frame, timer_ ? &*timer_ : nullptr); });
    if (!has_stepped) return false;
    step_ms_ = taken;
    unkept_seconds_ += seconds_since(start);
    return true;
}

Picture LiveScene::draw(const std::optional<brasa_camera_def>& camera, glm::uvec2 size, bool all_samples,
                        const std::optional<Display>& display) {
    const bool is_shared = display && images_ != nullptr && images_->card() == display->card;
    const bool stays = is_shared && display->is_proven;
    runner_.player().update_volumes();
    scene::View view = scene::view_at(played_, time());
    if (!all_samples) view.settings.samples = 1;
    stage_.resize(size.x, size.y);
    draw_ms_ = milliseconds_of([&] {
        stage_.draw({.camera = camera.value_or(view.camera),
                     .settings = view.settings,
                     .props = view.props,
                     .surroundings = view.surroundings(),
                     .stays_on_device = stays});
    });
    return {.size = size,
            .is_opaque = view.settings.transparent == 0,
            .on_card = is_shared ? images_->copy_of(stage_.display_buffer(), size) : nullptr,
            .pixels = stays ? formats::Image8() : stage_.display_image()};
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
