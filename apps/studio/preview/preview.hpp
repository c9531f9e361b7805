// Plays the scene on a thread and a device of its own. No call waits for either.
#pragma once

#include <functional>

#include "preview/draft.hpp"
#include "preview/slice.hpp"

namespace brasa::studio {

/// What to show.
struct Framing {
    std::optional<brasa_camera_def> camera;  ///< in place of the scene's own
    glm::uvec2 size{0};                      ///< the most pixels that are of use; 0 while nothing is to be shown
    bool all_samples = false;
    std::optional<SliceChoice> slice;  ///< in place of a picture

    bool operator==(const Framing& other) const;
};

struct Shot {
    formats::Image8 image;
    std::optional<Slice> slice;
    double time = 0;
    bool is_free_view = false;  ///< its framing had a camera

    double step_ms = 0, draw_ms = 0;
    uint64_t bytes = 0, voxels = 0;
    std::string warning;
};

struct PreviewStatus {
    std::string device;  ///< empty until it is open
    bool is_cpu = false;
    Quality quality = Quality::full;

    std::shared_ptr<const Shot> shot;  ///< the latest, if any
    int frame = 1;                     ///< the playhead
    bool is_playing = true;
    std::optional<double> catching_up;  ///< the share of the way to the playhead that is simulated
    bool is_settled = false;            ///< the shot is all that was asked for
    std::string fault;
};

class Preview {
public:
    /// `on_news` is called from the other thread, when the status has changed.
    Preview(std::string device_choice, std::function<void()> on_news);
    ~Preview();
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;

    /// A changed scene goes on from the present state. Null ends the scene, so that the next starts anew.
    void show(const std::shared_ptr<const scene::Scene>& scene, const Framing& framing);

    /// Without one, a CPU plays a draft and a GPU plays in full.
    void set_quality(std::optional<Quality> quality);

    /// At its end, a scene that does not loop keeps burning.
    void set_looping(bool loops);
    void set_playing(bool plays);

    /// Going back simulates again from the start.
    void seek(int frame);
    void restart();

    [[nodiscard]] PreviewStatus status() const;

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

}  // namespace brasa::studio
