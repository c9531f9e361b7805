// Keyframes, morphing and skinning, by the rules of glTF 2.0.
#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "base/error.hpp"
#include "formats/model/model.hpp"

namespace brasa::formats {
namespace {

/// glm::normalize() turns a zero quaternion into no rotation.
glm::quat to_rotation(std::span<const float> xyzw) {
    return glm::normalize(glm::quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

std::vector<float> sample(const Track& track, float time) {
    const bool cubic = track.interpolation == Track::Interpolation::cubic;
    const size_t stride = track.values.size() / track.times.size();
    const size_t width = cubic ? stride / 3 : stride;
    // For a cubic track, -1 and 1 are the key's tangents.
    const auto key = [&](size_t index, int part = 0) {
        return std::span(track.values)
            .subspan(index * stride + static_cast<size_t>(cubic ? part + 1 : 0) * width, width);
    };

    const auto next = static_cast<size_t>(std::ranges::upper_bound(track.times, time) - track.times.begin());
    const size_t last = next == 0 ? 0 : next - 1;
    std::vector<float> value(key(last).begin(), key(last).end());
    if (next == 0 || next == track.times.size() || track.interpolation == Track::Interpolation::step) return value;

    const float span = track.times[next] - track.times[last];
    const float t = (time - track.times[last]) / span;
    if (!cubic && track.property == Track::Property::rotation) {
        const glm::quat turn = glm::slerp(to_rotation(key(last)), to_rotation(key(next)), t);
        return {turn.x, turn.y, turn.z, turn.w};
    }
    for (size_t i = 0; i < width; ++i) {
        value[i] = std::lerp(value[i], key(next)[i], cubic ? t * t * (3 - 2 * t) : t);
        if (cubic) value[i] += span * t * (1 - t) * ((1 - t) * key(last, 1)[i] - t * key(next, -1)[i]);
    }
    return value;
}

void apply(const Track& track, float time, ModelNode& node) {
    std::vector<float> value = sample(track, time);
    if (track.property == Track::Property::translation) node.translation = glm::make_vec3(value.data());
    if (track.property == Track::Property::rotation) node.rotation = glm::make_vec4(value.data());
    if (track.property == Track::Property::scale) node.scale = glm::make_vec3(value.data());
    if (track.property == Track::Property::morph_weights) node.morph_weights = std::move(value);
}

void morph(std::span<const std::vector<glm::vec3>> targets, std::span<const float> weights,
           std::span<glm::vec3> vertices) {
    for (size_t target = 0; target < std::min(weights.size(), targets.size()); ++target) {
        if (weights[target] == 0) continue;
        for (size_t i = 0; i < targets[target].size(); ++i) vertices[i] += weights[target] * targets[target][i];
    }
}

/// For each skin, how each of its joints moves a vertex.
std::vector<std::vector<glm::mat4>> joint_matrices(const Model& model, const Pose& pose) {
    std::vector<std::vector<glm::mat4>> skins;
    for (const Skin& skin : model.skins) {
        std::vector<glm::mat4>& joints = skins.emplace_back(skin.joints.size());
        for (size_t i = 0; i < joints.size(); ++i) joints[i] = pose.matrices[skin.joints[i]] * skin.inverse_bind[i];
    }
    return skins;
}

std::span<const Influence> influences_on(const ModelPart& part, size_t vertex) {
    const size_t count = part.influences.size() / part.vertex_count;
    return std::span(part.influences).subspan(vertex * count, count);
}

void move(const ModelPart& part, const glm::mat4& node, std::span<const glm::mat4> joints,
          std::span<glm::vec3> vertices) {
    for (size_t i = 0; i < vertices.size(); ++i) {
        const glm::vec4 rest(vertices[i], 1);
        glm::vec4 moved(0);
        for (const Influence& influence : influences_on(part, i)) {
            if (influence.weight > 0) moved += influence.weight * (joints[influence.joint] * rest);
        }
        vertices[i] = moved.w != 0 ? moved : node * rest;
    }
}

/// Cofactors point as the inverse transpose does, and exist for a flattened mesh too.
struct NormalTransform {
    glm::mat3 matrix;
    bool mirrors;

    explicit NormalTransform(const glm::mat3& axes)
        : matrix(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1])),
          mirrors(glm::dot(axes[0], matrix[0]) < 0) {
        if (mirrors) matrix = -matrix;
    }
};

void check_finite(const Model& model, const glm::vec4& value) {
    if (std::isfinite(value.x + value.y + value.z + value.w)) return;
    fail(BRASA_ERROR_ARGUMENT, "cannot pose {}: its transforms overflow", model.path.string());
}

}  // namespace

glm::mat4 ModelNode::local_matrix() const {
    if (matrix) return *matrix;
    const glm::quat turn = to_rotation({glm::value_ptr(rotation), 4});
    return glm::scale(glm::translate(glm::mat4(1), translation) * glm::mat4_cast(turn), scale);
}

void ModelNode::split_matrix() {
    if (!matrix) return;
    glm::mat3 axes(*matrix);
    translation = (*matrix)[3];
    scale = {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int i = 0; i < 3; ++i) axes[i] = scale[i] != 0 ? axes[i] / scale[i] : glm::mat3(1)[i];
    const glm::quat turn = glm::quat_cast(axes);
    rotation = {turn.x, turn.y, turn.z, turn.w};
    matrix.reset();
}

Pose pose_model(const Model& model, std::optional<size_t> clip, double seconds, bool loop) {
    std::vector<ModelNode> nodes = model.nodes;
    if (clip) {
        const Clip& playing = model.clips.at(*clip);
        if (loop && playing.seconds > 0) seconds -= std::floor(seconds / playing.seconds) * playing.seconds;
        for (const Track& track : playing.tracks) apply(track, static_cast<float>(seconds), nodes[track.node]);
    }
    Pose pose;
    for (ModelNode& node : nodes) {
        const glm::mat4 parent = node.parent < 0 ? glm::mat4(1) : pose.matrices[static_cast<size_t>(node.parent)];
        pose.matrices.push_back(parent * node.local_matrix());
        pose.morph_weights.push_back(std::move(node.morph_weights));
        check_finite(model, pose.matrices.back() * glm::vec4(1));
    }
    return pose;
}

std::vector<glm::vec3> posed_positions(const Model& model, const Pose& pose) {
    std::vector<std::vector<glm::mat4>> skins = joint_matrices(model, pose);
    std::vector<glm::vec3> positions = model.positions;
    for (const ModelPart& part : model.parts) {
        const std::span vertices = std::span(positions).subspan(part.first_vertex, part.vertex_count);
        morph(part.morph_targets, pose.morph_weights[part.node], vertices);
        move(part, pose.matrices[part.node] * part.instance,
             part.skin < 0 ? std::span<glm::mat4>() : std::span(skins[static_cast<size_t>(part.skin)]), vertices);
    }
    for (const glm::vec3& position : positions) check_finite(model, {position, 0});
    return positions;
}

std::array<glm::vec3, 2> rest_box(const Model& model) {
    const std::vector<glm::vec3> positions = posed_positions(model, pose_model(model));
    std::array box{positions[model.indices.front()], positions[model.indices.front()]};
    for (const uint32_t vertex : model.indices)
        box = {glm::min(box[0], positions[vertex]), glm::max(box[1], positions[vertex])};
    return box;
}

Facing posed_facing(const Model& model, const Pose& pose) {
    const std::vector<std::vector<glm::mat4>> skins = joint_matrices(model, pose);
    Facing facing{model.appearance.normals, std::vector<bool>(model.positions.size())};
    std::vector<glm::mat3> turns(model.positions.size());
    std::vector<glm::vec3> offsets(model.positions.size(), glm::vec3(0));
    for (const ModelPart& part : model.parts) {
        morph(part.morph_normals, pose.morph_weights[part.node], std::span(offsets).subspan(part.first_vertex));
        const NormalTransform rigid(pose.matrices[part.node] * part.instance);
        for (size_t i = 0; i < part.vertex_count; ++i) {
            glm::mat3 axes(0);
            bool is_skinned = false;
            for (const auto& [joint, weight] : influences_on(part, i)) {
                if (weight <= 0) continue;
                axes += weight * glm::mat3(skins[static_cast<size_t>(part.skin)][joint]);
                is_skinned = true;
            }
            const NormalTransform own = is_skinned ? NormalTransform(axes) : rigid;
            turns[part.first_vertex + i] = own.matrix;
            if (own.mirrors) facing.mirrored[part.first_vertex + i] = true;
        }
    }
    for (size_t i = 0; i < facing.normals.size(); ++i) {
        glm::vec3& normal = facing.normals[i];
        if (normal != glm::vec3(0)) normal = turns[model.indices[i]] * (normal + offsets[model.indices[i]]);
    }
    return facing;
}

bool is_cycle(const Model& model, size_t clip) {
    const auto at = [&](double time) { return posed_positions(model, pose_model(model, clip, time, /*loop=*/false)); };
    const auto farthest = [](std::span<const glm::vec3> from, std::span<const glm::vec3> to) {
        float distance = 0;
        for (size_t i = 0; i < from.size(); ++i) distance = std::max(distance, glm::distance(from[i], to[i]));
        return distance;
    };
    const double start = model.clips.at(clip).start, end = model.clips[clip].seconds;
    const std::vector<glm::vec3> first = at(start), last = at(end);
    // Many cycles stop one key short of their first pose, so the seam may be as long as the steps beside it.
    const double key = std::min(1.0 / 24, (end - start) / 8);
    const float step = std::max(farthest(first, at(start + key)), farthest(last, at(end - key)));
    const float range =
        std::max(farthest(first, at(std::lerp(start, end, 0.25))), farthest(first, at(std::lerp(start, end, 0.5))));
    return farthest(first, last) <= std::max(1.5F * step, 0.05F * range);
}

}  // namespace brasa::formats
