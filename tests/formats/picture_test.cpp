// Images and animations. ffmpeg is the independent reader.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "formats/image/animation.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/jpeg.hpp"
#include "formats/image/palette.hpp"
#include "formats/image/png.hpp"
#include "support/exr.hpp"
#include "support/files.hpp"
#include "support/size_limit.hpp"

#define SKIP_WITHOUT_FFMPEG() \
    if (!test::has_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed"

namespace brasa::formats {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename Colour>
Image8 paint(uint32_t width, uint32_t height, const Colour& colour) {
    Image8 image{width, height, {}};
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            const glm::vec4 pixel = glm::clamp(glm::vec4(colour(x, y)), 0.0F, 255.0F);
            for (int c = 0; c < 4; ++c) image.rgba.push_back(static_cast<uint8_t>(std::lround(pixel[c])));
        }
    }
    return image;
}

Image8 noise(uint32_t width, uint32_t height, unsigned seed) {
    std::mt19937 random(seed);
    return paint(width, height, [&](uint32_t, uint32_t) {
        return glm::uvec4{random(), random(), random(), random()} % 256U;
    });
}

/// A glow that drifts along the top of a dark, graded background.
Image8 glow(int frame) {
    return paint(128, 96, [&](uint32_t x, uint32_t y) {
        const glm::vec2 at(x, y);
        const float heat = std::max(0.0F, 1 - glm::distance(at, glm::vec2(30 + 5 * frame, 30)) / 28);
        return glm::vec4(8 + at.y / 4 + 400 * heat, 8 + at.x / 8 + 240 * heat * heat, 30 + 150 * std::pow(heat, 4.0F),
                         255);
    });
}

void write_all(AnimationWriter& writer, const std::vector<Image8>& frames) {
    for (const Image8& frame : frames) writer.add(frame);
    writer.finish();
}

std::string output_of(const std::string& command) {
    const test::TempDir folder;
    EXPECT_EQ(std::system((command + " >" + (folder / "out").string()).c_str()), 0) << command;  // NOLINT(cert-env33-c)
    return test::read_file(folder / "out");
}

std::string decode(const fs::path& path, const std::string& pixel_format) {
    return output_of("ffmpeg -v error -nostdin -i 'file:" + path.string() +
                     "' -sws_flags accurate_rnd+full_chroma_int -vsync passthrough -f rawvideo -pix_fmt " +
                     pixel_format + " -");
}

std::vector<Image8> decode_frames(const fs::path& path, uint32_t width, uint32_t height) {
    const std::string bytes = decode(path, "rgba");
    const size_t size = size_t{width} * height * 4;
    std::vector<Image8> frames;
    for (size_t start = 0; start < bytes.size(); start += size) {
        const std::string frame = bytes.substr(start, size);
        frames.push_back({width, height, {frame.begin(), frame.end()}});
    }
    return frames;
}

