// The readers behind load_model().
#pragma once

#include <string>

#include "formats/model.hpp"

namespace brasa::formats {

/// For each of vertices and triangles, with every instance of a mesh counted.
constexpr size_t max_model_elements = size_t{1} << 24U;

Model read_obj(const std::filesystem::path& path, std::string_view text);
Model read_gltf(const std::filesystem::path& path, std::string bytes);

}  // namespace brasa::formats
