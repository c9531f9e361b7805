#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "formats/image/png.hpp"
#include "formats/models.hpp"

namespace brasa::formats {
namespace {

using glm::vec3;
using nlohmann::json;
using test::error_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

size_t find_bone(const Model& model, std::string_view name) {
    return static_cast<size_t>(std::ranges::find(model.nodes, name, &ModelNode::name) - model.nodes.begin());
}

/// A glTF file under construction. It starts as one triangle on one node.
struct Gltf {
    json document = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
                                    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    std::string buffer;

    Gltf() { add("VEC3", 3, std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    /// Returns the index of the new accessor, which is also its buffer view's.
    template <typename Number = float>
    size_t add(const char* type, size_t count, const std::vector<Number>& numbers) {
        const size_t index = document["accessors"].size();
        const size_t size = numbers.size() * sizeof(Number);
        document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}});
        const int component = std::is_same_v<Number, float> ? 5126 : 5121;
        document["accessors"].push_back(
            {{"bufferView", index}, {"type", type}, {"count", count}, {"componentType", component}});
        buffer.append(reinterpret_cast<const char*>(numbers.data()), size);
        buffer.resize((buffer.size() + 3) / 4 * 4);
        return index;
    }

    json& primitive() { return document["meshes"][0]["primitives"][0]; }

    void add_clip(int node, const char* path, const char* interpolation, const std::vector<float>& times,
                  size_t output) {
        const json sampler{
            {"input", add("SCALAR", times.size(), times)}, {"output", output}, {"interpolation", interpolation}};
        const json channel{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
        document["animations"].push_back({{"samplers", {sampler}}, {"channels", {channel}}});
    }

    [[nodiscard]] std::string glb() const {
        json whole = document;
        whole["buffers"] = {{{"byteLength", buffer.size()}}};
        std::string text = whole.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](size_t number) {
            const auto bits = static_cast<uint32_t>(number);
            return std::string(reinterpret_cast<const char*>(&bits), 4);
        };
        return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
               word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    }

    [[nodiscard]] Model model() const { return load("a.glb", glb()); }
    [[nodiscard]] Model dressed() const { return load("a.glb", glb(), ModelContent::shape_and_appearance); }
};

vec3 vertex_at(const Model& model, size_t vertex, size_t clip, double seconds, bool loop = false) {
    return posed_positions(model, pose_model(model, clip, seconds, loop)).at(vertex);
}

/// An arm: the triangle is skinned to a root and to an elbow at x = 1, whose clip turns it a quarter about Z. A rigid
/// copy hangs on the elbow. Children come before their parents.
Gltf arm() {
    Gltf gltf;
    gltf.document["nodes"] = json::parse(R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"mesh": 0, "name": "sword", "scale": [2, 2, 2]},
        {"name": "elbow", "translation": [1, 0, 0], "children": [1]}, {"children": [2]}])");
    gltf.primitive()["indices"] = gltf.add<uint8_t>("SCALAR", 3, {0, 1, 2});
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.add<uint8_t>("VEC4", 3, {1, 9, 9, 9, 0, 0, 0, 0, 0, 1, 0, 0});
    const size_t weights = gltf.add<uint8_t>("VEC4", 3, {255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0});
    gltf.document["accessors"][weights]["normalized"] = true;
    gltf.primitive()["attributes"]["WEIGHTS_0"] = weights;
    const size_t binds = gltf.add("MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,  //
                                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    gltf.document["skins"] = {{{"joints", {3, 2}}, {"inverseBindMatrices", binds}}};
    // The second key is negated, which is the same turn.
    gltf.add_clip(2, "rotation", "LINEAR", {0, 3}, gltf.add("VEC4", 2, {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F}));
    return gltf;
}

TEST(Gltf, ADiffuseTextureHasItsOwnCoordinatesAndTransform) {
    Gltf gltf;
    gltf.primitive()["material"] = 0;
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.add("VEC2", 3, {0, 0, 1, 0, 0, 1});
    gltf.document["images"] = {{{"uri", "a.png"}}};
    gltf.document["textures"] = {{{"source", 0}}};
    gltf.document["materials"] = json::parse(R"([{"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseTexture": {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}}}}])");
    const Appearance look = gltf.dressed().appearance;
    EXPECT_THAT(places_in(look.materials.at(0).colour_map, look.uvs),
                ElementsAre(glm::vec2(0), glm::vec2(2, 0), glm::vec2(0, 3)));
}

