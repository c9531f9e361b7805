#include "burning/surface.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"

namespace brasa::burning {
namespace {

using glm::dvec2, glm::dvec3;
using Triangle = std::array<dvec3, 3>;

// A cell is as small as all three of these allow.
constexpr double cells_on_surface = 4096, cells_in_box = 65536, cells_along_box = 256;

dvec3 area_normal(const Triangle& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0;
}

/// Radii and heights, from the bottom up.
std::vector<dvec2> profile_of(const grid::Outline& round) {
    const double radius = round.radius, height = round.kind == BRASA_SHAPE_SPHERE ? 0 : round.height;
    if (round.kind == BRASA_SHAPE_CONE) return {{0, 0}, {radius, height}, {0, height}};
    constexpr int pieces = 16;
    std::vector<dvec2> profile;
    for (const int end : {0, 1}) {
        for (int i = 0; i <= pieces; ++i) {
            const double angle = glm::half_pi<double>() * (end + static_cast<double>(i) / pieces);
            profile.emplace_back(radius * std::sin(angle), height * (end - 0.5) - radius * std::cos(angle));
        }
    }
    return profile;
}

std::vector<Triangle> triangles_of(const grid::Outline& outline) {
    std::vector<Triangle> triangles;
    const auto add_quad = [&](dvec3 a, dvec3 b, dvec3 c, dvec3 d) {
        triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}});
    };
    if (outline.mesh != nullptr) {
        for (uint32_t i = 0; i < outline.mesh->triangle_count(); ++i) {
            const glm::dmat3 corners(outline.mesh->triangle(i));
            triangles.push_back({corners[0], corners[1], corners[2]});
        }
    } else if (outline.kind == BRASA_SHAPE_BOX || outline.kind == BRASA_SHAPE_PLANE) {
        const bool is_plane = outline.kind == BRASA_SHAPE_PLANE;
        const glm::dmat3 half(outline.size.x / 2, 0, 0, 0, is_plane ? 0 : outline.size.y / 2, 0, 0, 0,
                              outline.size.z / 2);
        for (int face = 0; face < 6; ++face) {
            const double way = face % 2 == 0 ? -1 : 1;
            const dvec3 centre = way * half[face / 2], u = way * half[(face / 2 + 1) % 3], v = half[(face / 2 + 2) % 3];
            if (!is_plane || face == 3) add_quad(centre - u - v, centre + u - v, centre + u + v, centre - u + v);
        }
    } else {
        constexpr int sides = 64;
        const std::vector<dvec2> profile = profile_of(outline);
        const auto point = [&](size_t ring, int side) {
            const double angle = glm::two_pi<double>() * side / sides;
            return dvec3(profile[ring].x * std::sin(angle), profile[ring].y, profile[ring].x * std::cos(angle));
        };
        for (size_t ring = 0; ring + 1 < profile.size(); ++ring) {
            for (int side = 0; side < sides; ++side)
                add_quad(point(ring, side), point(ring, side + 1), point(ring + 1, side + 1), point(ring + 1, side));
        }
    }
    std::erase_if(triangles, [](const Triangle& corners) { return glm::length(area_normal(corners)) == 0; });
    return triangles;
}

