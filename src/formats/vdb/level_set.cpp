#include "formats/vdb/level_set.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "voxels/tiles.hpp"

namespace brasa::formats {
namespace {

using glm::ivec3, glm::vec3;
using voxels::brick_side, voxels::for_each_voxel, voxels::voxel_index;

ivec3 unit(int axis) {
    return {axis == 0, axis == 1, axis == 2};
}

vec3 slope_at(const LevelSet& field, ivec3 voxel) {
    vec3 slope;
    for (int axis = 0; axis < 3; ++axis)
        slope[axis] = (field.at(voxel + unit(axis)) - field.at(voxel - unit(axis))) / 2;
    return slope;
}

/// A simulation's voxels, whether in one block or in bricks.
class Liquid {
public:
    struct Voxel {
        glm::vec4 scalars{0};
        vec3 velocity{0};
        bool is_solid = false;
    };

    explicit Liquid(const voxels::VoxelFrame& frame)
        : domain_(frame.domain), bricks_(voxels::find_tiles(frame.blocks, brick_side)) {
        if (domain_.empty() && !frame.blocks.empty())
            domain_ = {frame.blocks[0].first, frame.blocks[0].first + frame.blocks[0].size};
    }

    /// The nearest in the box. Where there is no brick, it is dry.
    [[nodiscard]] Voxel at(ivec3 voxel) const {
        voxel = glm::clamp(voxel, domain_.first, domain_.end - 1);
        const int brick = voxels::find_tile(bricks_, voxel & ~(brick_side - 1));
        if (brick < 0) return {};
        const voxels::Block& block = *bricks_[static_cast<size_t>(brick)].blocks.front();
        const size_t index = voxel_index(voxel - block.first, block.size);
        return {voxels::unpack(block.scalars[index]), voxels::unpack(block.velocity[index]), block.cells[index] == 0};
    }

    /// In voxels; negative inside.
    [[nodiscard]] float distance_to_box(ivec3 voxel) const {
        const vec3 beyond = glm::max(vec3(domain_.first - voxel) - 0.5F, vec3(voxel - domain_.end) + 0.5F);
        return std::max({beyond.x, beyond.y, beyond.z});
    }