TEST(Gltf, InstancesAreScaledTurnedAndMovedInsideTheirNode) {
    Gltf gltf;
    gltf.document["nodes"][0]["translation"] = {0, 0, 7};
    json attributes{{"TRANSLATION", gltf.add("VEC3", 2, {0, 0, 0, 5, 0, 0})},
                    {"ROTATION", gltf.add("VEC4", 2, {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F})},
                    {"SCALE", gltf.add("VEC3", 2, {1, 1, 1, 2, 1, 1})}};
    gltf.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
    gltf.document["extensionsRequired"] = {"EXT_mesh_gpu_instancing"};
    const Model model = gltf.model();
    EXPECT_NEAR(area(model), 0.5 + 1, 1e-5);
    EXPECT_TRUE(near(posed_positions(model, pose_model(model)).at(4), {5, 2, 7}));
    gltf.document["accessors"][1]["count"] = 1;
    EXPECT_THAT(error_of([&] { area(gltf.model()); }), HasSubstr("different lengths"));
}

TEST(Gltf, AHiddenNodeHidesAllUnderIt) {
    Gltf gltf;
    gltf.document["nodes"] = json::parse(R"([{"mesh": 0, "scale": [2, 2, 2]},
        {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}])");
    EXPECT_EQ(area(gltf.model()), 2);
    gltf.document["scenes"] = json::parse(R"([{"nodes": [1]}])");
    EXPECT_THAT(error_of([&] { area(gltf.model()); }), HasSubstr("KHR_node_visibility hides all"));
}

TEST(Gltf, AnExtensionThatOnlyTexturesNeedDoesNotStopACollider) {
    Gltf gltf;
    gltf.document["extensionsRequired"] = {"KHR_materials_unlit", "EXT_texture_webp"};
    EXPECT_EQ(area(gltf.model()), 0.5);
    EXPECT_THAT(error_of([&] { area(gltf.dressed()); }), HasSubstr("needs EXT_texture_webp"));
}

TEST(Gltf, NormalsFollowSkinsMorphsAndMirrors) {
    const auto facing = [](const Gltf& gltf, std::optional<size_t> clip) {
        const Model model = gltf.dressed();
        return posed_facing(model, pose_model(model, clip, 3, /*loop=*/false));
    };
    Gltf gltf = arm();
    const size_t slanted = gltf.add("VEC3", 3, {1, 0, 1, 1, 0, 1, 1, 0, 1});
    gltf.primitive()["attributes"]["NORMAL"] = slanted;
    EXPECT_TRUE(near(glm::normalize(facing(gltf, 0).normals.at(0)), glm::normalize(vec3(0, 1, 1))));
    gltf.document["nodes"][1]["scale"] = {-2, 1, 1};
    const Facing mirrored = facing(gltf, {});
    EXPECT_TRUE(near(glm::normalize(mirrored.normals.at(3)), glm::normalize(vec3(-0.5, 0, 1))));
    EXPECT_THAT(mirrored.mirrored, ElementsAre(false, false, false, true, true, true));
    gltf.primitive()["targets"] = json::array({{{"NORMAL", 0}}});
    gltf.document["meshes"][0]["weights"] = {2};
    EXPECT_TRUE(near(glm::normalize(facing(gltf, {}).normals.at(1)), glm::normalize(vec3(3, 0, 1))));
}

TEST(Gltf, AClipIsACycleIfItEndsAtMostAKeyFromItsStart) {
    Gltf gltf;
    for (const float end : {0.F, 0.08F, 0.5F}) {  // it moves 0.08 in 1/24 s
        gltf.add_clip(0, "translation", "LINEAR", {2, 2.5, 3}, gltf.add("VEC3", 3, {0, 0, 0, 1, 0, 0, end, 0, 0}));
    }
    const Model model = gltf.model();
    EXPECT_THAT((std::array{is_cycle(model, 0), is_cycle(model, 1), is_cycle(model, 2)}),
                ElementsAre(true, true, false));
    EXPECT_EQ(model.clips[0].start, 2);
}

