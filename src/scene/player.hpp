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

class Player {
public:
    /// Sets the context's world, and creates the scene's objects as they are at time 0. The scene and the context
    /// must outlive the player, and the device must have finished with its objects before it is destroyed.
    Player(const Scene& scene, brasa_context* context);

    [[nodiscard]] double time() const { return time_; }

    /// The steps that lead from now to `until`.
    [[nodiscard]] Steps steps_to(double until) const;

    /// Records one of those steps, with every keyframe and attachment as it is at the step's end.
    void record_step(VkCommandBuffer commands, double end);

    /// Records them all.
    void record_steps_to(VkCommandBuffer commands, double until);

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

    template <typename Def, typename Handle>
    void create_or_set(const Def& def, Handle& handle, brasa_result (*create)(brasa_context*, const Def*, Handle*),
                       brasa_result (*set)(brasa_context*, Handle, const Def*),
                       brasa_result (*destroy)(brasa_context*, Handle));

    const Scene& scene_;
    brasa_context* context_;
    std::optional<float> brick_budget_;
    std::vector<Objects> objects_;
    double time_ = 0;
    Teardown teardown_;
};

}  // namespace brasa::scene
