// Plays a scene in a context, through the C API.
#pragma once

#include <functional>

#include "brasa/brasa_vulkan.h"
#include "scene/evaluate.hpp"

namespace brasa::scene {

/// An interval cut into equal steps, as brasa_cmd_step() would cut it.
struct Steps {
    double from = 0;
    double until = 0;
    int64_t count = 0;

    static Steps cut(double from, double until, double max_step);

    /// Steps count from 1, and the last ends exactly at `until`.
    [[nodiscard]] double end_of(int64_t step) const;
};

struct PlayerOptions {
    /// False for a context made with BRASA_CONTEXT_NO_RENDERER: [render], lights and volumes are then left out.
    bool draws = true;
};

class Player {
public:
    /// Sets the context's world, and creates the scene's objects as they are at time 0. The scene and the context
    /// must outlive the player, and the device must have finished with its objects before it is destroyed.
    Player(const Scene& scene, brasa_context* context, PlayerOptions options = {});

    [[nodiscard]] double time() const { return time_; }

    /// The steps that lead from now to `until`.
    [[nodiscard]] Steps steps_to(double until) const;

    /// Records one of those steps, with every keyframe and attachment as it is at the step's end.
    void record_step(VkCommandBuffer commands, double end);

    /// Records them all.
    void record_steps_to(VkCommandBuffer commands, double until);

    /// Gives each volume the voxels of the present time, if it has others. That may read files, so call it only for a
    /// frame that is to be drawn, and before any of that drawing is recorded.
    void update_volumes();

    /// The gas of one of Scene::gases().
    [[nodiscard]] brasa_gas gas(size_t node) const { return objects_[node].gas; }

private:
    /// What one node has in the context.
    struct Objects {
        brasa_gas gas{};
        brasa_emitter emitter{};
        brasa_collider collider{};
        brasa_force force{};
        brasa_light light{};
        brasa_volume volume{};
        int volume_frame = -1;  ///< whose voxels it has
        brasa_mesh mesh{};
        brasa_shader shader{};
    };

    /// Destroys objects in the reverse of their order of creation, also when the constructor throws.
    struct Teardown {
        std::vector<std::function<void()>> calls;

        Teardown() = default;
        ~Teardown();
        Teardown(const Teardown&) = delete;
        Teardown& operator=(const Teardown&) = delete;
    };

    void create_assets(size_t node, const std::vector<NodeState>& states);
    void send(size_t node, Record record);
    void send_to_renderer(size_t node, const Record& record);
    void send_voxels(size_t node, int frame);

    template <typename Def, typename Handle>
    void create_or_set(const Def& def, Handle& handle, brasa_result (*create)(brasa_context*, const Def*, Handle*),
                       brasa_result (*set)(brasa_context*, Handle, const Def*),
                       brasa_result (*destroy)(brasa_context*, Handle));

    const Scene& scene_;
    brasa_context* context_;
    PlayerOptions options_;
    std::optional<float> brick_budget_;
    std::vector<Objects> objects_;
    double time_ = 0;
    Teardown teardown_;
};

}  // namespace brasa::scene
