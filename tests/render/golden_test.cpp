// Whole pictures against ones that have been looked at. After an intended change, render each scene in golden/ over its
// PNG with `brasa render`, and look again.
#include <gtest/gtest.h>

#include "export/output.hpp"
#include "formats/image/png.hpp"
#include "host/catalogue.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace brasa::test {
namespace {

// Room for another device's filtering and rounding.
constexpr int largest_error = 6;
constexpr double largest_share_beyond = 0.005, largest_mean_error = 0.7;

class Golden : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Pictures, Golden, testing::Values("overlap", "cloud", "burner"),
                         [](const auto& named) { return named.param; });

TEST_P(Golden, Holds) {
    const std::filesystem::path stem = source_dir() / "tests/render/golden" / GetParam();
    const scene::Scene scene =
        host::open_scene(host::find_scene(stem.string() + ".toml"), {}, host::Needs::gas_or_volume);
    const TempDir folder;
    host::Runner runner(device(), scene);
    exports::open_pictures(folder / "a.png", scene)->write(runner, [](double) {});

    formats::Image8 drawn = formats::read_png(folder / "a.png");
    const formats::Image8 golden = formats::read_png(stem.string() + ".png");
    ASSERT_EQ(drawn.rgba.size(), golden.rgba.size());
    const double share = 1 / static_cast<double>(golden.rgba.size());
    double mean_error = 0;
    double share_beyond = 0;
    for (size_t i = 0; i < golden.rgba.size(); ++i) {
        const int error = std::abs(drawn.rgba[i] - golden.rgba[i]);
        mean_error += error * share;
        share_beyond += error > largest_error ? share : 0;
        drawn.rgba[i] = static_cast<uint8_t>(i % 4 == 3 ? 255 : std::min(16 * error, 255));
    }
    EXPECT_LE(mean_error, largest_mean_error);
    EXPECT_LE(share_beyond, largest_share_beyond);
    if (!HasFailure()) return;
    const std::filesystem::path difference = std::filesystem::absolute(GetParam() + "-difference.png");
    formats::write_png(difference, drawn);
    ADD_FAILURE() << "the difference, times 16, is in " << difference;
}

}  // namespace
}  // namespace brasa::test
