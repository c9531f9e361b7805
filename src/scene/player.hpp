// Plays a scene in a context, through the C API.
#pragma once

#include <functional>
#include <typeindex>

#include "brasa/brasa.h"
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

    // A scene that shares its context leaves these to the host.
    bool sets_world = true;
    bool sets_renderer = true;
    bool adds_lights = true;
    bool adds_colliders = true;

    /// An emitter, collider or force with no target is made once for each of the scene's gases, and meets no others.
    bool confined = false;

    /// The floor of a gas with no box is at the height of the scene's origin.
    bool own_floor = false;

    /// Whether the library gets the scene at its `scale`. The tools simulate in the file's own units, and scale
    /// results.
    bool applies_scale = false;

    /// Where the scene's origin starts, if it can be moved.
    std::optional<Transform> placement;

    /// Where it starts instead, if it lives in a space of its own.
    std::optional<Placement> own_space;
};

/// What the boxes need; nothing if the scene has its own figure, or a gas that could grow without end.
std::optional<float> fitted_brick_budget(const Scene& scene, bool all_boxes_move);

/// Whether both simulate on the same voxels, so that a player can go from one to the other with its gas kept.
bool has_same_grids(const Scene& one, const Scene& other);

/// Null takes the light's picture away.
void set_environment(brasa_context* context, brasa_light light, const EnvironmentMap* environment);

/// What one node has in a context.
struct NodeObjects {
    struct Source {
        brasa_emitter emitter{};
        brasa_collider collider{};
        brasa_force force{};
    };

    brasa_gas gas{};
    std::vector<Source> sources;  ///< one, or in a confined scene one for each gas that it acts on
    brasa_particles particles{};
    brasa_light light{};
    std::shared_ptr<const EnvironmentMap> environment;  ///< which that light has been given
    brasa_volume volume{};
    int volume_frame = -1;  ///< whose voxels it has
    brasa_mesh mesh{};
    std::vector<float> vertices;  ///< kept for its room
    bool mesh_leaps = false;      ///< whether its clip ends in another pose than it starts in
    double clip_time = 0;
    bool clip_wrapped = false;  ///< in the latest move
    brasa_shader shader{};
    bool is_played = false;
    double born = 0;  ///< the player's time when they were made
};

class Player {
public:
    /// Sets the context's world, and creates the scene's objects as they are at time 0. The scene and the context
    /// must outlive the player, and the device must have finished with its objects before it is destroyed.
    Player(const Scene& scene, brasa_context* context, PlayerOptions options = {});

    [[nodiscard]] double time() const { return time_; }

    /// The steps that lead from now to `until`.
    [[nodiscard]] Steps steps_to(double until) const;

    [[nodiscard]] const Transform& placement() const { return placement_; }

    /// Sets every object as it is at that time and place. It records nothing and allocates nothing. If the library
    /// refuses one, all are left as they were.
    void move_to(double time, const Transform& placement);

    /// Of a scene that lives in its own space: where that is.
    [[nodiscard]] const std::optional<Placement>& own_space() const { return options_.own_space; }
    void move_own_space(const Placement& place);

    /// Follows the context, which has moved all objects by that much.
    void follow_origin(const glm::dvec3& moved_by);

    /// Objects are at once where move_to() has set them, and leave no trail on the way.
    void teleport();

    /// These two hold whatever the scene and its keyframes say.
    void set_emitting(bool emitting);
    void set_opacity(float opacity);

    /// Call it after assigning another scene, with the same grids, to the one that is played. `before` is what that
    /// was. The gas and the time stay, and objects are made, changed and destroyed to match. The device must be idle.
    /// If it throws, the player can only be destroyed.
    void follow_change(const Scene& before);

    /// Records one of those steps, with every keyframe and attachment as it is at the step's end.
    void record_step(brasa_commands commands, double end);

    /// Records them all.
    void record_steps_to(brasa_commands commands, double until);

    /// Gives each volume the voxels of the present time, if it has others. That may read files, so call it only for a
    /// frame that is to be drawn, and before any of that drawing is recorded.
    void update_volumes();

    /// The gas of one of Scene::gases().
    [[nodiscard]] brasa_gas gas(size_t node) const { return objects_[node].gas; }

    [[nodiscard]] std::span<const size_t> gases() const { return gases_; }

    /// Calls `visit` with each particle system that has no gas whose time it would keep.
    template <typename Visit>
    void for_each_lone_system(const Visit& visit) const {
        for (size_t node = 0; node < objects_.size(); ++node) {
            const Node& own = scene_.nodes[node];
            if (own.is<brasa_particles_def>() && own.in_scene && !own.target) visit(objects_[node].particles);
        }
    }

    [[nodiscard]] const NodeObjects& objects(size_t node) const { return objects_[node]; }
    [[nodiscard]] const NodeState& state(size_t node) const;

    /// The node's present values as the library gets them, with the handles of one of its sources.
    [[nodiscard]] Record linked_record(size_t node, size_t source = 0) const;

private:
    /// Destroys objects in the reverse of their order of creation, also when the constructor throws. Meshes and shaders
    /// go last, since others name them.
    struct Teardown {
        struct Made {
            std::type_index type;  ///< of its handle
            uint32_t slot;
            std::function<void()> destroy;
        };
        std::vector<Made> made;

        Teardown() = default;
        ~Teardown();
        Teardown(const Teardown&) = delete;
        Teardown& operator=(const Teardown&) = delete;
    };

    [[nodiscard]] size_t source_count(const Node& node) const;
    [[nodiscard]] double scale() const { return options_.applies_scale ? scene_.settings().scale : 1; }
    void evaluate_nodes(std::span<const size_t> nodes) const;
    void list_played();
    void send_all();
    void create_assets(size_t node);
    void send_pose(size_t node);
    [[nodiscard]] bool leaps(size_t node, double after) const;
    void teleport(size_t node);
    void send_changes(double time, const Transform& placement);
    void send(size_t node, size_t source);
    void send_own_space(size_t node);
    void send_to_renderer(size_t node, const Record& record);
    void send_voxels(size_t node, int frame);

    template <typename Handle>
    void destroy_at_end(Handle handle, brasa_result (*destroy)(brasa_context*, Handle));

    template <typename Handle>
    void release(Handle handle);

    template <typename Def, typename Handle>
    void create_or_set(const Def& def, Handle& handle, brasa_result (*create)(brasa_context*, const Def*, Handle*),
                       brasa_result (*set)(brasa_context*, Handle, const Def*),
                       brasa_result (*destroy)(brasa_context*, Handle));

    const Scene& scene_;
    brasa_context* context_;
    PlayerOptions options_;
    std::optional<float> brick_budget_;
    std::vector<size_t> gases_;
    std::vector<NodeObjects> objects_;

    /// The nodes that the library gets and those that they follow, parents first. A move evaluates only these.
    std::vector<size_t> played_;
    bool is_animated_ = false;  ///< any of them
    mutable std::vector<NodeState> states_;
    Transform placement_;
    double time_ = 0;
    bool emitting_ = true;
    float opacity_ = 1;
    Teardown teardown_;
};

}  // namespace brasa::scene
