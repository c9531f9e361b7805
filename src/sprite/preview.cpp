#include <algorithm>
#include <fstream>

#include "formats/image/animation.hpp"
#include "sprite/sheet.hpp"

namespace brasa::sprite {
namespace {

int preview_scale(glm::ivec2 frame_size) {
    return std::clamp(128 / frame_size.y, 1, 8);
}

void copy_enlarged(const Sheet& sheet, glm::ivec2 slot, int scale, formats::Image8& to, glm::ivec2 place) {
    const glm::ivec2 size = sheet.frame_size * scale;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec<2, size_t> source(slot * sheet.frame_size + glm::ivec2(x, y) / scale);
            const glm::vec<2, size_t> target(place * size + glm::ivec2(x, y));
            std::copy_n(&sheet.image.rgba[4 * (source.y * sheet.image.width + source.x)], 4,
                        &to.rgba[4 * (target.y * to.width + target.x)]);
        }
    }
}

}  // namespace

void write_preview(const std::filesystem::path& path, const Sheet& sheet) {
    const int scale = preview_scale(sheet.frame_size);
    const int across = sheet.directions <= 4 ? sheet.directions : std::min((sheet.directions + 1) / 2, 8);
    const glm::uvec2 size(glm::ivec2(across, (sheet.directions + across - 1) / across) * sheet.frame_size * scale);
    std::vector<glm::ivec2> slots;  // a frame, and the row of its first direction
    for (int row = 0; row < std::ssize(sheet.rows); row += sheet.directions) {
        for (int frame = 0; frame < sheet.rows[static_cast<size_t>(row)].frames; ++frame)
            slots.emplace_back(frame, row);
    }
    formats::write_gif(path, slots.size(), [&](size_t index) {
        formats::TimedFrame frame{{size.x, size.y, std::vector<uint8_t>(size_t{4} * size.x * size.y)},
                                  sheet.rows[static_cast<size_t>(slots[index].y)].frame_seconds};
        for (int direction = 0; direction < sheet.directions; ++direction) {
            const Row& row = sheet.rows[static_cast<size_t>(slots[index].y) + static_cast<size_t>(direction)];
            copy_enlarged(sheet, sheet.cell_of(row, slots[index].x), scale, frame.picture,
                          {direction % across, direction / across});
        }
        return frame;
    });
}

// Unlike most GIFs, a preview has no global colour table.
bool is_preview(const std::filesystem::path& path, glm::ivec2 frame_size) {
    if (frame_size.x < 1 || frame_size.y < 1 || !std::filesystem::is_regular_file(path)) return false;
    std::array<uint8_t, 11> head{};
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(head.data()), head.size());
    const int64_t scale = preview_scale(frame_size);
    const int width = head[6] + 256 * head[7], height = head[8] + 256 * head[9];
    return std::ranges::equal(std::span(head).first(6), std::string_view("GIF89a")) && head[10] < 0x80 &&
           width % (scale * frame_size.x) == 0 && height % (scale * frame_size.y) == 0;
}

}  // namespace brasa::sprite
