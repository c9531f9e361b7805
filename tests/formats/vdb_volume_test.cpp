// From files to voxels that can be drawn: the choice of grids, placing, filtering, sequences and the built-ins.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "formats/vdb/vdb_look.hpp"
#include "formats/vdb/vdb_sequence.hpp"
#include "formats/vdb/volume.hpp"
#include "support/files.hpp"
#include "support/vdb_writer.hpp"

namespace brasa::formats {
namespace {

using glm::dmat4;
using glm::dvec3;
using glm::ivec3;
using scene::Up;
using test::even_vdb_block;
using test::GridToWrite;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using voxels::Channel;
using voxels::Sequence;
using voxels::VoxelFrame;

/// The most that a half float is off by, as a share of its value.
constexpr double half_error = 1.0 / 2048;

MATCHER_P2(is_within, tolerance, wanted, fmt::format("is near ({}, {}, {})", wanted.x, wanted.y, wanted.z)) {
    *result_listener << arg.x << ", " << arg.y << ", " << arg.z;
    return glm::distance(dvec3(arg), wanted) <= tolerance;
}

/// Calls `visit(centre in the volume's own space, its block, index in the block)`.
template <typename Visit>
void for_each_centre(const Sequence& volume, int index, const Visit& visit) {
    const auto frame = volume.frame(index);
    for (const voxels::Block& block : frame->blocks) {
        size_t i = 0;
        voxels::for_each_voxel(block.first, block.first + block.size, [&](const ivec3& voxel) {
            visit(dvec3(volume.facts().voxel_to_own * glm::dvec4(dvec3(voxel) + 0.5, 1)), block, i++);
        });
    }
}

/// One channel of the whole volume, x fastest.
std::vector<float> dense(const Sequence& volume, int index, Channel channel) {
    std::vector<float> values(voxels::voxel_count(volume.facts().size));
    voxels::for_each_filled(*volume.frame(index), [&](const ivec3& voxel, voxels::Texel texel) {
        values.at(voxels::voxel_index(voxel, volume.facts().size)) = voxels::unpack(texel)[channel];
    });
    return values;
}

struct Moments {
    double integral = 0;
    dvec3 centre{0};
    float peak = 0;
};

Moments moments_of(const Sequence& volume, int frame = 0, Channel channel = voxels::smoke) {
    Moments all;
    for_each_centre(volume, frame, [&](const dvec3& centre, const voxels::Block& block, size_t i) {
        const float value = voxels::unpack(block.scalars[i])[channel];
        all.integral += value;
        all.centre += centre * double{value};
        all.peak = std::max(all.peak, value);
    });
    if (all.integral == 0) return all;
    all.centre /= all.integral;
    all.integral *= glm::determinant(volume.facts().voxel_to_own);
    return all;
}

dmat4 placed(const dvec3& origin, const dvec3& voxel) {
    return glm::scale(glm::translate(dmat4(1), origin), voxel);
}

GridToWrite dot(const std::string& name, int x = 0, float value = 1) {
    return {.name = name, .cubes = {{{x, 0, 0}, glm::vec3(value)}}};
}

class VdbVolume : public testing::Test {
protected:
    std::shared_ptr<const Sequence> open(const test::FileToWrite& file, scene::VolumeRequest request = {}) {
        request.path = folder.write(fmt::format("{}_still.vdb", files_++), encode_vdb(file));
        return open_vdb_volume(request);
    }

    std::string choice_among(const std::vector<GridToWrite>& grids, const scene::VolumeRequest& request = {}) {
        const auto volume = open({grids}, request);
        return fmt::format("{}", fmt::join(volume->facts().notes.begin(), volume->facts().notes.end() - 1, "; "));
    }

    /// Each file has one voxel, at x = its number.
    void write_sequence(const char* pattern, std::initializer_list<int> numbers) const {
        for (const int number : numbers) {
            folder.write(fmt::format(fmt::runtime(pattern), number), test::encode_vdb({{dot("density", number)}}));
        }
    }

