#include "formats/vdb/level_set.hpp"

#include <algorithm>
#include <array>

#include "voxels/frame.hpp"

namespace brasa::formats {
namespace {

using glm::ivec3, glm::vec3;
using voxels::for_each_voxel, voxels::voxel_index;

ivec3 unit(int axis) {
    return {axis == 0, axis == 1, axis == 2};
}

vec3 slope_at(const LevelSet& field, ivec3 voxel) {
    vec3 slope;
    for (int axis = 0; axis < 3; ++axis)
        slope[axis] = (field.at(voxel + unit(axis)) - field.at(voxel - unit(axis))) / 2;
    return slope;
}

/// Negative inside, and roughly in voxels near the surface.
LevelSet rough_levels(const voxels::Block& box) {
    constexpr float voxels_per_fullness = 2.5F;
    LevelSet rough{box.size + 2 * LevelSet::band, {}};
    rough.values.resize(voxels::voxel_count(rough.size));
    for_each_voxel(ivec3(0), rough.size, [&](const ivec3& padded) {
        const ivec3 voxel = padded - LevelSet::band;
        const size_t nearest = voxel_index(glm::clamp(voxel, ivec3(0), box.size - 1), box.size);
        const vec3 beyond = glm::max(-0.5F - vec3(voxel), vec3(voxel - box.size) + 0.5F);
        const float level = (0.5F - voxels::unpack(box.scalars[nearest])[voxels::smoke]) * voxels_per_fullness;
        const float solid = box.cells[nearest] == 0 ? 0.5F : -INFINITY;
        rough.values[rough.index(padded)] = std::max({level, solid, beyond.x, beyond.y, beyond.z});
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

/// The mean of where the surface cuts the edges between eight voxels; false if it cuts none.
bool place_vertex(const LevelSet& field, ivec3 low, vec3& position, vec3& normal) {
    float cuts = 0;
    position = normal = vec3(0);
    for (int edge = 0; edge < 12; ++edge) {
        const int axis = edge / 4;
        const ivec3 from = low + (edge & 1) * unit((axis + 1) % 3) + (edge >> 1 & 1) * unit((axis + 2) % 3);
        const float a = field.at(from);
        const float b = field.at(from + unit(axis));
        if ((a < 0) == (b < 0)) continue;
        position += vec3(from) + a / (a - b) * vec3(unit(axis));
        normal += glm::mix(slope_at(field, from), slope_at(field, from + unit(axis)), a / (a - b));
        ++cuts;
    }
    position /= std::max(cuts, 1.0F);
    normal = glm::length(normal) > 0 ? glm::normalize(normal) : vec3(0, 1, 0);
    return cuts > 0;
}

/// Surface nets (Gibson 1998): a vertex among each eight voxels that the surface parts, and a quad around each cut
/// edge.
SurfaceMesh mesh_of(const LevelSet& field) {
    SurfaceMesh mesh{.face_corners = 4};
    std::vector<uint32_t> vertex_at(field.values.size());
    for_each_voxel(ivec3(1), field.size - 1, [&](const ivec3& voxel) {
        vec3 position;
        vec3 normal;
        if (std::abs(field.at(voxel)) >= LevelSet::band || !place_vertex(field, voxel, position, normal)) return;
        vertex_at[field.index(voxel)] = static_cast<uint32_t>(mesh.vertices.size());
        mesh.vertices.push_back({position, normal});
    });
    for_each_voxel(ivec3(1), field.size - 1, [&](const ivec3& voxel) {
        const bool inside = field.at(voxel) < 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (inside == (field.at(voxel + unit(axis)) < 0)) continue;
            const ivec3 u = unit((axis + (inside ? 1 : 2)) % 3);
            const ivec3 v = unit((axis + (inside ? 2 : 1)) % 3);
            const auto corner = [&](ivec3 back) { return vertex_at[field.index(voxel - back)]; };
            mesh.indices.insert(mesh.indices.end(), {corner(ivec3(0)), corner(u), corner(u + v), corner(v)});
        }
    });
    return mesh;
}

/// Blends the voxels around it by how full they are, since the air's velocity and foam mean nothing.
void sample_liquid(const voxels::Block& box, vec3 place, SurfaceVertex& vertex) {
    const auto index_of = [&](ivec3 voxel) { return voxel_index(glm::clamp(voxel, ivec3(0), box.size - 1), box.size); };
    const vec3 low = glm::floor(place);
    float weights = 0;
    for_each_voxel(ivec3(0), ivec3(2), [&](const ivec3& corner) {
        const ivec3 voxel = glm::clamp(ivec3(low) + corner, ivec3(0), box.size - 1);
        const glm::vec4 scalars = voxels::unpack(box.scalars[index_of(voxel)]);
        const vec3 shares = 1.0F - glm::abs(place - low - vec3(corner));
        const float weight = shares.x * shares.y * shares.z * (scalars[voxels::fuel] + 1e-4F);
        for (int axis = 0; axis < 3; ++axis) {
            for (const ivec3 face : {voxel, voxel + unit(axis)})
                vertex.velocity[axis] += weight / 2 * voxels::unpack(box.velocity[index_of(face)])[axis];
        }
        vertex.foam += weight * scalars[voxels::flame];
        weights += weight;
    });
    vertex.velocity /= weights;
    vertex.foam /= weights;
}

}  // namespace

size_t LevelSet::index(ivec3 voxel) const {
    return voxel_index(voxel, size);
}

float LevelSet::at(ivec3 voxel) const {
    return values[index(glm::clamp(voxel, ivec3(0), size - 1))];
}

LevelSet find_level_set(const voxels::VoxelFrame& liquid) {
    const LevelSet rough = rough_levels(liquid.blocks.at(0));
    LevelSet field = rough;
    for_each_voxel(ivec3(0), field.size,
                   [&](const ivec3& voxel) { field.values[field.index(voxel)] = distance_to_crossing(rough, voxel); });
    for (int pass = 0; pass < LevelSet::band; ++pass) {
        const LevelSet before = field;
        for_each_voxel(ivec3(0), field.size, [&](const ivec3& voxel) {
            float& own = field.values[field.index(voxel)];
            if (own > 1) own = std::min(own, distance_from_neighbours(before, voxel));
        });
    }
    // A voxel on the very surface keeps its side, also as a half float.
    constexpr float least = 1e-3F;
    for (size_t i = 0; i < field.values.size(); ++i)
        field.values[i] = std::max(field.values[i], least) * (rough.values[i] < 0 ? -1.0F : 1.0F);
    return field;
}

SurfaceMesh surface_mesh(const voxels::VoxelFrame& liquid, const VdbOptions& options) {
    SurfaceMesh mesh = mesh_of(find_level_set(liquid));
    const auto turned = [&](vec3 v) { return options.up == UpAxis::z ? vec3(v.x, -v.z, v.y) : v; };
    const auto scale = static_cast<float>(options.scale);
    for (SurfaceVertex& vertex : mesh.vertices) {
        const vec3 place = vertex.position - vec3(LevelSet::band);
        sample_liquid(liquid.blocks.at(0), place, vertex);
        vertex.position = turned(vec3(liquid.origin) + (place + 0.5F) * liquid.voxel_size) * scale;
        vertex.normal = turned(vertex.normal);
        vertex.velocity = turned(vertex.velocity) * scale;
    }
    return options.triangles ? simplify(mesh, static_cast<size_t>(*options.triangles)) : mesh;
}

}  // namespace brasa::formats
