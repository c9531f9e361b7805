// One character in every form that artists' tools give it, against its plain glTF.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "formats/models.hpp"
#include "os/child_process.hpp"

namespace brasa::formats {
namespace {

namespace fs = std::filesystem;
using glm::vec3;
using test::error_of;
using testing::HasSubstr;

fs::path character(const char* type) {
    return test::source_dir() / "tests/formats/character" / fmt::format("character.{}", type);
}

/// The furthest that a vertex of either lies from the other's nearest, over every clip.
float furthest_apart(const Model& first, const Model& second) {
    float furthest = 0;
    for (size_t clip = 0; clip < first.clips.size(); ++clip) {
        EXPECT_EQ(first.clips[clip].name, second.clips.at(clip).name);
        for (const double seconds : {0.0, 0.125, 0.25, 0.4}) {
            const std::array posed{posed_positions(first, pose_model(first, clip, seconds)),
                                   posed_positions(second, pose_model(second, clip, seconds))};
            for (size_t own = 0; own < 2; ++own) {
                for (const vec3& vertex : posed.at(own)) {
                    const auto distance = [&](const vec3& other) { return glm::distance(vertex, other); };
                    furthest = std::max(furthest, distance(std::ranges::min(posed.at(1 - own), {}, distance)));
                }
            }
        }
    }
    return furthest;
}

/// Every cut is refused. Other damage may go unnoticed, but must not crash.
void expect_damage_is_survived(const std::string& name, const std::string& whole, size_t spare_tail = 0) {
    for (size_t size = 4; size + spare_tail < whole.size(); size += whole.size() / 40)
        EXPECT_THAT(error_of([&] { load(name, whole.substr(0, size)); }), HasSubstr(name)) << size;
    std::mt19937 random(3);
    for (int i = 0; i < 150; ++i) {
        std::string bytes = whole;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        EXPECT_THAT(error_of([&] { area(load(name, bytes, ModelContent::shape_and_appearance)); }),
                    testing::AnyOf("(no error)", HasSubstr(name)));
    }
}

TEST(Fbx, BlendersExportMovesAndLooksAsItsGltfDoes) {
    const Model fbx = load_model(character("fbx"), ModelContent::shape_and_appearance);
    const Model gltf = load_model(character("glb"), ModelContent::shape_and_appearance);
    ASSERT_EQ(gltf.clips.size(), 2);
    EXPECT_LT(furthest_apart(gltf, fbx), 1e-4);
    EXPECT_EQ(fbx.bones.size(), 3);
    ASSERT_EQ(fbx.appearance.textures.size(), 1);
    EXPECT_EQ(fbx.appearance.textures[0].rgba, gltf.appearance.textures.at(0).rgba);
    const Surface& hat = *std::ranges::find(fbx.appearance.surfaces, "hat", &Surface::name);
    EXPECT_TRUE(near(fbx.appearance.materials.at(hat.material).colour, {0.1, 0.3, 0.8}));
    EXPECT_THAT(fbx.appearance.warnings, testing::IsEmpty());
}

/// As 3ds Max writes it: in inches, with Z up, and turned a quarter about a pivot at x = 10.
constexpr const char* in_inches = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXHeaderVersion: 1003
FBXVersion: 7400 }
GlobalSettings: { Version: 1000
Properties70: {
P: "UpAxis", "int", "Integer", "",2
P: "FrontAxis", "int", "Integer", "",1
P: "FrontAxisSign", "int", "Integer", "",-1
P: "UnitScaleFactor", "double", "Number", "",2.54 } }
Objects: {
Geometry: 1, "Geometry::", "Mesh" { Vertices: *9 { a: 10,0,0,20,0,0,10,0,100 }
PolygonVertexIndex: *3 { a: 0,1,-3 } }
Model: 2, "Model::sail", "Mesh" { Version: 232
Properties70: {
P: "RotationPivot", "Vector3D", "Vector", "",10,0,0
P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,90 } } }
Connections: { C: "OO",2,0
C: "OO",1,2 }
)";

TEST(Fbx, UnitsAxesAndPivotsBecomeMetresWithYUp) {
    const Model model = load("a.FBX", in_inches, ModelContent::shape_and_appearance);
    const std::vector<vec3> corners = posed_positions(model, pose_model(model));
    EXPECT_TRUE(near(corners.at(0), {0.254, 0, 0}));
    EXPECT_TRUE(near(corners.at(1), {0.254, 0, -0.254}));
    EXPECT_TRUE(near(corners.at(2), {0.254, 2.54, 0}));
    EXPECT_EQ(model.appearance.surfaces.at(0).name, "sail");
}

TEST(Fbx, SurvivesDamage) {
    constexpr size_t footer_and_takes = 1000;
    expect_damage_is_survived("a.fbx", test::read_file(character("fbx")), footer_and_takes);
}

TEST(Meshopt, GltfpacksFilesMoveAsTheirSourceDoes) {
    const test::TempDir folder;
    for (const auto& [name, flag] : {std::pair("a.glb", "-cc"), {"b.gltf", "-c"}, {"c.gltf", "-cf"}}) {
        ASSERT_EQ(os::ChildProcess({"gltfpack", "-i", character("glb"), "-o", folder / name, flag, "-af", "24"})
                      .finish()
                      .fault,
                  "");
        ASSERT_THAT(test::read_file(folder / name), HasSubstr("EXT_meshopt_compression"));
        fs::remove(folder / "c.fallback.bin");
        EXPECT_LT(furthest_apart(load_model(character("glb")), load_model(folder / name)), 0.005) << name;
    }
    expect_damage_is_survived("a.glb", test::read_file(folder / "a.glb"));
}

/// A triangle with colours of 8 bits, which only the glTF accessor calls normalized.
std::string draco_triangle() {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int place = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int colour = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    const std::array<vec3, 3> corners{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}};
    const std::array<uint8_t, 4> orange{255, 51, 0, 255};
    builder.SetAttributeValuesForFace(place, draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
    builder.SetPerFaceAttributeValueForFace(colour, draco::FaceIndex(0), orange.data());
    draco::EncoderBuffer packed;
    EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    return {packed.data(), packed.size()};
}

TEST(Draco, AMeshHasItsCornersAndColours) {
    const std::string packed = draco_triangle();
    nlohmann::json document = nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "extensionsRequired": ["KHR_draco_mesh_compression"], "buffers": [{"uri": "a.bin"}], "bufferViews": [{"buffer": 0}],
        "accessors": [{"type": "VEC3", "count": 3, "componentType": 5126}, {"type": "SCALAR", "count": 3, "componentType": 5123},
                      {"type": "VEC4", "count": 3, "componentType": 5121, "normalized": true}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 2}, "indices": 1, "extensions":
            {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}}}]}]})");
    document["buffers"][0]["byteLength"] = document["bufferViews"][0]["byteLength"] = packed.size();
    const test::TempDir folder;
    folder.write("a.bin", packed);
    const Model model = load_model(folder.write("a.gltf", document.dump()), ModelContent::shape_and_appearance);
    EXPECT_FLOAT_EQ(area(model), 3);
    EXPECT_TRUE(near(model.appearance.colours.at(0), {1, 0.2, 0}));

    document["bufferViews"][0]["byteLength"] = packed.size() / 2;
    EXPECT_THAT(error_of([&] { load_model(folder.write("a.gltf", document.dump())); }),
                HasSubstr("Draco mesh is damaged"));
}

}  // namespace
}  // namespace brasa::formats