    test::TempDir folder;

private:
    int files_ = 0;
};

TEST_F(VdbVolume, ChoosesGridsByNameInAnyCaseAndElseGuesses) {
    const GridToWrite vectors{.name = "VEL", .type = "vec3s"};
    const auto level_set = [](const char* name) { return GridToWrite{.name = name, .grid_class = "level set"}; };
    EXPECT_EQ(choice_among({vectors, dot("shadow"), dot("Flames"), dot("FOG"), dot("heat")}),
              R"(density from "FOG"; heat from "heat"; flame from "Flames"; velocity from "VEL")");
    EXPECT_EQ(choice_among({dot("smoke"), dot("d"), dot("density")}), R"(density from "density")");
    EXPECT_EQ(choice_among({dot("fuel"), dot("fire")}), R"(flame from "fire")");
    EXPECT_EQ(choice_among({dot("flame_noise"), dot("density_noise")}),
              R"(density from "density_noise"; flame from "flame_noise")");
    EXPECT_EQ(choice_among({{.name = "id", .type = "int32"}, dot("shadow"), dot("rho")}), R"(density from "rho")");
    EXPECT_EQ(choice_among({dot("vel.z"), dot("vel.x"), dot("vel.y"), dot("")}),
              R"(density from ""; velocity from "vel.x", "vel.y" and "vel.z")");
    EXPECT_EQ(choice_among({level_set("phi_obstacle"), level_set("phi_particles"), level_set("phi")}),
              R"(a surface from "phi")");
    EXPECT_EQ(choice_among({dot("Foam"), level_set("surface")}), R"(a surface from "surface"; foam from "Foam")");
    EXPECT_EQ(choice_among({level_set("surface"), dot("density")}), R"(density from "density")");
}

TEST_F(VdbVolume, TheChoiceCanBeOverridden) {
    const std::vector grids{dot("density", 1), dot("density", 5), dot("heat"), dot("Fuel")};
    EXPECT_EQ(choice_among(grids, {.grids = {"fuel", ""}}), R"(density from "Fuel")");
    EXPECT_EQ(choice_among(grids, {.grids = {"heat"}}), R"(density from "heat")");
    EXPECT_NEAR(moments_of(*open({grids})).centre.x, 3, 1e-6);
    EXPECT_NEAR(moments_of(*open({grids}, {.grids = {"density[1]"}})).centre.x, 5, 1e-6);
    EXPECT_THAT(test::error_of([&] {
                    open({grids}, {.grids = {{{}, "hot"}}});
                }),
                HasSubstr(R"(no scalar grid "hot" for its heat; its grids are "density", "density", "heat", "Fuel")"));
}

TEST_F(VdbVolume, EveryTransformKeepsMassAndPlaceAtEveryResolution) {
    std::vector<test::VdbCube> cubes =
        test::vdb_block({-9, 2, -3}, {15, 14, 5}, [](const glm::vec3& p) { return 40 + p.x + 2 * p.y - 3 * p.z; });
    double mass = 30 * 512;
    dvec3 moment = mass * dvec3(19.5, 11.5, 3.5);
    for (const test::VdbCube& cube : cubes) {
        mass += cube.value.x;
        moment += dvec3(cube.origin) * double{cube.value.x};
    }
    cubes.push_back({{16, 8, 0}, glm::vec3(30), 1});
    cubes.push_back({{-20, 0, 0}, glm::vec3(99), 0, /*active=*/false});
    for (const dmat4& transform : {placed({1, 2, 3}, dvec3(0.1)), placed({0, -4, 0}, {-0.1, 0.2, 0.05}),
                                   glm::rotate(placed({1, 0, 0}, dvec3(0.1)), 0.5, {1, 2, 3})}) {
        for (const auto& [voxels, up] : {std::pair{0, Up::y}, {0, Up::z}, {11, Up::z}, {500, Up::y}}) {
            const auto volume = open({{{.cubes = cubes, .index_to_world = transform}}}, {.voxels = voxels, .up = up});
            const dvec3 centre = transform * glm::dvec4(moment / mass, 1);
            const Moments found = moments_of(*volume);
            const ivec3 size = volume->facts().size;
            EXPECT_NEAR(found.integral * volume->facts().density_unit / std::abs(glm::determinant(transform)), mass,
                        half_error * mass);
            EXPECT_THAT(found.centre, is_within(voxels == 11 ? 0.03 : 1e-4,
                                                up == Up::z ? dvec3(centre.x, centre.z, -centre.y) : centre));
            EXPECT_EQ(std::max({size.x, size.y, size.z}), voxels == 11 ? 11 : 33);
        }
    }
}

TEST_F(VdbVolume, GridsWithOtherTransformsAreResampled) {
    const GridToWrite density{.cubes = even_vdb_block(ivec3(-20), ivec3(-18), 1)};
    const GridToWrite corner{.cubes = even_vdb_block(ivec3(28), ivec3(30), 1)};
    for (const double angle : {0.0, 0.6}) {
        const dmat4 coarse = glm::rotate(placed({0.3, 0.2, 0.1}, dvec3(2)), angle, {0, 1, 0});
        GridToWrite heat{.name = "heat", .cubes = even_vdb_block({-4, 0, 0}, {0, 8, 8}, 1), .index_to_world = coarse};
        heat.cubes.push_back({ivec3(0), glm::vec3(1), 1});
        for (const int voxels : {0, 8}) {
            const auto volume = open({{density, corner, heat}}, {.voxels = voxels, .up = Up::y});
            const Moments found = moments_of(*volume, 0, voxels::heat);
            EXPECT_NEAR(found.integral, 12 * 8 * 8 * 8, 30) << angle << ' ' << voxels;
            EXPECT_NEAR(found.peak, 1, voxels == 0 ? 1e-4 : 0.15);  // with no seams between leaves
            EXPECT_THAT(found.centre,
                        is_within(voxels == 0 ? 0.02 : 0.3, dvec3(coarse * glm::dvec4(1.5, 3.5, 3.5, 1))));
        }
    }
}

TEST_F(VdbVolume, UpComesFromMetadataOrFromSignsOfTheWriter) {
    const GridToWrite tall{.cubes = even_vdb_block(ivec3(0), {2, 2, 6}, 1)};
    GridToWrite blender = tall, fire = tall;
    blender.metadata = {{"file_base_resolution", ""}};
    fire.name = "heat";
    const auto height = [&](const test::FileToWrite& file, Up up = Up::automatic) {
        return open(file, {.up = up})->facts().box.size().y;
    };
    EXPECT_EQ(height({{tall}}), 2);
    EXPECT_EQ(height({{blender}}), 6);
    EXPECT_EQ(height({{fire}}), 6);
    EXPECT_EQ(height({.grids = {fire}, .metadata = {{"creator", "Houdini 20"}}}), 2);
    EXPECT_EQ(height({.grids = {tall}, .metadata = {{"creator", "Houdini 20"}, {"up_axis", "Z"}}}), 6);
    EXPECT_EQ(height({.grids = {tall}, .metadata = {{"up_axis", "z"}}}, Up::y), 2);
}

TEST_F(VdbVolume, VelocityIsCentredAndTurnedInEachOfItsForms) {
    const auto flow = [](const glm::vec3& p) { return glm::vec3(p.x, 10 + 2 * p.y, 20 + 3 * p.z); };
    const auto grid = [&](const char* name, const char* type, const auto& value) {
        return GridToWrite{.name = name, .cubes = test::vdb_block(ivec3(-2), ivec3(6), value), .type = type};
    };
    const GridToWrite density{.cubes = even_vdb_block(ivec3(0), ivec3(4), 1)};
    GridToWrite staggered = grid("v", "vec3s", [&](const glm::vec3& p) { return flow(p - 0.5F); });
    staggered.grid_class = "staggered";
    const auto part = [&](const char* name, int axis) {
        return grid(name, "float", [&](const glm::vec3& p) { return flow(p)[axis]; });
    };
    for (const std::vector<GridToWrite>& grids : {std::vector{density, grid("velocity", "vec3s", flow)},
                                                  {density, staggered},
                                                  {part("vel.y", 1), part("vel.x", 0), part("vel.z", 2), density}}) {
        const auto volume = open({grids}, {.up = Up::z, .with_velocity = true});
        int checked = 0;
        for_each_centre(*volume, 0, [&](const dvec3& p, const voxels::Block& block, size_t i) {
            if (voxels::unpack(block.scalars[i])[voxels::smoke] == 0) return;
            const dvec3 wanted = flow(dvec3(p.x, -p.z, p.y));
            const dvec3 found(voxels::unpack(block.velocity.at(i)));
            EXPECT_THAT(found, is_within(1e-4, dvec3(wanted.x, wanted.z, -wanted.y)));
            ++checked;
        });
        EXPECT_EQ(checked, 64);
        EXPECT_FALSE(open({grids})->frame(0)->has_velocity());
    }
}

TEST_F(VdbVolume, ALevelSetIsSolidWithItsSurfaceAtAHalf) {
    constexpr float radius = 18;
    for (const float unit : {0.1F, 1.0F}) {  // distances in metres, and in voxels
        GridToWrite ball{.name = "ball", .grid_class = "level set", .index_to_world = placed({}, dvec3(0.1))};
        ball.background = 3 * unit;
        for (test::VdbCube cube :
             test::vdb_block(ivec3(-22), ivec3(23), [](const glm::vec3& p) { return glm::length(p) - radius; })) {
            if (cube.value.x >= 3) continue;
            cube.active = cube.value.x > -3;
            cube.value = glm::vec3(std::max(cube.value.x, -3.0F) * unit);
            ball.cubes.push_back(cube);
        }
        ball.cubes.push_back({ivec3(0), glm::vec3(-3 * unit), 1, /*active=*/false});
        const auto volume = open({{ball}});
        EXPECT_EQ(volume->facts().look.solid, 1);
        double worst = 0;
        for_each_centre(*volume, 0, [&](const dvec3& p, const voxels::Block& block, size_t i) {
            const double wanted = std::clamp(0.5 - (glm::length(p) / 0.1 - radius) / 6, 0.0, 1.0);
            worst = std::max(worst, std::abs(voxels::unpack(block.scalars[i])[voxels::smoke] - wanted));
        });
        EXPECT_LT(worst, 0.01);
        EXPECT_NEAR(moments_of(*volume).integral, 4.18879 * 1.8 * 1.8 * 1.8 * (1 + 9 / (radius * radius)), 0.05);
    }
}

TEST_F(VdbVolume, ADistanceFieldWithNoClassIsASurface) {
    const auto ball = [](const char* name, float unit, float background, const char* grid_class = "") {
        const auto distance = [&](const glm::vec3& p) { return unit * (glm::length(p) - 4.3F); };
        return GridToWrite{.name = name,
                           .cubes = test::vdb_block(ivec3(-7), ivec3(8), distance),
                           .grid_class = grid_class,
                           .index_to_world = placed({}, dvec3(0.1)),
                           .background = background};
    };
    for (const GridToWrite& grid : {ball("surface", 0.1F, 0.3F), ball("sdf", 5, 0), ball("ball", 0.1F, 0),
                                    ball("", 1, 0), ball("density", 0.1F, 0.3F)}) {
        const auto volume = open({{grid}});
        EXPECT_EQ(volume->facts().look.solid, 1) << grid.name;
        EXPECT_THAT(volume->facts().box.size(), is_within(1e-6, dvec3(0.9))) << grid.name;
    }
    // Fog may dip below zero, or have a misleading name.
    for (const GridToWrite& grid : {ball("rho", 0.4F, 0), ball("ball", 0.1F, 0, "fog volume"), dot("surface")}) {
        EXPECT_EQ(open({{grid}})->facts().look.solid, 0) << grid.name;
    }
    folder.write("a1.vdb", test::encode_vdb({{{.name = "ball"}}}));
    folder.write("a2.vdb", test::encode_vdb({{ball("ball", 1, 0)}}));
    EXPECT_EQ(open_vdb_volume({.path = folder / "a1.vdb"})->facts().look.solid, 1);
}

TEST_F(VdbVolume, AHugeBoxCostsWhatItsVoxelsCost) {
    const auto apart = open({{{.cubes = {{ivec3(-2000000000), glm::vec3(1)}, {ivec3(INT_MAX), glm::vec3(1)}}}}});
    EXPECT_EQ(apart->frame(0)->blocks.size(), 2);
    const test::FileToWrite tile{{{.cubes = {{ivec3(0), glm::vec3(0.5), 3}}}}};
    const auto whole = open(tile);
    EXPECT_LE(whole->frame(0)->blocks.size(), 216);
    EXPECT_EQ(whole->facts().box.size(), dvec3(4096));
    EXPECT_THAT(whole->facts().notes, Contains(HasSubstr("filtered to 1/")));
    EXPECT_NEAR(moments_of(*open(tile, {.voxels = 20})).integral / std::pow(4096, 3), 1, 1e-5);
    EXPECT_THAT(test::error_of([&] { open(tile, {.voxels = 4096}); }), HasSubstr("too much memory with voxels = 4096"));

    const GridToWrite corners{.cubes = {{ivec3(0), glm::vec3(1)}, {ivec3(2000), glm::vec3(1)}}};
    const GridToWrite wind{.name = "v", .cubes = {{ivec3(0), glm::vec3(1), 3}}, .type = "vec3s"};
    EXPECT_THAT(test::error_of([&] {
                    moments_of(*open({{corners, wind}}, {.with_velocity = true}));
                }),
                HasSubstr("set a lower `voxels`"));
}

TEST_F(VdbVolume, TheLookDoesNotDependOnScaleOrRange) {
    const auto fire = [&](double metres, float range) {
        const dmat4 transform = placed({}, dvec3(metres / 12));
        const auto cubes = even_vdb_block(ivec3(0), ivec3(12), range);
        return open({{{.cubes = cubes, .index_to_world = transform},
                      {.name = "flames", .cubes = cubes, .index_to_world = transform}}});
    };
    const auto usual = fire(1, 1);
    EXPECT_NEAR(usual->facts().look.extinction, 1.5, 0.01);
    for (const auto& [metres, range] : {std::pair{200.0, 0.001F}, {0.05, 5000}}) {
        const auto other = fire(metres, range);
        EXPECT_NEAR(other->facts().look.extinction * metres / usual->facts().look.extinction, 1, 1e-4);
        EXPECT_NEAR(other->facts().look.brightness * metres / usual->facts().look.brightness, 1, 1e-4);
        EXPECT_EQ(other->facts().density_unit, range);
        for (const Channel field : {voxels::smoke, voxels::heat, voxels::flame}) {
            EXPECT_NEAR(moments_of(*other, 0, field).peak, 1, 1e-5);
        }
    }
}

TEST_F(VdbVolume, HeatAloneBurnsAndKelvinAreKept) {
    GridToWrite kelvin{.name = "temperature", .cubes = {{ivec3(0), glm::vec3(1700)}, {ivec3(9), glm::vec3(293)}}};
    for (const float background : {0.0F, 293.0F}) {
        kelvin.background = background;
        const auto volume = open({{kelvin}});
        EXPECT_EQ(volume->facts().look.temperature, 1700);
        EXPECT_EQ(volume->facts().box.size(), dvec3(1));
        EXPECT_NEAR(moments_of(*volume, 0, voxels::flame).peak, 1, 1e-5);
    }
    // Blender's smoke has a temperature, and a flame grid with nothing in it.
    const auto smoke = open({{dot("density"), dot("temperature"), {.name = "flame"}}});
    EXPECT_FALSE(smoke->frame(0)->channels[voxels::flame]);
    EXPECT_EQ(smoke->facts().look.smoke_glow, 0);
}

TEST_F(VdbVolume, AThinShellOfFlameIsSoftenedAndFilled) {
    const GridToWrite heat{.name = "temperature", .cubes = even_vdb_block(ivec3(0), {31, 31, 31}, 1)};
    const auto row_with_flames = [&](int thickness) {
        const GridToWrite flames{.name = "flames", .cubes = even_vdb_block({2, 0, 0}, {2 + thickness, 31, 31}, 1)};
        const std::vector<float> all = dense(*open({{heat, flames}}), 0, voxels::flame);
        return std::vector(all.begin() + (15 * 31 + 15) * 31, all.begin() + (15 * 31 + 15) * 31 + 5);
    };
    EXPECT_THAT(row_with_flames(20), ElementsAre(0, 0, 1, 1, 1));
    const std::vector<float> thin = row_with_flames(1);
    EXPECT_GT(thin[0], 0);
    EXPECT_NEAR(thin[1] - thin[0], 0.25, half_error);
    EXPECT_NEAR(thin[2] - thin[0], 0.5, half_error);
}

TEST_F(VdbVolume, BlendersAdaptiveDomainIsNamed) {
    GridToWrite grid = dot("density");
    grid.metadata = {{"file_base_resolution", ""}};
    folder.write("a1.vdb", test::encode_vdb({{grid}}));
    grid.index_to_world = placed({}, dvec3(0.9));
    folder.write("a2.vdb", test::encode_vdb({{grid}}));
    EXPECT_THAT(open_vdb_volume({.path = folder / "a1.vdb"})->facts().warnings,
                ElementsAre(HasSubstr("adaptive domain")));
}

TEST_F(VdbVolume, StraysAndValuesThatAreNotFiniteDoNotSpoilTheRest) {
    GridToWrite grid{.cubes = even_vdb_block(ivec3(0), ivec3(12), 2)};
    int x = 0;
    for (const float value : {1e9F, INFINITY, -INFINITY, NAN, -3.0F})
        grid.cubes.push_back({{x++, 0, 0}, glm::vec3(value)});
    grid.cubes.push_back({{40, 0, 0}, glm::vec3(1e-5F)});
    const auto volume = open({{grid}});
    EXPECT_EQ(volume->facts().density_unit, 2);
    EXPECT_EQ(volume->facts().box.size().x, 41);
    EXPECT_EQ(volume->facts().visible.size().x, 12);
    const std::vector<float> smoke = dense(*volume, 0, voxels::smoke);
    EXPECT_THAT(std::vector(smoke.begin(), smoke.begin() + 6), ElementsAre(100, 1, 0, 0, 0, 1));
    EXPECT_THAT(volume->facts().warnings, ElementsAre(HasSubstr("3 voxels are not finite")));
}

TEST_F(VdbVolume, ABakeKeepsItsGassLook) {
    brasa_gas_def gas = brasa_default_gas_def();
    gas.extinction = 11;
    gas.smoke_colour[2] = 0.9F;
    gas.flame_ramp = {2, {{900, {0, 0, 1}}, {1800, {0, 1, 0.5F}}}};
    test::FileToWrite file{.grids = {dot("density", 0, 0.5), dot("temperature", 0, 1.25), dot("flame", 0, 0.3F)},
                           .metadata = look_metadata(gas, 250)};
    file.metadata["creator"] = "Brasa";
    file.metadata["brasa/brightness"] = "-4";
    const auto volume = open(file);
    const brasa_volume_def& look = volume->facts().look;
    EXPECT_EQ(look.extinction * moments_of(*volume).peak, 11 * 0.5);
    EXPECT_EQ(look.temperature, 1500);
    EXPECT_NEAR(moments_of(*volume, 0, voxels::flame).peak, 0.3, 0.3 * half_error);
    EXPECT_EQ(look.flame_edge, gas.flame_edge);
    EXPECT_EQ(look.brightness, gas.brightness);
    EXPECT_EQ(look.smoke_colour[2], 0.9F);
    EXPECT_EQ(look.flame_ramp.count, 2);
    EXPECT_THAT(look.flame_ramp.stops[1].colour, ElementsAre(0, 1, 0.5));
}

TEST_F(VdbVolume, SequencesStartAnywhereAndNameTheirGaps) {
    write_sequence("a_{}.vdb", {0, 1, 2, 8, 9, 10, 12});
    write_sequence("a_{:03}.vdb", {7, 998, 999, 1000});
    write_sequence("a_{}.vdb.bak", {11});
    const auto numbers = [&](const char* first, int most = 0, int every = 1) {
        return find_vdb_sequence(folder / first, most, every).numbers;
    };
    EXPECT_THAT(numbers("a_1.vdb", 6), ElementsAre(1, 2, 8, 9, 10, 12));
    EXPECT_THAT(numbers("a_0.vdb", 4, 2), ElementsAre(0, 2, 8, 10));
    EXPECT_THAT(numbers("a_###.vdb"), ElementsAre(7, 998, 999, 1000));
    EXPECT_THAT(open_vdb_volume({.path = folder / "a_2.vdb", .files = 5})->facts().warnings,
                ElementsAre(testing::EndsWith("skipped: a_3.vdb to a_7.vdb, a_11.vdb")));
    EXPECT_THAT(open_vdb_volume({.path = folder / "a_999.vdb", .files = 5})->facts().warnings,
                ElementsAre(HasSubstr("5 files were asked for, and the sequence has only 2")));
    EXPECT_THAT(test::error_of([&] { numbers("b_##.vdb"); }), HasSubstr("no file has a number"));
    folder.write("a_9.vdb", " BDV");
    EXPECT_THAT(test::error_of([&] { open_vdb_volume({.path = folder / "a_0.vdb"}); }),
                HasSubstr("a_9.vdb: it is cut short"));
}

TEST_F(VdbVolume, SequencesMayStartBelowZero) {
    write_sequence("a.{:04}.vdb", {-2, -1, 0, 1});
    write_sequence("b_-{:04}.vdb", {2, 1});
    write_sequence("b_{:04}.vdb", {0, 1});
    write_sequence("c{:04}.vdb", {-2, -1, 0, 1});
    write_sequence("d_{}.vdb", {-10, -9, 0, 1});
    write_sequence("e-{:03}.vdb", {1, 2});
    const auto numbers = [&](const char* first) { return find_vdb_sequence(folder / first).numbers; };
    for (const char* first : {"a.-002.vdb", "a.####.vdb", "b_-0002.vdb", "b_####.vdb", "c-002.vdb"}) {
        EXPECT_THAT(numbers(first), ElementsAre(-2, -1, 0, 1)) << first;
    }
    EXPECT_THAT(numbers("a.-001.vdb"), ElementsAre(-1, 0, 1));
    EXPECT_THAT(numbers("a.0000.vdb"), ElementsAre(0, 1));
    EXPECT_THAT(numbers("d_-10.vdb"), ElementsAre(-10, -9, 0, 1));
    EXPECT_THAT(numbers("e-001.vdb"), ElementsAre(1, 2));
    EXPECT_EQ(moments_of(*open_vdb_volume({.path = folder / "a.-002.vdb"}), 1).centre.x, -1);
}

TEST_F(VdbVolume, OneBoxAndOneRangeServeTheWholeSequence) {
    GridToWrite moved = dot("density", 0, 4);
    moved.index_to_world = placed({6, 0, 0}, dvec3(1));
    folder.write("a.01.vdb", test::encode_vdb({{{.index_to_world = placed(dvec3(0.5), dvec3(1))}}}));
    folder.write("a.02.vdb", test::encode_vdb({{dot("density", 2, 1)}}));
    folder.write("a.03.vdb", test::encode_vdb({{moved}}));
    const auto volume = open_vdb_volume({.path = folder / "a.01.vdb"});
    EXPECT_EQ(volume->facts().size, ivec3(5, 1, 1));
    EXPECT_THAT(volume->frame(0)->blocks, IsEmpty());
    EXPECT_THAT(dense(*volume, 1, voxels::smoke), ElementsAre(0.25, 0, 0, 0, 0));
    EXPECT_THAT(dense(*volume, 2, voxels::smoke), ElementsAre(0, 0, 0, 0, 1));
}

TEST_F(VdbVolume, TheLastFilesFadeIntoTheFirst) {
    write_sequence("a{}.vdb", {0, 10, 20, 30, 40, 50, 60, 70});
    const auto volume = open_vdb_volume({.path = folder / "a0.vdb", .files = 7, .every = 10, .fade = 3});
    std::vector<double> places;
    for (int frame = 0; frame < volume->facts().frames; ++frame) {
        places.push_back(moments_of(*volume, frame).centre.x);
        EXPECT_EQ(moments_of(*volume, frame).integral, 1);
    }
    // The fade keeps the one voxel's full value, so it is wherever the frame with the larger share has it.
    EXPECT_THAT(places, ElementsAre(40, (50 + 10) / 2, 20, 30));
    EXPECT_THAT(volume->facts().warnings, IsEmpty());
}

TEST_F(VdbVolume, AFileIsReadAgainWhenItIsDrawnAndThreeAreKept) {
    write_sequence("a{}.vdb", {0, 1, 2, 3, 4, 5});
    const auto volume = open_vdb_volume({.path = folder / "a0.vdb"});
    std::array<std::weak_ptr<const VoxelFrame>, 5> drawn;
    for (int frame = 0; frame < 5; ++frame) drawn.at(frame) = volume->frame(frame);
    EXPECT_EQ(std::ranges::count(drawn, false, &std::weak_ptr<const VoxelFrame>::expired), 3);
    for (const std::string& file : folder.files()) std::filesystem::remove(folder / file);
    for (const int frame : {2, 3, 4}) EXPECT_EQ(moments_of(*volume, frame).centre.x, frame);
    EXPECT_THAT(test::error_of([&] { moments_of(*volume, 5); }), HasSubstr("a5.vdb: No such file"));
}

/// One horizontal layer of a built-in.
struct Layer {
    int voxels = 0;
    double mean = 0;
};

Layer layer_of(const Sequence& volume, Channel channel, double height) {
    const ivec3 size = volume.facts().size;
    const std::vector<float> field = dense(volume, 0, channel);
    Layer layer;
    for (int i = 0; i < size.x * size.z; ++i) {
        const float value = field[(i / size.x * size.y + static_cast<int>(height * size.y)) * size.x + i % size.x];
        layer.voxels += value > 0.1 ? 1 : 0;
        layer.mean += value > 0.1 ? value : 0;
    }
    layer.mean /= std::max(layer.voxels, 1);
    return layer;
}

TEST(BuiltInVolumes, HaveTheirShapes) {
    const auto make = [](const char* name) { return open_volume({.built_in = name, .voxels = 40}); };
    const auto puff = make("puff"), flame = make("flame"), cloud = make("cloud"), mist = make("mist");
    const auto area = [](const auto& volume, double height) { return layer_of(*volume, voxels::smoke, height).voxels; };
    EXPECT_THAT(moments_of(*puff).centre, is_within(0.03, dvec3(0, 0.5, 0)));
    EXPECT_GT(area(puff, 0.5), 2 * std::max(area(puff, 0.12), area(puff, 0.88)));
    EXPECT_FALSE(puff->frame(0)->channels[voxels::flame]);

    const Layer low = layer_of(*flame, voxels::heat, 0.15), high = layer_of(*flame, voxels::heat, 0.6);
    EXPECT_GT(low.voxels, 1.5 * high.voxels);
    EXPECT_GT(low.mean, 1.15 * high.mean);

    EXPECT_GT(area(cloud, 0.1), 0.8 * area(cloud, 0.25));
    EXPECT_GT(area(cloud, 0.1), 4 * area(cloud, 0.8));
    EXPECT_GT(area(cloud, 0.8), 0);

    const auto depth = [](const auto& volume) {
        return volume->facts().look.extinction * volume->facts().box.size().y;
    };
    EXPECT_LT(depth(mist), 1);
    EXPECT_GT(depth(puff), 5);
    EXPECT_LT(moments_of(*mist).centre.y, 0.35 * mist->facts().box.size().y);
    EXPECT_GT(area(mist, 0.1), 40 * 40 / 2);
}

TEST(BuiltInVolumes, HaveCubicVoxelsAtAnySize) {
    const auto flame = open_volume({.built_in = "flame", .proportions = {4, 1, 2}, .voxels = 32});
    EXPECT_EQ(flame->facts().size, ivec3(32, 8, 16));
    EXPECT_EQ(flame->facts().box.size(), dvec3(4, 1, 2));
}

}  // namespace
}  // namespace brasa::formats