/// The mean of an 8x8 square: what the eye makes of a dither.
glm::vec4 square_mean(const Image8& image, uint32_t left, uint32_t top) {
    glm::vec4 sum(0);
    for (uint32_t i = 0; i < 64; ++i) {
        const uint8_t* pixel = &image.rgba[(size_t{top + i / 8} * image.width + left + i % 8) * 4];
        sum += glm::vec4(pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    return sum / 64.0F;
}

float worst_square(const Image8& a, const Image8& b) {
    float worst = 0;
    for (uint32_t y = 0; y + 8 <= a.height; y += 8) {
        for (uint32_t x = 0; x + 8 <= a.width; x += 8) {
            const glm::vec4 miss = glm::abs(square_mean(a, x, y) - square_mean(b, x, y));
            worst = std::max({worst, miss.r, miss.g, miss.b, miss.a});
        }
    }
    return worst;
}

/// Each frame's delay in centiseconds, by GIF89a's block structure.
std::vector<int> gif_delays(const fs::path& path) {
    const std::string bytes = test::read_file(path);
    const auto byte = [&](size_t at) { return size_t{static_cast<uint8_t>(bytes.at(at))}; };
    const auto table_size = [](size_t flags) { return (flags & 0x80U) != 0 ? size_t{6} << (flags & 7U) : 0; };
    std::vector<int> delays;
    for (size_t at = 13 + table_size(byte(10)); byte(at) != ';'; ++at) {
        if (byte(at) == '!' && byte(at + 1) == 0xf9)
            delays.push_back(static_cast<int>(byte(at + 4) + 256 * byte(at + 5)));
        at += byte(at) == '!' ? 2 : 11 + table_size(byte(at + 9));
        while (byte(at) != 0) at += byte(at) + 1;
    }
    return delays;
}

TEST(Png, KeepsEveryBit) {
    const test::TempDir folder;
    for (const Image8& image : {noise(1, 3000, 1), noise(37, 21, 2)}) {
        write_png(folder / "a.png", image);
        const Image8 back = read_png(folder / "a.png");
        EXPECT_EQ(back.width, image.width);
        EXPECT_EQ(back.rgba, image.rgba);
    }
    SKIP_WITHOUT_FFMPEG();
    EXPECT_EQ(decode_frames(folder / "a.png", 37, 21).at(0).rgba, noise(37, 21, 2).rgba);
}

TEST(Png, GivesTheStoredLevelsWhateverItsGamma) {
    // One RGB pixel, #802828, with a gAMA chunk that says 1.0.
    const std::string bytes(
        "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\b\2\0\0\0\x90wS\xde"
        "\0\0\0\4gAMA\0\1\x86\xa0\x31\xe8\x96_"
        "\0\0\0\fIDATx\x9c\x63h\xd0\xd0\0\0\1\xfc\0\xd1>\xf4\x94\x93\0\0\0\0IEND\xae\x42`\x82",
        85);
    EXPECT_THAT(decode_png("a.png", bytes).rgba, ElementsAre(0x80, 0x28, 0x28, 255));
    EXPECT_THAT(error_of([&] { decode_png("a.png", bytes.substr(0, 60)); }), HasSubstr("cut short"));
}

TEST(Png, ReadsEveryLayoutAsFfmpegDoes) {
    SKIP_WITHOUT_FFMPEG();
    const test::TempDir folder;
    write_png(folder / "in.png", noise(19, 11, 3));
    for (const std::string layout :
         {"rgb24", "rgba64be", "gray", "gray16be", "ya8", "monob", "pal8", "rgba -flags +ildct"}) {
        const fs::path path = folder / "out.png";
        output_of("ffmpeg -v error -y -i " + (folder / "in.png").string() + " -pix_fmt " + layout + " " +
                  path.string());
        const std::vector<uint8_t> theirs = decode_frames(path, 19, 11).at(0).rgba;
        const std::vector<uint8_t> ours = read_png(path).rgba;
        ASSERT_EQ(ours.size(), theirs.size()) << layout;
        for (size_t i = 0; i < ours.size(); ++i) ASSERT_NEAR(ours[i], theirs[i], 1) << layout;
    }
}

TEST(Exr, KeepsLightAboveOneAndLightWithoutAlpha) {
    const test::TempDir folder;
    ImageHalf image{2, 2, {}};
    for (const float value : {900.F, 2.F, 3.F, 0.F, 4.F, 5.F, 6.F, .5F, 7.F, 8.F, 9.F, 1.F, .25F, 0.F, 0.F, 1.F}) {
        image.rgba.push_back(glm::packHalf1x16(value));
    }
    write_exr(folder / "a.exr", image);
    EXPECT_EQ(test::read_exr(folder / "a.exr").rgba, image.rgba);
    SKIP_WITHOUT_FFMPEG();
    const std::string bytes = decode(folder / "a.exr", "gbrapf32le");
    std::array<float, 16> planes{};
    ASSERT_EQ(bytes.size(), sizeof planes);
    std::memcpy(planes.data(), bytes.data(), sizeof planes);
    EXPECT_THAT(planes, ElementsAre(2, 5, 8, 0, 3, 6, 9, 0, 900, 4, 7, 0.25, 0, 0.5, 1, 1));
}

TEST(Images, BadOnesAreErrors) {
    const test::TempDir folder;
    EXPECT_THAT(error_of([&] { write_png(folder / "a.png", {2, 2, {1}}); }), HasSubstr("2x2 pixels has 1 values"));
    EXPECT_THAT(error_of([&] { write_exr(folder / "a.exr", {}); }), HasSubstr("0x0 pixels"));
    EXPECT_THAT(error_of([&] { read_png(folder.write("b.png", "text, not a picture")); }), HasSubstr("b.png"));
}

TEST(Images, AFullDiskKeepsTheOlderFile) {
    const Image8 image = noise(64, 64, 1);
    const auto animate = [&](auto open) {
        return [&, open](const fs::path& path) { write_all(*open(path, {64, 64, 25}), {image, noise(64, 64, 2)}); };
    };
    std::vector<std::function<void(const fs::path&)>> writers{
        [&](const fs::path& path) { write_png(path, image); },
        [&](const fs::path& path) {
            write_exr(path, {64, 64, {image.rgba.begin(), image.rgba.end()}});
        },
        animate(open_gif)};
    if (test::has_program("ffmpeg")) writers.emplace_back(animate(open_mp4));
    for (const auto& write : writers) {
        const test::TempDir folder;
        const fs::path path = folder.write("picture", "old");
        EXPECT_THAT(error_of([&] {
                        const test::SizeLimit limit(2000);
                        write(path);
                    }),
                    AllOf(HasSubstr(path.string()), testing::ContainsRegex("File (too large|size limit)")));
        EXPECT_EQ(test::read_file(path), "old");
        EXPECT_THAT(folder.files(), ElementsAre("picture"));
    }
}

TEST(Gif, KeepsTheAverageRateWithNoDelayUnderTwo) {
    const test::TempDir folder;
    for (const int fps : {1, 24, 30, 49, 50, 60, 240}) {
        const auto writer = open_gif(folder / "a.gif", {4, 4, static_cast<double>(fps)});
        for (int frame = 0; frame < 2 * fps; ++frame) writer->add(noise(4, 4, static_cast<unsigned>(frame)));
        writer->finish();
        const std::vector<int> delays = gif_delays(folder / "a.gif");
        const int shown = std::min(fps, 50);
        EXPECT_EQ(delays.size(), 2 * shown);
        EXPECT_EQ(std::accumulate(delays.begin(), delays.end(), 0), 200) << fps;
        EXPECT_THAT(delays, Each(AllOf(testing::Ge(100 / shown), testing::Le(100 / shown + 1))));
    }
    EXPECT_THAT(test::read_file(folder / "a.gif"), HasSubstr(std::string("NETSCAPE2.0\3\1\0\0", 15)));

    write_all(*open_gif(folder / "a.gif", {4, 4, 1000}), {noise(4, 4, 1)});
    EXPECT_THAT(gif_delays(folder / "a.gif"), ElementsAre(2));
    write_all(*open_gif(folder / "a.gif", {128, 96, 25}), {glow(0), glow(0), glow(0)});
    const std::vector<int> still = gif_delays(folder / "a.gif");
    EXPECT_EQ(std::accumulate(still.begin(), still.end(), 0), 12);
}

TEST(Gif, FollowsGradientsAndHoldsAStillBackgroundStill) {
    SKIP_WITHOUT_FFMPEG();
    const test::TempDir folder;
    const std::vector<Image8> frames{glow(0), glow(1), glow(2), glow(7), glow(12)};
    write_all(*open_gif(folder / "a.gif", {128, 96, 25}), frames);
    const std::vector<Image8> shown = decode_frames(folder / "a.gif", 128, 96);
    ASSERT_EQ(shown.size(), frames.size());
    const auto bottom = [](const Image8& image) { return std::vector(image.rgba.end() - 16384, image.rgba.end()); };
    for (size_t i = 0; i < frames.size(); ++i) {
        EXPECT_LT(worst_square(shown[i], frames[i]), 2) << i;
        EXPECT_EQ(bottom(shown[i]), bottom(shown[0]));
    }
}

TEST(Gif, IsClearWhereFramesAreAndLeavesNoTrail) {
    SKIP_WITHOUT_FFMPEG();
    const test::TempDir folder;
    const auto band = [](uint32_t place, int inside, int outside) {
        return paint(32, 8, [=](uint32_t x, uint32_t) {
            return x / 8 == place ? glm::ivec4(250, 120, 10, inside) : glm::ivec4(0, 0, 90, outside);
        });
    };
    const std::vector<Image8> frames{band(0, 255, 255), band(1, 255, 255), band(2, 255, 0),  band(3, 64, 0),
                                     band(0, 0, 0),     band(1, 255, 255), band(2, 255, 255)};
    write_all(*open_gif(folder / "a.gif", {32, 8, 25}), frames);
    const std::vector<Image8> shown = decode_frames(folder / "a.gif", 32, 8);
    ASSERT_EQ(shown.size(), frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
        for (uint32_t x = 0; x < 32; x += 8) {
            const glm::vec4 wanted = square_mean(frames[i], x, 0);
            EXPECT_NEAR(square_mean(shown[i], x, 0).a, wanted.a, 2) << "frame " << i << " at " << x;
            EXPECT_TRUE(wanted.a < 255 || square_mean(shown[i], x, 0) == wanted) << "frame " << i << " at " << x;
        }
    }
}

TEST(Gif, GivesEachFrameItsOwnTime) {
    const test::TempDir folder;
    const std::array seconds{0.125, 0.125, 0.001, 2.0};
    write_gif(folder / "a.gif", 4, [&](size_t i) {
        return TimedFrame{{1, 1, {uint8_t(50 * i), 0, 0, 255}}, seconds[i]};
    });
    EXPECT_EQ(gif_delays(folder / "a.gif"), (std::vector{13, 12, 2, 198}));
}

TEST(Jpeg, ReadsWhatFfmpegWrote) {
    if (!test::has_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    const std::string bytes = output_of("ffmpeg -v error -f lavfi -i color=0xc04020:24x16 -frames:v 1 -f mjpeg -");
    const Image8 image = decode_jpeg("a.jpg", bytes);
    ASSERT_EQ(image.rgba.size(), 24 * 16 * 4);
    EXPECT_LT(
        glm::distance(glm::vec4(image.rgba[0], image.rgba[1], image.rgba[2], image.rgba[3]), {0xc0, 0x40, 0x20, 255}),
        5);
    EXPECT_THAT(test::error_of([&] { decode_jpeg("a.jpg", bytes.substr(0, bytes.size() - 8)); }),
                testing::HasSubstr("a.jpg"));
}

TEST(Palette, ReadsEachFormatAsPeopleSaveIt) {
    const std::vector<Rgb> wanted{{255, 0, 77}, {1, 2, 3}};
    const std::string hex = "#FF004d\r\n\r\n; note\r\n  010203 \r\nff004d";
    std::string utf16 = "\xFF\xFE";
    for (const char letter : hex) utf16 += {letter, '\0'};
    for (const std::string& text : std::vector<std::string>{
             hex, utf16, "JASC-PAL\r\n0100\r\n3\r\n255 0 77\r\n1 2 3 255\r\n1 2 3\r\n\x1A",
             "\xEF\xBB\xBFGIMP Palette\rName: My 2\rColumns: 4\r# 9 9 9\r255   0  77\t50 shades\r1 2 3",
             "GIMP Palette\nChannels: RGBA\n9 9 9 0 clear\n255 0 77 255\n1 2 3 255\n"}) {
        EXPECT_EQ(decode_palette("a", text), wanted) << text;
    }
    const test::TempDir folder;
    write_png(folder / "a.png", {4, 1, {255, 0, 77, 255, 255, 0, 77, 255, 9, 9, 9, 0, 1, 2, 3, 255}});
    EXPECT_EQ(read_palette(folder / "a.png"), wanted);
}

TEST(Palette, NamesTheLineOfAFault) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ff004d\n\nff00g0\n", "line 3: expected a colour, rrggbb, not \"ff00g0\""},
        {"ff004d\nfff", "line 2"},
        {"GIMP Palette\n1 2 256", "line 2: expected 3 whole numbers from 0 to 255"},
        {"GIMP Palette\n#\n1 2", "line 3"},
        {"GIMP Palette\n", "no colours"},
        {"JASC-PAL\n0100\nmany\n", "line 3"},
        {"JASC-PAL\n0100\n2\n1 2 3\n", "line 3 promises 2 colours, but 1 follow"},
        {"RIFF....PAL ", "binary"},
        {"", "no colours"}};
    for (const auto& item : cases)
        EXPECT_THAT(test::error_of([&] { decode_palette("a", item.first); }), testing::HasSubstr(item.second));
}

