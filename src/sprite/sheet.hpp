// Draws actions into a sprite sheet, on the CPU. The result does not depend on the number of threads.
#pragma once

#include <span>

#include "formats/image.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sprite {

/// One action in one direction. Its frames run from the left.
struct Row {
    std::string name;  ///< unique: the action's, and with several directions "_0", "_1" and so on
    int frames = 1;
    double frame_seconds = 0.1;
    bool loops = true;
};

struct Sheet {
    formats::Image8 image;
    glm::ivec2 frame_size{0};
    glm::ivec2 pivot{0};  ///< in every frame: the corner of a pixel on which the scene stands and turns
    float pixels_per_metre = 0;
    int directions = 1;
    std::vector<Row> rows;     ///< from the top; an action's directions follow each other
    std::vector<Rgb> palette;  ///< every colour of every ramp
};

/// Throws if a sheet for actions of these lengths would be too large.
void check_sheet_size(size_t actions, int most_frames, const Style& style);

/// `progress` hears the share that is done, and may throw to cancel.
Sheet draw_sheet(std::span<const Action> actions, const Style& style, const std::function<void(double)>& progress = {});

}  // namespace brasa::sprite
