// A flipbook's timing, grid and textures, worked out from a scene and the options before anything is drawn.
#pragma once

#include "export/flipbook/packing.hpp"

namespace brasa::flipbook {

struct Plan {
    Options options;
    scene::Scene scene;  ///< at the flipbook's frame rate, and with its lights off: Lighting sets them
    std::vector<Packing> packings;
    Layers layers;

    glm::ivec2 grid{1};
    int frames = 1;
    double fps = 30;

    /// The scene's frame for each tile, and then for each that a loop fades in. Only volumes have fractions.
    std::vector<double> moments;

    int border = 0;
    int soft_edge = 0;  ///< pixels inside the border, over which anything that reaches so far fades out

    /// The pixels of a tile that a tight fit fills.
    [[nodiscard]] glm::ivec2 room() const { return options.tile - 2 * (border + soft_edge); }
};

/// Throws if the options make no sense, naming the flag.
Plan make_plan(const scene::Scene& scene, const Options& options);

}  // namespace brasa::flipbook
