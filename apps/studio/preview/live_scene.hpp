// The studio's running scene: applies edits to it, draws it and times it. Every call waits for the device.
#pragma once

#include "host/pass_timer.hpp"
#include "host/runner.hpp"
#include "preview/draft.hpp"
#include "preview/picture.hpp"
#include "preview/slice.hpp"
#include "preview/state_cache.hpp"
#include "stage/stage.hpp"

namespace brasa::studio {

class LiveScene {
public:
    /// Without `images` of that device, pictures go through the CPU.
    explicit LiveScene(host::Device& device, host::SharedImages* images = nullptr);

    /// Applies an edit, and keeps the gas and the time. If the grids or the frames' times have changed, it restarts and
    /// returns true. If the device refuses the scene, it restarts the previous one and throws.
    bool set_scene(std::shared_ptr<const scene::Scene> scene, Quality quality);

    void clear();

    /// Goes to the latest state that is kept of that frame or an earlier one, or else to the start.
    void rewind(int frame);

    /// The same, if that state lies ahead.
    void skip_toward(int frame);

    /// Keeps the state of a frame that has just been reached, if the steps since the last took longer than that.
    void keep_state(double least_seconds);

    [[nodiscard]] bool has_scene() const { return runner_.has_scene(); }
    /// Whether some of its steps were taken before an edit that could have changed them.
    [[nodiscard]] bool is_stale() const { return is_stale_; }
    [[nodiscard]] const scene::Scene& scene() const { return played_; }
    [[nodiscard]] double time() const { return runner_.position().time(); }

    /// Takes one of the steps that lead to a frame, the same that `brasa render` takes. False if none is left.
    bool step_toward(int frame);

    /// Uses the scene's camera if none is given. The picture stays on the card, if that is the display's.
    Picture draw(const std::optional<brasa_camera_def>& camera, glm::uvec2 size, bool all_samples,
                 const std::optional<Display>& display = {});

    /// Empty if the scene has no such node.
    Slice slice(const SliceChoice& choice);

    /// The device's time for the latest step and the latest picture.
    [[nodiscard]] double step_ms() const { return step_ms_; }
    [[nodiscard]] double draw_ms() const { return draw_ms_; }

    [[nodiscard]] uint64_t bytes() const { return brasa_device_bytes(runner_.context()); }
    [[nodiscard]] uint64_t voxels() const;

    /// Names a limit that the steps have met, or is empty.
    [[nodiscard]] std::string warning() const;

private:
    void start(const scene::Scene& scene, Quality quality);
    double milliseconds_of(const std::function<void()>& submit);

    std::shared_ptr<const scene::Scene> source_;
    Quality quality_ = Quality::full;
    double extent_ = 1;  ///< fixed at the start, so that moving the camera does not change a draft's grid
    scene::Scene played_;
    bool is_stale_ = false;
    StateCache states_;
    double unkept_seconds_ = 0, keeping_seconds_ = 0;

    std::optional<host::PassTimer> timer_;  ///< if the device has timestamps
    host::Runner runner_;
    stage::Stage stage_;
    host::SharedImages* images_;

    std::string sliced_node_;
    scene::Bounds slice_reach_;
    double step_ms_ = 0, draw_ms_ = 0;
};

}  // namespace brasa::studio
