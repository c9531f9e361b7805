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

/// Whether the jobs with these checksums differ in nothing but scene.max_substeps.
bool is_same_but_for_limit(uint32_t first, uint32_t second);

/// Describes the first difference that keeps a bake from going on where the one `before` stopped.
std::optional<std::string> find_difference(const JobFacts& before, const JobFacts& now);

}  // namespace brasa::host
