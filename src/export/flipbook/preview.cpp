#include <algorithm>
#include <cmath>
#include <numbers>

#include "export/background_jobs.hpp"
#include "export/flipbook/flipbook.hpp"
#include "export/flipbook/plane.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/animation.hpp"
#include "os/atomic_file.hpp"

namespace brasa::flipbook {
namespace {

constexpr double preview_fps = 25;
constexpr double least_seconds = 2;  ///< for the light to go round in
constexpr int most_frames = 3000;

glm::ivec2 panel_size(const Options& options) {
    const int longest = std::max(options.tile.x, options.tile.y);
    return glm::max(options.tile * std::clamp(longest, 256, 512) / longest, 1);
}

std::unique_ptr<formats::AnimationWriter> open_preview(const std::filesystem::path& path, const Options& options,
                                                       double fps) {
    const glm::uvec2 panel = panel_size(options);
    const formats::AnimationFormat format{.width = panel.x * (options.six_way ? 2 : 1), .height = panel.y, .fps = fps};
    const std::string type = formats::extension_of(path);
    if (type != ".gif" && type != ".mp4") os::fail_to_write(path, "a preview's name must end in .gif or .mp4");
    return type == ".gif" ? formats::open_gif(path, format) : formats::open_mp4(path, format);
}

/// Right, top, left and bottom in turn, while it swings from behind to the front and back.
glm::vec3 circling(double turns) {
    const double angle = 2 * std::numbers::pi * turns;
    return glm::normalize(glm::dvec3(std::cos(angle), std::sin(angle), -0.8 * std::cos(angle + 0.8)));
}

/// A dot at the panel's edge, larger when the light is nearer the eye.
void mark_light(formats::Image8& panel, const glm::vec3& toward) {
    const glm::vec2 size(panel.width, panel.height);
    const glm::vec2 centre = size / 2.F + (size / 2.F - 8.F) * glm::normalize(glm::vec2(toward.x, -toward.y));
    for (size_t i = 0; i < panel.rgba.size() / 4; ++i) {
        const float away = glm::distance(glm::vec2(i % panel.width, i / panel.width) + 0.5F, centre);
        const float cover = std::clamp(4 + 3 * toward.z - away, 0.F, 1.F);
        for (size_t k = 4 * i; k < 4 * i + 3; ++k)
            panel.rgba[k] = static_cast<uint8_t>(std::lerp(static_cast<float>(panel.rgba[k]), 255.F, cover));
    }
}

formats::Image8 draw_frame(const Flipbook& book, float frame, double turns) {
    const glm::ivec2 size = panel_size(book.options);
    formats::Image8 baked = play(book, {.frame = frame, .relights = false}, size);
    if (!book.options.six_way) return baked;
    // Bright enough for soot, and not so bright that steam is all white.
    const float strength = std::min(3.F, 0.8F / std::max(largest(book.six_way_colour), 1e-6F));
    const Playback playback{.frame = frame,
                            .toward_light = circling(turns),
                            .light = glm::vec3(strength),
                            .ambient = glm::vec3(0.05F * strength)};
    formats::Image8 relit = play(book, playback, size);
    mark_light(relit, playback.toward_light);
    formats::Image8 both{2 * baked.width, baked.height, std::vector<uint8_t>(2 * baked.rgba.size())};
    paste(baked, 0, 0, both);
    paste(relit, size.x, 0, both);
    return both;
}

}  // namespace

void check_preview(const std::filesystem::path& path, const Options& options) {
    open_preview(path, options, preview_fps);
}

void write_preview(const std::filesystem::path& path, const Flipbook& book, double speed,
                   const host::Progress& progress) {
    const double seconds = book.frames / (book.fps * speed);
    const double plays = book.options.six_way ? std::ceil(least_seconds / seconds) : 1;
    // A long preview keeps its pace with fewer frames a second.
    const double fps = std::min(preview_fps, most_frames / (plays * seconds));
    const int count = std::max(static_cast<int>(std::lround(plays * seconds * fps)), 1);
    const std::unique_ptr<formats::AnimationWriter> writer = open_preview(path, book.options, fps);
    exports::BackgroundJobs jobs(1);
    for (int i = 0; i < count; ++i) {
        const double share = static_cast<double>(i) / count;
        const auto frame = static_cast<float>(std::fmod(share * plays, 1) * book.frames);
        jobs.add([&writer, picture = draw_frame(book, frame, share)] { writer->add(picture); });
        progress(share);
    }
    jobs.finish();
    writer->finish();
}

}  // namespace brasa::flipbook
