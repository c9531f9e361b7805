// `brasa bake`, read back through OpenVDB and Blender.
#include <glm/gtc/packing.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "support/vdb_reader.hpp"
#include "voxels/fade.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

glm::dvec3 centre_of_mass(const VdbGrid& grid) {
    glm::dvec3 weighted(0);
    double sum = 0;
    for (const auto& [voxel, value] : grid.voxels) {
        weighted += grid.centre_of(voxel) * double{value.x};
        sum += value.x;
    }
    return weighted / sum;
}

TEST_F(Cli, BakeWritesTheChosenGasTurnedAndStaggered) {
    write_tiny_scene(R"(gas.other = { size = [1, 1, 1], position = [3, 2, 1], voxel_size = 0.0625 }
emitter.puff = { position = [3, 2, 1], radius = 0.2, smoke = 1, noise = 0, velocity = [0, 0.5, 0] })");
    succeed({"bake", "tiny.toml", "-o", "v/a_####.vdb", "--gas", "other", "--up", "Z", "--staggered"});
    ASSERT_THAT(folder().files(), testing::ElementsAre("tiny.toml", "v/.a_####.vdb.brasa", "v/a_0001.vdb",
                                                       "v/a_0002.vdb", "v/a_0003.vdb"));
    const VdbFile first = read_vdb(folder() / "v/a_0001.vdb");
    const glm::dvec3 start = centre_of_mass(first.grid("density"));
    EXPECT_LT(glm::distance(start, {3, -1, 2}), 0.05);
    EXPECT_GT(centre_of_mass(read_vdb(folder() / "v/a_0003.vdb").grid("density")).z, start.z + 0.01);
    EXPECT_EQ(first.grid("velocity").metadata.at("class"), "staggered");
}

TEST_F(Cli, AShaderReadsItsKeyedParametersAndAMeshEmits) {
    folder().write("scene/paint.glsl",
                   "void emit(inout Voxel voxel, float time, float dt) {\n"
                   "    voxel.smoke = voxel.position.x < 0 ? smoke : tint.y + 10 * tint.z;\n}\n");
    folder().write("scene/sheet.obj", "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3 4\n");
    folder().write("scene/s.toml", R"(format = 1
scene = { fps = 30, frames = 3 }
gas.air = { size = [1, 1, 1], voxel_size = 0.0625, smoke_decay = 0, buoyancy = 0, turbulence = 0 }
emitter.sheet = { shape = "mesh", source = "sheet.obj", scale = 0.1, position = [0.2, 0.3, 0], temperature = 300 }
[emitter.paint]
shape = "shader"
source = "paint.glsl"
size = [0.5, 0.25, 0.25]
parameters = { smoke = 1, tint = { keys = [[0, [9, 0, 0]], [0.2, [9, 1, 0.2]]] } })");
    succeed({"bake", "scene/s.toml", "-o", "a.vdb", "--set", "paint.parameters.smoke=0.25"});
    const VdbFile file = read_vdb(folder() / "a.vdb");
    const VdbGrid& smoke = file.grid("density");
    const auto smoke_at = [&](double x) {
        return smoke.at(glm::round((glm::dvec3(x, 0.03, 0.03) - smoke.origin) / smoke.voxel_size)).x;
    };
    EXPECT_NEAR(smoke_at(-0.1), 0.25, 0.01);
    EXPECT_NEAR(smoke_at(0.1), 1.5, 0.01);
    EXPECT_EQ(smoke_at(0.45), 0);
    EXPECT_LT(glm::distance(centre_of_mass(file.grid("fuel")), {0.2, 0.3, 0}), 0.05);
}

