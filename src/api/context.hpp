#pragma once

#include "api/guard.hpp"
#include "brasa/brasa_particles.h"
#include "gpu/receipts.hpp"
#include "gpu/time_budget.hpp"
#include "render/renderer.hpp"
#include "scorch/char_renderer.hpp"
#include "streaks/streak_renderer.hpp"
#include "world/probes.hpp"

struct brasa_context {
    explicit brasa_context(const brasa_host_def& def, std::shared_ptr<brasa::gpu::Store> store = nullptr)
        : device(def, std::move(store)),
          receipts(device),
          simulation(device, [this] { renderer.provide(); }),
          probes(device, simulation),
          renderer(device, simulation),
          streaks(device, simulation.particles(), renderer),
          scorch(device, simulation, renderer) {}

    brasa::fluid::Objects& objects() { return simulation.objects(); }

    void recover_from(std::optional<uint64_t> lost_recording) {
        if (!lost_recording) return;
        simulation.recover_from(*lost_recording);
        renderer.forget_uploads();
        streaks.forget_uploads();
        time_budget.forget();
    }

    void follow_budget() {
        simulation.schedule().set_strain(time_budget.strain());
        renderer.set_strain(time_budget.strain());
    }

    brasa::gpu::Device device;
    brasa::gpu::Receipts receipts;
    brasa::gpu::TimeBudget time_budget{device};
    brasa::world::Simulation simulation;
    brasa::world::Probes probes;
    brasa::render::Renderer renderer;
    brasa::streaks::StreakRenderer streaks;
    brasa::scorch::CharRenderer scorch;
    glm::dmat4 to_world{1};  ///< from the host's space
    glm::dvec3 moved{0};     ///< as in brasa_space_matrices
};

namespace brasa::api {

/// Runs `body` on a context that is not null.
template <typename Body>
brasa_result with_context(brasa_context* context, Body&& body) noexcept {
    const brasa_result result = guarded([&] { body(required(context, "the context")); });
    return context != nullptr ? announced(context->device.def().on_message, context->device.def().user, result)
                              : result;
}

/// Those that both kinds of context def have.
void check_settings(uint32_t flags, uint32_t frames_in_flight);

inline void check_speed(float speed) {
    constexpr float fastest = 100;
    if (std::isnan(speed) || speed < 0 || speed > fastest)
        fail(BRASA_ERROR_ARGUMENT, "speed is {}, outside its range of 0 to {}", speed, fastest);
}

inline void check_commands(brasa_context& context, brasa_commands commands) {
    if (context.device.memory().is_rehearsal()) fail(BRASA_ERROR_ARGUMENT, "a rehearsal takes no commands");
    if (commands == nullptr && context.device.has(BRASA_BACKEND_COMMAND_BUFFERS))
        fail(BRASA_ERROR_ARGUMENT, "the command buffer is null");
}

inline gpu::Commands recorder(brasa_context& context, brasa_commands commands) {
    check_commands(context, commands);
    context.recover_from(context.receipts.find_loss());
    return {context.device, commands, &context.receipts};
}

/// Readies the device for a change that has just been made, or takes the change back.
template <typename Undo>
void provide_or(brasa_context& context, Undo&& undo) {
    try {
        world::Simulation::Provision provision = context.simulation.prepare();
        if (!provision.fuel_beds.empty()) context.scorch.provide();
        context.renderer.provide();
        context.simulation.commit(provision);
    } catch (...) {
        undo();
        throw;
    }
}

}  // namespace brasa::api
