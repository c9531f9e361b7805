#include "sprite/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/parallel.hpp"
#include "sprite/anti_flicker.hpp"
#include "sprite/framing.hpp"
#include "sprite/layout.hpp"
#include "sprite/licks.hpp"
#include "sprite/materials.hpp"
#include "sprite/peek.hpp"
#include "sprite/rasteriser.hpp"
#include "sprite/sparks.hpp"
#include "sprite/touch_up.hpp"

namespace brasa::sprite {
namespace {

constexpr float voxels_a_pixel = 1.5F;
constexpr int most_chosen_voxels = 256;

bool is_steadied(const PlacedVolume& placed) {
    return placed.look.anti_flicker && placed.volume->frames > 1;
}

/// A tongue takes about 8 frames to rise, and a sequence holds a whole number of them, so that it can loop.
float lick_phase(const PlacedVolume& placed) {
    const int frames = placed.volume->frames, cycles = std::max((frames + 4) / 8, 1);
    return static_cast<float>(placed.frame * cycles % frames) / static_cast<float>(frames);
}

/// A moment with its volumes marched.
struct MarchedFrame {
    Moment moment;
    std::vector<std::vector<ShapedLayer>> volumes;  ///< by direction, then as in the moment
    bool has_shapes = false;
};

/// Whether a volume runs on through three frames without a jump.
bool can_steady(const MarchedFrame* before, const MarchedFrame& now, const MarchedFrame* after, size_t volume) {
    const PlacedVolume& placed = now.moment.volumes[volume];
    if (before == nullptr || after == nullptr || !is_steadied(placed)) return false;
    return placed.volume->seamless || (before->moment.volumes[volume].frame <= placed.frame &&
                                       placed.frame <= after->moment.volumes[volume].frame);
}

/// Draws an action frame by frame. It holds one frame of each volume's voxels, and the layers of five at most.
class ActionPainter {
public:
    ActionPainter(const Action& action, const Materials& materials, std::span<const View> views, const Style& style,
                  Sheet& sheet, std::map<const Volume*, bool>& seen)
        : action_(action), materials_(materials), views_(views), style_(style), sheet_(sheet), seen_(seen) {
        const Moment first = action.moment(0);
        steadies_ = action.frames > 2 && std::ranges::any_of(first.volumes, is_steadied);
        for (size_t i = 0; i < first.volumes.size(); ++i)
            peeks_.push_back(first.volumes[i].look.peeks ? peeks_of(i) : std::vector<int>(views.size()));
    }

    /// Frames are painted in order.
    void paint(int frame, size_t first_row) {
        const MarchedFrame* before = steadies_ ? shaped(frame - 1) : nullptr;
        MarchedFrame& now = *shaped(frame);
        const MarchedFrame* after = steadies_ ? shaped(frame + 1) : nullptr;
        const std::vector<PosedMesh> meshes = meshes_of(now.moment);
        formats::in_parallel(views_.size(), [&](size_t direction) {
            for (size_t i = 0; i < now.moment.volumes.size(); ++i) {
                if (!can_steady(before, now, after, i)) continue;
                hold_flips(before->volumes[direction][i], now.volumes[direction][i], after->volumes[direction][i]);
                if (style_.clean_up) tidy_silhouette(now.volumes[direction][i].shape);
            }
            const glm::ivec2 slot = sheet_.cell_of(sheet_.rows[first_row + direction], frame);
            copy_to(style_.splits ? sheet_.effects : sheet_.image, draw(meshes, now, direction), slot);
            if (style_.splits) copy_to(sheet_.image, draw(meshes, {}, direction), slot);
        });
        for (size_t i = 0; i < now.moment.volumes.size(); ++i) {
            bool& is_seen = seen_[now.moment.volumes[i].volume];
            for (const std::vector<ShapedLayer>& layers : now.volumes) {
                const Canvas& shape = layers[i].shape;
                shape.for_each_place([&](glm::ivec2 place) {
                    is_seen =
                        is_seen || (shape.at(place).drawn() && glm::clamp(place, {0, 0}, style_.size - 1) == place);
                });
            }
        }
        marched_frames_.erase(marched_frames_.begin(), marched_frames_.find(frame));
    }

private:
    struct Loaded {
        int frame = -1;
        VoxelFrame voxels;
        Field field;
    };

    [[nodiscard]] std::vector<PosedMesh> meshes_of(const Moment& moment) const {
        std::vector<PosedMesh> meshes;
        for (const PlacedMesh& placed : moment.meshes) {
            if (placed.visible) meshes.emplace_back(placed, materials_.first_ramp(placed.mesh));
        }
        return meshes;
    }

