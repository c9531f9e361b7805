// The actor that plays a scene.
#include <optional>
#include <utility>

#include "actor.hpp"

namespace brasa::godot {
namespace {

class Instance final : public Actor {
public:
    Instance(brasa_context* context, std::shared_ptr<const SceneFile> file, uint32_t flags)
        : Actor(context), file_(std::move(file)), flags_(flags) {}

    void update(double interval) override {
        const bool has_moved = std::exchange(sent_transform_, transform) != transform;
        if (has_moved || (!instance_ && restarts)) place();
        if (!instance_) return;
        if (std::exchange(teleports, false)) check_scene(brasa_scene_teleport(instance_.get(), nullptr, nullptr));
        if (std::exchange(restarts, false)) check_scene(brasa_scene_reset(instance_.get()));
        if (std::exchange(sent_playback_, playback) != playback) {
            check_scene(brasa_scene_pause(instance_.get(), playback.paused ? 1 : 0));
            check_scene(brasa_scene_set_emitting(instance_.get(), playback.emitting ? 1 : 0));
            check_scene(brasa_scene_set_opacity(instance_.get(), playback.opacity));
        }
        check_scene(brasa_scene_update(instance_.get(), interval));
    }

    [[nodiscard]] bool simulates() const override { return instance_ && (file_->has_particles || Actor::simulates()); }

    [[nodiscard]] std::optional<glm::dmat4> own_space() const override {
        if (!instance_ || !in_own_space()) return {};
        return Pose(transform).even.matrix();
    }

    void warm_up(double seconds) override {
        if (instance_) check_scene(brasa_scene_cmd_warm_up(instance_.get(), nullptr, seconds));
    }

private:
    [[nodiscard]] bool in_own_space() const { return (flags_ & BRASA_SCENE_OWN_SPACE) != 0; }

    void place() {
        const Placement even = Pose(transform).even;
        const glm::dmat4 matrix = even.matrix();
        // Only an effect in its own space can be scaled.
        const uint32_t flags = flags_ | (even.scale != 1 ? uint32_t{BRASA_SCENE_OWN_SPACE} : 0);
        if (instance_ && flags == flags_)
            return check_scene(brasa_scene_set_transform(instance_.get(), glm::value_ptr(matrix)));

        instance_.reset();
        set_fluids({});
        sent_playback_ = {};
        restarts = false;
        flags_ = flags;
        const brasa_scene_instance_def def{.struct_size = sizeof def,
                                           .flags = flags | (in_own_space() ? 0 : uint32_t{BRASA_SCENE_OWN_FLOOR}),
                                           .transform = glm::value_ptr(matrix)};
        brasa_scene_instance* made = nullptr;
        check_scene(brasa_scene_create_instance(file_->scene.get(), context(), &def, &made));
        instance_.reset(made);
        std::vector<brasa_gas> found;
        for (const std::string& name : file_->fluids) {
            brasa_scene_node node{.struct_size = sizeof node};
            check_scene(brasa_scene_find(made, name.c_str(), &node));
            if (node.gas.generation != 0) found.push_back(node.gas);
        }
        set_fluids(std::move(found));
    }

    std::shared_ptr<const SceneFile> file_;
    uint32_t flags_;
    std::unique_ptr<brasa_scene_instance, decltype(&brasa_scene_destroy_instance)> instance_{
        nullptr, brasa_scene_destroy_instance};
    std::optional<Transform> sent_transform_;
    Playback sent_playback_;
};

}  // namespace

std::unique_ptr<Actor> make_instance(brasa_context* context, std::shared_ptr<const SceneFile> file, uint32_t flags) {
    return std::make_unique<Instance>(context, std::move(file), flags);
}

}  // namespace brasa::godot
