#include "sprite/framing.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::sprite {
namespace {

struct Box {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};

    void add(const glm::vec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
};

/// The world's origin where that is near enough, since artists put a character's feet there.
glm::vec3 choose_pivot(const Box& box) {
    if (box.empty()) return {};
    const glm::vec3 centre = (box.low + box.high) / 2.F;
    const glm::vec3 size = box.high - box.low;
    const bool around_axis = glm::length(glm::vec2(centre.x, centre.z)) <= 0.3F * std::max(size.x, size.z);
    const bool near_ground = box.low.y <= 0.25F * size.y && box.low.y >= -0.3F * size.y;
    return {around_axis ? 0 : centre.x, near_ground ? 0 : box.low.y, around_axis ? 0 : centre.z};
}

std::vector<View> views_about(const glm::vec3& pivot, glm::vec2 pivot_pixel, float scale, const Style& style) {
    std::vector<View> views;
    for (int direction = 0; direction < style.directions; ++direction) {
        View& view = views.emplace_back(View::looking(direction, style.directions, style.pitch, scale));
        view.pivot = pivot;
        view.pivot_pixel = pivot_pixel;
    }
    return views;
}

std::vector<View> fixed_views(const Style& style) {
    const auto [target, height] = *style.view;
    const float scale = style.pixels_per_metre > 0 ? style.pixels_per_metre : static_cast<float>(style.size.y) / height;
    const glm::vec2 below(0, target.y * std::cos(glm::radians(style.pitch)) * scale);
    return views_about({target.x, 0, target.z}, glm::vec2(style.size) / 2.F + below, scale, style);
}

void for_each_moment(std::span<const Action> actions, const auto& visit) {
    for (const Action& action : actions) {
        for (int frame = 0; frame < action.frames; ++frame) visit(action.moment(frame));
    }
}

void for_each_spark_end(const PlacedSpray& placed, const auto& visit) {
    for (const Spark& spark : placed.sparks()) {
        for (const float way : {-1.F, 1.F}) visit(placed.position + placed.scale * (spark.head + way * spark.radius));
    }
}

/// Calls `visit` with every point that has to be in the frame.
void for_each_point(std::span<const Action> actions, const Materials& materials, const auto& visit) {
    std::map<const Volume*, std::vector<glm::vec3>> extents;
    const auto visit_moment = [&](const Moment& moment) {
        for (const PlacedMesh& placed : moment.meshes) {
            if (!placed.visible) continue;
            for (const uint32_t vertex : placed.mesh->shown_vertices()) visit(placed.positions[vertex]);
        }
        for (const PlacedVolume& placed : moment.volumes) {
            if (!placed.visible) continue;
            const auto [extent, fresh] = extents.try_emplace(placed.volume);
            if (fresh) extent->second = survey_extent(*placed.volume, materials.volume(placed.volume).levels);
            for (const glm::vec3& point : extent->second) visit(placed.position + placed.axes * point);
        }
    };
    for_each_moment(actions, visit_moment);
    // Sparks fly so far that they would leave few pixels for the gas that throws them.
    if (std::ranges::any_of(extents, [](const auto& extent) { return !extent.second.empty(); })) return;
    for_each_moment(actions, [&](const Moment& moment) {
        for (const PlacedSpray& placed : moment.sprays) for_each_spark_end(placed, visit);
    });
}

}  // namespace

std::vector<View> frame_views(std::span<const Action> actions, const Materials& materials, const Style& style) {
    if (style.view) return fixed_views(style);
    std::vector<Box> seen(static_cast<size_t>(style.directions));
    const std::vector<View> unit_views = views_about({}, {}, 1, style);
    Box world;
    for_each_point(actions, materials, [&](const glm::vec3& point) {
        world.add(point);
        for (size_t i = 0; i < seen.size(); ++i) seen[i].add(unit_views[i].axes * point);
    });
    const glm::vec3 pivot = choose_pivot(world);
    Box all;
    for (size_t i = 0; i < seen.size() && !world.empty(); ++i) {
        for (const glm::vec3& corner : {seen[i].low, seen[i].high}) all.add(corner - unit_views[i].axes * pivot);
    }
    if (all.empty()) all = {{-1, -1, 0}, {1, 1, 0}};

    constexpr float margins = 3;  // for the outline on both sides, and for moving the pivot to a pixel's corner
    const glm::vec2 room = glm::max(glm::vec2(style.size) - margins, 1.F);
    const glm::vec2 fits = room / glm::max(glm::vec2(all.high - all.low), 1e-9F);
    const float scale = style.pixels_per_metre > 0 ? style.pixels_per_metre : std::min(fits.x, fits.y);
    const glm::vec2 pivot_pixel = glm::round(glm::vec2(style.size) / 2.F - glm::vec2(all.low + all.high) / 2.F * scale);
    return views_about(pivot, pivot_pixel, scale, style);
}

}  // namespace brasa::sprite