TEST(Palette, ReadsTheCorpus) {
    const auto corpus = test::find_shared("corpus");
    if (!corpus) GTEST_SKIP() << "there is no corpus";
    const nlohmann::json palettes = nlohmann::json::parse(test::read_file(*corpus / "truth.json")).at("palettes");
    ASSERT_GE(palettes.size(), 8);
    for (const auto& [name, truth] : palettes.items()) {
        std::vector<Rgb> wanted;
        for (const std::string hex : truth.at("colours")) {
            const uint64_t code = std::stoul(hex, nullptr, 16);
            const Rgb colour{uint8_t(code >> 16U), uint8_t(code >> 8U), uint8_t(code)};
            if (std::ranges::find(wanted, colour) == wanted.end()) wanted.push_back(colour);
        }
        EXPECT_EQ(read_palette(*corpus / name), wanted) << name;
    }
}

TEST(Gif, RefusesWhatItCannotHold) {
    const test::TempDir folder;
    const fs::path path = folder / "a.gif";
    EXPECT_THAT(error_of([&] { open_gif(path, {70000, 4, 25}); }), HasSubstr("from 1 to 65535"));
    EXPECT_THAT(error_of([&] { open_gif(path, {4, 4, NAN}); }), HasSubstr("frame rate"));
    EXPECT_THAT(error_of([&] { open_gif(path, {4, 4, 25})->add(noise(4, 5, 1)); }), HasSubstr("4x5, not 4x4"));
    EXPECT_THAT(error_of([&] { open_gif(path, {4, 4, 25})->finish(); }), HasSubstr("no frames"));
    EXPECT_TRUE(folder.files().empty());
}

