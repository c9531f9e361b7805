// The scenes that are built into the program.
#pragma once

#include "scene/scene.hpp"

namespace brasa::host {

struct BuiltInScene {
    std::string name;
    std::string description;  ///< its first comment line
    std::string text;
};

/// Both by name, with a number in a name counted as a number.
std::vector<BuiltInScene> presets();
std::vector<BuiltInScene> bench_cases();

/// A preset or a bench case. The error for another name suggests the nearest.
scene::SceneSource find_built_in(const std::string& name);

/// The file of that name if there is one, and else a built-in scene. A VDB file is a scene of one volume.
scene::SceneSource find_scene(const std::string& name);

enum class Needs : uint8_t { gas, gas_or_volume, nothing };

/// Reads a scene with its models, volumes and shaders. One that lacks what the caller needs is refused.
scene::Scene open_scene(const scene::SceneSource& source, std::span<const std::string> overrides,
                        Needs needs = Needs::gas);

}  // namespace brasa::host
