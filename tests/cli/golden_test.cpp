// Small versions of the presets, against pictures that have been looked at. A failure leaves NAME-drawn.png in the
// working folder. If the change was intended, look at that picture, and copy it over golden/NAME.png.
#include <sstream>

#include "cli/program.hpp"
#include "formats/image/png.hpp"

namespace brasa::test {
namespace {

struct SmallPreset {
    std::string name;
    std::string overrides;  ///< coarser voxels, and only the first moments, before devices' roundings make them differ
};

std::ostream& operator<<(std::ostream& out, const SmallPreset& preset) {
    return out << preset.name;
}

const std::vector<SmallPreset> presets{
    {"campfire",
     "render.height=128 scene.frames=12 scene.max_step=0.0167 scene.brick_budget=64 fire.voxel_size=0.05 fire.detail=2 "
     "bed.thickness=0.08"},
    {"mirrors", "render.height=72 scene.frames=12 scene.max_step=0.0167 fire.voxel_size=0.05 fire.detail=2"},
    {"explosion",
     "render.height=128 scene.frames=9 scene.brick_budget=64 fire.voxel_size=0.25 camera.fov=22 "
     "camera.target=0,2.5,0"},
    {"chimney",
     "render.height=72 scene.frames=24 scene.max_step=0.034 scene.brick_budget=64 fire.voxel_size=0.14 "
     "camera.fov=9 camera.target=-0.9,4,0 render.filter=cubic render.half_resolution=true"},
    {"dam-break", "render.height=72 scene.frames=8 water.voxel_size=0.06"}};

struct Difference {
    double mean = 0;          ///< in 8-bit levels
    double share_beyond = 0;  ///< of the values that differ by more than 6 levels

    /// There is room for another device's filtering and rounding.
    [[nodiscard]] bool is_small() const { return mean <= 0.7 && share_beyond <= 0.005; }
};

class Golden : public Cli, public testing::WithParamInterface<SmallPreset> {
protected:
    /// Draws the preset into a.png, and compares that with its golden picture.
    [[nodiscard]] Difference compare(const SmallPreset& preset, const std::string& change = "") const {
        std::vector<std::string> arguments{"render", preset.name, "-o", "a.png"};
        std::istringstream keys("render.width=128 render.samples=1 scene.warm_up=0 " + preset.overrides + ' ' + change);
        for (std::string key; keys >> key;) arguments.insert(arguments.end(), {"--set", key});
        succeed(arguments);
        const std::vector<uint8_t> drawn = formats::read_png(folder() / "a.png").rgba;
        const std::vector<uint8_t> golden =
            formats::read_png(source_dir() / "tests/cli/golden" / (preset.name + ".png")).rgba;
        EXPECT_EQ(drawn.size(), golden.size());
        Difference difference;
        for (size_t i = 0; i < golden.size(); ++i) {
            const int error = std::abs(drawn.at(i) - golden[i]);
            difference.mean += error / static_cast<double>(golden.size());
            difference.share_beyond += (error > 6 ? 1 : 0) / static_cast<double>(golden.size());
        }
        return difference;
    }
};

INSTANTIATE_TEST_SUITE_P(Presets, Golden, testing::ValuesIn(presets));

TEST_P(Golden, Holds) {
    const Difference difference = compare(GetParam());
    if (difference.is_small()) return;
    const std::filesystem::path kept = std::filesystem::absolute(GetParam().name + "-drawn.png");
    std::filesystem::copy_file(folder() / "a.png", kept, std::filesystem::copy_options::overwrite_existing);
    ADD_FAILURE() << kept << " differs by " << difference.mean << " levels on average, and by over 6 in "
                  << 100 * difference.share_beyond << "% of its values";
}

using LongGolden = Golden;

TEST_F(LongGolden, FailsWhenALookChanges) {
    const std::array changes{"fire.brightness=0.75", "fire.cooling=7", "fire.smoke_glow=3", "fire.smoke_colour=#989490",
                             "water.colour=#70d0b0"};
    for (size_t i = 0; i < changes.size(); ++i) EXPECT_FALSE(compare(presets[i], changes[i]).is_small()) << changes[i];
}

}  // namespace
}  // namespace brasa::test
