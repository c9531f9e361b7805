// Resolves the keys that name other things: nodes, bones, clips and files.
#pragma once

#include "scene/scene.hpp"

namespace brasa::scene {

/// `written` holds each node's table, as the file and the flags left it.
void link_nodes(Scene& scene, std::span<const Value* const> written, const std::filesystem::path& folder,
                Loader& loader);

/// The file that a key names.
std::filesystem::path path_named_by(const Value& key, const std::filesystem::path& folder);

}  // namespace brasa::scene
