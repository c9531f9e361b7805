// Plays the scene on a thread and a device of its own. No call waits for either.
#pragma once

#include <functional>

#include "preview/draft.hpp"
#include "preview/picture.hpp"
#include "preview/slice.hpp"

namespace brasa::studio {

/// What the visible view wants drawn.
struct Framing {
    std::optional<brasa_camera_def> camera;  ///< in place of the scene's own
    glm::uvec2 size{0};                      ///< the largest useful size; 0 to draw nothing
    bool all_samples = false;
    std::optional<SliceChoice> slice;  ///< in place of a picture

    bool operator==(const Framing& other) const;
};

struct PreviewFrame {
    Picture picture;
    std::optional<Slice> slice;
    double time = 0;
    bool is_free_view = false;  ///< it was not drawn through the scene's camera

    double step_ms = 0, draw_ms = 0;
    uint64_t bytes = 0, voxels = 0;
    std::string warning;
};

struct PreviewStatus {
    std::string device;  ///< empty until it is open
    bool is_cpu = false;
    Quality quality = Quality::full;

    std::shared_ptr<const PreviewFrame> latest;  ///< null until one is drawn
    int frame = 1;                               ///< the playhead
    bool is_playing = true;
    bool loops = true;
    std::optional<double> catching_up;  ///< the share of the way to the playhead that is simulated
    bool is_stale = false;              ///< `latest` has steps from before an edit
    bool is_settled = false;            ///< `latest` is final: nothing is left to simulate or refine
    std::vector<int> drawn_frames;      ///< those that seek() shows at once
    std::string fault;

    /// Null if the latest frame is a slice, or there is none.
    [[nodiscard]] std::shared_ptr<const Picture> picture() const {
        return latest && !latest->slice ? std::shared_ptr<const Picture>(latest, &latest->picture) : nullptr;
    }
};

class Preview {
public:
    /// `on_update` is called from the other thread, when the status has changed.
    Preview(std::string device_choice, std::function<void()> on_update);
    ~Preview();
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;

    /// An edited scene continues from the current state, and while paused is then simulated again to the playhead.
    /// Null closes the scene, so that the next starts at time 0.
    void show(const std::shared_ptr<const scene::Scene>& scene, const Framing& framing);

    /// Without one, or on another card, pictures go through the CPU.
    void set_display(const std::optional<Display>& display);

    /// By default, a CPU plays a draft and a GPU plays in full.
    void set_quality(std::optional<Quality> quality);

    /// At its end, a scene that does not loop keeps burning.
    void set_looping(bool loops);
    void set_playing(bool plays);

    /// Going back simulates again from the nearest state that is kept.
    void seek(int frame);
    void restart();

    /// Copies the other thread's status, which status() then returns until the next call.
    const PreviewStatus& poll();
    [[nodiscard]] const PreviewStatus& status() const { return status_; }

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
    PreviewStatus status_;
};

}  // namespace brasa::studio