/// With a layer of cells to spare on each side.
Lattice lattice_around(std::span<const Triangle> triangles, double area) {
    dvec3 low(INFINITY), high(-INFINITY);
    for (const Triangle& corners : triangles) {
        for (const dvec3& corner : corners) {
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
    }
    const dvec3 sides = high - low;
    const double cell =
        std::max({std::sqrt(area / cells_on_surface), std::cbrt(sides.x * sides.y * sides.z / cells_in_box),
                  std::max({sides.x, sides.y, sides.z}) / cells_along_box});
    const ivec3 size = ivec3(sides / cell) + 3;
    return {.low = (low + high - dvec3(size) * cell) / 2.0, .cell = static_cast<float>(cell), .size = size};
}

ivec3 cell_at(const Lattice& lattice, vec3 place) {
    return glm::clamp(ivec3((place - lattice.low) / lattice.cell), ivec3(1), lattice.size - 2);
}

size_t index_of(const Lattice& lattice, ivec3 cell) {
    return (static_cast<size_t>(cell.z) * lattice.size.y + cell.y) * lattice.size.x + cell.x;
}

/// Calls `visit(place, share of the area)` for points that are at most `spacing` apart.
void for_each_sample(Triangle corners, double spacing, const auto& visit) {
    // The shortest side becomes the base, so that a sliver takes few.
    const auto side = [&](size_t from) { return glm::distance(corners[from], corners[(from + 1) % 3]); };
    while (side(0) > std::min(side(1), side(2))) std::ranges::rotate(corners, corners.begin() + 1);
    const int columns = static_cast<int>(side(0) / spacing) + 1,
              rows = static_cast<int>(std::max(side(1), side(2)) / spacing) + 1;
    for (int row = 0; row < rows; ++row) {
        const double up = (row + 0.5) / rows;
        for (int column = 0; column < columns; ++column)
            visit(glm::mix(glm::mix(corners[0], corners[1], (column + 0.5) / columns), corners[2], up),
                  2 * (1 - up) / columns / rows);
    }
}

/// A patch is what lies in one cell and faces mostly one of the six ways.
std::vector<Patch> find_patches(std::span<const Triangle> triangles, const Lattice& lattice, double area) {
    struct Sums {
        dvec3 place{0}, normal{0};
        double area = 0;
    };
    std::map<size_t, Sums> parts;
    for (const Triangle& corners : triangles) {
        const dvec3 normal = area_normal(corners), size = glm::abs(normal);
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : 1 + static_cast<int>(size.z > size.y);
        const size_t way = 2 * axis + (normal[axis] > 0 ? 1 : 0);
        for_each_sample(corners, lattice.cell / 2, [&](const dvec3& place, double share) {
            Sums& sums = parts[6 * index_of(lattice, cell_at(lattice, place)) + way];
            sums.place += share * glm::length(normal) * place;
            sums.normal += share * normal;
            sums.area += share * glm::length(normal);
        });
    }
    std::vector<Patch> patches;
    patches.reserve(parts.size());
    for (const auto& [key, sums] : parts)
        patches.push_back(
            {sums.place / sums.area, static_cast<uint>(sums.area / area * WHOLE_SURFACE), glm::normalize(sums.normal)});
    return patches;
}

/// Cells beside a patch are offered it directly. Sweeps then pass each cell's patch on to its neighbours.
std::vector<uint32_t> find_nearest(const Lattice& lattice, std::span<const Patch> patches) {
    const size_t count = index_of(lattice, {0, 0, lattice.size.z});
    std::vector<uint32_t> nearest(count);
    std::vector<float> distances(count, INFINITY);
    const auto offer = [&](ivec3 cell, uint32_t patch) {
        // Measured from a little in front, so that a cell gets the face that looks at it.
        const vec3 front = patches[patch].position + 0.25F * lattice.cell * patches[patch].normal;
        const float distance = glm::distance(lattice.low + (vec3(cell) + 0.5F) * lattice.cell, front);
        const size_t index = index_of(lattice, cell);
        if (distance >= distances[index]) return;
        distances[index] = distance;
        nearest[index] = patch;
    };
    for (uint32_t patch = 0; patch < patches.size(); ++patch) {
        for (int i = 0; i < 27; ++i)
            offer(cell_at(lattice, patches[patch].position) + ivec3(i % 3, i / 3 % 3, i / 9) - 1, patch);
    }
    for (const int way : {1, -1, 1, -1}) {
        for (size_t i = 0; i < count; ++i) {
            const auto index = static_cast<int>(way > 0 ? i : count - 1 - i);
            const ivec3 cell(index % lattice.size.x, index / lattice.size.x % lattice.size.y,
                             index / lattice.size.x / lattice.size.y);
            for (int axis = 0; axis < 3; ++axis) {
                ivec3 next = cell;
                next[axis] = std::clamp(cell[axis] + way, 0, lattice.size[axis] - 1);
                offer(next, nearest[static_cast<size_t>(index)]);
            }
        }
    }
    return nearest;
}

}  // namespace

Surface cut_up(const grid::Outline& outline) {
    const std::vector<Triangle> triangles = triangles_of(outline);
    double area = 0;
    for (const Triangle& corners : triangles) area += glm::length(area_normal(corners));
    if (area < 1e-12) fail(BRASA_ERROR_ARGUMENT, "fuel needs a surface to burn on, and the collider has no area");
    Surface surface{.lattice = lattice_around(triangles, area)};
    surface.patches = find_patches(triangles, surface.lattice, area);
    surface.lattice.patch_count = static_cast<uint>(surface.patches.size());
    surface.nearest = find_nearest(surface.lattice, surface.patches);
    for (const Patch& patch : surface.patches) surface.area += patch.area;
    return surface;
}

}  // namespace brasa::burning
