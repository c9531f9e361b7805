// One volume in one direction, before any threshold has been applied.
#pragma once

#include "sprite/canvas.hpp"
#include "sprite/survey.hpp"
#include "sprite/view.hpp"

namespace brasa::sprite {

struct LayerPixel {
    float amount = 0;  ///< of matter along the ray, where the volume's fullest rays have 1
    float heat = 0;    ///< or foam, in a volume that has it
    float light = 0;
    float depth = 0;    ///< where the amount reaches the thickness
    float surface = 0;  ///< the depth of what is seen
    glm::vec2 flow{0};  ///< in the velocity grid's own unit
};

/// Its pixels count from the anchor, which is the volume's origin moved to the nearest corner of a pixel. So a volume
/// that moves keeps its pixels.
struct Layer {
    Plane<LayerPixel> pixels;
    glm::ivec2 anchor{0};
    float anchor_depth = 0;
    float span = 0;  ///< the volume's longest side, or the frame's if that is less
};

Layer march_layer(const VoxelFrame& frame, const Field& field, const Levels& levels, const PlacedVolume& placed,
                  const View& view, const Style& style);

struct VolumeRamps {
    uint16_t lit = 0;
    std::optional<uint16_t> hot, foam;
};

/// The pixels that are thick enough, in bands, and in the frame's coordinates.
Canvas shade_layer(const Layer& layer, const Levels& levels, const VolumeLook& look, VolumeRamps ramps, int bands,
                   uint32_t part);

}  // namespace brasa::sprite
