// Finds a scene, in a file or among those built into the program, and opens it with its assets.
#pragma once

#include "scene/scene.hpp"

namespace brasa::host {

struct BuiltInScene {
    std::string name;
    std::string description;  ///< its first comment line
    std::string text;
};

/// Both are sorted by name, with fire-64 before fire-128.
std::vector<BuiltInScene> presets();
std::vector<BuiltInScene> bench_cases();

/// A preset or a bench case. The error for another name suggests the nearest.
scene::SceneSource find_built_in(const std::string& name);

/// The file of that name if there is one, and else a built-in scene. A VDB file is a scene of one volume.
scene::SceneSource find_scene(const std::string& name);

enum class Needs : uint8_t { gas, gas_or_volume, nothing };

/// The scene has nothing to simulate or draw. It has a type so that an editor can point to its own menus.
struct EmptyScene : Error {
    explicit EmptyScene(const std::string& message) : Error(BRASA_ERROR_ARGUMENT, message) {}
};

/// Reads a scene with its models, volumes and shaders. Throws EmptyScene if it lacks what the caller needs.
scene::Scene open_scene(const scene::SceneSource& source, std::span<const std::string> overrides,
                        Needs needs = Needs::gas);

/// Missing frames and the like, in the files of the scene's volumes.
std::vector<std::string> volume_warnings(const scene::Scene& scene);

}  // namespace brasa::host