    /// For each direction. From two frames, at which a walk's arms are at the two ends of their swing.
    std::vector<int> peeks_of(size_t volume) {
        std::vector<std::vector<Holding>> seen(views_.size());
        for (const int frame : {0, action_.frames / 2}) {
            const Moment moment = action_.moment(frame);
            const PlacedVolume& placed = moment.volumes[volume];
            const Loaded& loaded = load(placed);
            const Levels& levels = materials_.volume(placed.volume).levels;
            const std::vector<PosedMesh> meshes = meshes_of(moment);
            formats::in_parallel(views_.size(), [&](size_t direction) {
                const View& view = views_[direction];
                if (facing_of(view) == 0) return;
                const Layer layer = march_layer(loaded.voxels, loaded.field, levels, placed, view, style_);
                seen[direction].push_back({draw_meshes(meshes, view, style_), shape_of(layer, placed, 0)});
            });
        }
        std::vector<int> shifts(views_.size());
        for (size_t direction = 0; direction < views_.size(); ++direction)
            shifts[direction] = peek_shift(seen[direction], facing_of(views_[direction]));
        return shifts;
    }

    const Loaded& load(const PlacedVolume& placed) {
        Loaded& loaded = loaded_[placed.volume];
        if (loaded.frame == placed.frame) return loaded;
        const Volume& volume = *placed.volume;
        const VolumeMaterial& material = materials_.volume(&volume);
        const float pixels = volume.longest_side * material.largest_scale * sheet_.pixels_per_metre;
        const float suited = std::clamp<float>(std::ceil(voxels_a_pixel * pixels - 0.01F), 12, most_chosen_voxels);
        loaded = {};
        loaded.voxels = volume.load(placed.frame, volume.voxels > 0 ? volume.voxels : static_cast<int>(suited));
        loaded.field = make_field(loaded.voxels, material.levels);
        loaded.frame = placed.frame;
        return loaded;
    }

    /// Beyond the ends of an action that does not loop, there is none.
    MarchedFrame* marched(int frame) {
        if (!action_.loops && (frame < 0 || frame >= action_.frames)) return nullptr;
        const auto [entry, fresh] = marched_frames_.try_emplace(frame);
        MarchedFrame& result = entry->second;
        if (!fresh) return &result;
        result.moment = action_.moment((frame + action_.frames) % action_.frames);
        result.volumes.resize(views_.size());
        for (const PlacedVolume& placed : result.moment.volumes) {
            const Loaded& loaded = load(placed);
            const Levels& levels = materials_.volume(placed.volume).levels;
            formats::in_parallel(views_.size(), [&](size_t direction) {
                result.volumes[direction].push_back(
                    {march_layer(loaded.voxels, loaded.field, levels, placed, views_[direction], style_)});
            });
        }
        return &result;
    }

    MarchedFrame* shaped(int frame) {
        if (marched_frames_.contains(frame) && marched_frames_[frame].has_shapes) return &marched_frames_[frame];
        const MarchedFrame* before = steadies_ ? marched(frame - 1) : nullptr;
        MarchedFrame* now = marched(frame);
        if (now == nullptr) return nullptr;
        const MarchedFrame* after = steadies_ ? marched(frame + 1) : nullptr;
        formats::in_parallel(views_.size(), [&](size_t direction) {
            for (size_t i = 0; i < now->moment.volumes.size(); ++i) {
                const PlacedVolume& placed = now->moment.volumes[i];
                Layer layer = now->volumes[direction][i].layer;
                if (can_steady(before, *now, after, i)) {
                    layer = steadied(before->volumes[direction][i].layer, layer, after->volumes[direction][i].layer);
                }
                const VolumeMaterial& material = materials_.volume(placed.volume);
                if (placed.look.licks > 0 && material.ramps.hot)
                    layer = with_licks(std::move(layer), material.levels, placed.look, lick_phase(placed));
                now->volumes[direction][i].shape = shape_of(layer, placed, ~static_cast<uint32_t>(i));
            }
        });
        now->has_shapes = true;
        return now;
    }

    [[nodiscard]] Canvas shape_of(const Layer& layer, const PlacedVolume& placed, uint32_t part) const {
        const VolumeMaterial& material = materials_.volume(placed.volume);
        Canvas shape = shade_layer(layer, material.levels, placed.look, material.ramps, style_.bands, part);
        if (!style_.clean_up) return shape;
        tidy_silhouette(shape);
        // In a small flame, one pixel is the whole core.
        const auto largest_stray = static_cast<size_t>(std::min(layer.span / 12, 8.F));
        if (layer.span >= 16) remove_stray_shades(shape, largest_stray, /*across_ramps=*/true);
        return shape;
    }

