#include <cgif.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>

#include "formats/image/animation.hpp"
#include "formats/image/dither.hpp"
#include "formats/image/image_checks.hpp"

namespace brasa::formats {
namespace {

/// Viewers play any shorter delay as 10 centiseconds.
constexpr int64_t min_delay = 2;

/// A pixel is left alone while it stays this close, in 8-bit levels, to the colour that it was painted for.
constexpr int repaint_tolerance = 1;

bool is_opaque(const Image8& frame) {
    for (size_t i = 3; i < frame.rgba.size(); i += 4) {
        if (frame.rgba[i] != 255) return false;
    }
    return true;
}

bool is_close(Rgb a, Rgb b) {
    return std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= repaint_tolerance; });
}

/// Each frame has its own palette, spent only on the pixels that changed.
class GifWriter final : public AnimationWriter {
public:
    GifWriter(const std::filesystem::path& path, const AnimationFormat& format) : format_(format), file_(path) {
        CGIF_Config config{.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
                           .width = static_cast<uint16_t>(format.width),
                           .height = static_cast<uint16_t>(format.height),
                           .numLoops = CGIF_INFINITE_LOOP,
                           .pWriteFn = collect_bytes,
                           .pContext = this};
        gif_.reset(cgif_newgif(&config));
        flush(gif_ ? CGIF_OK : CGIF_ERROR);
    }

    void add(const Image8& frame) override {
        check_frame(file_.path(), format_, frame);
        const int64_t delay = next_delay();
        if (delay > 0) encode(frame, static_cast<uint16_t>(delay));
    }

    void add_timed(const TimedFrame& frame) {
        check_frame(file_.path(), format_, frame.picture);
        ++frames_;
        seconds_ += frame.seconds;
        const int64_t delay = std::clamp<int64_t>(std::llround(seconds_ * 100) - elapsed_, min_delay, UINT16_MAX);
        elapsed_ += delay;
        encode(frame.picture, static_cast<uint16_t>(delay));
    }

    void finish() override {
        if (frames_ == 0) os::fail_to_write(file_.path(), "there are no frames");
        flush(cgif_close(gif_.release()));
        file_.commit();
    }

private:
    /// cgif only fills a buffer, so that no write error has to find its way back through it.
    static int collect_bytes(void* writer, const uint8_t* bytes, size_t size) noexcept {
        try {
            static_cast<GifWriter*>(writer)->pending_.append(reinterpret_cast<const char*>(bytes), size);
            return 0;
        } catch (const std::exception&) {
            return -1;
        }
    }

    void flush(int result) {
        if (result != CGIF_OK) os::fail_to_write(file_.path(), fmt::format("cgif failed with error {}", result));
        file_.write(std::exchange(pending_, {}));
    }

    /// In centiseconds; 0 drops the frame. Rounding each frame's end, not its length, keeps the average rate exact.
    int64_t next_delay() {
        const int64_t tick = format_.fps * min_delay > 100 ? min_delay : 1;
        const double ticks = static_cast<double>(++frames_) * 100 / format_.fps / static_cast<double>(tick);
        const int64_t end = std::max<int64_t>(std::llround(ticks) * tick, min_delay);
        return end - std::exchange(elapsed_, end);
    }

    /// Marks the pixels that this frame must paint. A GIF's pixel is opaque or clear, so alpha is dithered.
    std::vector<bool> pixels_to_paint(const Image8& frame, bool opaque) {
        const bool builds_on_last = opaque && last_was_opaque_;
        last_was_opaque_ = opaque;
        painted_.resize(frame.rgba.size() / 4);
        std::vector<bool> paint(painted_.size());
        for (uint32_t y = 0, i = 0; y < frame.height; ++y) {
            for (uint32_t x = 0; x < frame.width; ++x, ++i) {
                const uint8_t* pixel = &frame.rgba[size_t{i} * 4];
                const Rgb colour{pixel[0], pixel[1], pixel[2]};
                paint[i] = builds_on_last ? !is_close(colour, painted_[i]) : pixel[3] > dither_threshold(x, y) * 4 + 2;
                if (paint[i]) painted_[i] = colour;
            }
        }
        return paint;
    }

    void encode(const Image8& frame, uint16_t delay) {
        const bool opaque = is_opaque(frame);
        const std::vector<bool> paint = pixels_to_paint(frame, opaque);
        std::vector<Rgb> colours;
        for (size_t i = 0; i < paint.size(); ++i) {
            if (paint[i]) colours.push_back(painted_[i]);
        }
        std::vector<Rgb> palette = choose_palette(colours, 255);
        const auto clear = static_cast<uint8_t>(palette.size());

        std::vector<uint8_t> indices(paint.size(), clear);
        Ditherer ditherer(palette);
        for (uint32_t y = 0, i = 0; y < frame.height; ++y) {
            for (uint32_t x = 0; x < frame.width; ++x, ++i) {
                if (paint[i]) indices[i] = ditherer.index_of(painted_[i], dither_threshold(x, y));
            }
        }

        palette.emplace_back();
        CGIF_FrameConfig config{.pLocalPalette = reinterpret_cast<uint8_t*>(palette.data()),
                                .pImageData = indices.data(),
                                .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE,
                                .delay = delay,
                                .numLocalPaletteEntries = static_cast<uint16_t>(palette.size()),
                                .transIndex = clear};
        // With alpha, the frame before is erased first; otherwise the clear index lets it show through.
        if (!opaque) {
            config.attrFlags |= CGIF_FRAME_ATTR_HAS_ALPHA;
        } else if (colours.size() < paint.size()) {
            config.attrFlags |= CGIF_FRAME_ATTR_HAS_SET_TRANS;
        }
        flush(cgif_addframe(gif_.get(), &config));
    }

    AnimationFormat format_;
    os::AtomicFile file_;
    std::string pending_;
    std::unique_ptr<CGIF, int (*)(CGIF*)> gif_{nullptr, cgif_close};  // after `pending_`, which closing it fills
    int64_t frames_ = 0;
    int64_t elapsed_ = 0;
    double seconds_ = 0;
    std::vector<Rgb> painted_;  ///< the colour that each pixel on the screen stands for
    bool last_was_opaque_ = false;
};

}  // namespace

std::unique_ptr<AnimationWriter> open_gif(const std::filesystem::path& path, const AnimationFormat& format) {
    check_format(path, format, UINT16_MAX);
    return std::make_unique<GifWriter>(path, format);
}

void write_gif(const std::filesystem::path& path, size_t count, const std::function<TimedFrame(size_t)>& frame_at) {
    if (count == 0) os::fail_to_write(path, "there are no frames");
    const TimedFrame first = frame_at(0);
    const AnimationFormat format{first.picture.width, first.picture.height};
    check_format(path, format, UINT16_MAX);
    GifWriter writer(path, format);
    writer.add_timed(first);
    for (size_t i = 1; i < count; ++i) writer.add_timed(frame_at(i));
    writer.finish();
}

}  // namespace brasa::formats