TEST_F(Cli, SmokeGathersUnderAPlateInAFlowWithoutDivergence) {
    succeed({"bake", "smoke-under-plate", "-o", "a.vdb", "--staggered", "--set", "scene.frames=33"});
    const VdbFile file = read_vdb(folder() / "a.vdb");
    const VdbGrid& smoke = file.grid("density");
    double just_below = 0;
    double just_above = 0;
    for (const auto& [voxel, value] : smoke.voxels) {
        const glm::dvec3 place = smoke.centre_of(voxel) - glm::dvec3(0, 0.6, 0);
        if (glm::length(place) < 0.1) (place.y < 0 ? just_below : just_above) += value.x;
    }
    EXPECT_GT(just_below, 10);
    EXPECT_EQ(just_above, 0);

    // The box is closed, so a face that is not in the file has no flow.
    const VdbGrid& velocity = file.grid("velocity");
    ASSERT_EQ(velocity.voxels.size(), 32U * 32 * 32);
    float fastest = 0;
    float worst = 0;
    for (const auto& [voxel, low] : velocity.voxels) {
        const auto [x, y, z] = voxel;
        const glm::vec3 high(velocity.at({x + 1, y, z}).x, velocity.at({x, y + 1, z}).y, velocity.at({x, y, z + 1}).z);
        fastest = std::max(fastest, glm::length(low));
        worst = std::max(worst, std::abs(glm::dot(high - low, glm::vec3(1))));
    }
    EXPECT_GT(fastest, 0.2F);
    EXPECT_LT(worst, 0.01F * fastest);
}

TEST_F(Cli, AFullPoolOfBricksGrowsUntilMemoryEnds) {
    folder().write("s.toml", R"(format = 1
scene = { frames = 1, fps = 60, brick_budget = 1 }
gas.air.voxel_size = 0.0625
emitter.slab = { shape = "box", size = [4, 0.25, 4], smoke = 1, fuel = 0, noise = 0, once = true })");
    const Outcome grown = run({"bake", "s.toml", "-o", "a.vdb"});
    EXPECT_EQ(grown.status, 0);
    EXPECT_EQ(grown.err, "");
    double smoke = 0;
    const VdbGrid density = read_vdb(folder() / "a.vdb").grid("density");
    for (const auto& [at, value] : density.voxels) smoke += value.x * std::pow(0.0625, 3);
    EXPECT_NEAR(smoke, 4 * 0.25 * 4, 0.04);

    const Outcome vast = run({"bake", "s.toml", "-o", "b.vdb", "--set", "slab.size=5000,5000,5000"});
    EXPECT_EQ(vast.status, 1);
    EXPECT_THAT(vast.err, testing::AllOf(HasSubstr("gas \"air\""), HasSubstr("bricks"), HasSubstr("voxel_size")));
    EXPECT_FALSE(std::filesystem::exists(folder() / "b.vdb"));
}

TEST_F(Cli, FlowPastTheLimitOfSubstepsIsAnError) {
    folder().write("s.toml", R"(format = 1
scene = { frames = 1, fps = 60, max_substeps = 2 }
gas.air = { size = [1, 1, 1], voxel_size = 0.125, wind = [500, 0, 0] })");
    const Outcome outcome = run({"bake", "s.toml", "-o", "a.vdb"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("gas \"air\""), HasSubstr("scene.max_substeps")));
    succeed({"bake", "s.toml", "-o", "a.vdb", "--set", "scene.max_substeps=8"});
}

TEST_F(Cli, BakeWritesChosenGridsInFullFloatsAndCentimetres) {
    write_tiny_scene();
    succeed({"bake", "tiny.toml", "-o", "m.vdb"});
    succeed({"bake", "tiny.toml", "-o", "cm.vdb", "--grids", "velocity,flame", "--bits", "32", "--scale", "100"});
    const VdbFile metres = read_vdb(folder() / "m.vdb");
    const VdbFile centimetres = read_vdb(folder() / "cm.vdb");
    ASSERT_EQ(centimetres.grids.size(), 2U);
    for (const VdbGrid& grid : centimetres.grids) {
        const VdbGrid& usual = metres.grid(grid.name);
        EXPECT_EQ(grid.voxel_size, glm::dvec3(6.25));
        EXPECT_EQ(grid.origin, 100.0 * usual.origin);
        ASSERT_EQ(grid.voxels.size(), usual.voxels.size());
        ASSERT_FALSE(grid.voxels.empty());
    }
    EXPECT_TRUE(centimetres.grid("flame").voxels == metres.grid("flame").voxels);
    size_t finer_than_half = 0;
    for (const auto& [voxel, speed] : centimetres.grid("velocity").voxels) {
        const glm::vec3 expected = 100.F * metres.grid("velocity").voxels.at(voxel);
        ASSERT_LE(glm::distance(speed, expected), 1e-3 * glm::length(expected) + 1e-4);
        finer_than_half += glm::unpackHalf1x16(glm::packHalf1x16(speed.y)) != speed.y ? 1 : 0;
    }
    EXPECT_GT(finer_than_half, 100U);
}

