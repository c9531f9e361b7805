// GIF and MP4 files, written frame by frame.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "formats/image/image.hpp"

namespace brasa::formats {

struct AnimationFormat {
    uint32_t width = 0;
    uint32_t height = 0;
    double fps = 30;
};

/// The file appears at finish(). A writer that is destroyed sooner leaves nothing.
class AnimationWriter {
public:
    AnimationWriter() = default;
    virtual ~AnimationWriter() = default;
    AnimationWriter(const AnimationWriter&) = delete;
    AnimationWriter& operator=(const AnimationWriter&) = delete;

    virtual void add(const Image8& frame) = 0;
    virtual void finish() = 0;
};

// Both throw at once if the path cannot be written, so open them before the work starts.

/// Loops for ever, and is transparent where the frames are. Above 50 fps frames are dropped to keep the pace, because
/// viewers slow a faster GIF down.
std::unique_ptr<AnimationWriter> open_gif(const std::filesystem::path& path, const AnimationFormat& format);

struct TimedFrame {
    Image8 picture;
    double seconds = 0;
};

/// A GIF whose frames, all of one size, each last their own time, and at least 0.02 s. None is dropped.
void write_gif(const std::filesystem::path& path, size_t count, const std::function<TimedFrame(size_t)>& frame_at);

/// H.264 in sRGB, over black, through the `ffmpeg` program; throws if there is none. An odd side grows by one pixel.
std::unique_ptr<AnimationWriter> open_mp4(const std::filesystem::path& path, const AnimationFormat& format);

}  // namespace brasa::formats
