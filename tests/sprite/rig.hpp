// Small inputs for the sprite tests, and ways to look at a sheet.
#pragma once

#include <gmock/gmock.h>

#include <set>

#include "export/sheet/flags.hpp"
#include "sprite/sheet.hpp"
#include "support/files.hpp"

namespace brasa::test {

using sprite::Rgb;

/// One frame of a sheet.
struct Frame {
    glm::ivec2 size{0};
    std::vector<std::optional<Rgb>> pixels;

    Frame(const sprite::Sheet& sheet, int frame = 0, int row = 0);

    [[nodiscard]] std::optional<Rgb> at(int x, int y) const;
    [[nodiscard]] int area() const;
    [[nodiscard]] int count(Rgb colour) const;
    [[nodiscard]] std::set<Rgb> colours() const;
    [[nodiscard]] int differences_from(const Frame& other, glm::ivec2 shift = {0, 0}) const;

    /// Of the pixels that pass: left, top, right and bottom, the last two exclusive.
    [[nodiscard]] glm::ivec4 box(const std::function<bool(Rgb)>& test = {}) const;
};

/// A frame as sprite::Volume::load gives it. `values(voxel)` is the smoke and the heat.
voxels::VoxelFrame dense_frame(glm::ivec3 size, float voxel_size, const std::function<glm::vec2(glm::ivec3)>& values);

/// The smoke's integral, in the volume's own space.
double amount_of(const voxels::VoxelFrame& frame);

// Which ramp a colour is from.
bool is_green(Rgb colour);
bool is_warm(Rgb colour);
bool is_blue(Rgb colour);

/// Draws scenes, in a folder of its own.
class SheetTest : public testing::Test {
protected:
    /// A level camera that puts the origin at the centre of 32 pixels, with 16 of them a metre.
    static constexpr std::string_view fixed_camera =
        R"(camera = { projection = "orthographic", position = [0, 0, 5], target = [0, 0, 0], height = 2 })";

    static sprite::Sheet draw(const sheet::SheetFlags& flags, const std::vector<std::string>& overrides = {});

    /// Writes a scene file with that camera and these tables, and returns its path.
    [[nodiscard]] std::string scene(std::string_view tables = "") const;

    /// A green figure: a 0.5 x 1 m board, "body", about the origin, and a blue 0.25 m square, "sword". That hangs on
    /// the bone "rig:hand.r", which is 0.5 m to the right. In a second, "wave" lifts the bone by 0.5 m and turns it a
    /// quarter. "Say \"hi\"" lasts no time. Both have their first key at `start`.
    [[nodiscard]] std::string figure(float start = 0) const;

    /// `count` numbered files of a ball of smoke, with the centre and radius that `ball(i)` gives in voxels of 1/16 m.
    [[nodiscard]] std::string sequence(const std::string& stem, int count,
                                       const std::function<glm::vec4(int)>& ball) const;

    [[nodiscard]] const TempDir& folder() const { return folder_; }

private:
    TempDir folder_;
};

}  // namespace brasa::test
