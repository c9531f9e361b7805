// A scene running on the tools' own device.
#pragma once

#include "host/step_monitor.hpp"

namespace brasa::host {

/// Hears what share of the work is done, several times a second if steps are that quick. It may throw, to cancel.
using Progress = std::function<void(double share)>;

class Runner {
public:
    /// How far a run has come.
    struct Position {
        int32_t frame = -1;  ///< that `steps` lead to
        scene::Steps steps;
        int64_t steps_done = 0;

        [[nodiscard]] double time() const { return steps_done == steps.count ? steps.until : steps.end_of(steps_done); }
    };

    /// A bake grows its budgets, and fails where it cannot. A game keeps to them, and never waits within a step.
    enum class Mode : uint8_t { bake, game };

    /// The device and the scene must outlive it.
    Runner(Device& device, const scene::Scene& scene);
    Runner(Device& device, const scene::Scene& scene, const brasa_context_def& context, Mode mode = Mode::bake);

    /// Runs on to that frame, and waits for it. The steps are the same however many frames one call covers.
    void run_to_frame(int frame, const Progress& progress);

    [[nodiscard]] const Position& position() const { return position_; }

    /// Sets every object as it is there, with no step. The state that was saved there must be restored next.
    void jump_to(const Position& position);

    /// Of the limits that the steps so far have met, and that did not stop them.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return monitor_.warnings(); }

    [[nodiscard]] brasa_gas_status status(size_t gas_node) const;

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] const scene::Scene& scene() const { return scene_; }
    [[nodiscard]] brasa_context* context() const { return context_.get(); }
    [[nodiscard]] scene::Player& player() { return player_; }

private:
    bool find_step_before(int frame);

    Device& device_;
    const scene::Scene& scene_;
    Mode mode_;
    StepMonitor monitor_;
    Context context_;
    scene::Player player_;

    Position position_;
};

}  // namespace brasa::host
