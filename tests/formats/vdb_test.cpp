#include "formats/vdb/vdb.hpp"

#include <gmock/gmock.h>

#include <random>

#include <functional>

#include "brasa/brasa.h"
#include "formats/vdb/vdb_writer.hpp"
#include "support/files.hpp"
#include "support/size_limit.hpp"
#include "support/vdb_reader.hpp"
#include "voxels/frame.hpp"

namespace brasa::formats {
namespace {

using glm::dvec3;
using glm::ivec3;
using testing::HasSubstr;
using voxels::for_each_voxel;

constexpr dvec3 origin(-1, 0.5, 2);
constexpr double voxel_size = 0.25;

// Both fields are linear in world space, with a different slope on each axis, and exact in half floats.
dvec3 flow_at(const dvec3& p) {
    return {p.x + 2 * p.y - p.z, 2 * p.y - p.x + 3, 3 * p.z + p.x - 2 * p.y};
}

double smoke_at(const dvec3& p) {
    return 16 + p.x + 2 * p.y + 4 * p.z;
}

dvec3 face_centre(dvec3 voxel_centre, int axis) {
    voxel_centre[axis] -= voxel_size / 2;
    return voxel_centre;
}

voxels::Block make_block(const ivec3& first, const ivec3& end, int detail, uint8_t cell = 127) {
    voxels::Block block{.first = first, .size = end - first};
    for_each_voxel(first, end, [&](const ivec3& voxel) {
        glm::vec4 velocity(0);
        for (int axis = 0; axis < 3; ++axis) {
            velocity[axis] =
                static_cast<float>(flow_at(face_centre(origin + (dvec3(voxel) + 0.5) * voxel_size, axis))[axis]);
        }
        block.velocity.push_back(glm::packHalf4x16(velocity));
        block.cells.push_back(cell);
    });
    for_each_voxel(first * detail, end * detail, [&](const ivec3& voxel) {
        const double smoke = smoke_at(origin + (dvec3(voxel) + 0.5) * (voxel_size / detail));
        block.scalars.push_back(glm::packHalf4x16({1.5F, 0.25F, smoke, 0.75F}));
    });
    return block;
}

/// Three blocks that straddle zero and fit no leaf, together from (-3, -2, -5) to (10, 9, 4).
voxels::VoxelFrame make_gas(int detail) {
    return {origin,
            voxel_size,
            detail,
            {make_block({-3, -2, -5}, {10, 9, -1}, detail), make_block({-3, -2, -1}, {5, 9, 4}, detail),
             make_block({5, -2, -1}, {10, 9, 4}, detail)}};
}
constexpr size_t gas_voxels = size_t{13} * 11 * 9;

test::VdbFile bake(const voxels::VoxelFrame& gas, const VdbOptions& options = {}) {
    const test::TempDir folder;
    write_vdb(folder / "a.vdb", gas, options);
    return test::read_vdb(folder / "a.vdb");
}

/// A quarter turn about X.
dvec3 to_file(const dvec3& v, UpAxis up) {
    return up == UpAxis::z ? dvec3(v.x, -v.z, v.y) : v;
}

dvec3 to_world(const dvec3& v, UpAxis up) {
    return up == UpAxis::z ? dvec3(v.x, v.z, -v.y) : v;
}

/// Whether the next voxel on every axis is simulated too, so that all six faces are known.
bool has_all_faces(const dvec3& world) {
    return all(lessThan(world, origin + dvec3(9, 8, 3) * voxel_size));
}

TEST(Vdb, EmptyGasStillHasAllFiveGrids) {
    const test::VdbFile file = bake({origin, voxel_size, 2, {}}, {.up = UpAxis::z, .staggered = true});
    EXPECT_EQ(file.metadata.at("up_axis"), "z");
    ASSERT_EQ(file.grids.size(), 5);
    for (const char* name : {"density", "flame", "fuel", "temperature"}) {
        EXPECT_EQ(file.grid(name).type, "float");
        EXPECT_EQ(file.grid(name).metadata.at("class"), "fog volume");
        EXPECT_EQ(file.grid(name).voxel_size, dvec3(voxel_size / 2));
        EXPECT_TRUE(file.grid(name).voxels.empty());
    }
    const test::VdbGrid& velocity = file.grid("velocity");
    EXPECT_EQ(velocity.type, "vec3s");
    EXPECT_EQ(velocity.metadata.at("class"), "staggered");
    EXPECT_EQ(velocity.metadata.at("vector_type"), "contravariant relative");
    EXPECT_EQ(velocity.origin, bake(make_gas(1), {.up = UpAxis::z}).grid("velocity").origin);
}

class VdbAxes : public testing::TestWithParam<UpAxis> {};
INSTANTIATE_TEST_SUITE_P(YAndZ, VdbAxes, testing::Values(UpAxis::y, UpAxis::z));

TEST_P(VdbAxes, ScalarsLieWhereTheyWereAtEveryDetail) {
    for (const int detail : {1, 2, 4}) {
        const test::VdbFile file = bake(make_gas(detail), {.up = GetParam()});
        const test::VdbGrid& density = file.grid("density");
        ASSERT_EQ(density.voxels.size(), gas_voxels * static_cast<size_t>(detail * detail * detail));
        for (const auto& [voxel, value] : density.voxels) {
            ASSERT_EQ(value.x, smoke_at(to_world(density.centre_of(voxel), GetParam()))) << detail;
        }
        EXPECT_EQ(file.grid("temperature").at({0, 0, 0}).x, 1.5);
        EXPECT_EQ(file.grid("fuel").at({0, 0, 0}).x, 0.25);
        EXPECT_EQ(file.grid("flame").at({0, 0, 0}).x, 0.75);
    }
}

TEST_P(VdbAxes, CentredVelocityIsTheFlowAtTheCentre) {
    const test::VdbGrid grid = bake(make_gas(2), {.up = GetParam()}).grid("velocity");
    EXPECT_EQ(grid.metadata.at("class"), "unknown");
    ASSERT_EQ(grid.voxels.size(), gas_voxels);
    int checked = 0;
    for (const auto& [voxel, value] : grid.voxels) {
        const dvec3 world = to_world(grid.centre_of(voxel), GetParam());
        if (!has_all_faces(world)) continue;
        ASSERT_EQ(dvec3(value), to_file(flow_at(world), GetParam()));
        ++checked;
    }
    EXPECT_EQ(checked, 12 * 10 * 8);
}

TEST_P(VdbAxes, StaggeredVelocityIsTheFlowOnTheFilesLowerFaces) {
    voxels::VoxelFrame gas = make_gas(1);
    for (voxels::Block& block : gas.blocks) block.scalars.assign(block.scalars.size(), 0);
    const test::VdbGrid grid = bake(gas, {.up = GetParam(), .staggered = true}).grid("velocity");
    ASSERT_EQ(grid.voxels.size(), gas_voxels);
    int checked = 0;
    for (const auto& [voxel, value] : grid.voxels) {
        if (!has_all_faces(to_world(grid.centre_of(voxel), GetParam()))) continue;
        for (int axis = 0; axis < 3; ++axis) {
            const dvec3 face = to_world(face_centre(grid.centre_of(voxel), axis), GetParam());
            ASSERT_EQ(value[axis], to_file(flow_at(face), GetParam())[axis]);
        }
        ++checked;
    }
    EXPECT_EQ(checked, 12 * 10 * 8);
}

TEST(Vdb, TheLastFaceIsStillAtAWallAndCarriesOnInOpenAir) {
    voxels::VoxelFrame gas{origin, voxel_size, 1, {make_block({0, 0, 0}, {1, 1, 1}, 1, 127 - BRASA_WALL_POS_Y)}};
    gas.blocks[0].velocity[0] = glm::packHalf4x16({2, 4, 6, 0});
    EXPECT_EQ(bake(gas).grid("velocity").at({0, 0, 0}), glm::vec3(2, 2, 6));
    gas.blocks[0].cells[0] = 127 - BRASA_WALL_POS_Z;
    EXPECT_EQ(bake(gas, {.up = UpAxis::z, .staggered = true}).grid("velocity").at({0, -1, 0}), glm::vec3(2, 0, 4));
}

TEST(Vdb, EmptyAirIsInactiveAndVelocityReachesTwoVoxelsPastTheGas) {
    voxels::VoxelFrame gas{origin, voxel_size, 2, {make_block({-8, -8, -8}, {8, 8, 8}, 2)}};
    std::vector<voxels::Texel>& scalars = gas.blocks[0].scalars;
    scalars.assign(scalars.size(), glm::packHalf4x16(glm::vec4(1e-5F)));
    scalars[voxels::voxel_index(ivec3(-1, 2, 15) + 16, ivec3(32))] = glm::packHalf4x16({0, 0, 0, 2});
    const test::VdbFile file = bake(gas);
    EXPECT_TRUE(file.grid("density").voxels.empty());
    EXPECT_EQ(file.grid("flame").voxels.size(), 1);
    const auto& velocity = file.grid("velocity").voxels;
    ASSERT_EQ(velocity.size(), 5 * 5 * 3);
    EXPECT_EQ(velocity.begin()->first, (std::array{-3, -1, 5}));
    EXPECT_EQ(velocity.rbegin()->first, (std::array{1, 3, 7}));
}

TEST(Vdb, OpenVdbFindsLeavesThatLieInManyNodes) {
    std::mt19937 random(7);
    std::vector<BakedGrid> grids(1);
    grids[0].name = "density";
    std::map<std::array<int, 3>, glm::vec3> wanted;
    for (int i = 0; i < 300; ++i) {
        const int reach = 64 << (i % 10);
        const auto place = [&] { return static_cast<int>(random() % (2 * reach)) - reach; };
        const glm::ivec3 voxel = 8 * glm::ivec3{place(), place(), place()} + 3;
        if (!wanted.emplace(std::array{voxel.x, voxel.y, voxel.z}, glm::vec3(i + 1, 0, 0)).second) continue;
        grids[0]
            .leaves.emplace_back(std::make_unique<BakedGrid::Leaf>(voxel, 1))
            ->set(voxel, static_cast<float>(i + 1));
    }
    const test::TempDir folder;
    const test::VdbGrid read = test::read_vdb(folder.write("a.vdb", encode_vdb(grids, {}))).grid("density");
    EXPECT_EQ(read.voxels, wanted);
    EXPECT_EQ(read.metadata.at("file_voxel_count"), std::to_string(wanted.size()));
}

TEST(Vdb, AFailureKeepsTheOlderFile) {
    const test::TempDir folder;
    const std::filesystem::path path = folder.write("a.vdb", "old");
    voxels::VoxelFrame gas = make_gas(1);
    EXPECT_THAT(test::error_of([&] {
                    const test::SizeLimit limit(2000);
                    write_vdb(path, gas);
                }),
                HasSubstr("a.vdb: File too large"));
    gas.blocks[1].scalars[5] = glm::packHalf4x16({0, NAN, 0, 0});
    EXPECT_THAT(test::error_of([&] { write_vdb(path, gas); }), HasSubstr("not finite"));
    EXPECT_EQ(test::read_file(path), "old");
    EXPECT_EQ(folder.files().size(), 1);
}

}  // namespace
}  // namespace brasa::formats
