#pragma once

#include "api/guard.hpp"
#include "gpu/receipts.hpp"
#include "render/renderer.hpp"
#include "world/probes.hpp"

struct brasa_context {
    explicit brasa_context(const brasa_context_def& def)
        : device(def),
          receipts(device),
          simulation(device, [this] { renderer.provide(); }),
          probes(device, simulation),
          renderer(device, simulation) {}

    brasa::fluid::Objects& objects() { return simulation.objects(); }

    void recover_from(std::optional<uint64_t> lost_recording) {
        if (!lost_recording) return;
        simulation.recover_from(*lost_recording);
        renderer.forget_uploads();
    }

    brasa::gpu::Device device;
    brasa::gpu::Receipts receipts;
    brasa::world::Simulation simulation;
    brasa::world::Probes probes;
    brasa::render::Renderer renderer;
};

namespace brasa::api {

/// Runs `body` on a context that is not null.
template <typename Body>
brasa_result with_context(brasa_context* context, Body&& body) noexcept {
    const brasa_result result = guarded([&] { body(required(context, "the context")); });
    return context != nullptr ? announced(context->device.def(), result) : result;
}

inline gpu::Commands recorder(brasa_context& context, VkCommandBuffer commands) {
    if (commands == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "the command buffer is null");
    context.recover_from(context.receipts.find_loss());
    return {context.device, commands, &context.receipts};
}

/// Readies the device for a change that has just been made, or takes the change back.
template <typename Undo>
void provide_or(brasa_context& context, Undo&& undo) {
    try {
        world::Simulation::Provision provision = context.simulation.prepare();
        context.renderer.provide();
        context.simulation.commit(provision);
    } catch (...) {
        undo();
        throw;
    }
}

}  // namespace brasa::api