    [[nodiscard]] Canvas draw(std::span<const PosedMesh> meshes, const MarchedFrame& frame, size_t direction) const {
        Canvas canvas = draw_meshes(meshes, views_[direction], style_);
        if (style_.clean_up) {
            tidy_silhouette(canvas);
            remove_stray_shades(canvas, style_.size.y < 48 ? 1 : 2, /*across_ramps=*/false);
        }
        for (size_t i = 0; i < frame.moment.volumes.size(); ++i) {
            const PlacedVolume& placed = frame.moment.volumes[i];
            const auto& [layer, shape] = frame.volumes[direction][i];
            if (placed.visible) lay_over(canvas, shape, placed.look.soft_edge, layer.anchor, peeks_[i][direction]);
        }
        const float least_gap = 1.5F + static_cast<float>(style_.size.y) / 48;
        if (style_.inner_lines) draw_inner_lines(canvas, least_gap, style_.clean_up);
        if (style_.outline) draw_outline(canvas);
        for (const PlacedSpray& placed : frame.moment.sprays)
            draw_sparks(canvas, placed, materials_.ramp_of(placed.spray), views_[direction], style_.bands);
        return canvas;
    }

    void copy_to(formats::Image8& image, const Canvas& canvas, glm::ivec2 slot) const {
        canvas.for_each_place([&](glm::ivec2 place) {
            if (!canvas.at(place).drawn()) return;
            const glm::vec<2, size_t> pixel(slot * style_.size + place);
            uint8_t* rgba = &image.rgba[4 * (pixel.y * image.width + pixel.x)];
            std::ranges::copy(materials_.colour_of(canvas.at(place)), rgba);
            rgba[3] = UINT8_MAX;
        });
    }

    const Action& action_;
    const Materials& materials_;
    std::span<const View> views_;
    const Style& style_;
    Sheet& sheet_;
    std::map<const Volume*, bool>& seen_;
    bool steadies_ = false;
    std::vector<std::vector<int>> peeks_;  ///< pixels to the right, by volume and then direction
    std::map<const Volume*, Loaded> loaded_;
    std::map<int, MarchedFrame> marched_frames_;  ///< by frame, counted on past the ends of a loop
};

std::vector<Row> name_rows(std::span<const Action> actions, int directions, const Layout& layout) {
    std::vector<Row> rows;
    std::set<std::string> taken;
    for (const Action& action : actions) {
        std::string name = action.name;
        for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}{}", action.name, number);
        for (int direction = 0; direction < directions; ++direction) {
            rows.push_back({directions > 1 ? fmt::format("{}_{}", name, direction) : name, action.frames,
                            action.frame_seconds, action.loops, layout.first_cells[rows.size()], action.timing});
        }
    }
    return rows;
}

std::vector<Rgb> distinct_colours(std::span<const Ramp> ramps) {
    std::vector<Rgb> colours;
    std::set<Rgb> seen;
    for (const Ramp& ramp : ramps) {
        std::ranges::copy_if(ramp, std::back_inserter(colours), [&](Rgb colour) { return seen.insert(colour).second; });
    }
    return colours;
}

}  // namespace

Sheet draw_sheet(std::span<const Action> actions, const Style& style, const std::function<void(double)>& progress) {
    std::vector<int> frames;
    double all_frames = 0;
    for (const Action& action : actions) {
        frames.push_back(action.frames);
        all_frames += action.frames;
    }
    const Layout layout = lay_out(frames, style);
    const Materials materials(actions, style);
    const std::vector<View> views = frame_views(actions, materials, style);

    Sheet sheet{.frame_size = style.size,
                .pivot = glm::round(glm::clamp(views[0].pivot_pixel, -1e9F, 1e9F)),
                .pixels_per_metre = glm::length(views[0].axes[0]),
                .directions = style.directions,
                .rows = name_rows(actions, style.directions, layout),
                .palette = distinct_colours(materials.ramps())};
    sheet.image.width = static_cast<uint32_t>(layout.grid.x * style.size.x);
    sheet.image.height = static_cast<uint32_t>(layout.grid.y * style.size.y);
    sheet.image.rgba.resize(size_t{4} * sheet.image.width * sheet.image.height);

    if (style.splits) sheet.effects = sheet.image;

    std::map<const Volume*, bool> seen;
    double done = 0;
    for (size_t i = 0; i < actions.size(); ++i) {
        ActionPainter painter(actions[i], materials, views, style, sheet, seen);
        for (int frame = 0; frame < actions[i].frames; ++frame) {
            painter.paint(frame, i * views.size());
            if (progress) progress(++done / all_frames);
        }
    }
    for (const auto& [volume, is_seen] : seen) {
        if (!is_seen) sheet.unseen.push_back(volume->name);
    }
    std::ranges::sort(sheet.unseen);
    for (size_t i = 0; i < sheet.effects.rgba.size(); i += 4) {
        uint8_t* over = &sheet.effects.rgba[i];
        if (std::equal(over, over + 4, &sheet.image.rgba[i])) std::fill_n(over, 4, 0);
    }
    return sheet;
}

}  // namespace brasa::sprite
