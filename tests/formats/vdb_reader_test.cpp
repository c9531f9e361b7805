// Our reader against files that OpenVDB wrote, against the corpus's truth, and against damage.
#include "formats/vdb/vdb_reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "formats/vdb/vdb_sequence.hpp"
#include "formats/vdb/volume.hpp"
#include "support/files.hpp"
#include "support/vdb_writer.hpp"

namespace brasa::formats {
namespace {

using glm::ivec3;
using nlohmann::json;
using test::error_of;
using test::FileToWrite;
using test::GridToWrite;
using testing::AllOf;
using testing::HasSubstr;
using Cubes = std::map<std::array<int, 4>, std::array<float, 3>>;  ///< by origin and side

Cubes active_cubes(VdbReader& reader, size_t grid) {
    Cubes cubes;
    const auto add = [&](const ivec3& at, int side, const glm::vec3& v) {
        cubes[{at.x, at.y, at.z, side}] = {v.x, v.y, v.z};
    };
    const auto add_leaf = [&](const VdbLeaf& leaf) {
        for (size_t i = 0; i < VdbLeaf::voxels; ++i) {
            if (leaf.is_active(i)) add(leaf.voxel(i), 1, {leaf.values[0][i], leaf.values[1][i], leaf.values[2][i]});
        }
    };
    const auto add_tile = [&](const VdbTile& tile) {
        if (tile.active) add(tile.origin, tile.side, tile.value);
    };
    reader.read(grid, {add_leaf, add_tile});
    return cubes;
}

Cubes active_cubes(const GridToWrite& grid) {
    Cubes cubes;
    for (const auto& [at, value, level, active] : grid.cubes) {
        const glm::vec3 v = grid.type == "float" ? glm::vec3(value.x, 0, 0) : value;
        if (active) cubes[{at.x, at.y, at.z, std::array{1, 8, 128, 4096}.at(level)}] = {v.x, v.y, v.z};
    }
    return cubes;
}

/// Exact in half floats, and different along each axis.
glm::vec3 lopsided(const glm::vec3& p) {
    return {(p.x + 16 * p.y + 64 * p.z) / 8, p.x - p.z, p.y / 4};
}

/// Voxels across leaves, tiles of each size, and leaves whose inactive values take each of the format's seven forms.
GridToWrite varied_grid(const char* name, const char* type, bool half) {
    GridToWrite grid{.name = name, .cubes = test::vdb_block({3, 1, 2}, {11, 7, 5}, lopsided), .type = type};
    grid.background = 0.5;
    grid.half = half;
    grid.cubes.push_back({{16, 0, 8}, {1, 2, 3}, 1});
    grid.cubes.push_back({{128, 0, 256}, {4, 5, 6}, 2});
    grid.cubes.push_back({{-4096, 0, 0}, {7, 8, 9}, 3});
    const std::vector<std::vector<float>> fillings{{-0.5}, {3}, {0.5, -0.5}, {0.5, 3}, {2, 3}, {1, 2, 3}};
    for (size_t form = 0; form < fillings.size(); ++form) {
        const ivec3 origin(8 * form, 32, 0);
        for (test::VdbCube cube : test::even_vdb_block(origin, origin + 8, 0)) {
            cube.active = cube.origin == origin + 1;
            cube.value = glm::vec3(cube.active ? 11 : fillings[form][cube.origin.z % fillings[form].size()]);
            grid.cubes.push_back(cube);
        }
    }
    return grid;
}

TEST(VdbReader, ReadsEveryEncodingThatOpenVdbWrites) {
    const test::TempDir folder;
    for (int variant = 0; variant < 12; ++variant) {
        SCOPED_TRACE(variant);
        const bool half = variant >= 6;
        const FileToWrite file{.grids = {varied_grid("a", "vec3s", half), varied_grid("b", "float", half)},
                               .compression = std::array{0U, 1U, 2U, 3U, 4U, 6U}.at(variant % 6),
                               .has_offsets = variant % 2 == (half ? 1 : 0)};
        VdbReader reader(folder.write("a.vdb", encode_vdb(file)));
        ASSERT_EQ(reader.grids().size(), 2);
        for (const size_t grid : {1, 0}) EXPECT_TRUE(active_cubes(reader, grid) == active_cubes(file.grids[grid]));

        // A level set's inside is in its inactive values.
        std::map<std::array<int, 3>, float> values;
        const auto keep = [&](const VdbLeaf& leaf) {
            for (size_t i = 0; i < VdbLeaf::voxels; ++i) {
                values[{leaf.voxel(i).x, leaf.voxel(i).y, leaf.voxel(i).z}] = leaf.values[0][i];
            }
        };
        reader.read(1, {keep, [](const VdbTile& /*tile*/) {}});
        EXPECT_EQ(std::ranges::count_if(file.grids[1].cubes,
                                        [&](const test::VdbCube& cube) {
                                            const ivec3& at = cube.origin;
                                            return !cube.active && values.at({at.x, at.y, at.z}) != cube.value.x;
                                        }),
                  0);
    }
}

// OpenVDB 13.0 wrote the file: two HalfGrids of the values below, the second with saveFloatAsHalf() set too.
TEST(VdbReader, ReadsHalfGrids) {
    GridToWrite wanted{.cubes = test::vdb_block({3, 1, 2}, {11, 7, 5}, lopsided)};
    wanted.cubes.push_back({{16, 0, 8}, glm::vec3(1), 1});
    wanted.cubes.push_back({{-4096, 0, 0}, glm::vec3(7), 3});
    VdbReader reader(test::source_dir() / "tests/formats/stored/half_grids.vdb");
    for (const size_t grid : {0, 1}) {
        EXPECT_EQ(reader.grids().at(grid).problem, "");
        EXPECT_EQ(reader.grids()[grid].background.x, 0.5);
        EXPECT_TRUE(active_cubes(reader, grid) == active_cubes(wanted));
    }
}

TEST(VdbReader, InspectCountsTilesAndListsWhatCannotBeDrawn) {
    GridToWrite first = varied_grid("fog", "float", false);
    first.index_to_world = glm::scale(glm::translate(glm::dmat4(1), {1, 2, 3}), {0.5, 0.25, 2});
    first.cubes.push_back({{0, -1, 0}, glm::vec3(NAN)});
    const FileToWrite file{
        .grids = {{.name = "flags", .type = "int32"}, first, {.name = "fog", .shares_previous_tree = true}}};
    const test::TempDir folder;
    const VdbFacts facts = inspect_vdb(folder.write("a.vdb", encode_vdb(file)));
    ASSERT_EQ(facts.grids.size(), 3);
    EXPECT_THAT(facts.grids[0].info.problem, HasSubstr("int32"));
    EXPECT_EQ(facts.grids[1].info.index_to_world, first.index_to_world);
    EXPECT_EQ(facts.grids[2].info.index_to_world, glm::dmat4(1));
    for (const VdbGridFacts& grid : {facts.grids[1], facts.grids[2]}) {
        EXPECT_EQ(grid.info.name, "fog");
        EXPECT_EQ(grid.statistics->active_voxels, (uint64_t{1} << 36U) + (1U << 21U) + 512 + 8 * 6 * 3 + 6 + 1);
        EXPECT_EQ(grid.statistics->non_finite_voxels, 1);
        EXPECT_EQ(grid.statistics->box_min, ivec3(-4096, -1, 0));
        EXPECT_EQ(grid.statistics->box_max, ivec3(255, 4095, 4095));
        EXPECT_EQ(grid.statistics->min.x, 1);
        EXPECT_EQ(grid.statistics->max.x, lopsided({10, 6, 4}).x);
    }
}

std::string error_in_drawing(const std::filesystem::path& path, int files = 1) {
    return error_of([&] {
        const auto volume = open_vdb_volume({.path = path, .with_velocity = true, .files = files});
        for (int frame = 0; frame < volume->facts().frames; ++frame) EXPECT_NE(volume->frame(frame), nullptr);
    });
}

std::string replaced(std::string bytes, std::string_view from, std::string_view to) {
    return bytes.replace(bytes.find(from), from.size(), to);
}

TEST(VdbReader, NamesWhatItCannotRead) {
    const GridToWrite plain{.cubes = test::even_vdb_block(ivec3(0), ivec3(8), 1)};
    const std::string good = test::encode_vdb({.grids = {plain}});
    GridToWrite sheared = plain, frustum = plain;
    sheared.index_to_world[1].x = 0.3;
    frustum.frustum = true;
    const auto with_flags = [&](char flags) {
        std::string bytes = good;
        bytes.at(bytes.find("5_4_3") + 5 + 4 + 24) = flags;  // after the parent's name and the offsets
        return bytes;
    };
    const std::vector<std::pair<std::string, const char*>> cases{
        {test::encode_vdb({.grids = {sheared}}), "sheared"},
        {test::encode_vdb({.grids = {frustum}}), "frustum"},
        {test::encode_vdb({.grids = {{.type = "double"}}}), "\"double\""},
        {test::encode_vdb({.grids = {{.name = "sparks", .type = "ptdataidx32"}}}), "only points"},
        {test::encode_vdb({.grids = {{.name = "v", .type = "vec3s"}}}), "no density, heat or surface"},
        {test::encode_vdb({}), "no grids"},
        {replaced(good, "5_4_3", "6_5_4"), "tree is \"6_5_4\""},
        {replaced(good, "UniformScaleMap", "UniformSpinyMap"), "unknown kind of transform"},
        {replaced(good, "\xe0", "\xd0"), "format version is 208"},
        {with_flags(8), "unknown compression"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"PK\3\4", "not a VDB file"},
        {"", "cut short"}};
    const test::TempDir folder;
    for (const auto& [bytes, cause] : cases) {
        EXPECT_THAT(error_in_drawing(folder.write("a.vdb", bytes)), AllOf(HasSubstr("a.vdb: "), HasSubstr(cause)));
    }
    EXPECT_THAT(error_in_drawing(folder / "lost_7.vdb"), HasSubstr("lost_7.vdb: No such file"));
    EXPECT_THAT(error_in_drawing(folder.path()), HasSubstr("a folder"));
}

std::string small_file(uint32_t compression, bool has_offsets) {
    const std::vector<test::VdbCube> cubes = test::vdb_block({3, 1, 2}, {11, 7, 5}, lopsided);
    GridToWrite turned{.name = "heat", .cubes = cubes, .half = true};
    turned.cubes.push_back({{16, 0, 0}, glm::vec3(1), 1});
    turned.index_to_world = glm::rotate(glm::dmat4(1), 0.5, {0, 0, 1});
    return test::encode_vdb({.grids = {{.cubes = cubes}, turned, {.name = "v", .cubes = cubes, .type = "vec3s"}},
                             .compression = compression,
                             .has_offsets = has_offsets});
}

void expect_cuts_refused(const std::string& whole, size_t stride) {
    const test::TempDir folder;
    const std::filesystem::path path = folder.write("a.vdb", whole);
    for (size_t size = whole.size() - 1; size > 0;
         size -= size < 300 || whole.size() - size < 50 ? 1 : std::min(stride, size - 1)) {
        std::filesystem::resize_file(path, size);
        ASSERT_THAT(error_in_drawing(path), HasSubstr("cut short")) << size;
    }
}

TEST(VdbReader, RefusesEveryCutOffCopy) {
    for (const bool has_offsets : {true, false}) {
        expect_cuts_refused(small_file(FileToWrite::blosc | FileToWrite::active_only, has_offsets), 37);
    }
}

/// Either outcome is right; a crash, a hang, another kind of exception or a value that cannot be drawn is not.
/// Returns how many copies were refused.
int survive_damage(const std::string& whole, int copies) {
    std::vector<size_t> places;  // most of a small file is empty masks
    for (size_t i = 4; i < whole.size(); ++i) {
        if (whole[i] != 0 || whole[i - 3] != 0) places.push_back(i - 4);
    }
    const test::TempDir folder;
    std::mt19937 random(copies);
    int refused = 0;
    for (int copy = 0; copy < copies; ++copy) {
        std::string bytes = whole;
        const size_t start = places[random() % places.size()];
        for (size_t i = 0; i < 4; ++i) {
            bytes[copy % 2 == 0 ? start + i : places[random() % places.size()]] = static_cast<char>(random());
        }
        const std::filesystem::path path = folder.write("a.vdb", bytes);
        const std::string error = error_of([&] {
            inspect_vdb(path);
            const auto volume =
                open_vdb_volume({.path = path, .voxels = copy % 8 == 0 ? 0 : 24, .with_velocity = true});
            voxels::for_each_filled(*volume->frame(0), [&](const glm::ivec3& /*voxel*/, voxels::Texel texel) {
                const glm::vec4 values = voxels::unpack(texel);
                for (int i = 0; i < 4; ++i) EXPECT_TRUE(values[i] >= 0 && std::isfinite(values[i])) << copy;
            });
        });
        refused += error.starts_with("cannot read") ? 1 : 0;
    }
    return refused;
}

TEST(VdbReader, SurvivesDamage) {
    for (const uint32_t compression : {2U, 3U, 6U}) {
        EXPECT_GT(survive_damage(small_file(compression, compression != 3), 150), 15);
    }
}

class VdbCorpus : public testing::Test {
protected:
    void SetUp() override {
        const auto found = test::find_shared("corpus/truth.json");
        if (!found) GTEST_SKIP() << "there is no corpus";
        folder = found->parent_path();
        truth = json::parse(test::read_file(*found));
    }

