// What a scene needs from files other than its own. The caller supplies it, so a game can use its own assets.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/environment_map.hpp"
#include "scene/volume.hpp"

namespace brasa::scene {

struct Clip {
    std::string name;
    double duration = 0;
};

/// A moment of a clip. With no clip, the model is at rest.
struct Pose {
    std::optional<size_t> clip;
    double time = 0;  ///< from 0 to the clip's duration
};

/// Triangles, and perhaps the bones and clips that move them. Everything is in the model's own space.
class Model {
public:
    Model() = default;
    virtual ~Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    [[nodiscard]] virtual std::vector<Clip> clips() const = 0;
    [[nodiscard]] virtual std::vector<std::string> bones() const = 0;
    [[nodiscard]] virtual std::vector<uint32_t> indices() const = 0;

    /// Three floats a vertex.
    [[nodiscard]] virtual std::vector<float> positions(const Pose& pose) const = 0;
    [[nodiscard]] virtual glm::mat4 bone_transform(size_t bone, const Pose& pose) const = 0;

    /// As positions(). A model that must not allocate in a frame overrides it, and reuses the room in `xyz`.
    virtual void write_positions(const Pose& pose, std::vector<float>& xyz) const { xyz = positions(pose); }
};

/// A name by which a shader reads part of brasa_emitter_def::parameters.
struct ShaderParameter {
    std::string name;
    uint32_t first = 0;
    uint32_t components = 1;  ///< 1 or 3
};

/// A failure is an exception whose message names the file.
class Loader {
public:
    Loader() = default;
    virtual ~Loader() = default;
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;

    virtual std::shared_ptr<const Model> load_model(const std::filesystem::path& path) = 0;

    virtual std::shared_ptr<const Volume> load_volume(const VolumeRequest& request) = 0;

    /// Null from a host that reads none.
    virtual std::shared_ptr<const EnvironmentMap> load_environment(const std::filesystem::path& path) = 0;

    /// SPIR-V for brasa_create_shader().
    virtual std::vector<uint32_t> load_shader(const std::filesystem::path& path,
                                              std::span<const ShaderParameter> parameters) = 0;
};

}  // namespace brasa::scene
