// Keyframes, morphing and skinning, by the rules of glTF 2.0.
#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <span>

#include "base/error.hpp"
#include "formats/model.hpp"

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
    switch (track.property) {
        case Track::Property::translation:
            node.translation = {value[0], value[1], value[2]};
            break;
        case Track::Property::rotation:
            node.rotation = {value[0], value[1], value[2], value[3]};
            break;
        case Track::Property::scale:
            node.scale = {value[0], value[1], value[2]};
            break;
        case Track::Property::morph_weights:
            node.morph_weights = std::move(value);
            break;
    }
}

glm::mat4 local_matrix(const ModelNode& node) {
    if (node.matrix) return *node.matrix;
    const glm::quat turn =
        glm::normalize(glm::quat(node.rotation.w, node.rotation.x, node.rotation.y, node.rotation.z));
    return glm::scale(glm::translate(glm::mat4(1), node.translation) * glm::mat4_cast(turn), node.scale);
}

void morph(const ModelPart& part, std::span<const float> weights, std::span<glm::vec3> vertices) {
    for (size_t target = 0; target < std::min(weights.size(), part.morph_targets.size()); ++target) {
        if (weights[target] == 0) continue;
        const std::vector<glm::vec3>& offsets = part.morph_targets[target];
        for (size_t i = 0; i < offsets.size(); ++i) vertices[i] += weights[target] * offsets[i];
    }
}

void move(const ModelPart& part, const glm::mat4& node, std::span<const glm::mat4> joints,
          std::span<glm::vec3> vertices) {
    const size_t per_vertex = part.influences.size() / std::max<size_t>(vertices.size(), 1);
    for (size_t i = 0; i < vertices.size(); ++i) {
        const glm::vec4 rest(vertices[i], 1);
        glm::vec4 moved(0);
        for (const Influence& influence : std::span(part.influences).subspan(i * per_vertex, per_vertex)) {
            if (influence.weight > 0) moved += influence.weight * (joints[influence.joint] * rest);
        }
        vertices[i] = moved.w != 0 ? moved : node * rest;
    }
}

void check_finite(const Model& model, const glm::vec4& value) {
    if (std::isfinite(value.x + value.y + value.z + value.w)) return;
    fail(BRASA_ERROR_ARGUMENT, "cannot pose {}: its transforms overflow", model.path.string());
}

}  // namespace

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
        pose.matrices.push_back(parent * local_matrix(node));
        pose.morph_weights.push_back(std::move(node.morph_weights));
        check_finite(model, pose.matrices.back() * glm::vec4(1));
    }
    return pose;
}

std::vector<glm::vec3> posed_positions(const Model& model, const Pose& pose) {
    std::vector<std::vector<glm::mat4>> skins;
    for (const Skin& skin : model.skins) {
        std::vector<glm::mat4>& joints = skins.emplace_back(skin.joints.size());
        for (size_t i = 0; i < joints.size(); ++i) joints[i] = pose.matrices[skin.joints[i]] * skin.inverse_bind[i];
    }
    std::vector<glm::vec3> positions = model.positions;
    for (const ModelPart& part : model.parts) {
        const std::span vertices = std::span(positions).subspan(part.first_vertex, part.vertex_count);
        morph(part, pose.morph_weights[part.node], vertices);
        move(part, pose.matrices[part.node],
             part.skin < 0 ? std::span<glm::mat4>() : std::span(skins[static_cast<size_t>(part.skin)]), vertices);
    }
    for (const glm::vec3& position : positions) check_finite(model, {position, 0});
    return positions;
}

}  // namespace brasa::formats
