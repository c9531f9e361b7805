// A World, as the add-on's scripts see it. An actor is named by its id.
#pragma once

#include "world.hpp"

namespace brasa::godot {

class Context {
public:
    static constexpr const char* class_name = "BrasaContext";
    static constexpr const char* base_name = "RefCounted";

    /// Runs the conformance suite on a local RenderingDevice. It returns the first failure, or an empty string.
    static String check_device(const Variant& device);

    /// It returns why this renderer cannot run Brasa, or an empty string.
    String open();

    int64_t add_part(const String& kind, const String& label);
    int64_t add_instance(const Variant& loaded_scene, bool in_own_space, bool has_colliders, const String& label);
    void remove(int64_t id);

    void set_parameter(int64_t id, const String& name, const Variant& value);
    void set_target(int64_t id, int64_t target);
    void set_own_space(int64_t id, bool has_own);
    void set_mesh(int64_t id, const Variant& triangles);
    void pose_mesh(int64_t id, const Bytes& bones);
    void place(int64_t id, const Transform& transform);
    void teleport(int64_t id);
    void set_playback(int64_t id, bool paused, bool emitting, double opacity);
    void restart(int64_t id, double warm_up);

    /// It takes the transform of a Node3D in every frame, until it is removed or given null. The node must last.
    void follow(int64_t id, const Variant& node);

    /// Gives its fire a light in that scenario.
    void set_fire_light(int64_t id, Rid scenario, double energy, bool has_shadows);

    /// Its columns are the temperature, fuel, smoke and flame; the velocity and whether there is a reading; the
    /// peak temperature and smoke; and of a collider, the shares that have burnt, burn and are wet.
    [[nodiscard]] glm::mat4 get_reading(int64_t id) const;

    /// The colour is linear. A density of 0 means none.
    void set_fog(const Colour& colour, double density);

    /// Once in a frame, before it is drawn. It returns whether there is anything to draw. With `follows_views`, gases
    /// step by how the frame before showed them.
    bool advance(double interval, int64_t max_steps, bool follows_views);

    /// On the render thread. `images` holds the RIDs of a brasa_draw_target's colour, background, depth, half_colour,
    /// reactive, gas_depth and motion, as the bytes of a PackedInt64Array.
    bool draw(const Transform& camera, const Transform& previous_camera, const glm::mat4& projection,
              const glm::ivec2& size, const Bytes& images, int64_t frame);

    [[nodiscard]] int64_t get_device_bytes() const;

private:
    struct Locked {
        World* operator->() const { return world; }

        World* world;
        std::unique_lock<std::recursive_mutex> lock;
    };

    [[nodiscard]] Locked world() const;
    void with_part(int64_t id, const std::function<void(Part&)>& work) const;

    std::shared_ptr<World> world_;
    double interval_ = 0;
};

}  // namespace brasa::godot