TEST(Gltf, ReadsMaterialsTexturesAndColours) {
    const test::TempDir folder;
    write_png(folder / "a b.png", {1, 1, {10, 20, 30, 255}});
    const std::string png = test::read_file(folder / "a b.png");
    Gltf gltf;
    gltf.primitive()["material"] = 0;
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.add("VEC2", 3, {0, 0, 1, 0, 0, 1});
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.add("VEC4", 3, {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0.5, 1});
    const size_t view = gltf.add("SCALAR", png.size(), std::vector<uint8_t>(png.begin(), png.end()));
    gltf.document["textures"] = {{{"source", 0}, {"sampler", 0}}};
    gltf.document["samplers"] = {{{"wrapS", 33071}}};
    gltf.document["materials"] = json::parse(R"([{"alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": {
        "baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0, "texCoord": 1,
            "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 3]}}}}}])");
    const auto read = [&](const json& image) {
        gltf.document["images"] = json::array({image});
        return load_model(folder.write("a.glb", gltf.glb()), ModelContent::shape_and_appearance).appearance;
    };
    for (const json& image : {json{{"bufferView", view}, {"mimeType", "image/png"}}, json{{"uri", "a%20b.png"}}}) {
        const Appearance look = read(image);
        const Material& material = look.materials.at(look.surfaces.at(0).material);
        EXPECT_THAT(look.textures.at(material.colour_map.texture).rgba, ElementsAre(10, 20, 30, 255));
        EXPECT_EQ(material.colour, glm::vec4(1, 0.5, 0, 1));
        EXPECT_EQ(material.alpha_cutoff, 0.25);
        EXPECT_THAT(material.colour_map.wrap, ElementsAre(TextureMap::Wrap::clamp, TextureMap::Wrap::repeat));
        EXPECT_THAT(places_in(material.colour_map, look.uvs),
                    ElementsAre(glm::vec2(0.5, 0), glm::vec2(2.5, 0), glm::vec2(0.5, 3)));
        EXPECT_EQ(look.colours.at(2), glm::vec4(0, 0, 0.5, 1));
    }
    EXPECT_THAT(read({{"uri", "gone.png"}}).warnings, ElementsAre(HasSubstr("gone.png")));
    folder.write("cut.png", png.substr(0, 40));
    EXPECT_THAT(error_of([&] { read({{"uri", "cut.png"}}); }), HasSubstr("cut.png"));
    gltf.document["bufferViews"][view]["byteLength"] = 100000;
    EXPECT_THAT(error_of([&] { read({{"bufferView", view}, {"mimeType", "image/png"}}); }), HasSubstr("past the end"));
}

