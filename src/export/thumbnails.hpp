// The few frames of a job that stand for it on a contact sheet.
#pragma once

#include "export/animation/frame_painter.hpp"
#include "export/job.hpp"

namespace brasa::exports {

constexpr int thumbnail_count = 6, thumbnail_side = 160;

/// Whether it is one of them. Frames count from 0.
bool has_thumbnail(int frame, int frames);

/// That shape, with `thumbnail_side` as its longer side.
glm::ivec2 thumbnail_size(glm::ivec2 size);

std::vector<formats::Image8> thumbnails_of(const flipbook::Flipbook& book);
std::vector<formats::Image8> thumbnails_of(const sprite::Sheet& sheet);

/// Draws them for a job that has no pictures of its own, if the listener wants them.
class ThumbnailPainter {
public:
    ThumbnailPainter(Listener& listener, host::Runner& runner, FrameRange range);

    /// Call it when the runner reaches a frame.
    void paint(int frame);

private:
    Listener& listener_;
    FrameRange range_;
    std::optional<FramePainter> painter_;
};

}  // namespace brasa::exports
