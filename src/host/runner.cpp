#include "host/runner.hpp"

namespace brasa::host {

Runner::Runner(Device& device, const scene::Scene& scene) : Runner(device, scene, device.context_def()) {}

Runner::Runner(Device& device, const scene::Scene& scene, const brasa_context_def& context, Mode mode)
    : device_(device),
      scene_(scene),
      mode_(mode),
      monitor_(device),
      context_(make_context(mode == Mode::bake ? monitor_.attached_to(context) : context)),
      player_(scene, context_.get(), {.draws = (context.flags & BRASA_CONTEXT_NO_RENDERER) == 0}) {}

bool Runner::find_step_before(int frame) {
    while (position_.steps_done == position_.steps.count && position_.frame < frame) {
        const int next = position_.frame + 1;
        position_ = {.frame = next, .steps = player_.steps_to(scene_.frame_time(next))};
    }
    return position_.steps_done < position_.steps.count;
}

void Runner::jump_to(const Position& position) {
    player_.move_to(position.time(), player_.placement());
    position_ = position;
}

void Runner::run_to_frame(int frame, const Progress& progress) {
    const auto record = [&](VkCommandBuffer commands) {
        player_.record_step(commands, position_.steps.end_of(++position_.steps_done));
    };
    while (find_step_before(frame)) {
        if (mode_ == Mode::game) {
            check(brasa_begin_frame(context()));
            device_.run(record);
        } else if (const auto fault = monitor_.run_step(scene_, player_, context(), record)) {
            fail(BRASA_ERROR_LIMIT, "{}", *fault);
        }
        progress(player_.time() / scene_.frame_time(scene_.settings().frames));
    }
}

brasa_gas_status Runner::status(size_t gas_node) const {
    brasa_gas_status status{.struct_size = sizeof(brasa_gas_status)};
    check(brasa_get_gas_status(context_.get(), player_.gas(gas_node), &status));
    return status;
}

}  // namespace brasa::host
