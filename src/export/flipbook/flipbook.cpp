#include "export/flipbook/flipbook.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "export/flipbook/flow.hpp"
#include "export/flipbook/focus.hpp"
#include "export/flipbook/frame_renderer.hpp"
#include "export/flipbook/lighting.hpp"
#include "export/flipbook/loop.hpp"
#include "export/flipbook/textures.hpp"
#include "host/read_back.hpp"
#include "voxels/box_cut.hpp"

namespace brasa::flipbook {
namespace {

host::Progress part_of(const host::Progress& whole, double from, double until) {
    return [&whole, from, until](double share) { whole(std::lerp(from, until, share)); };
}

/// The scene's frames that the tiles show or lie between.
std::vector<int> frames_to_draw(const Plan& plan) {
    std::vector<int> frames;
    for (const double moment : plan.moments) {
        for (const double frame : {std::floor(moment), std::ceil(moment)}) {
            if (frames.empty() || frames.back() < frame) frames.push_back(static_cast<int>(frame));
        }
    }
    return frames;
}

std::vector<Capture> run_scene(host::Device& device, const Plan& plan, const host::Progress& progress, Flipbook& book) {
    host::Runner runner(device, plan.scene);
    double done = 0;
    FrameRenderer renderer(plan, runner, [&] { progress(done); });
    std::vector<Capture> captures;
    std::map<size_t, voxels::BoxCut> cuts;
    for (const size_t gas : plan.scene.gases())
        cuts.try_emplace(gas, plan.scene.nodes[gas], plan.options.focus == Focus::fire);
    constexpr size_t frames_for_one_look = 8;  // reading voxels back takes longer than drawing them
    const std::vector<int> frames = frames_to_draw(plan);
    for (const int frame : frames) {
        runner.run_to_frame(frame, [&](double share) { progress(done = share); });
        captures.push_back(renderer.capture(frame));
        for (auto& [gas, cut] : cuts) {
            if (cut.has_box() && (frames.size() - captures.size()) % frames_for_one_look == 0)
                cut.add(host::read_gas(runner, gas));
        }
    }
    for (const auto& [gas, cut] : cuts) {
        if (const auto warning = cut.warning()) book.warnings.push_back(*warning);
    }
    std::ranges::copy(runner.warnings(), std::back_inserter(book.warnings));
    return captures;
}

/// Returns the tiles' window. `crop` is set if they do not hold all that is seen.
Window fit_window(const Plan& plan, std::span<const Capture> captures, Flipbook& book, std::optional<Crop>& crop) {
    Window seen;
    for (const Capture& capture : captures) seen.add(capture.seen);
    if (seen.empty())
        book.warnings.emplace_back("every frame is empty: all is fainter than --cutoff, or is out of view");
    const Viewpoint first = viewpoint_at(plan.scene, plan.scene.frame_time(1), plan.options.fit);
    if (plan.options.fit == Fit::camera || seen.empty()) {
        return viewpoint_at(plan.scene, plan.scene.frame_time(1), Fit::camera).own_window(plan.options.tile);
    }
    std::optional<double> floor;
    if (plan.options.clip_below) floor = first.place_of({0, *plan.options.clip_below, 0}).y;
    if (floor || plan.options.focus != Focus::none) {
        crop = find_crop(captures, seen, plan.options.focus, floor);
        const bool has_liquid = std::ranges::any_of(
            plan.scene.nodes, [](const scene::Node& node) { return node.in_scene && node.is<brasa_liquid_def>(); });
        if (floor && has_liquid && plan.options.focus == Focus::bulk) crop = as_dome(*crop);
        seen = crop->whole;
    }
    return Window::around(seen.centre(), glm::dvec2(plan.options.tile) * seen.pixel_for(plan.room()));
}

void apply_crop(const Crop& crop, const Window& window, Tile& tile) {
    for (Plane& plane : tile) {
        for (int y = 0; y < plane.size.y; ++y) {
            for (int x = 0; x < plane.size.x; ++x) {
                const glm::dvec2 share = (glm::dvec2(x, plane.size.y - 1 - y) + 0.5) / glm::dvec2(plane.size);
                plane.at(x, y) *= crop.kept_at(window.low + share * window.size());
            }
        }
    }
}

std::vector<Tile> cut_tiles(const Plan& plan, std::vector<Capture> captures, const Window& window,
                            const host::Progress& progress) {
    std::vector<Tile> drawn(captures.size());
    in_parallel(drawn.size(), progress, [&](size_t i) {
        const Capture capture = std::move(captures[i]);
        for (uint8_t layer = 0; layer < layer_count; ++layer) {
            if (plan.layers[layer]) drawn[i][layer] = resample(capture, Layer{layer}, window, plan.options.tile);
        }
    });
    if (std::ranges::all_of(plan.moments, [](double moment) { return moment == std::floor(moment); })) return drawn;

    const std::vector<int> frames = frames_to_draw(plan);
    std::vector<Tile> tiles(plan.moments.size());
    in_parallel(
        tiles.size(), [&](double) { progress(1); },
        [&](size_t i) {
            const double earlier = std::floor(plan.moments[i]);
            const auto index = static_cast<size_t>(std::ranges::find(frames, earlier) - frames.begin());
            const auto share = static_cast<float>(plan.moments[i] - earlier);
            tiles[i] = share == 0 ? drawn[index] : between(drawn[index], drawn[index + 1], share);
        });
    return tiles;
}

/// From a pixel's centre to the nearer edges of its tile.
glm::vec2 room_around(int x, int y, glm::ivec2 size) {
    return glm::vec2(glm::min(glm::ivec2(x, y), size - 1 - glm::ivec2(x, y))) + 0.5F;
}

/// Keeps a gutter between tiles, for texture filtering. A gas's `edge_fade` is the renderer's, and is in the tile
/// already.
void clear_border(const Plan& plan, Tile& tile) {
    if (plan.border == 0) return;
    const glm::vec2 from(static_cast<float>(plan.border));
    for (Plane& plane : tile) {
        for (int y = 0; y < plane.size.y; ++y) {
            for (int x = 0; x < plane.size.x; ++x) {
                const glm::vec2 room = room_around(x, y, plane.size);
                if (std::min(room.x, room.y) > static_cast<float>(plan.border + plan.soft_edge)) continue;
                const glm::vec2 kept = glm::smoothstep(from, from + static_cast<float>(plan.soft_edge), room);
                plane.at(x, y) *= kept.x * kept.y;
            }
        }
    }
}

/// An engine uses a frame's vectors both forward and backward, so they are fitted to both of its neighbours.
void find_motion(const Plan& plan, std::vector<Tile>& tiles, const host::Progress& progress) {
    std::vector<Pyramid> pictures(tiles.size());
    in_parallel(tiles.size(), [&](size_t i) { pictures[i] = pyramid_of(tiles[i][colour_layer]); });
    const size_t count = tiles.size();
    const bool wraps = plan.options.loop > 0 || count == 1;
    in_parallel(count, progress, [&](size_t i) {
        std::vector<FramePair> pairs;
        if (wraps || i > 0) pairs.push_back({&pictures[(i + count - 1) % count], &pictures[i]});
        if (wraps || i + 1 < count) pairs.push_back({&pictures[i], &pictures[(i + 1) % count]});
        Plane& motion = tiles[i][motion_layer];
        motion = without_subpixel_motion(find_flow(pairs, motion));
        for (int y = 0; y < motion.size.y; ++y) {
            for (int x = 0; x < motion.size.x; ++x) {
                // Engines do not keep a moved sample in its tile, so none may get past the next tile's border.
                const glm::vec2 longest = room_around(x, y, motion.size) + (static_cast<float>(plan.border) - 0.5F);
                motion.at(x, y) = {glm::clamp(glm::vec2(motion.at(x, y)) * glm::vec2(1, -1), -longest, longest), 0, 0};
            }
        }
    });
}

bool is_still(const Tile& tile) {
    return std::ranges::all_of(tile[motion_layer].pixels, [](const glm::vec4& pixel) { return pixel == glm::vec4(0); });
}

void fade_out(std::span<Tile> last) {
    for (size_t i = 0; i < last.size(); ++i) {
        const float kept = 1 - glm::smoothstep(0.F, static_cast<float>(last.size()), static_cast<float>(i + 1));
        for (const Layer layer : {colour_layer, emission_layer, six_way_a_layer, six_way_b_layer, thickness_layer}) {
            for (glm::vec4& pixel : last[i][layer].pixels) pixel *= kept;
        }
    }
}

}  // namespace

const Texture* Flipbook::find(std::string_view name) const {
    const auto found = std::ranges::find(textures, name, &Texture::name);
    return found == textures.end() ? nullptr : &*found;
}

Flipbook make_flipbook(host::Device& device, const scene::Scene& scene, const Options& options,
                       const host::Progress& progress) {
    const Plan plan = make_plan(scene, options);
    Flipbook book{.options = options, .grid = plan.grid, .frames = plan.frames, .fps = plan.fps, .border = plan.border};
    book.first_time = plan.moments.front() / plan.scene.settings().fps;
    book.frame_seconds = 1 / plan.fps;
    if (const int tiles = plan.grid.x * plan.grid.y; options.grid && plan.frames < tiles) {
        book.warnings.push_back(
            fmt::format("it has frames for only {} of the {} tiles, and the rest are clear", plan.frames, tiles));
    }
    std::vector<Capture> captures = run_scene(device, plan, part_of(progress, 0, 0.85), book);
    std::optional<Crop> crop;
    const Window window = fit_window(plan, captures, book, crop);
    book.size = window.size();
    book.pivot = -window.low / window.size();

    std::vector<Tile> tiles = cut_tiles(plan, std::move(captures), window, part_of(progress, 0.85, 0.87));
    close_loop(tiles, static_cast<size_t>(options.loop), part_of(progress, 0.87, 0.89));
    in_parallel(tiles.size(), [&](size_t i) {
        if (crop) apply_crop(*crop, window, tiles[i]);
        clear_border(plan, tiles[i]);
    });
    if (plan.layers[motion_layer]) find_motion(plan, tiles, part_of(progress, 0.89, 0.96));
    if (plan.layers[motion_layer] && tiles.size() > 1 && std::ranges::all_of(tiles, is_still)) {
        book.warnings.emplace_back(
            "nothing moves a pixel in a frame, so every motion vector is 0 and frames cross-fade; a lower --fps or a "
            "larger --tile would give them a use");
    }
    if (plan.layers[six_way_a_layer] && !has_one_tint(plan.scene)) {
        book.warnings.emplace_back(
            "six-way maps hold one colour, so all is relit in the hue that the first smoke, liquid or volume starts "
            "with; bake each colour by itself");
    }
    fade_out(std::span(tiles).last(static_cast<size_t>(options.fade_out)));
    add_textures(plan, std::move(tiles), part_of(progress, 0.96, 1), book);
    book.size *= scene.settings().scale;
    book.depth_range *= scene.settings().scale;
    book.thickness_range *= scene.settings().scale;
    return book;
}

}  // namespace brasa::flipbook
