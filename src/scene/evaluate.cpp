#include "scene/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "base/param.hpp"

namespace brasa::scene {
namespace {

constexpr double negligible = 1e-12;

// Degrees about X, then Y, then Z.
glm::dquat from_angles(const glm::dvec3& degrees) {
    return {glm::radians(degrees)};
}

// The rotation that takes +Y along `y`, and +Z as near to `z` as it can; none if they are parallel or zero.
glm::dquat facing(const glm::dvec3& y, const glm::dvec3& z) {
    const glm::dvec3 x = glm::cross(y, z);
    if (glm::length(x) <= negligible * glm::length(y) * glm::length(z)) return {1, 0, 0, 0};
    return glm::quat_cast(glm::dmat3(glm::normalize(x), glm::normalize(y), glm::normalize(glm::cross(x, y))));
}

Pose pose_at(const Node& node, double time) {
    const double duration = node.geometry.clip_duration;
    if (duration <= 0) return {.clip = node.geometry.clip};
    bool loop = true;
    if (const auto* model = std::get_if<ModelSettings>(&node.record)) {
        const auto keyed = std::ranges::find_if(node.channels, [](const Channel& channel) {
            return channel.param.offset == offsetof(ModelSettings, speed);
        });
        time = keyed != node.channels.end() ? keyed->track.integral(time) : time * model->speed;
        loop = model->loop != 0;
    }
    if (loop) time -= duration * std::floor(time / duration);
    return {.clip = node.geometry.clip, .time = std::clamp(time, 0.0, duration)};
}

Transform bone_transform(const Node& model, const NodeState& state, size_t bone) {
    const glm::dmat4 matrix(model.geometry.model->bone_transform(bone, state.pose));
    const double scale = std::get<ModelSettings>(state.record).scale;
    return {.position = state.transform.apply(glm::dvec3(matrix[3]) * scale),
            .rotation = state.transform.rotation * facing(matrix[1], matrix[2])};
}

// Rewrites a record in the world's frame, and returns the node's own transform.
struct Placer {
    Transform parent;
    bool attached = false;
    float mesh_scale = 1;

    Transform place(float* position, float* rotation) const {
        const Transform own{.position = parent.apply(load_vector(position)),
                            .rotation = parent.rotation * from_angles(load_vector(rotation))};
        store_vector(own.position, position);
        if (attached) store_vector(to_angles(own.rotation), rotation);
        return own;
    }

    Transform operator()(SceneSettings& /*settings*/) const { return parent; }
    Transform operator()(RenderSettings& /*settings*/) const { return parent; }
    Transform operator()(SpriteSettings& /*settings*/) const { return parent; }
    Transform operator()(RowSettings& /*settings*/) const { return parent; }
    Transform operator()(brasa_force_def& force) const { return place(force.position, force.rotation); }
    Transform operator()(brasa_particles_def& spray) const { return place(spray.position, spray.rotation); }
    Transform operator()(brasa_liquid_def& liquid) const { return place(liquid.position, liquid.rotation); }
    Transform operator()(ModelSettings& model) const { return place(model.position.data(), model.rotation.data()); }

    Transform operator()(brasa_emitter_def& emitter) const {
        emitter.scale *= mesh_scale;
        return place(emitter.position, emitter.rotation);
    }

    Transform operator()(ColliderSettings& settings) const {
        settings.collider.scale *= mesh_scale;
        return place(settings.collider.position, settings.collider.rotation);
    }

    Transform operator()(brasa_gas_def& gas) const {
        const Transform own{.position = parent.position + load_vector(gas.position)};
        store_vector(own.position, gas.position);
        return own;
    }

    Transform operator()(VolumeSettings& settings) const {
        const Placer upright{.parent = {.position = parent.position}};
        return upright.place(settings.volume.position, settings.volume.rotation);
    }

    Transform operator()(EffectSettings& effect) const {
        const Placer upright{.parent = {.position = parent.position}};
        return upright.place(effect.position.data(), effect.rotation.data());
    }

    Transform operator()(brasa_light_def& light) const {
        store_vector(parent.rotation * load_vector(light.direction), light.direction);
        return place(light.position, light.rotation);
    }

    Transform operator()(brasa_camera_def& camera) const {
        const glm::dvec3 position = parent.apply(load_vector(camera.position));
        const glm::dvec3 target = parent.apply(load_vector(camera.target));
        const glm::dvec3 up = parent.rotation * load_vector(camera.up);
        store_vector(position, camera.position);
        store_vector(target, camera.target);
        store_vector(up, camera.up);
        const glm::dvec3 back = position - target;
        return {.position = position, .rotation = facing(glm::cross(back, glm::cross(up, back)), back)};
    }
};

}  // namespace

// glm::eulerAngles() loses the rotation when Y is a quarter turn, which users type often.
Record local_record(const Node& node, double time) {
    Record record = node.record;
    for (const auto& [param, track] : node.channels) {
        const param::Triple value = track.at(time);
        for (size_t i = 0; i < param::components(param); ++i) {
            param::write(param, fields_of(record), i, param::holds_floats(param) ? value[i] : std::round(value[i]));
        }
    }
    return record;
}

std::vector<NodeState> evaluate(const Scene& scene, double time) {
    std::vector<NodeState> states(scene.nodes.size());
    evaluate_into(states, scene, scene.parents_first, time, {});
    return states;
}

void evaluate_into(std::span<NodeState> states, const Scene& scene, std::span<const size_t> nodes, double time,
                   const Transform& root) {
    const bool root_turns = root.rotation != Transform{}.rotation;
    for (const size_t index : nodes) {
        const Node& node = scene.nodes[index];
        NodeState& state = states[index];
        state.parent = root;
        float mesh_scale = 1;
        if (node.parent) {
            const NodeState& above = states[*node.parent];
            state.parent = node.bone ? bone_transform(scene.nodes[*node.parent], above, *node.bone) : above.transform;
            if (node.mesh_node == node.parent) mesh_scale = std::get<ModelSettings>(above.record).scale;
        }
        state.parent.position += node.offset;
        state.record = local_record(node, time);
        state.transform = std::visit(Placer{state.parent, node.parent || root_turns, mesh_scale}, state.record);
        state.pose = pose_at(node, time);
    }
}

}  // namespace brasa::scene