    /// The bricks that the band around its surface may reach, or that it fills.
    [[nodiscard]] std::vector<ivec3> wet_bricks() const {
        std::set<ivec3, decltype(&voxels::comes_before)> wet(voxels::comes_before);
        for (const voxels::Tile& brick : bricks_) {
            voxels::Box inside;
            voxels::for_each_held(brick, brick.used, 1, [&](const voxels::Block& block, size_t index, ivec3 voxel) {
                if (voxels::channel_of(block.scalars[index], voxels::smoke) >= 0.5F) inside.add({voxel, voxel + 1});
            });
            if (inside.empty()) continue;
            constexpr int reach = LevelSet::band + 2;
            for_each_voxel((brick.used.first + inside.first - reach) >> 4,
                           ((brick.used.first + inside.end + reach) >> 4) + 1,
                           [&](const ivec3& place) { wet.insert(place * brick_side); });
        }
        return {wet.begin(), wet.end()};
    }

private:
    voxels::Box domain_;
    std::vector<voxels::Tile> bricks_;
};

/// Negative inside, and roughly in voxels near the surface.
LevelSet rough_levels(const Liquid& liquid) {
    // The field levels off on each side, which would leave a step on a slope at each layer of voxels.
    const auto straightened = [](float fullness) {
        return 1.1F * std::asin(std::clamp(1 - 2 * fullness, -1.0F, 1.0F));
    };
    LevelSet rough(liquid.wet_bricks());
    rough.for_each([&](const ivec3& voxel, float& level) {
        const Liquid::Voxel own = liquid.at(voxel);
        level = std::max(
            {straightened(own.scalars[voxels::smoke]), own.is_solid ? 0.5F : -INFINITY, liquid.distance_to_box(voxel)});
    });
    return rough;
}

/// From where the level changes sign along each axis; `band` if it does along none.
float distance_to_crossing(const LevelSet& rough, ivec3 voxel) {
    const float own = rough.at(voxel);
    bool crosses = false;
    vec3 slope = glm::abs(slope_at(rough, voxel));
    for (int face = 0; face < 6; ++face) {
        const float other = rough.at(voxel + unit(face / 2) * (face % 2 * 2 - 1));
        if ((other < 0) == (own < 0)) continue;
        crosses = true;
        slope[face / 2] = std::max(slope[face / 2], std::abs(own - other));
    }
    return crosses ? std::abs(own) / glm::length(slope) : LevelSet::band;
}

/// The upwind solution of the eikonal equation (Zhao 2005).
float distance_from_neighbours(const LevelSet& field, ivec3 voxel) {
    std::array<float, 3> near{};
    for (int axis = 0; axis < 3; ++axis)
        near[static_cast<size_t>(axis)] = std::min(field.at(voxel + unit(axis)), field.at(voxel - unit(axis)));
    std::ranges::sort(near);
    float distance = INFINITY;
    float total = 0;
    float squares = 0;
    float count = 0;
    for (const float value : near) {
        if (value >= distance) break;
        total += value;
        squares += value * value;
        ++count;
        distance = (total + std::sqrt(std::max(total * total - count * (squares - 1), 0.0F))) / count;
    }
    return distance;
}

/// The mean of where the surface cuts the edges between eight voxels; false if it cuts none. That mean lies inside a
/// bulge, so it is moved out toward the tangent planes at the cuts, and drops keep their volume.
bool place_vertex(const LevelSet& field, ivec3 low, vec3& position, vec3& normal) {
    float cuts = 0, plane_offsets = 0;
    position = normal = vec3(0);
    for (int edge = 0; edge < 12; ++edge) {
        const int axis = edge / 4;
        const ivec3 from = low + (edge & 1) * unit((axis + 1) % 3) + (edge >> 1 & 1) * unit((axis + 2) % 3);
        const float a = field.at(from);
        const float b = field.at(from + unit(axis));
        if ((a < 0) == (b < 0)) continue;
        const vec3 cut = vec3(from - low) + a / (a - b) * vec3(unit(axis));
        const vec3 slope = glm::mix(slope_at(field, from), slope_at(field, from + unit(axis)), a / (a - b));
        position += cut;
        normal += slope;
        plane_offsets += glm::dot(slope, cut);
        ++cuts;
    }
    if (cuts == 0) return false;
    position /= cuts;
    const float sag = (plane_offsets - glm::dot(normal, position)) / cuts;
    normal = glm::length(normal) > 0 ? glm::normalize(normal) : vec3(0, 1, 0);
    position = vec3(low) + glm::clamp(position + sag * normal, 0.0F, 1.0F);
    return true;
}

/// Surface nets (Gibson 1998): a vertex among each eight voxels that the surface parts, and a quad around each cut
/// edge.
SurfaceMesh mesh_of(const LevelSet& field) {
    SurfaceMesh mesh{.face_corners = 4};
    const auto hash = [](const ivec3& v) {
        return size_t{73856093} * v.x ^ size_t { 19349663 } * v.y ^ size_t { 83492791 } * v.z;
    };
    std::unordered_map<ivec3, uint32_t, decltype(hash)> vertex_at;
    field.for_each([&](const ivec3& voxel, float level) {
        vec3 position;
        vec3 normal;
        if (std::abs(level) >= LevelSet::band || !place_vertex(field, voxel, position, normal)) return;
        vertex_at[voxel] = static_cast<uint32_t>(mesh.vertices.size());
        mesh.vertices.push_back({position, normal});
    });
    field.for_each([&](const ivec3& voxel, float level) {
        const bool inside = level < 0;
        for (int axis = 0; axis < 3 && std::abs(level) < LevelSet::band; ++axis) {
            if (inside == (field.at(voxel + unit(axis)) < 0)) continue;
            const ivec3 u = unit((axis + (inside ? 1 : 2)) % 3);
            const ivec3 v = unit((axis + (inside ? 2 : 1)) % 3);
            const auto corner = [&](ivec3 back) { return vertex_at.at(voxel - back); };
            mesh.indices.insert(mesh.indices.end(), {corner(ivec3(0)), corner(u), corner(u + v), corner(v)});
        }
    });
    return mesh;
}

/// Blends the voxels around it by how full they are, since the air's velocity and foam mean nothing.
void sample_liquid(const Liquid& liquid, vec3 place, SurfaceVertex& vertex) {
    const vec3 low = glm::floor(place);
    float weights = 0;
    for_each_voxel(ivec3(0), ivec3(2), [&](const ivec3& corner) {
        const ivec3 voxel = ivec3(low) + corner;
        const Liquid::Voxel own = liquid.at(voxel);
        const vec3 shares = 1.0F - glm::abs(place - low - vec3(corner));
        const float weight = shares.x * shares.y * shares.z * (own.scalars[voxels::fuel] + 1e-4F);
        for (int axis = 0; axis < 3; ++axis)
            vertex.velocity[axis] += weight / 2 * (own.velocity[axis] + liquid.at(voxel + unit(axis)).velocity[axis]);
        vertex.foam += weight * own.scalars[voxels::flame];
        weights += weight;
    });
    vertex.velocity /= weights;
    vertex.foam /= weights;
}

}  // namespace

LevelSet::LevelSet(const std::vector<ivec3>& firsts)
    : levels_(firsts.size() * voxels::voxel_count(ivec3(brick_side)), band) {
    for (const ivec3& first : firsts) bricks_.push_back({.first = first});
}

float LevelSet::at(ivec3 voxel) const {
    const ivec3 first = voxel & ~(brick_side - 1);
    if (latest_ < 0 || bricks_[static_cast<size_t>(latest_)].first != first)
        latest_ = voxels::find_tile(bricks_, first);
    return latest_ < 0 ? band
                       : levels_[voxel_index(voxel - first + ivec3(0, 0, brick_side * latest_), ivec3(brick_side))];
}

LevelSet find_level_set(const voxels::VoxelFrame& liquid) {
    const LevelSet rough = rough_levels(Liquid(liquid));
    LevelSet field = rough;
    field.for_each([&](const ivec3& voxel, float& level) { level = distance_to_crossing(rough, voxel); });
    for (int pass = 0; pass < LevelSet::band; ++pass) {
        const LevelSet before = field;
        field.for_each([&](const ivec3& voxel, float& level) {
            if (level > 1) level = std::min(level, distance_from_neighbours(before, voxel));
        });
    }
    // A voxel on the very surface keeps its side, also as a half float.
    constexpr float least = 1e-3F;
    field.for_each([&](const ivec3& voxel, float& level) {
        level = std::max(level, least) * (rough.at(voxel) < 0 ? -1.0F : 1.0F);
    });
    return field;
}

SurfaceMesh surface_mesh(const voxels::VoxelFrame& liquid, const VdbOptions& options) {
    SurfaceMesh mesh = mesh_of(find_level_set(liquid));
    const auto turned = [&](vec3 v) { return options.up == UpAxis::z ? vec3(v.x, -v.z, v.y) : v; };
    const auto scale = static_cast<float>(options.scale);
    const Liquid sampled(liquid);
    for (SurfaceVertex& vertex : mesh.vertices) {
        const vec3 place = vertex.position;
        sample_liquid(sampled, place, vertex);
        vertex.position = turned(vec3(liquid.origin) + (place + 0.5F) * liquid.voxel_size) * scale;
        vertex.normal = turned(vertex.normal);
        vertex.velocity = turned(vertex.velocity) * scale;
    }
    return options.triangles ? simplify(mesh, static_cast<size_t>(*options.triangles)) : mesh;
}

}  // namespace brasa::formats
