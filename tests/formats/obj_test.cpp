#include <cmath>
#include <numbers>
#include <random>
#include <sstream>

#include "formats/image/png.hpp"
#include "formats/models.hpp"

namespace brasa::formats {
namespace {

using glm::vec3;
using test::error_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Obj, ReadsFilesAsPeopleSaveThem) {
    const Model model = load("불.OBJ",
                             "\xEF\xBB\xBFv 0 0 0\r\nmtllib missing.mtl\r\n  v\t+2 0 0 1 0.5 0\r\nv 2 1e0 0 # note\r\n"
                             "usemtl none\r\nv 0 1. \\\r\n 0\r\nl 1 2\r\nf 1/1/1 2//9 -2 -1/4");
    EXPECT_THAT(model.positions, ElementsAre(vec3(0), vec3(2, 0, 0), vec3(2, 1, 0), vec3(0, 1, 0)));
    EXPECT_EQ(area(model), 2);
}

TEST(Obj, CutsConcaveFacesInsideTheirOutline) {
    EXPECT_EQ(area(load("l.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6\n")), 3);
    const std::string dart = "v -1 0 0\nv 0 1 0\nv 1 0 0\nv 0 9 0\n";
    EXPECT_EQ(area(load("dart.obj", dart + "f 1 2 3 4\n")), 8);
    EXPECT_EQ(area(load("dart.obj", dart + "f 2 3 4 1\n")), 8);
}

TEST(Obj, KeepsTheAreaOfStarsWhereverTheyLie) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> draw(0.2, 2);
    for (size_t trial = 0; trial < 200; ++trial) {
        std::vector<double> radii(4 + trial % 20);
        for (double& radius : radii) radius = draw(random);
        const double step = (trial % 3 == 0 ? -2 : 2) * std::numbers::pi / static_cast<double>(radii.size());
        const double shift = 10 * (draw(random) - 1);
        std::ostringstream vertices;
        std::string face = "f";
        double wanted = 0;
        for (size_t i = 0; i < radii.size(); ++i) {
            const double across = radii[i] * std::cos(step * static_cast<double>(i)) + shift;
            const double along = radii[i] * std::sin(step * static_cast<double>(i)) - shift;
            vertices << "v " << 0.6 * across << " " << along << " " << 0.8 * across << "\n";
            face += " " + std::to_string(i + 1);
            wanted += radii[i] * radii[(i + 1) % radii.size()] * std::abs(std::sin(step)) / 2;
        }
        ASSERT_NEAR(area(load("star.obj", face + "\n" + vertices.str())), wanted, 1e-3) << trial;
    }
}

TEST(Obj, NamesTheLineOfAFault) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"v 0 nan 0", "line 4: \"nan\" is not a finite number"},
        {"v 0 1e39 0", "line 4: \"1e39\""},
        {"v 0,5 1 0", "line 4: \"0,5\""},
        {"v 0 1", "line 4: a vertex needs three numbers"},
        {"f 1 2", "line 4: a face has 2 corners"},
        {"f 1 2 4\n\n", "line 4: a face names vertex 4, but there are 3"},
        {"f 0 1 2", "line 4: \"0\" names no vertex"},
        {"f 1 2 -4", "line 4: \"-4\" names no vertex"},
        {"", "no triangles"}};
    for (const auto& item : cases) {
        EXPECT_THAT(error_of([&] { load("a.obj", "v 0 0 0\r\nv 1 0 0\nv 0 1 0\n" + item.first); }),
                    AllOf(HasSubstr("a.obj"), HasSubstr(item.second)));
    }
}

TEST(Obj, ReadsGroupsMaterialsAndTextures) {
    const test::TempDir folder;
    write_png(folder / "old wood.png", {1, 1, {10, 20, 30, 255}});
    folder.write("my lib.mtl",
                 "\xEF\xBB\xBFnewmtl red paint\r\nKd 1 0 0.5\r\nnewmtl wood\r\nKd 0 0 0\r\n"
                 "map_Kd -s 1 1 1 C:\\art\\old wood.png\r\nnewmtl lost\r\nmap_Kd gone.png");
    const std::string text =
        "mtllib my lib.mtl\nmtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.25 1\nvt 0.5 0.25\n"
        "o door\nusemtl wood\nf 1/1 2/-1 3/1\no big lid\nusemtl red paint\nf 1 2 3 4\n";
    const auto read = [&](const std::string& obj) {
        return load_model(folder.write("a.obj", obj), ModelContent::shape_and_appearance);
    };
    const Model model = read(text);
    const Appearance& look = model.appearance;
    ASSERT_EQ(look.surfaces.size(), 2);
    EXPECT_EQ(std::tie(look.surfaces[1].name, look.surfaces[1].first_triangle, look.surfaces[1].triangle_count),
              std::tuple("big lid", 1U, 2U));
    EXPECT_EQ(look.materials.at(look.surfaces[1].material).colour, glm::vec4(1, 0, 0.5, 1));
    const Material& wood = look.materials.at(look.surfaces[0].material);
    EXPECT_EQ(wood.colour, glm::vec4(1));
    EXPECT_THAT(look.textures.at(wood.colour_map.texture).rgba, ElementsAre(10, 20, 30, 255));
    ASSERT_EQ(look.uvs.size(), 9);
    for (size_t i = 0; i < 3; ++i)
        EXPECT_EQ(look.uvs[i], model.indices[i] == 1 ? glm::vec2(0.5, 0.75) : glm::vec2(0.25, 0));
    EXPECT_THAT(look.warnings, ElementsAre(HasSubstr("gone.png"), HasSubstr("gone.mtl")));
    EXPECT_THAT(error_of([&] { read(text + "f 1/3 2/1 3/1"); }), HasSubstr("texture coordinate 3"));
    folder.write("my lib.mtl", "newmtl a\nKd red");
    EXPECT_THAT(error_of([&] { read(text); }), HasSubstr("my lib.mtl: line 2"));
}

