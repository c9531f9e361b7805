// The studio on a virtual screen, with the steps that its tests share.
#pragma once

#include "formats/image/png.hpp"
#include "studio/desktop.hpp"

namespace brasa::test {

class StudioWindow : public Desktop {
protected:
    void save() {
        press("ctrl+s");
        await("title", testing::Not(testing::HasSubstr("*")));
    }

    /// The text of "tiny.toml", once the changes that are on their way have been saved.
    std::string saved() {
        await("title", "tiny.toml*");
        save();
        return read_file(folder() / "tiny.toml");
    }

    void open_tiny_scene(std::string_view more = "") {
        write_tiny_scene(more);
        launch({"tiny.toml"});
        click("Pause");
        await("preview", "settled");
    }

    /// Colours from the middle of the view, once the tiny scene's last frame has settled.
    std::array<unsigned long, 49> picture_at_end() {
        click("Quality");  // a draft's picture is as large as the machine's speed allows
        click("menu Full");
        fill("Frame", "3");
        await("frame", "3");
        click("node scene");
        await("selected", "scene");
        await("preview", "settled");
        std::array<unsigned long, 49> colours{};
        const glm::ivec2 centre = place_of("viewport");
        for (int i = 0; i < 49; ++i) colours.at(i) = colour_at(centre + 21 * glm::ivec2(i % 7 - 3, i / 7 - 3));
        return colours;
    }

    /// From the export dialog, and then again by the command that it showed. The first files go to "studio".
    void export_both_ways(const std::string& name) {
        fill("Output", "out/" + name);
        await("command", testing::HasSubstr("out/" + name));
        const std::string command = fact("command");
        click("Export");
        await("notice", testing::StartsWith("Exported " + name));
        std::filesystem::remove_all(folder() / "studio");
        std::filesystem::rename(folder() / "out", folder() / "studio");
        if (fact("title").ends_with('*')) save();
        const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
        const Outcome repeat =
            Process(folder().path(), {{"-c", "PATH=\"$0:$PATH\"; " + command, programs}, {}, "sh"}).wait();
        EXPECT_EQ(repeat.status, 0) << command << '\n' << repeat.err;
    }

    [[nodiscard]] std::vector<uint8_t> pixels_of(const std::string& name) const {
        return formats::read_png(folder() / name).rgba;
    }
};

}  // namespace brasa::test