/// The RMS difference between a grid and another that is moved by some voxels.
double distance_between(const VdbGrid& a, const VdbGrid& b, glm::ivec3 shift = {}) {
    double squares = 0;
    for (const auto& [at, value] : a.voxels) {
        squares += std::pow(value.x - b.at(glm::ivec3(at[0], at[1], at[2]) + shift).x, 2);
    }
    for (const auto& [at, value] : b.voxels) {
        if (!a.voxels.contains({at[0] - shift.x, at[1] - shift.y, at[2] - shift.z})) squares += value.x * value.x;
    }
    return std::sqrt(squares);
}

/// The strength of its detail across the flow.
double contrast_of(const VdbGrid& grid) {
    return std::hypot(distance_between(grid, grid, {1, 0, 0}), distance_between(grid, grid, {0, 0, 1}));
}

TEST_F(Cli, ALoopHasNoSeamAndKeepsItsContrast) {
    folder().write("s.toml", R"(format = 1
scene = { fps = 20, frames = 27, max_step = 0.05, warm_up = 1 }
gas.fire = { size = [1, 1, 1], position = [0, 0.5, 0], voxel_size = 0.0625, turbulence = 30, turbulence_size = 0.25 }
emitter.burner = { shape = "box", size = [0.6, 0.15, 0.6], position = [0, 0.15, 0], noise = 1, noise_size = 0.2 })");
    constexpr int fade = 7;
    constexpr int count = 20;
    const auto bake = [&](const std::string& name, int loop) {
        succeed({"bake", "s.toml", "-o", name + "#.vdb", "--grids", "temperature", "--loop", std::to_string(loop)});
        std::vector<VdbGrid> frames;
        for (int frame = 1; frame <= count + fade - loop; ++frame) {
            frames.push_back(read_vdb(folder() / (name + std::to_string(frame) + ".vdb")).grid("temperature"));
        }
        return frames;
    };
    const std::vector<VdbGrid> plain = bake("plain", 0);
    const std::vector<VdbGrid> loop = bake("loop", fade);
    ASSERT_EQ(folder().files().size(), 3U + 2 * count + fade);  // with the scene and two manifests

    double largest_step = 0;
    for (size_t i = 1; i < plain.size(); ++i) {
        largest_step = std::max(largest_step, distance_between(plain[i - 1], plain[i]));
    }
    EXPECT_GT(distance_between(plain[count - 1], plain[0]), 1.3 * largest_step) << "a cut would not show";
    for (size_t i = 0; i < count; ++i) {
        // Inside the fade, its own change adds to the gas's. The seam gets no such room.
        const double room = i > 0 && i < fade ? 1.05 : 1;
        EXPECT_LE(distance_between(loop[(i + count - 1) % count], loop[i]), room * largest_step)
            << "into file " << i + 1;
        EXPECT_TRUE(i < fade || loop[i].voxels == plain[i].voxels);
    }

    for (size_t i = 0; i < fade; ++i) {
        const float share = voxels::fade_share(static_cast<int>(i), fade);
        const double usual = std::lerp(contrast_of(plain[count + i]), contrast_of(plain[i]), share);
        EXPECT_NEAR(contrast_of(loop[i]) / usual, 1, 0.15) << "file " << i + 1;
        const double strength =
            std::lerp(distance_between(plain[count + i], {}), distance_between(plain[i], {}), share);
        EXPECT_NEAR(distance_between(loop[i], {}) / strength, 1, 0.01) << "file " << i + 1;
        if (i != fade / 2) continue;
        VdbGrid crossed;
        for (const auto& [at, value] : plain[count + i].voxels) crossed.voxels[at] = value / 2.F;
        for (const auto& [at, value] : plain[i].voxels) crossed.voxels.try_emplace(at, 0).first->second += value / 2.F;
        EXPECT_LT(contrast_of(crossed) / usual, 0.85) << "a plain cross-fade would not dip";
        RecordProperty("contrast", std::to_string(contrast_of(loop[i]) / usual) + ", and plainly " +
                                       std::to_string(contrast_of(crossed) / usual));
    }
}

