// Where frames lie in a sheet, and what its files say of that.
#include "sprite/layout.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "export/metadata.hpp"
#include "sprite/rig.hpp"

namespace brasa::sprite {
namespace {

TEST(Layout, PutsRowsSideBySideOnlyWhenTheyAreTooMany) {
    const Style style{.size = {64, 64}, .directions = 8};
    EXPECT_EQ(lay_out(std::vector(32, 3), style).grid, glm::ivec2(3, 256));
    EXPECT_EQ(lay_out(std::vector(33, 3), style).grid, glm::ivec2(6, 132));
}

TEST(Layout, HoldsWhateverFitsWithoutOverlap) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
        const Style style{.size = {64 + random() % 961, 64 + random() % 961}, .directions = 1 + trial % 8};
        std::vector<int> frames(1 + random() % 20);
        int cells = 0;
        for (int& count : frames) cells += style.directions * (count = 1 + static_cast<int>(random() % 40));
        if (cells > (16384 / style.size.x) * (16384 / style.size.y)) {
            ASSERT_THAT(test::error_of([&] { lay_out(frames, style); }), testing::HasSubstr("16384 pixels a side"));
            continue;
        }
        const Layout layout = lay_out(frames, style);
        ASSERT_LE(std::max(layout.grid.x * style.size.x, layout.grid.y * style.size.y), 16384);
        int end = 0;
        for (size_t row = 0; row < layout.first_cells.size(); ++row) {
            ASSERT_GE(layout.first_cells[row], end);
            end = layout.first_cells[row] + frames.at(row / style.directions);
        }
        ASSERT_LE(end, layout.grid.x * layout.grid.y);
    }
}

using Files = test::SheetTest;

TEST_F(Files, FindEachFrameOfARowThatIsTooLongForOneLine) {
    const Sheet sheet = draw({.subject = figure(), .size = 16, .frames = 17}, {"sprite.width=1024"});
    EXPECT_LE(sheet.image.width, 16384);
    const nlohmann::json data = nlohmann::json::parse(exports::aseprite_json(sheet, "a.png"));
    const std::string godot = exports::godot_sprite_frames(sheet, "a.png");
    ASSERT_EQ(data["frames"].size(), 18);
    std::set<std::pair<int, int>> corners;
    for (int i = 0; i < 18; ++i) {
        const nlohmann::json& frame = data["frames"][i];
        const int x = frame["frame"]["x"], y = frame["frame"]["y"];
        EXPECT_EQ(frame["filename"], std::to_string(i));
        EXPECT_TRUE(corners.emplace(x, y).second);
        const size_t body = static_cast<size_t>(y + sheet.pivot.y - 2) * sheet.image.width + x + sheet.pivot.x - 2;
        EXPECT_EQ(sheet.image.rgba.at(4 * body + 3), 255) << i;
        EXPECT_THAT(godot, testing::HasSubstr(
                               fmt::format("_{}\"]\natlas = ExtResource(\"1\")\nregion = Rect2({}, {},", i, x, y)));
    }
    EXPECT_THAT(godot, testing::HasSubstr("\"loop\": false,\n\"name\": &\"wave\""));
    EXPECT_THAT(godot, testing::HasSubstr("\"loop\": true,\n\"name\": &\"Say"));
}

}  // namespace
}  // namespace brasa::sprite
