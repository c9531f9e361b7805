#include "export/thumbnails.hpp"

#include "sprite/sheet.hpp"

namespace brasa::exports {

bool has_thumbnail(int frame, int frames) {
    const int shown = std::min(thumbnail_count, frames);
    for (int64_t i = 0; i < shown; ++i) {
        if ((2 * i + 1) * frames / (int64_t{2} * shown) == frame) return true;
    }
    return false;
}

glm::ivec2 thumbnail_size(glm::ivec2 size) {
    return glm::max(size * thumbnail_side / std::max(size.x, size.y), 1);
}

std::vector<formats::Image8> thumbnails_of(const flipbook::Flipbook& book) {
    std::vector<formats::Image8> pictures;
    for (int frame = 0; frame < book.frames; ++frame) {
        if (!has_thumbnail(frame, book.frames)) continue;
        pictures.push_back(
            play(book, {.frame = static_cast<float>(frame), .relights = false}, thumbnail_size(book.options.tile)));
    }
    return pictures;
}

std::vector<formats::Image8> thumbnails_of(const sprite::Sheet& sheet) {
    std::vector<glm::ivec2> cells;
    for (const sprite::Row& row : sheet.rows) {
        for (int frame = 0; frame < row.frames; ++frame) cells.push_back(sheet.cell_of(row, frame));
    }
    std::vector<formats::Image8> pictures;
    const glm::uvec2 size = sheet.frame_size;
    for (size_t i = 0; i < cells.size(); ++i) {
        if (!has_thumbnail(static_cast<int>(i), static_cast<int>(cells.size()))) continue;
        formats::Image8& picture = pictures.emplace_back(formats::Image8{size.x, size.y, {}});
        const glm::uvec2 corner = glm::uvec2(cells[i]) * size;
        for (size_t y = 0; y < size.y; ++y) {
            std::copy_n(&sheet.image.rgba[4 * ((corner.y + y) * sheet.image.width + corner.x)], 4 * size.x,
                        std::back_inserter(picture.rgba));
        }
    }
    return pictures;
}

ThumbnailPainter::ThumbnailPainter(Listener& listener, host::Runner& runner, FrameRange range)
    : listener_(listener), range_(range) {
    if (listener.wants_thumbnails()) painter_.emplace(runner, thumbnail_size(picture_size_of(runner.scene())));
}

void ThumbnailPainter::paint(int frame) {
    if (!painter_ || !has_thumbnail(frame - range_.first, range_.last - range_.first + 1)) return;
    painter_->draw(frame, {});
    listener_.on_thumbnail(painter_->stage().display_image());
}

}  // namespace brasa::exports
