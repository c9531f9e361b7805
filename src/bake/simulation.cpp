#include "bake/simulation.hpp"

#include <algorithm>
#include <chrono>

namespace brasa::bake {

Simulation::Simulation(stage::Device& device, const scene::Scene& scene)
    : Simulation(device, scene, device.context_def()) {}

Simulation::Simulation(stage::Device& device, const scene::Scene& scene, const brasa_context_def& context)
    : device_(device),
      scene_(scene),
      context_(make_context(context)),
      player_(scene, context_.get(), {.draws = (context.flags & BRASA_CONTEXT_NO_RENDERER) == 0}) {}

bool Simulation::find_step_before(int frame) {
    while (position_.steps_done == position_.steps.count && position_.frame < frame) {
        const int next = position_.frame + 1;
        position_ = {.frame = next, .steps = player_.steps_to(scene_.frame_time(next))};
    }
    return position_.steps_done < position_.steps.count;
}

void Simulation::jump_to(const Position& position) {
    player_.move_to(position.time(), player_.placement());
    position_ = position;
}

void Simulation::run_to_frame(int frame, const Progress& progress) {
    // Long enough to keep a GPU busy; short enough for Ctrl-C, and for a driver's watchdog.
    constexpr std::chrono::milliseconds good_submission{200};
    constexpr int largest_batch = 64;
    while (find_step_before(frame)) {
        const auto start = std::chrono::steady_clock::now();
        int recorded = 0;
        device_.run([&](VkCommandBuffer commands) {
            for (; recorded < batch_ && find_step_before(frame); ++recorded) {
                player_.record_step(commands, position_.steps.end_of(++position_.steps_done));
            }
        });
        const auto taken = std::chrono::steady_clock::now() - start;
        if (taken > 2 * good_submission) batch_ = std::max(1, batch_ / 2);
        if (taken < good_submission / 2 && recorded == batch_) batch_ = std::min(largest_batch, batch_ * 2);
        progress(player_.time() / scene_.frame_time(scene_.settings().frames));
    }
}

brasa_gas_status Simulation::status(size_t gas_node) const {
    brasa_gas_status status{.struct_size = sizeof(brasa_gas_status)};
    check(brasa_get_gas_status(context_.get(), player_.gas(gas_node), &status));
    return status;
}

bool Simulation::ran_out_of_particles() const {
    return std::ranges::any_of(scene_.gases(), [&](size_t node) {
        brasa_liquid_status status{.struct_size = sizeof status};
        if (scene_.nodes[node].is<brasa_liquid_def>())
            check(brasa_get_liquid_status(context_.get(), player_.gas(node), &status));
        return status.starved_substeps > 0;
    });
}

bool Simulation::dropped_bricks() const {
    return std::ranges::any_of(scene_.gases(), [&](size_t gas) { return status(gas).dropped_bricks > 0; });
}

}  // namespace brasa::bake
