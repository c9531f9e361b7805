// glTF files whose meshes are packed with Draco, or whose buffer views are with meshoptimizer.
#pragma once

#include "formats/model/gltf_file.hpp"

namespace brasa::formats {

bool is_compression(std::string_view extension);

/// The JSON, changed so that tinygltf loads it: it refuses a buffer or indices that have no bytes yet. Nothing if it
/// needs no change.
std::optional<std::string> with_placeholders(std::string_view json);

/// Unpacks all into new buffers, and points the document's views and accessors at those.
void decompress(GltfFile& file, tinygltf::Model& document);

}  // namespace brasa::formats