TEST(Mp4, TakesOddSizesAndNamesAndKeepsColoursOverBlack) {
    SKIP_WITHOUT_FFMPEG();
    const test::TempDir folder;
    const Image8 picture = paint(63, 31, [](uint32_t x, uint32_t) {
        return x < 32 ? glm::vec4(255, 100, 0, 255) : glm::vec4(40, 240, 80, 128);
    });
    const fs::path name = "-a:b %d $c.mp4";
    const fs::path previous = fs::current_path();
    fs::current_path(folder.path());
    write_all(*open_mp4(name, {63, 31, 24}), std::vector(5, picture));
    fs::current_path(previous);
    ASSERT_THAT(folder.files(), ElementsAre(name));

    EXPECT_EQ(output_of("ffprobe -v error -of csv=p=0 -show_entries stream=codec_name,width,height,pix_fmt,color_range,"
                        "color_space,color_transfer,color_primaries,r_frame_rate,nb_frames 'file:" +
                        (folder / name).string() + "'"),
              "h264,64,32,yuv420p,tv,bt709,iec61966-2-1,bt709,24/1,5\n");
    const Image8 last = decode_frames(folder / name, 64, 32).at(4);
    EXPECT_LT(glm::distance(square_mean(last, 0, 0), {255, 100, 0, 255}), 3);
    EXPECT_LT(glm::distance(square_mean(last, 56, 24), {20, 120, 40, 255}), 3);
}

/// The error from writing an MP4 while PATH holds only `programs`.
std::string mp4_error(const test::TempDir& programs) {
    const char* current = std::getenv("PATH");
    const std::string previous = current != nullptr ? current : "";
    setenv("PATH", programs.path().c_str(), 1);
    const test::TempDir folder;
    std::string error = error_of([&] {
        write_all(*open_mp4(folder / "a.mp4", {128, 96, 25}), std::vector(40, glow(0)));
    });
    setenv("PATH", previous.c_str(), 1);
    EXPECT_TRUE(folder.files().empty());
    return error;
}

TEST(Mp4, NamesAMissingOrFailingFfmpeg) {
    const test::TempDir programs;
    EXPECT_THAT(mp4_error(programs), AllOf(HasSubstr("a.mp4"), HasSubstr("install ffmpeg")));
    fs::permissions(programs.write("ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n"), fs::perms::owner_all);
    EXPECT_THAT(mp4_error(programs), testing::EndsWith("ffmpeg failed: Unknown encoder"));
    programs.write("ffmpeg", "#!/bin/sh\n");
    EXPECT_THAT(mp4_error(programs), HasSubstr("stopped before the last frame"));
}

}  // namespace
}  // namespace brasa::formats
