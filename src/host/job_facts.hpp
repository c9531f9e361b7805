// The settings that identify a bake, so that a checkpoint or a frame is used only by the bake that made it.
#pragma once

#include <map>
#include <optional>

#include "scene/scene.hpp"

namespace brasa::host {

/// Values as text, by names such as "fire.cooling" and "--up". Checkpoints store them, so both must stay the same from
/// release to release. They hold only what the user gave, so a new key or flag spoils no older checkpoint.
using JobFacts = std::map<std::string, std::string>;

/// Every key that the file and its overrides give, the order of the nodes, and checksums of models and shaders.
JobFacts facts_of(const scene::Scene& scene);

uint32_t checksum_of(const JobFacts& facts);

/// Describes the first difference, if there is one.
std::optional<std::string> find_difference(const JobFacts& before, const JobFacts& now);

}  // namespace brasa::host
