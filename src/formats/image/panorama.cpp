#include "formats/image/panorama.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <half.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "base/environment_map.hpp"
#include "base/srgb.hpp"
#include "formats/image/jpeg.hpp"
#include "formats/image/png.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

namespace fs = std::filesystem;
using scene::Panorama;

void check_size(const fs::path& path, int64_t width, int64_t height) {
    try {
        check_environment_size(width, height);
    } catch (const Error& error) {
        os::fail_to_read(path, error.what());
    }
    if (std::abs(width - 2 * height) <= 1 + width / 50) return;
    os::fail_to_read(path, fmt::format("it is {} x {} pixels, and an equirectangular picture is twice as wide as high",
                                       width, height));
}

Panorama allocate(const fs::path& path, int64_t width, int64_t height) {
    check_size(path, width, height);
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height),
            std::vector<float>(static_cast<size_t>(3 * width * height))};
}

Panorama from_srgb(const fs::path& path, const Image8& image) {
    std::array<float, 256> linear{};
    for (size_t i = 0; i < linear.size(); ++i) linear[i] = decode_srgb(static_cast<float>(i) / 255);
    Panorama panorama = allocate(path, image.width, image.height);
    for (size_t i = 0; i < panorama.rgb.size(); ++i) panorama.rgb[i] = linear[image.rgba[i / 3 * 4 + i % 3]];
    return panorama;
}

/// Channels of 32 bits are read as such, since a sun is often brighter than a half float can hold.
void read_rgb(Imf::InputFile& file, Panorama& panorama) {
    const Imath::Box2i window = file.header().dataWindow();
    Imf::FrameBuffer targets;
    for (size_t i = 0; i < 3; ++i)
        targets.insert(std::string{"RGB"[i]},
                       Imf::Slice::Make(Imf::FLOAT, &panorama.rgb[i], window, 3 * sizeof(float)));
    file.setFrameBuffer(targets);
    file.readPixels(window.min.y, window.max.y);
}

/// For a grey picture, or one of luminance and chroma.
void read_luminance(Imf::IStream& stream, Panorama& panorama) {
    stream.seekg(0);
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> pixels(panorama.rgb.size() / 3);
    file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, panorama.width);
    file.readPixels(window.min.y, window.max.y);
    for (size_t i = 0; i < pixels.size(); ++i)
        std::ranges::copy(std::array<float, 3>{pixels[i].r, pixels[i].g, pixels[i].b}, &panorama.rgb[3 * i]);
}

Panorama decode_exr(const fs::path& path, const std::string& bytes) {
    Imf::StdISStream stream;
    stream.str(bytes);
    try {
        Imf::InputFile file(stream);
        const Imath::Box2i window = file.header().dataWindow();
        const auto has = [&](const char* name) { return file.header().channels().findChannel(name) != nullptr; };
        const bool is_rgb = has("R") && has("G") && has("B");
        if (!is_rgb && !has("Y")) os::fail_to_read(path, "it has no R, G and B channels, and no Y");
        Panorama panorama =
            allocate(path, int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1);
        if (is_rgb) {
            read_rgb(file, panorama);
        } else {
            read_luminance(stream, panorama);
        }
        // A sun that was saved as half floats overflows to infinity.
        std::ranges::replace(panorama.rgb, INFINITY, static_cast<float>(HALF_MAX));
        return panorama;
    } catch (const Iex::BaseExc& error) {
        os::fail_to_read(path, error.what());
    }
}

/// Feeds stb_image, which does not notice where a file ends: it takes zeros from there on, and loops for ever on those.
struct RadianceInput {
    std::string_view left;
    bool has_run_out = false;

    static int read(void* user, char* data, int size) {
        auto& self = *static_cast<RadianceInput*>(user);
        const auto count = static_cast<int>(self.left.copy(data, static_cast<size_t>(size)));
        self.left.remove_prefix(static_cast<size_t>(count));
        // It asks either for one pixel, or to fill a buffer of which it needs just the first byte.
        constexpr int pixel_bytes = 4;
        if (count == size || (count > 0 && size > pixel_bytes)) return count;
        self.has_run_out = true;
        std::fill_n(data, size, '\xff');
        return size;
    }

    static int has_ended(void* user) { return static_cast<RadianceInput*>(user)->left.empty() ? 1 : 0; }
};

Panorama decode_radiance(const fs::path& path, std::string_view bytes) {
    int width = 0, height = 0, channels = 0;
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    if (stbi_info_from_memory(data, static_cast<int>(bytes.size()), &width, &height, &channels) == 0)
        os::fail_to_read(path, "its header must have FORMAT=32-bit_rle_rgbe, and a size as -Y HEIGHT +X WIDTH");
    check_size(path, width, height);
    // At best, 8 bytes hold a run of 127 pixels.
    if (bytes.size() < static_cast<size_t>(width * height / 16)) os::fail_to_read(path, "it ends early");
    RadianceInput input{bytes};
    const stbi_io_callbacks callbacks{.read = RadianceInput::read, .eof = RadianceInput::has_ended};
    const std::unique_ptr<float, void (*)(void*)> rgb(
        stbi_loadf_from_callbacks(&callbacks, &input, &width, &height, &channels, 3), stbi_image_free);
    if (input.has_run_out) os::fail_to_read(path, "it ends early");
    if (!rgb) os::fail_to_read(path, fmt::format("it is damaged ({})", stbi_failure_reason()));
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height),
            std::vector(rgb.get(), rgb.get() + ptrdiff_t{3} * width * height)};
}

}  // namespace

Panorama read_panorama(const fs::path& path) {
    const std::string bytes = os::read_file(path);
    if (bytes.starts_with("v/1\x01")) return decode_exr(path, bytes);
    if (bytes.starts_with("#?RADIANCE\n") || bytes.starts_with("#?RGBE\n")) return decode_radiance(path, bytes);
    if (is_png(bytes)) return from_srgb(path, decode_png(path, bytes));
    if (is_jpeg(bytes)) return from_srgb(path, decode_jpeg(path, bytes));
    os::fail_to_read(path, "it is not an OpenEXR, Radiance, PNG or JPEG picture");
}

}  // namespace brasa::formats
