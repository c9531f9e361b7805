// A library context with its actors. It is for one thread at a time.
#pragma once

#include <map>

#include "actor.hpp"
#include "backend.hpp"
#include "omni_light.hpp"

namespace brasa::godot {

class World : public std::enable_shared_from_this<World> {
public:
    struct Entry {
        std::unique_ptr<Actor> actor;
        ObjectPointer node{};  ///< the Node3D that it follows, if any
        Transform place;       ///< in the world
        int64_t target = 0;    ///< the actor whose first fluid it acts on
        double warm_up = 0;    ///< seconds that it is still owed
        bool is_empty = true;  ///< its fluids have not run since they were made or restarted
        FireLight light, latest_light;
        std::unique_ptr<OmniLight> omni_light;
        std::string complaint;  ///< its latest, which is not repeated
    };

    explicit World(std::shared_ptr<Device> device);

    [[nodiscard]] brasa_context* context() const { return context_.get(); }

    int64_t add(std::unique_ptr<Actor> actor, std::string label);
    void remove(int64_t id) { entries_.erase(id); }
    Entry& entry(int64_t id);

    /// Does something for an actor, and prints its failure under the actor's label.
    static void attempt(Entry& entry, const std::function<void()>& work);

    /// Begins a frame, and sends what has changed. It returns whether there is anything to draw.
    bool update(double interval);

    // These two, and the destructor, are for the render thread.

    void step(double interval, uint32_t max_steps, bool follows_views);
    void draw(const brasa_view& view, const brasa_draw_target& target);

    /// It guards everything above, for a project that renders on a separate thread. It is recursive because Godot may
    /// deliver a download inside any call, when it has to stall.
    std::recursive_mutex mutex;

private:
    void update(Entry& entry, double interval);
    void send_viewers(bool follows_views);
    void download_fire_lights();

    std::shared_ptr<Device> device_;
    Backend* backend_ = nullptr;
    std::unique_ptr<brasa_context, decltype(&brasa_destroy_context)> context_{nullptr, brasa_destroy_context};
    std::map<int64_t, Entry> entries_;
    std::vector<std::pair<brasa_view, glm::uvec2>> views_;  ///< those drawn since the latest step, with their sizes
    int64_t last_id_ = 0;
    bool is_running_ = false, has_drawn_ = false;
};

}  // namespace brasa::godot
