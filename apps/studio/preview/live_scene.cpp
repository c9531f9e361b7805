#include "preview/live_scene.hpp"

#include <algorithm>

#include "export/sheet/recording.hpp"
#include "host/gas_snapshot.hpp"
#include "scene/view.hpp"
#include "scene/volume_node.hpp"

namespace brasa::studio {

LiveScene::LiveScene(host::Device& device)
    : device_(device),
      monitor_(device),
      context_(make_context(monitor_.attached_to(device.context_def()))),
      stage_(device, context_.get(), 16, 16) {
    if (device.timestamp_bits() == 0) return;
    timer_.emplace(device);
    stage_.bracket([this](VkCommandBuffer commands) { timer_->begin_step(commands); },
                   [this](VkCommandBuffer commands) { timer_->end_step(commands); });
}

void LiveScene::clear() {
    player_.reset();
    source_.reset();
}

void LiveScene::rewind() {
    player_.reset();
    frame_ = -1;
    steps_ = {};
    steps_done_ = 0;
    slice_reach_ = {};
    step_ms_ = 0;
    fault_.reset();
    monitor_.forget_warnings();
    player_.emplace(played_, context_.get());
}

void LiveScene::start(const scene::Scene& scene, Quality quality) {
    player_.reset();
    extent_ = sheet::picture_size(scene);
    played_ = coarsened(scene, quality, extent_);
    rewind();
}

bool LiveScene::take(std::shared_ptr<const scene::Scene> scene, Quality quality) {
    bool goes_on = false;
    try {
        scene::Scene next = coarsened(*scene, quality, extent_);
        goes_on = player_ && quality == quality_ && scene::has_same_grids(played_, next) &&
                  played_.frame_time(0) == next.frame_time(0) && played_.frame_time(1) == next.frame_time(1);
        if (goes_on) {
            const scene::Scene before = std::exchange(played_, std::move(next));
            player_->follow_change(before);
            fault_.reset();
        } else {
            start(*scene, quality);
        }
    } catch (...) {
        player_.reset();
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
        if (timer_) timer_.emplace(device_);  // it would wait for timestamps that were never submitted
        throw;
    }
    return timer_ ? timer_->collect().back().ms : 0;
}

bool LiveScene::step_toward(int frame) {
    while (steps_done_ == steps_.count && frame_ < frame) {
        steps_ = player_->steps_to(played_.frame_time(++frame_));
        steps_done_ = 0;
    }
    if (steps_done_ == steps_.count) return false;
    step_ms_ = milliseconds_of([&] {
        const auto fault = monitor_.run_step(played_, *player_, context_.get(), [&](VkCommandBuffer commands) {
            if (timer_) timer_->begin_step(commands);
            player_->record_step(commands, steps_.end_of(steps_done_ + 1));
            if (timer_) timer_->end_step(commands);
        });
        if (!fault_) fault_ = fault;
    });
    ++steps_done_;
    return true;
}

formats::Image8 LiveScene::draw(const std::optional<brasa_camera_def>& camera, glm::uvec2 size, bool all_samples) {
    player_->update_volumes();
    scene::View view = scene::view_at(played_, time());
    if (!all_samples) view.settings.samples = 1;
    stage_.resize(size.x, size.y);
    draw_ms_ = milliseconds_of(
        [&] { stage_.draw({.camera = camera.value_or(view.camera), .settings = view.settings, .props = view.props}); });
    return stage_.display_image();
}

Slice LiveScene::slice(const SliceChoice& choice) {
    for (size_t index = 0; index < played_.nodes.size(); ++index) {
        const scene::Node& node = played_.nodes[index];
        if (node.name != choice.node) continue;
        if (node.volume.voxels) return slice_of(node, scene::volume_frame(played_, node, time()), choice);
        if (time() == 0 || std::ranges::count(player_->gases(), index) == 0) continue;
        const bool has_box = scene::simulated_box(node.record).size[0] > 0;
        const bool box_moves = has_box && (node.parent || !node.channels.empty());
        if (std::exchange(sliced_node_, choice.node) != choice.node || box_moves) slice_reach_ = {};
        return slice_of(host::read_gas(device_, context_.get(), player_->gas(index)), choice,
                        played_.settings().world.ambient_temperature, slice_reach_);
    }
    return {.choice = choice};
}

brasa_gas_status LiveScene::status(size_t node) const {
    brasa_gas_status status{.struct_size = sizeof status};
    check(brasa_get_gas_status(context_.get(), player_->gas(node), &status));
    return status;
}

uint64_t LiveScene::voxels() const {
    uint64_t sum = 0;
    for (const size_t node : player_->gases()) sum += status(node).live_voxels;
    return sum;
}

std::string LiveScene::warning() const {
    return fault_.value_or(monitor_.warnings().empty() ? std::string() : monitor_.warnings().front());
}

}  // namespace brasa::studio
