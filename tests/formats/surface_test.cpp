// A liquid's mesh, where its surface is as ragged as it can be.
#include <gmock/gmock.h>

#include <glm/gtc/packing.hpp>
#include <map>
#include <random>

#include "formats/vdb/level_set.hpp"

namespace brasa::formats {
namespace {

/// Lone voxels and small clumps, some of which barely reach the surface's level.
voxels::VoxelFrame spray(uint32_t seed) {
    constexpr glm::ivec3 size(24);
    const size_t count = voxels::voxel_count(size);
    voxels::Block box{
        .size = size, .velocity = std::vector<voxels::Texel>(count), .cells = std::vector<uint8_t>(count, 63)};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> share;
    for (size_t i = 0; i < count; ++i) {
        const float fullness = share(random) < 0.04F ? 0.5F + 0.3F * share(random) : 0;
        box.scalars.push_back(glm::packHalf4x16({0, fullness, fullness, 0}));
    }
    return {.blocks = {box}};
}

bool is_closed(const SurfaceMesh& mesh) {
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    const std::vector<uint32_t> corners = mesh.triangles();
    for (size_t i = 0; i < corners.size(); ++i) {
        const uint32_t from = corners[i], to = corners[i / 3 * 3 + (i + 1) % 3];
        edges[{std::min(from, to), std::max(from, to)}] += from < to ? 1 : -1;
    }
    return std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; });
}

TEST(Surface, NoEdgeOfADropReachesBeyondTheNextVoxel) {
    for (const uint32_t seed : {1, 2, 3}) {
        const SurfaceMesh mesh = surface_mesh(spray(seed), {});
        ASSERT_GT(mesh.indices.size(), 4000U);
        EXPECT_TRUE(is_closed(mesh));
        for (size_t i = 0; i < mesh.indices.size(); ++i) {
            const glm::vec3 from = mesh.vertices[mesh.indices[i]].position;
            ASSERT_LT(glm::distance(from, mesh.vertices[mesh.indices[i / 4 * 4 + (i + 1) % 4]].position), 2.5F) << seed;
        }
    }
}

TEST(Surface, MoreDropsThanTrianglesStillKeepToTheLimit) {
    const SurfaceMesh mesh = surface_mesh(spray(4), {.triangles = 100});
    EXPECT_LE(mesh.indices.size(), 300U);
    EXPECT_GT(mesh.indices.size(), 0U);
    EXPECT_TRUE(is_closed(mesh));
    for (const SurfaceVertex& vertex : mesh.vertices) ASSERT_LT(glm::distance(vertex.position, glm::vec3(12)), 24);
}

}  // namespace
}  // namespace brasa::formats
