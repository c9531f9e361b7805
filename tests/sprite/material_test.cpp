// How a model's normals, sides, transparency and emission are drawn.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/image/png.hpp"
#include "sprite/ramp.hpp"
#include "sprite/rig.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;

class Materials : public SheetTest {
protected:
    [[nodiscard]] sprite::Sheet obj(const std::string& library, const std::string& text, int directions = 1) const {
        folder().write("a.mtl", library);
        folder().write("a.obj", "mtllib a.mtl\n" + text);
        return draw({.subject = scene("model.a.source = \"a.obj\""), .directions = directions},
                    {"sprite.outline=false"});
    }

    /// The figure from the front and the back, after a change to its file.
    [[nodiscard]] sprite::Sheet figure_with(const std::function<void(json&)>& change) const {
        json document = json::parse(read_file(figure()));
        document.erase("animations");
        change(document);
        folder().write("figure.gltf", document.dump());
        return draw({.subject = scene("model.a.source = \"figure.gltf\""), .directions = 2}, {"sprite.outline=false"});
    }

    /// 16 pixels a side.
    static std::string square(const char* material, double z = 0) {
        return fmt::format(
            "usemtl {0}\nv -.5 -.5 {1}\nv .5 -.5 {1}\nv .5 .5 {1}\nv -.5 .5 {1}\n"
            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf -4/1 -3/2 -2/3 -1/4\n",
            material, z);
    }

    static int count(const Frame& frame, bool (*test)(Rgb)) {
        return static_cast<int>(
            std::ranges::count_if(frame.pixels, [&](const auto& pixel) { return pixel && test(*pixel); }));
    }
};

TEST_F(Materials, ACubesFacesHaveOneShadeEachFromEverySide) {
    std::string cube;
    for (int i = 0; i < 8; ++i) cube += fmt::format("v {} {} {}\n", i % 2 - 0.5, i / 2 % 2 - 0.5, i < 4 ? -0.5 : 0.5);
    const sprite::Sheet sheet = obj("", cube + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n", 4);
    EXPECT_EQ(Frame(sheet).colours().size(), 1);
    for (int row = 1; row < 4; ++row) EXPECT_EQ(Frame(sheet, 0, row).differences_from(Frame(sheet)), 0);
}

TEST_F(Materials, TheFilesNormalsShadeAFlatSquareAndItsBackFacesTheOtherWay) {
    const sprite::Ramp ramp = sprite::lit_ramp({170, 166, 160}, 3, false);
    const sprite::Sheet sheet =
        obj("", "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nvn 0 1 .5\nvn 0 -1 .5\nf 1//2 2//2 3//1 4//1\n", 2);
    EXPECT_EQ(Frame(sheet).at(16, 9), ramp[3]);
    EXPECT_EQ(Frame(sheet).at(16, 22), ramp[1]);
    EXPECT_EQ(Frame(sheet, 0, 1).at(16, 9), ramp[1]);
    EXPECT_EQ(Frame(sheet, 0, 1).at(16, 22), ramp[3]);
}

TEST_F(Materials, OnlyADoubleSidedOneShowsFromBehindEvenWhenMirrored) {
    const auto with_width = [&](double width) {
        return figure_with([&](json& document) {
            document["materials"][0].erase("doubleSided");
            document["nodes"][0]["scale"][0] = width;
        });
    };
    const sprite::Sheet sheet = with_width(0.25);
    EXPECT_EQ(count(Frame(sheet), is_green), 8 * 16);
    EXPECT_EQ(count(Frame(sheet, 0, 1), is_green), 0);
    EXPECT_EQ(count(Frame(sheet, 0, 1), is_blue), 4 * 4);
    EXPECT_TRUE(with_width(-0.25).image.rgba == sheet.image.rgba);
}

TEST_F(Materials, ASeeThroughOneIsSolidAloneAndDitheredOverAnother) {
    const auto library = [](double alpha) {
        return fmt::format("newmtl slime\nKd 0 1 0\nd {}\nnewmtl wall\nKd 0 0 1\n", alpha);
    };
    for (const auto& [alpha, share] : {std::pair(0.05, 0.0), {0.25, 0.25}, {0.45, 0.5}, {0.8, 1.0}}) {
        EXPECT_EQ(count(obj(library(alpha), square("slime")), is_green), 256) << alpha;
        const sprite::Sheet sheet = obj(library(alpha), square("slime", 0.5) + square("wall"), 2);
        EXPECT_EQ(count(sheet, is_green), 256 * share) << alpha;
        EXPECT_EQ(count(sheet, is_blue), 256 * (1 - share)) << alpha;
        EXPECT_EQ(count(Frame(sheet, 0, 1), is_blue), 256) << alpha;
    }
    for (const auto& [mode, area] : {std::pair("BLEND", 8 * 16), {"MASK", 0}, {"OPAQUE", 8 * 16}}) {
        const auto change = [&, mode = mode](json& document) {
            document["materials"][0]["alphaMode"] = mode;
            document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.45;
        };
        EXPECT_EQ(count(figure_with(change), is_green), area) << mode;
    }
}

TEST_F(Materials, AGreyMaskCutsHoles) {
    formats::write_png(folder() / "mask.png", {2, 1, {255, 255, 255, 255, 0, 0, 0, 255}});
    EXPECT_EQ(Frame(obj("newmtl leaf\nmap_d mask.png\n", square("leaf"))).box(), glm::ivec4(8, 8, 16, 24));
}

TEST_F(Materials, WhatEmitsKeepsItsColourWhateverTheLight) {
    formats::write_png(folder() / "eye.png", {2, 1, {255, 0, 0, 255, 0, 0, 0, 255}});
    const Frame frame = obj("newmtl head\nKd 0 0.5 0\nmap_Ke eye.png\n", square("head"));
    EXPECT_EQ(frame.count({255, 0, 0}), 128);
    EXPECT_EQ(count(frame, is_green), 128);
    const sprite::Sheet lamp = figure_with([](json& document) {
        for (json& material : document["materials"]) material["emissiveFactor"] = {1, 0, 0};
        document["nodes"][0]["rotation"] = {0.383, 0, 0, 0.924};  // away from the light
    });
    EXPECT_THAT(Frame(lamp).colours(), ElementsAre(Rgb{255, 0, 0}));
}

}  // namespace
}  // namespace brasa::test