using LongCli = Cli;

// An orthographic view along +Y: 3 m high, and centred 1 m above the origin.
constexpr const char* blender_script = R"(
import bpy, math, os
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
bpy.ops.object.volume_import(filepath=os.path.abspath('flame.vdb'))
volume = bpy.context.object
assert volume.data.grids.load(), volume.data.grids.error_message
print('GRIDS', sorted(grid.name for grid in volume.data.grids))
material = bpy.data.materials.new('fire')
material.use_nodes = True
nodes, links = material.node_tree.nodes, material.node_tree.links
nodes.clear()
shader = nodes.new('ShaderNodeVolumePrincipled')
shader.inputs['Blackbody Intensity'].default_value = 20
links.new(shader.outputs[0], nodes.new('ShaderNodeOutputMaterial').inputs['Volume'])
volume.data.materials.append(material)
bpy.ops.object.camera_add(location=(0, -6, 1), rotation=(math.pi / 2, 0, 0))
scene.camera = bpy.context.object
scene.camera.data.type = 'ORTHO'
scene.camera.data.ortho_scale = 3
scene.render.engine = 'CYCLES'
scene.cycles.device = 'CPU'
scene.cycles.samples = 8
scene.cycles.use_denoising = False
scene.render.dither_intensity = 0
scene.render.resolution_x = scene.render.resolution_y = 300
scene.render.filepath = os.path.abspath('blender.png')
bpy.ops.render.render(write_still=True)
)";

TEST_F(LongCli, BlenderShowsTheFlameUpright) {
    if (!has_program("blender")) GTEST_SKIP() << "needs Blender";
    succeed({"bake", "flame", "--up", "z", "-o", "flame.vdb"});
    Process blender(folder().path(),
                    {.arguments = {"--background", "--python-exit-code", "1", "--python-expr", blender_script},
                     .program = "blender"});
    const Outcome outcome = blender.wait();
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("GRIDS ['density', 'flame', 'fuel', 'temperature', 'velocity']"));

    const formats::Image8 picture = formats::read_png(folder() / "blender.png");
    formats::write_png(std::filesystem::path(testing::TempDir()) / "brasa_blender.png", picture);  // to look at
    glm::dvec2 low(9);
    glm::dvec2 high(-9);
    for (size_t pixel = 0; pixel < picture.rgba.size() / 4; ++pixel) {
        if (picture.rgba[4 * pixel] < 24) continue;
        const glm::dvec2 cell(pixel % picture.width, pixel / picture.width);
        const glm::dvec2 metres(cell.x / 100 - 1.5, 2.5 - cell.y / 100);
        low = glm::min(low, metres);
        high = glm::max(high, metres);
    }
    // The burner is a ball of 0.15 m, 0.2 m up. Seen from above or below, the fire would be round and about height 0.
    EXPECT_NEAR(low.y, 0.1, 0.12);
    EXPECT_NEAR(low.x + high.x, 0, 0.4);
    EXPECT_GT(high.y - low.y, 1.3 * (high.x - low.x));
}

}  // namespace
}  // namespace brasa::test
