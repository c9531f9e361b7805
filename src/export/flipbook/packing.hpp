// Which textures a flipbook has, and what lies in each of their channels.
#pragma once

#include <bitset>

#include "export/flipbook/flipbook.hpp"
#include "export/flipbook/plane.hpp"

namespace brasa::flipbook {

/// `bias + scale * component` of a finished layer.
struct Channel {
    std::string name;
    Layer layer = colour_layer;
    int component = 0;
    float scale = 1;
    float bias = 0;
};

struct Packing {
    std::string name;
    std::array<Channel, 4> channels;
    Encoding encoding = Encoding::linear8;
};

/// The colour is first. Throws if one of `options.packs` is wrong.
std::vector<Packing> packings_for(const Options& options);

using Layers = std::bitset<layer_count>;

/// Those that must be drawn.
Layers layers_of(std::span<const Packing> packings);

/// Whether green is 1 for motion, or a normal, that points up the picture.
inline bool motion_points_up(Engine engine) {
    return engine == Engine::unity;
}

inline bool normals_point_up(Engine engine) {
    return engine != Engine::unreal;
}

}  // namespace brasa::flipbook
