#include "formats/vdb/level_set.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/error.hpp"
#include "formats/frame_name.hpp"
#include "os/atomic_file.hpp"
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

struct QuadMesh {
    std::vector<vec3> positions, normals;
    std::vector<std::array<uint32_t, 4>> quads;
};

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
QuadMesh mesh_of(const LevelSet& field) {
    QuadMesh mesh;
    std::vector<uint32_t> vertex_at(field.values.size());
    for_each_voxel(ivec3(1), field.size - 1, [&](const ivec3& voxel) {
        vec3 position;
        vec3 normal;
        if (std::abs(field.at(voxel)) > 2 || !place_vertex(field, voxel, position, normal)) return;
        vertex_at[field.index(voxel)] = static_cast<uint32_t>(mesh.positions.size());
        mesh.positions.push_back(position);
        mesh.normals.push_back(normal);
    });
    for_each_voxel(ivec3(1), field.size - 1, [&](const ivec3& voxel) {
        const bool inside = field.at(voxel) < 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (inside == (field.at(voxel + unit(axis)) < 0)) continue;
            const ivec3 u = unit((axis + (inside ? 1 : 2)) % 3);
            const ivec3 v = unit((axis + (inside ? 2 : 1)) % 3);
            const auto corner = [&](ivec3 back) { return vertex_at[field.index(voxel - back)]; };
            mesh.quads.push_back({corner(ivec3(0)), corner(u), corner(u + v), corner(v)});
        }
    });
    return mesh;
}

std::string obj_text(const QuadMesh& mesh) {
    std::string text = "# Brasa\n";
    for (const vec3 at : mesh.positions) text += fmt::format("v {} {} {}\n", at.x, at.y, at.z);
    for (const vec3 way : mesh.normals) text += fmt::format("vn {:.4f} {:.4f} {:.4f}\n", way.x, way.y, way.z);
    for (const auto& [a, b, c, d] : mesh.quads)
        text += fmt::format("f {0}//{0} {1}//{1} {2}//{2} {3}//{3}\n", a + 1, b + 1, c + 1, d + 1);
    return text;
}

std::string ply_bytes(const QuadMesh& mesh) {
    static_assert(std::endian::native == std::endian::little);
    std::string bytes =
        fmt::format("ply\nformat binary_little_endian 1.0\ncomment Brasa\nelement vertex {}\n", mesh.positions.size());
    for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) bytes += fmt::format("property float {}\n", name);
    bytes += fmt::format("element face {}\nproperty list uchar uint vertex_indices\nend_header\n", mesh.quads.size());
    const auto append = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        append(mesh.positions[i]);
        append(mesh.normals[i]);
    }
    for (const auto& quad : mesh.quads) {
        append(uint8_t{4});
        append(quad);
    }
    return bytes;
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

void write_surface_mesh(const std::filesystem::path& path, const voxels::VoxelFrame& liquid,
                        const VdbOptions& options) {
    QuadMesh mesh = mesh_of(find_level_set(liquid));
    const auto turned = [&](vec3 v) { return options.up == UpAxis::z ? vec3(v.x, -v.z, v.y) : v; };
    for (vec3& at : mesh.positions)
        at = turned(vec3(liquid.origin) + (at + (0.5F - LevelSet::band)) * liquid.voxel_size) *
             static_cast<float>(options.scale);
    for (vec3& way : mesh.normals) way = turned(way);
    os::write_file(path, extension_of(path) == ".obj" ? obj_text(mesh) : ply_bytes(mesh));
}

}  // namespace brasa::formats
