// Scenes whose flipbooks are known on paper, and ways to read one that share no code with the preview.
#pragma once

#include <gmock/gmock.h>

#include "export/flipbook/flipbook.hpp"

namespace brasa::test {

using glm::vec2, glm::vec3, glm::vec4;

/// Smoke from 0 to 1 at a point in metres, in a frame from 0. Under 0 it is that much flame instead.
using Field = std::function<float(vec3 point, int frame)>;

/// A sequence in a cube of 2 m and 32 voxels around the origin, named "smoke". The camera sees just that cube, along -Z
/// and without perspective. `more` follows the volume's table.
scene::Scene scene_of(int frames, const Field& smoke, const std::string& more = "",
                      const std::vector<std::string>& overrides = {});

scene::Scene preset(const std::string& name, const std::vector<std::string>& overrides);

flipbook::Flipbook book_of(const scene::Scene& scene, const flipbook::Options& options);

/// 1 inside, and 0 from a voxel outside.
float ball(vec3 point, vec3 centre, float radius);

/// Smooth lumps from 0 to 1, about half a metre apart.
float lumps(vec3 point);

/// What a sampler reads at `uv` of a tile: from its top left, and not held within it.
vec4 sample(const flipbook::Flipbook& book, std::string_view texture, int frame, vec2 uv);

/// At the centre of each pixel, row by row.
std::vector<vec4> pixels_of(glm::ivec2 size, const std::function<vec4(vec2 uv)>& at);
std::vector<vec4> tile_of(const flipbook::Flipbook& book, int frame, std::string_view texture = "colour");

/// Linear colour as a screen's levels from 0 to 1, and its alpha.
std::vector<vec4> displayed(std::vector<vec4> pixels);

/// The root of the mean square.
float difference(const std::vector<vec4>& a, const std::vector<vec4>& b);

/// Of a tile's alpha, in metres right and up from the origin.
vec2 centre_of(const flipbook::Flipbook& book, int frame);

/// The inverse: the `uv` of a place.
vec2 uv_of(const flipbook::Flipbook& book, vec2 metres);

}  // namespace brasa::test
