#include "host/runner.hpp"

#include "host/pass_timer.hpp"

namespace brasa::host {

Runner::Runner(Device& device, const brasa_host_def& context, Mode mode)
    : device_(device),
      mode_(mode),
      draws_((context.flags & BRASA_CONTEXT_NO_RENDERER) == 0),
      monitor_(device),
      context_(make_context(mode == Mode::game ? context : monitor_.attached_to(context))) {}

Runner::Runner(Device& device, const scene::Scene& scene) : Runner(device, scene, device.host_def()) {}

Runner::Runner(Device& device, const scene::Scene& scene, const brasa_host_def& context, Mode mode)
    : Runner(device, context, mode) {
    start(scene);
}

void Runner::start(const scene::Scene& scene) {
    stop();
    scene_ = &scene;
    position_ = {};
    fault_.reset();
    monitor_.forget_warnings();
    player_.emplace(scene, context(), scene::PlayerOptions{.draws = draws_});
}

void Runner::follow_change(const scene::Scene& before) {
    player_->follow_change(before);
    fault_.reset();
}

void Runner::jump_to(const Position& position) {
    player_->move_to(position.time(), player_->placement());
    position_ = position;
}

bool Runner::step_toward(int frame, PassTimer* timer) {
    while (position_.steps_done == position_.steps.count) {
        if (position_.frame >= frame) return false;
        const int next = position_.frame + 1;
        position_ = {.frame = next, .steps = player_->steps_to(scene_->frame_time(next))};
    }
    const auto record = [&](brasa_commands commands) {
        if (timer != nullptr) timer->begin_step(commands);
        player_->record_step(commands, position_.steps.end_of(position_.steps_done + 1));
        if (timer != nullptr) timer->end_step(commands);
    };
    if (mode_ == Mode::game) {
        check(brasa_begin_frame(context()));
        device_.run(record);
    } else if (const auto fault = monitor_.run_step(*scene_, *player_, context(), record)) {
        if (mode_ == Mode::bake) fail(BRASA_ERROR_LIMIT, "{}", *fault);
        if (!fault_) fault_ = fault;
    }
    ++position_.steps_done;
    return true;
}

void Runner::run_to_frame(int frame, const Progress& progress) {
    while (step_toward(frame)) progress(player_->time() / scene_->frame_time(scene_->settings().frames));
}

brasa_gas_status Runner::status(size_t gas_node) const {
    brasa_gas_status status{.struct_size = sizeof(brasa_gas_status)};
    check(brasa_get_gas_status(context(), player_->gas(gas_node), &status));
    return status;
}

}  // namespace brasa::host