    std::filesystem::path folder;
    json truth;
};

void expect_near(const glm::dvec3& got, const json& wanted, double floor = 0) {
    for (int i = 0; i < (wanted.is_array() ? 3 : 1); ++i) {
        const double number = wanted.is_array() ? wanted.at(i) : wanted;
        EXPECT_NEAR(got[i], number, 1e-6 * std::max(std::abs(number), floor));
    }
}

void expect_voxels(VdbReader& reader, size_t grid, const json& wanted) {
    glm::dvec3 sum(0), moment(0);
    double mass = 0;
    uint64_t inside = 0, probes = 0;
    std::vector<ivec3> places;
    for (const json& probe : wanted.value("probes", json::array()))
        places.emplace_back(probe[0][0], probe[0][1], probe[0][2]);
    const auto add = [&](const VdbTile& cube) {
        const auto voxels = uint64_t{1} * cube.side * cube.side * cube.side;
        inside += cube.value.x < 0 ? voxels : 0;
        if (!cube.active || !std::isfinite(cube.value.x)) return;
        sum += glm::dvec3(cube.value) * static_cast<double>(voxels);
        const double weight = std::max(cube.value.x, 0.0F) * static_cast<double>(voxels);
        mass += weight;
        moment += weight * (glm::dvec3(cube.origin) + (cube.side - 1) / 2.0);
        for (size_t i = 0; i < places.size(); ++i) {
            if ((places[i] & -cube.side) != cube.origin) continue;
            expect_near(cube.value, wanted["probes"][i][1]);
            ++probes;
        }
    };
    const auto add_leaf = [&](const VdbLeaf& leaf) {
        for (size_t i = 0; i < VdbLeaf::voxels; ++i) {
            if (!leaf.is_active(i) && leaf.values[0][i] >= 0) continue;
            add({leaf.voxel(i), 1, {leaf.values[0][i], leaf.values[1][i], leaf.values[2][i]}, leaf.is_active(i)});
        }
    };
    reader.read(grid, {add_leaf, add});
    expect_near(sum, wanted.at("sum"), 1);
    EXPECT_EQ(probes, places.size());
    if (wanted.contains("centroid_index")) expect_near(moment / mass, wanted["centroid_index"], 1);
    EXPECT_EQ(inside, wanted.value("inside_voxels", inside));
}

void expect_facts(const VdbGridFacts& grid, const json& wanted) {
    const VdbStatistics& all = grid.statistics.value();
    EXPECT_EQ(json(grid.info.name), wanted.at("name"));
    EXPECT_EQ(json(grid.info.type), wanted.at("value_type"));
    EXPECT_EQ(json(grid.info.grid_class), wanted.at("class"));
    EXPECT_EQ(json(all.active_voxels), wanted.at("active_voxels"));
    EXPECT_EQ(all.non_finite_voxels, wanted.value("non_finite_voxels", 0U));
    expect_near(grid.info.voxel_size, wanted.at("voxel_size"));
    for (int row = 0; row < 4 && wanted.contains("index_to_world"); ++row) {
        expect_near(grid.info.index_to_world[row], wanted["index_to_world"][row], 1e-3);
    }
    if (all.active_voxels > 0) {
        expect_near(all.box_min, wanted.at("index_bbox")[0]);
        expect_near(all.box_max, wanted.at("index_bbox")[1]);
    }
    ASSERT_EQ(all.has_values, !wanted.value("min", json()).is_null());
    if (!all.has_values) return;
    expect_near(all.min, wanted["min"]);
    expect_near(all.max, wanted["max"]);
}

TEST_F(VdbCorpus, EveryFileMatchesItsTruth) {
    const std::map<std::string, std::string> causes{
        {"codec_blosc_zstd", "zstd"}, {"cut_short", "cut short"},   {"lfs_pointer", "Git LFS"},
        {"no_grids", "no grids"},     {"only_double", "double"},    {"tree_4_3_3", "4_3_3"},
        {"xform_frustum", "frustum"}, {"xform_sheared", "sheared"}, {"h16_points_only", "only points"}};
    ASSERT_GT(truth.at("vdb").size(), 100);
    for (const auto& [name, wanted] : truth.at("vdb").items()) {
        SCOPED_TRACE(name);
        const std::filesystem::path path = folder / name;
        const std::string error = error_in_drawing(path);
        if (wanted.at("expect") != "reads") {
            EXPECT_THAT(error.substr(std::min(error.size(), error.find(".vdb"))), HasSubstr(causes.at(path.stem())));
        } else if (wanted.value("also_acceptable", "").find("velocity") != std::string::npos ||
                   path.stem() == "velocity_only") {
            EXPECT_THAT(error, HasSubstr("no density, heat or surface"));
        } else {
            EXPECT_EQ(error, "(no error)");
        }
        const json grids = wanted.value("grids", json());
        if (grids.empty()) continue;
        const VdbFacts facts = inspect_vdb(path);
        VdbReader reader(path);
        ASSERT_EQ(facts.grids.size(), grids.size());
        for (size_t i = 0; i < grids.size(); ++i) {
            expect_facts(facts.grids[i], grids[i]);
            if (facts.grids[i].statistics->has_values) expect_voxels(reader, i, grids[i]);
        }
    }
}

TEST_F(VdbCorpus, EverySequenceMatchesItsTruth) {
    for (const auto& [name, wanted] : truth.at("sequences").items()) {
        SCOPED_TRACE(name);
        const VdbSequence sequence = find_vdb_sequence(folder / name);
        EXPECT_EQ(json(sequence.numbers), wanted.at("numbers"));
        ASSERT_EQ(sequence.missing.size(), wanted.at("missing").size());
        for (size_t i = 0; i < sequence.missing.size(); ++i) {
            EXPECT_THAT(sequence.missing[i], HasSubstr(wanted["missing"][i].dump() + ".vdb"));
        }
        if (name.find("liquid_default") != std::string::npos) continue;
        const auto volume = open_vdb_volume({.path = folder / name});
        std::vector<int64_t> empty;
        for (int frame = 0; frame < volume->facts().frames; ++frame) {
            if (volume->frame(frame)->blocks.empty()) empty.push_back(sequence.numbers.at(frame));
        }
        EXPECT_EQ(json(empty), wanted.at("empty"));
    }
}

TEST_F(VdbCorpus, UpIsGuessedForEachRealWriter) {
    for (const auto& [name, axis] : {std::pair{"embergen_fire/embergen_fire_a_0", 'z'},
                                     {"blender_noise/fluid_noise_0004", 'z'},
                                     {"blender_legacy/smoke_000001", 'z'},
                                     {"other/densityAndHeat", 'z'},
                                     {"other/torus01", 'y'},
                                     {"houdini/h20_three_densities", 'y'}}) {
        const auto volume = open_vdb_volume({.path = folder / "vdb" / fmt::format("{}.vdb", name)});
        EXPECT_THAT(volume->facts().notes, testing::Contains(HasSubstr(fmt::format("up is {}, guessed", axis))))
            << name;
    }
}

using LongVdbCorpus = VdbCorpus;

TEST_F(LongVdbCorpus, NoCutOrDamagedCopyOfAnyFileDoesHarm) {
    int refused = 0;
    for (const auto& [name, wanted] : truth.at("vdb").items()) {
        if (wanted.value("grids", json()).empty()) continue;
        SCOPED_TRACE(name);
        const std::string whole = test::read_file(folder / name);
        expect_cuts_refused(whole, whole.size() / 100);
        refused += survive_damage(whole, 100);
    }
    EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace brasa::formats
