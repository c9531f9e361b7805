// Steps a scene on the tools' own device. Every call waits for the device.
#pragma once

#include "host/step_monitor.hpp"

namespace brasa::host {

class PassTimer;

/// Called with the share of the work that is done, from 0 to 1. It may throw, to cancel.
using Progress = std::function<void(double share)>;

class Runner {
public:
    /// How far a run has come.
    struct Position {
        int32_t frame = -1;  ///< the frame that `steps` lead to
        scene::Steps steps;
        int64_t steps_done = 0;

        [[nodiscard]] double time() const { return steps_done == steps.count ? steps.until : steps.end_of(steps_done); }
    };

    /// What happens when an effect outgrows its memory or its substeps.
    enum class Mode : uint8_t {
        bake,     ///< budgets grow, and a step that still meets a limit throws
        preview,  ///< budgets grow, and a step that still meets a limit sets fault()
        game      ///< budgets are fixed, as in a game, which cannot wait within a step
    };

    /// With no scene yet. The device must outlive the runner.
    Runner(Device& device, const brasa_host_def& context, Mode mode);

    /// These also call start().
    Runner(Device& device, const scene::Scene& scene);
    Runner(Device& device, const scene::Scene& scene, const brasa_host_def& context, Mode mode = Mode::bake);

    /// Starts a scene at time 0, and keeps the compiled kernels. The scene must live until the next start() or stop().
    void start(const scene::Scene& scene);
    void stop() { player_.reset(); }
    [[nodiscard]] bool has_scene() const { return player_.has_value(); }

    /// Goes on with a scene that was edited in place, as Player::follow_change() does.
    void follow_change(const scene::Scene& before);

    /// Takes one of the steps that lead to a frame. Returns false if none is left. `timer` measures the step.
    bool step_toward(int frame, PassTimer* timer = nullptr);

    /// Takes all of those steps. They are the same however many frames one call covers.
    void run_to_frame(int frame, const Progress& progress);

    [[nodiscard]] const Position& position() const { return position_; }

    /// Moves every object to that position without simulating. Restore the state that was saved there next.
    void jump_to(const Position& position);

    /// The limits that steps have met, but that leave the result right.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return monitor_.warnings(); }

    /// In a preview, the first limit that would have stopped a bake.
    [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

    [[nodiscard]] brasa_gas_status status(size_t gas_node) const;

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] const scene::Scene& scene() const { return *scene_; }
    [[nodiscard]] brasa_context* context() const { return context_.get(); }
    [[nodiscard]] scene::Player& player() { return *player_; }

private:
    Device& device_;
    Mode mode_;
    bool draws_;
    StepMonitor monitor_;
    Context context_;

    const scene::Scene* scene_ = nullptr;
    std::optional<scene::Player> player_;
    Position position_;
    std::optional<std::string> fault_;
};

}  // namespace brasa::host
