// What a node has in a context: a whole scene, or one gas, emitter or other object.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "loaded_scene.hpp"
#include "pose.hpp"

namespace brasa::godot {

struct Playback {
    bool paused = false;
    bool emitting = true;
    float opacity = 1;

    bool operator==(const Playback&) const = default;
};

/// Nodes change an actor at any time, and update() tells the library once in a frame. So a node that is added and then
/// moved starts where it ends up, and values need only agree with each other by then.
class Actor {
public:
    explicit Actor(brasa_context* context) : context_(context) {}
    Actor(const Actor&) = delete;
    Actor& operator=(const Actor&) = delete;
    virtual ~Actor() = default;

    /// `interval` is that of the coming step. If it throws, the actor is left out until something of it changes.
    virtual void update(double interval) = 0;

    /// Whether it has anything of its own to step.
    [[nodiscard]] virtual bool simulates() const { return !fluids_.empty(); }

    /// From its own space to the world, if its fluids live in one. What acts on them is placed in that space.
    [[nodiscard]] virtual std::optional<glm::dmat4> own_space() const { return {}; }

    /// These two are for its gases and liquids.
    virtual void warm_up(double /*seconds*/) {}
    [[nodiscard]] std::span<const brasa_gas> fluids() const { return fluids_; }

    std::string label;
    Transform transform;
    Playback playback;
    brasa_gas target{};
    bool teleports = false, restarts = false;  ///< in the next update

protected:
    [[nodiscard]] brasa_context* context() const { return context_; }
    void set_fluids(std::vector<brasa_gas> fluids) { fluids_ = std::move(fluids); }

private:
    brasa_context* context_;
    std::vector<brasa_gas> fluids_;
};

/// An actor that is one def.
class Part : public Actor {
public:
    using Actor::Actor;

    /// A colour is in sRGB, as Godot's are. A ramp is the bytes of its stops.
    virtual void set(std::string_view parameter, const Variant& value) = 0;

    /// Of a gas or liquid: whether it lives in its node's space.
    virtual void set_own_space(bool has_own) = 0;

    virtual void set_mesh(Skin skin) = 0;
    virtual void pose_mesh(std::span<const Affine> bones) = 0;

    /// Of a probe.
    [[nodiscard]] virtual brasa_reading reading() const = 0;

    /// Of a collider.
    [[nodiscard]] virtual brasa_burn_status burn_status() const = 0;
};

/// `kind` is as in scene files, or "probe", "world" or "renderer".
std::unique_ptr<Part> make_part(brasa_context* context, std::string_view kind);

/// `flags` are brasa_scene_flag bits.
std::unique_ptr<Actor> make_instance(brasa_context* context, std::shared_ptr<const SceneFile> file, uint32_t flags);

}  // namespace brasa::godot
