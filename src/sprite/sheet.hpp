// Draws actions into a sprite sheet, on the CPU. The result does not depend on the number of threads.
#pragma once

#include <filesystem>
#include <span>

#include "formats/image/image.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sprite {

/// One action in one direction.
struct Row {
    std::string name;  ///< unique: the action's, and with several directions "_0", "_1" and so on
    int frames = 1;
    double frame_seconds = 0.1;
    bool loops = true;
    int first_cell = 0;  ///< its frames follow each other in reading order
    Timing timing;
};

struct Sheet {
    formats::Image8 image;
    formats::Image8 effects;          ///< if the style splits: what lies over `image`
    std::vector<std::string> unseen;  ///< the names of volumes that have no pixel in any frame
    glm::ivec2 frame_size{0};
    glm::ivec2 pivot{0};  ///< in every frame: the corner of a pixel on which the scene stands and turns
    float pixels_per_metre = 0;
    int directions = 1;
    std::vector<Row> rows;     ///< from the top; an action's directions follow each other
    std::vector<Rgb> palette;  ///< every colour of every ramp

    /// The column and line in which a row's frame lies.
    [[nodiscard]] glm::ivec2 cell_of(const Row& row, int frame) const {
        const int columns = static_cast<int>(image.width) / frame_size.x;
        return {(row.first_cell + frame) % columns, (row.first_cell + frame) / columns};
    }
};

/// `progress` hears the share that is done, and may throw to cancel.
Sheet draw_sheet(std::span<const Action> actions, const Style& style, const std::function<void(double)>& progress = {});

/// A GIF that plays the actions in turn, with their directions side by side, enlarged by a whole number.
void write_preview(const std::filesystem::path& path, const Sheet& sheet);

/// Whether the file is laid out as the preview of a sheet with such frames.
bool is_preview(const std::filesystem::path& path, glm::ivec2 frame_size);

}  // namespace brasa::sprite
