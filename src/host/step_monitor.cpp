#include "host/step_monitor.hpp"

#include <algorithm>

#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

struct Status {
    brasa_gas_status gas{.struct_size = sizeof(brasa_gas_status)};
    brasa_liquid_status liquid{.struct_size = sizeof(brasa_liquid_status)};
};

std::vector<Status> statuses_of(const scene::Scene& scene, const scene::Player& player, brasa_context* context) {
    std::vector<Status> statuses;
    for (const size_t node : player.gases()) {
        Status& status = statuses.emplace_back();
        check(brasa_get_gas_status(context, player.gas(node), &status.gas));
        if (scene.nodes[node].is<brasa_liquid_def>()) {
            check(brasa_get_liquid_status(context, player.gas(node), &status.liquid));
        }
    }
    return statuses;
}

/// The library knows a node only by its slot.
std::string with_names(std::string message, const scene::Scene& scene, const scene::Player& player) {
    for (const size_t node : player.gases()) {
        const std::string slot = fmt::format("in slot {} ", player.gas(node).slot);
        const size_t at = message.find(slot);
        if (at != std::string::npos)
            return message.replace(at, slot.size(), scene::quote(scene.nodes[node].name) + ' ');
    }
    return message;
}

}  // namespace

brasa_host_def StepMonitor::attached_to(brasa_host_def def) {
    def.user = this;
    def.on_wait = [](void* user, brasa_commands /*commands*/) {
        static_cast<StepMonitor*>(user)->device_.flush();
        return BRASA_OK;
    };
    def.on_message = [](void* user, brasa_severity severity, const char* message) {
        if (severity == BRASA_SEVERITY_WARNING) static_cast<StepMonitor*>(user)->messages_.emplace_back(message);
    };
    return def;
}

void StepMonitor::warn(const std::string& warning) {
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
}

std::optional<std::string> StepMonitor::run_step(const scene::Scene& scene, const scene::Player& player,
                                                 brasa_context* context,
                                                 const std::function<void(brasa_commands)>& record) {
    // A checkpoint may bring counts with it, so only their rise matters.
    const std::vector<Status> before = statuses_of(scene, player, context);
    messages_.clear();
    device_.run(record);
    const std::vector<Status> after = statuses_of(scene, player, context);
    for (const std::string& message : messages_) warn(with_names(message, scene, player));

    for (size_t i = 0; i < after.size(); ++i) {
        const auto& [gas, liquid] = after[i];
        const std::string label = scene.nodes[player.gases()[i]].label();
        const auto fault = [&](const std::string& cause) {
            return fmt::format("{}: at {:.3f} s, {}", label, player.time(), cause);
        };
        if (gas.capped_steps > before[i].gas.capped_steps) {
            return fault(fmt::format(
                "it is too fast for {} substeps. Raise scene.max_substeps or its voxel_size, or lower scene.max_step",
                gas.substeps));
        }
        if (gas.dropped_bricks > before[i].gas.dropped_bricks) {
            return fault(fmt::format(
                "it needs more than the {} bricks that {} can hold. Raise its voxel_size{}", gas.pool_bricks,
                device_.info().name,
                liquid.particle_capacity > 0 ? " or soak" : ", faintest or smoke_decay, or lower its detail"));
        }
        if (liquid.starved_substeps == before[i].liquid.starved_substeps) continue;
        constexpr uint64_t particles_per_voxel = 8;
        if (liquid.particle_capacity < particles_per_voxel * gas.live_voxels) {
            return fault(fmt::format("it needs more than the {} particles that {} can hold. Raise its voxel_size",
                                     liquid.particle_capacity, device_.info().name));
        }
        warn(label + ": its box is full, so its emitters stop");
    }
    return std::nullopt;
}

}  // namespace brasa::host