class ObjLook : public testing::Test {
protected:
    /// `lines` follow the three vertices of a triangle.
    [[nodiscard]] Appearance read(const std::string& library, const std::string& lines) const {
        folder.write("Lib #2.mtl", library);
        return load_model(folder.write("a.obj", "MTLLIB lib #2.MTL\nV 0 0 0\nv 1 0 0\nv 0 1 0\n" + lines),
                          ModelContent::shape_and_appearance)
            .appearance;
    }

    test::TempDir folder;
};

TEST_F(ObjLook, AHashIsPartOfANameUnlessItStartsAComment) {
    const Appearance look =
        read("newmtl Paint #1\nKd 1 0 0#red\nNewMtl Paint #2\nKD 0 1 0\nnewmtl #00f # blue\nkd 0 0 1\n",
             "o Box #7 # lid\nusemtl Paint #1\nf 1 2 3\nUSEMTL paint #2 #green\nF 1 2 3\nusemtl #00f\nf 1 2 3\n"
             "usemtl Paint #3\nf 1 2 3\n");
    ASSERT_EQ(look.surfaces.size(), 4);
    for (int i = 0; i < 3; ++i) EXPECT_EQ(vec3(look.materials.at(look.surfaces[i].material).colour), glm::mat3(1)[i]);
    EXPECT_EQ(look.surfaces[0].name, "Box #7");
    EXPECT_THAT(look.warnings, ElementsAre(HasSubstr("material \"Paint #3\" is in none")));
}

TEST_F(ObjLook, TexturesAreFoundInAnyCaseAndMovedByTheirOptions) {
    write_png(folder / "maps/wood #1.png", {1, 1, {10, 20, 30, 255}});
    write_png(folder / "mask.png", {1, 1, {90, 90, 90, 255}});
    const Appearance look = read(
        "newmtl a\nmap_kd -imfchan r -o 0.5 -0.25 -s 2 4 1 -clamp on MAPS\\Wood #1.PNG\nd 0.5\nTr 0.9\n"
        "map_d -s 3 mask.png # holes\n",
        "vt 0 0\nvt 1 0.5\nusemtl a\nf 1/1 2/2 3/2\n");
    EXPECT_THAT(look.warnings, testing::IsEmpty());
    const Material& material = look.materials.at(0);
    EXPECT_EQ(look.textures.at(material.colour_map.texture).rgba[0], 10);
    // (0.5, -0.25) and (2.5, 1.75), measured from the top.
    EXPECT_THAT(places_in(material.colour_map, look.uvs),
                ElementsAre(glm::vec2(0.5, 1.25), glm::vec2(2.5, -0.75), testing::_));
    EXPECT_EQ(material.colour_map.wrap[1], TextureMap::Wrap::clamp);
    EXPECT_EQ(material.colour.a, 0.5);
    EXPECT_EQ(look.textures.at(material.alpha_map.texture).rgba.at(material.alpha_channel), 90);
    EXPECT_EQ(places_in(material.alpha_map, look.uvs)[1], glm::vec2(3, 0.5));
}

TEST_F(ObjLook, ColoursMayCountTo255) {
    const Appearance look =
        read("newmtl a\nKd 255 188 0\nnewmtl b\nKd 1.2 0.5 0\n", "v 0 0 1 255 188 0\nv 0 0 2 1 1 1\nf 4 5 1\n");
    for (const vec3 colour : {look.materials.at(0).colour, look.materials.at(1).colour, look.colours.at(0)}) {
        EXPECT_TRUE(near(colour, {1, 0.5, 0}, 0.01F));
    }
    EXPECT_TRUE(near(look.colours.at(1), vec3(0), 0.001F));
    EXPECT_TRUE(near(look.colours.at(2), vec3(1)));
}

TEST_F(ObjLook, NormalsAreTheFilesOrFollowSmoothingGroups) {
    // The corner at the origin, of a face toward +Z that meets one toward +X.
    const auto normal = [&](const std::string& lines) {
        return glm::normalize(read("", "v 0 0 1\nvn 0 3 4\n" + lines + "f 1 3 4\n").normals.at(0));
    };
    EXPECT_TRUE(near(normal("f 1//1 2//1 3//1\n"), {0, 0.6, 0.8}));
    EXPECT_TRUE(near(normal("f 1 2 3\n"), {0, 0, 1}));
    EXPECT_TRUE(near(normal("s 1\nf 1 2 3\n"), glm::normalize(vec3(1, 0, 1))));
    EXPECT_TRUE(near(normal("s 1\nf 1 2 3\ns 2\n"), {0, 0, 1}));
    EXPECT_TRUE(near(normal("s 1\ns off\nf 1 2 3\n"), {0, 0, 1}));
}

}  // namespace
}  // namespace brasa::formats
