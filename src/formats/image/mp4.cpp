#include <algorithm>
#include <system_error>

#include "formats/image/animation.hpp"
#include "formats/image/image_checks.hpp"
#include "os/child_process.hpp"

namespace brasa::formats {
namespace {

constexpr uint32_t max_side = 16384;  // libx264's limit

/// Players want yuv420p, whose sides are even.
uint32_t even(uint32_t side) {
    return side + side % 2;
}

/// ffmpeg is handed the temporary file, so the user's name never meets its rules for options and protocols.
std::vector<std::string> ffmpeg_arguments(const AnimationFormat& format, const os::AtomicFile& file) {
    // The levels stay sRGB, which has BT.709's primaries but a curve of its own: IEC 61966-2-1.
    const std::string to_yuv =
        "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p,"
        "setparams=range=tv:color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709";
    // clang-format off
    return {"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y",
            "-f", "rawvideo", "-pixel_format", "rgb24", "-framerate", fmt::format("{}", format.fps),
            "-video_size", fmt::format("{}x{}", even(format.width), even(format.height)), "-i", "pipe:0",
            "-vf", to_yuv, "-c:v", "libx264", "-crf", "16",
            "-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
            "-movflags", "+faststart", "-f", "mp4", "file:" + file.name_for_child()};
    // clang-format on
}

/// Over black, with the last column and row repeated where a side is odd.
std::vector<uint8_t> to_video_frame(const Image8& frame) {
    std::vector<uint8_t> rgb(size_t{even(frame.width)} * even(frame.height) * 3);
    auto out = rgb.begin();
    for (uint32_t y = 0; y < even(frame.height); ++y) {
        const size_t row = size_t{std::min(y, frame.height - 1)} * frame.width;
        for (uint32_t x = 0; x < even(frame.width); ++x) {
            const uint8_t* pixel = &frame.rgba[(row + std::min(x, frame.width - 1)) * 4];
            for (int c = 0; c < 3; ++c) *out++ = static_cast<uint8_t>((pixel[c] * pixel[3] + 127) / 255);
        }
    }
    return rgb;
}

class Mp4Writer final : public AnimationWriter {
public:
    Mp4Writer(const std::filesystem::path& path, const AnimationFormat& format)
        : format_(format), file_(path), ffmpeg_(ffmpeg_arguments(format, file_), &file_) {}

    void add(const Image8& frame) override {
        check_frame(file_.path(), format_, frame);
        has_frames_ = true;
        if (ffmpeg_.send(to_video_frame(frame))) return;
        wait_for_ffmpeg();
        os::fail_to_write(file_.path(), "ffmpeg stopped before the last frame");
    }

    void finish() override {
        if (!has_frames_) os::fail_to_write(file_.path(), "there are no frames");
        wait_for_ffmpeg();
        file_.commit();
    }

private:
    /// Anything that it prints counts, because some versions exit with 0 after a failed write.
    void wait_for_ffmpeg() {
        constexpr size_t longest = 600;  // the first lines name the cause
        const auto [printed, fault] = ffmpeg_.finish();
        std::string complaint = printed.empty() ? fault : printed.substr(0, longest);
        if (complaint.size() > 1 && complaint.back() == '\n') complaint.pop_back();
        if (!complaint.empty()) os::fail_to_write(file_.path(), "ffmpeg failed: " + complaint);
    }

    AnimationFormat format_;
    os::AtomicFile file_;
    os::ChildProcess ffmpeg_;
    bool has_frames_ = false;
};

}  // namespace

std::unique_ptr<AnimationWriter> open_mp4(const std::filesystem::path& path, const AnimationFormat& format) {
    check_format(path, format, max_side);
    os::check_writable(path);
    try {
        return std::make_unique<Mp4Writer>(path, format);
    } catch (const std::system_error& error) {
        if (error.code() == std::errc::no_such_file_or_directory) {
            os::fail_to_write(path,
                              "MP4 needs the ffmpeg program, which is not on PATH; install ffmpeg, or write a GIF");
        }
        os::fail_to_write(path, "cannot start ffmpeg: " + error.code().message());
    }
}

}  // namespace brasa::formats
