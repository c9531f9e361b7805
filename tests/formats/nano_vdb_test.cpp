// Our reader against files that NanoVDB's own headers wrote.
#define NANOVDB_USE_ZIP
#define NANOVDB_USE_BLOSC
#include <gmock/gmock.h>
#include <nanovdb/util/GridBuilder.h>
#include <nanovdb/util/IO.h>

#include <random>

#include "formats/vdb/vdb_reader.hpp"
#include "formats/vdb/volume.hpp"
#include "support/files.hpp"

namespace brasa::formats {
namespace {

using nanovdb::GridClass, nanovdb::io::Codec;
using test::error_of;
using testing::HasSubstr;

/// A ramp from 0.1 to 1 along x, across the root's first nodes, at 0.5 m a voxel.
template <typename Build, typename Value = float>
nanovdb::GridHandle<> ramp(const std::string& name) {
    nanovdb::GridBuilder<Value, Build> builder(
        Value(0), std::is_arithmetic_v<Value> ? GridClass::FogVolume : GridClass::Staggered);
    auto voxels = builder.getAccessor();
    for (int x = 1; x <= 10; ++x) voxels.setValue({x - 5, -3, 5000}, Value(static_cast<float>(x) / 10));
    return builder.template getHandle<>(0.5, nanovdb::Vec3d(1, 2, 3), name);
}

std::string bytes_of(const nanovdb::GridHandle<>& grid, Codec codec = Codec::NONE) {
    const test::TempDir folder;
    nanovdb::io::writeGrid((folder / "a").string(), grid, codec);
    return test::read_file(folder / "a");
}

void expect_ramp(const VdbGridFacts& grid, float tolerance) {
    ASSERT_EQ(grid.info.problem, "");
    const VdbStatistics all = grid.statistics.value_or(VdbStatistics{});
    EXPECT_EQ(all.active_voxels, 10);
    EXPECT_EQ(all.box_min, glm::ivec3(-4, -3, 5000));
    EXPECT_EQ(all.box_max, glm::ivec3(5, -3, 5000));
    EXPECT_NEAR(all.min.x, 0.1F, tolerance);
    EXPECT_NEAR(all.max.x, 1, tolerance);
    EXPECT_EQ(grid.info.index_to_world * glm::dvec4(2, 0, 0, 1), glm::dvec4(2, 2, 3, 1));
    EXPECT_EQ(grid.info.grid_class, grid.info.type == "vec3s" ? "staggered" : "fog volume");
}

TEST(NanoVdb, EveryCodecAndBareGridsGiveTheSameVoxels) {
    const test::TempDir folder;
    const nanovdb::GridHandle<> grid = ramp<float>("density");
    const std::string bare(reinterpret_cast<const char*>(grid.data()), grid.size());
    for (const std::string& bytes : {bytes_of(grid), bytes_of(grid, Codec::ZIP), bytes_of(grid, Codec::BLOSC), bare}) {
        const VdbFacts facts = inspect_vdb(folder.write("a.nvdb", bytes));
        ASSERT_EQ(facts.grids.size(), 1);
        EXPECT_EQ(facts.grids[0].info.name, "density");
        expect_ramp(facts.grids[0], 0);
    }
    EXPECT_EQ(open_volume({.path = folder / "a.nvdb"})->facts().size, glm::ivec3(10, 1, 1));
}

TEST(NanoVdb, QuantizedAndVectorGridsAreReadAndOthersListed) {
    const test::TempDir folder;
    const VdbFacts facts = inspect_vdb(folder.write(
        "a.nvdb", bytes_of(ramp<nanovdb::Fp8>("a")) + bytes_of(ramp<nanovdb::FpN>("b"), Codec::ZIP) +
                      bytes_of(ramp<nanovdb::Vec3f, nanovdb::Vec3f>("c")) + bytes_of(ramp<double, double>("d"))));
    ASSERT_EQ(facts.grids.size(), 4);
    for (size_t i = 0; i < 3; ++i) expect_ramp(facts.grids[i], 0.011F);
    EXPECT_EQ(facts.grids[2].info.encoding.components, 3);
    EXPECT_THAT(facts.grids[3].info.problem, HasSubstr("not float"));
}

TEST(NanoVdb, RefusesEveryCutAndSurvivesDamage) {
    const test::TempDir folder;
    const std::string whole = bytes_of(ramp<nanovdb::FpN>("density"));
    const auto error_for = [&](const std::string& bytes) {
        return error_of([&] { inspect_vdb(folder.write("a.nvdb", bytes)); });
    };
    for (size_t size = 1; size < whole.size(); size += 1 + size / 3)
        EXPECT_THAT(error_for(whole.substr(0, size)), HasSubstr("a.nvdb")) << size;
    std::mt19937 random(5);
    constexpr size_t headers_and_root = 1200;
    for (int i = 0; i < 300; ++i) {
        std::string bytes = whole;
        bytes[random() % (i % 2 == 0 ? headers_and_root : bytes.size())] = static_cast<char>(random());
        EXPECT_THAT(error_for(bytes), testing::AnyOf("(no error)", HasSubstr("a.nvdb")));
    }
}

}  // namespace
}  // namespace brasa::formats