TEST(Gltf, SkinsFollowTheirJointsAndRigidMeshesTheirBone) {
    const Model model = arm().model();
    EXPECT_THAT(model.indices, ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_TRUE(near(posed_positions(model, pose_model(model))[2], {0, 1, 0}));
    EXPECT_TRUE(near(vertex_at(model, 0, 0, 3), {1, -1, 0}));
    EXPECT_TRUE(near(vertex_at(model, 1, 0, 3), {1, 0, 0}));
    EXPECT_TRUE(near(vertex_at(model, 2, 0, 3), {0, 0, 0}));
    EXPECT_TRUE(near(vertex_at(model, 4, 0, 1), {1 + std::sqrt(3.0F), 1, 0}));  // 30 degrees
    EXPECT_TRUE(
        near(pose_model(model, 0, 3, false).matrices.at(find_bone(model, "elbow")) * glm::vec4(1, 0, 0, 1), {1, 1, 0}));
}

TEST(Gltf, ClipsInterpolateLoopAndHold) {
    Gltf gltf;
    gltf.document["nodes"][0]["matrix"] = {0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    const size_t line = gltf.add("VEC3", 2, {1, 0, 0, 27, 0, 0});
    gltf.add_clip(0, "translation", "LINEAR", {1, 3}, line);
    gltf.add_clip(0, "translation", "STEP", {1, 3}, line);
    gltf.add_clip(0, "translation", "CUBICSPLINE", {1, 3},  // x = t^3
                  gltf.add("VEC3", 6, {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}));
    gltf.add_clip(0, "scale", "LINEAR", {0}, gltf.add("VEC3", 1, {5, 5, 5}));
    const Model model = gltf.model();
    EXPECT_TRUE(near(vertex_at(model, 1, 0, 2), {14, 2, 0}));
    EXPECT_EQ(vertex_at(model, 0, 0, 0.5).x, 1);
    EXPECT_EQ(vertex_at(model, 0, 0, 5).x, 27);
    EXPECT_EQ(vertex_at(model, 0, 0, 5, true).x, 14);
    EXPECT_EQ(vertex_at(model, 0, 0, -1, true).x, 14);
    EXPECT_EQ(vertex_at(model, 0, 1, 2.9).x, 1);
    EXPECT_TRUE(near(vertex_at(model, 0, 2, 1.5), {3.375, 0, 0}));
    EXPECT_EQ(model.clips[3].seconds, 0);
    EXPECT_TRUE(near(vertex_at(model, 1, 3, 0.7, true), {0, 5, 0}));
}

Gltf morphing() {
    Gltf gltf;
    const size_t place = gltf.add<uint8_t>("SCALAR", 1, {2});
    const size_t offset = gltf.add("VEC3", 1, {0, 0, 4});
    json& target = gltf.document["accessors"][offset];
    target.erase("bufferView");
    target["count"] = 3;
    target["sparse"] = {{"count", 1},
                        {"indices", {{"bufferView", place}, {"componentType", 5121}}},
                        {"values", {{"bufferView", offset}}}};
    gltf.primitive()["targets"] = {{{"NORMAL", 0}}, {{"POSITION", offset}}};
    gltf.document["meshes"][0]["weights"] = {1, 0.25};
    gltf.add_clip(0, "weights", "LINEAR", {0, 1}, gltf.add("SCALAR", 4, {0, 0, 0, 1}));
    return gltf;
}

TEST(Gltf, MorphTargetsMoveVertices) {
    const Model model = morphing().model();
    EXPECT_THAT(posed_positions(model, pose_model(model)), ElementsAre(vec3(0), vec3(1, 0, 0), vec3(0, 1, 1)));
    EXPECT_TRUE(near(vertex_at(model, 2, 0, 0.75), {0, 1, 3}));
}

TEST(Gltf, ReadsStripsAndFansAndOnlyTheDefaultScene) {
    Gltf gltf;
    gltf.primitive()["attributes"]["POSITION"] = gltf.add("VEC3", 4, std::vector<float>(12));
    gltf.document["nodes"].push_back({{"mesh", 0}});
    gltf.document["scenes"] = json::parse(R"([{"nodes": [0, 1]}, {"nodes": [1]}])");
    gltf.document["scene"] = 1;
    gltf.primitive()["mode"] = 5;
    EXPECT_THAT(gltf.model().indices, ElementsAre(0, 1, 2, 1, 3, 2));
    gltf.primitive()["mode"] = 6;
    EXPECT_THAT(gltf.model().indices, ElementsAre(1, 2, 0, 2, 3, 0));
}

TEST(Gltf, ReadsTextWithABomBesideItsBufferAndNeedsNoTextures) {
    Gltf gltf;
    gltf.document["buffers"] = {{{"uri", "my%20$(data).bin"}, {"byteLength", gltf.buffer.size()}}};
    gltf.document["images"] = {{{"uri", "missing.png"}}};
    const test::TempDir folder;
    const std::filesystem::path path = folder.write("a.gltf", "\xEF\xBB\xBF" + gltf.document.dump());
    EXPECT_THAT(error_of([&] { load_model(path); }), AllOf(HasSubstr("a.gltf"), HasSubstr("my $(data).bin")));
    folder.write("My $(data).BIN", gltf.buffer);
    EXPECT_EQ(area(load_model(path)), 0.5);
}

TEST(Gltf, GivesUniqueNames) {
    Gltf gltf = arm();
    gltf.document["nodes"][0]["name"] = "sword";
    const Model model = gltf.model();
    EXPECT_EQ(model.nodes.at(find_bone(model, "sword_1")).scale, vec3(2));
    EXPECT_EQ(model.clips.at(0).name, "clip_0");
}

TEST(Gltf, NamesWhatIsBroken) {
    struct Fault {
        const char* place;
        json value;
        const char* message;
    };
    const std::vector<Fault> faults{
        {"/nodes/1/children", {3}, "cycle"},
        {"/nodes/0/children", {1}, "node 1 has two parents"},
        {"/nodes/0/mesh", 4, "names mesh 4, but has 1"},
        {"/nodes/1/scale", {1, 1e39, 1}, "\"sword\" needs 3 finite numbers for its scale"},
        {"/accessors/0/count", 4, "accessor 0 reaches past"},
        {"/accessors/0/count", 2, "names vertex 2"},
        {"/accessors/0/count", uint64_t{1} << 62U, "more than 16777216 vertices"},
        {"/accessors/1/count", uint64_t{1} << 62U, "more than 268435456 numbers"},
        {"/accessors/0/type", "VEC2", "2 components where 3"},
        {"/bufferViews/0/byteOffset", UINT64_MAX, "buffer view 0 reaches past"},
        {"/skins/0/joints", {3}, "names joint 1, but its skin has 1"},
        {"/accessors/5/count", 1, "has 4 numbers for 2 keys"},
        {"/extensionsRequired", {"ACME_warp"}, "needs ACME_warp"},
        {"/extras", json::parse(std::string(70, '[') + std::string(70, ']')), "nests more than 64 deep"}};
    for (const Fault& fault : faults) {
        Gltf gltf = arm();
        gltf.document[json::json_pointer(fault.place)] = fault.value;
        EXPECT_THAT(error_of([&] { load("a.glb", gltf.glb()); }), AllOf(HasSubstr("a.glb"), HasSubstr(fault.message)));
    }
    Gltf gltf;
    gltf.buffer.replace(4, 4, "\xff\xff\xff\x7f");
    EXPECT_THAT(error_of([&] { load("a.glb", gltf.glb()); }), HasSubstr("not finite"));
}

TEST(Model, NamesAFileThatIsNoModel) {
    const test::TempDir folder;
    EXPECT_THAT(error_of([&] { load_model(folder / "a.glb"); }), HasSubstr("a.glb: No such file"));
    EXPECT_THAT(error_of([&] { load_model(folder.path()); }), HasSubstr("it is a folder"));
    EXPECT_THAT(error_of([] { load("a.blend", "BLENDER"); }), HasSubstr(".obj, .gltf, .glb or .fbx"));
    EXPECT_THAT(error_of([] { load("a.glb", "version https://git-lfs.github.com/spec/v1\n"); }), HasSubstr("Git LFS"));
    const std::string whole = arm().glb();
    for (size_t size = 4; size < whole.size(); size += 7) {
        ASSERT_THAT(error_of([&] { load("a.glb", whole.substr(0, size)); }), HasSubstr("cut short"));
    }
}

/// A damaged file must give an error that names it, or a model that is safe to use.
void expect_error_or_sound_model(const test::TempDir& folder, const std::string& bytes) {
    const std::string error = error_of([&] {
        const Model model = load_model(folder.write("a.glb", bytes));
        for (const uint32_t index : model.indices) ASSERT_LT(index, model.positions.size());
        for (size_t clip = 0; clip < model.clips.size(); ++clip) {
            for (const vec3& position : posed_positions(model, pose_model(model, clip, 0.4))) {
                ASSERT_TRUE(std::isfinite(position.x + position.y + position.z));
            }
        }
    });
    EXPECT_THAT(error, testing::AnyOf("(no error)", HasSubstr("a.glb")));
}

TEST(Gltf, SurvivesAnyValueInAnyPlaceAndRandomDamage) {
    const test::TempDir folder;
    const json values = json::parse(R"([-2, -1, 0, 1, 2, 3, 7, 5126, 2147483647, 1e38, "MAT4", null, [], {}])");
    std::mt19937 random(1);
    for (const Gltf& sound : {arm(), morphing()}) {
        const json places = sound.document.flatten();
        for (const auto& place : places.items()) {
            for (const json& value : values) {
                Gltf damaged = sound;
                damaged.document[json::json_pointer(place.key())] = value;
                expect_error_or_sound_model(folder, damaged.glb());
            }
        }
        for (int trial = 0; trial < 1000; ++trial) {
            std::string bytes = sound.glb();
            bytes[random() % bytes.size()] = static_cast<char>(random());
            expect_error_or_sound_model(folder, bytes);
        }
    }
}

vec3 to_vec3(const json& numbers) {
    return {numbers[0].get<float>(), numbers[1].get<float>(), numbers[2].get<float>()};
}

void expect_bounds(const Model& model, const json& bounds) {
    vec3 low(INFINITY);
    vec3 high(-INFINITY);
    for (const ModelPart& part : model.parts) {
        if (part.skin < 0 && !model.skins.empty()) continue;
        for (uint32_t i = 0; i < part.vertex_count; ++i) {
            low = glm::min(low, model.positions[part.first_vertex + i]);
            high = glm::max(high, model.positions[part.first_vertex + i]);
        }
    }
    EXPECT_TRUE(near(low, to_vec3(bounds[0]), 1e-4F));
    EXPECT_TRUE(near(high, to_vec3(bounds[1]), 1e-4F));
}

std::string name_or(const json& name, const std::string& made_up) {
    return name.is_null() ? made_up : name.get<std::string>();
}

void expect_rig(const Model& model, const json& truth) {
    ASSERT_EQ(model.bones.size(), truth["bones"].size());
    for (size_t i = 0; i < model.bones.size(); ++i) {
        EXPECT_THAT(model.nodes[model.bones[i]].name, testing::StartsWith(name_or(truth["bones"][i], "node_")));
    }
    ASSERT_EQ(model.clips.size(), truth["clips"].size());
    for (size_t i = 0; i < model.clips.size(); ++i) {
        EXPECT_EQ(model.clips[i].name, name_or(truth["clips"][i]["name"], "clip_0"));
        EXPECT_NEAR(model.clips[i].seconds, truth["clips"][i]["seconds"].get<double>(), 1e-5);
    }
    for (const auto& rigid : truth["rigid_meshes_on_bones"].items()) {
        EXPECT_EQ(model.nodes.at(find_bone(model, rigid.key())).parent,
                  find_bone(model, rigid.value().get<std::string>()));
    }
    for (size_t i = 0; i < model.clips.size(); ++i) {
        const std::string& name = model.clips[i].name;
        const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
        if (has("Walk") || has("Run") || has("Idle")) {
            EXPECT_TRUE(is_cycle(model, i)) << name;
        } else if (model.clips[i].seconds > 0 && (has("Death") || has("Down") || has("StandUp"))) {
            EXPECT_FALSE(is_cycle(model, i)) << name;
        }
    }
    const json& track = truth["bone_track"];
    const size_t bone = find_bone(model, name_or(track["bone"], "node_" + track["node"].dump()));
    const size_t clip = static_cast<size_t>(
        std::ranges::find(model.clips, name_or(track["clip"], "clip_0"), &Clip::name) - model.clips.begin());
    for (const json& key : track["world_position_at_seconds"]) {
        const vec3 wanted = to_vec3(key[1]);
        const vec3 found = pose_model(model, clip, key[0].get<double>()).matrices.at(bone)[3];
        EXPECT_TRUE(near(found, wanted, 1e-4F * glm::length(wanted)));
    }
}

TEST(Corpus, ModelsMatchTheirMeasuredTruth) {
    const std::optional<std::filesystem::path> corpus = test::find_shared("corpus");
    if (!corpus) GTEST_SKIP() << "the corpus is not here";
    const json models = json::parse(test::read_file(*corpus / "truth.json"))["models"];
    ASSERT_FALSE(models.empty());
    for (const auto& entry : models.items()) {
        SCOPED_TRACE(entry.key());
        const json& truth = entry.value();
        const Model model = load_model(*corpus / entry.key());
        EXPECT_EQ(model.indices.size() / 3, truth["triangles"].get<size_t>());
        expect_bounds(model, truth[truth.contains("bounds") ? "bounds" : "skinned_position_bounds"]);
        if (truth.contains("bones")) expect_rig(model, truth);
    }
}

}  // namespace
}  // namespace brasa::formats
