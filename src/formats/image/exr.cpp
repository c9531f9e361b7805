#include "formats/image/exr.hpp"

#include <IexBaseExc.h>
#include <ImfHeader.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include "formats/image/image_checks.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {

static_assert(sizeof(Imf::Rgba) == 4 * sizeof(uint16_t));

void write_exr(const std::filesystem::path& path, const ImageHalf& image) {
    os::write_file(path, encode_exr(path, image));
}

std::string encode_exr(const std::filesystem::path& path, const ImageHalf& image) {
    check_image(path, image);
    // Encoded in memory: OpenEXR finishes a file in a destructor, which hides a failed write.
    Imf::StdOSStream stream;
    try {
        Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
        header.compression() = Imf::ZIP_COMPRESSION;
        Imf::RgbaOutputFile file(stream, header, Imf::WRITE_RGBA);
        file.setFrameBuffer(reinterpret_cast<const Imf::Rgba*>(image.rgba.data()), 1, image.width);
        file.writePixels(static_cast<int>(image.height));
    } catch (const Iex::BaseExc& error) {
        os::fail_to_write(path, error.what());
    }
    return stream.str();
}

ImageHalf read_exr(const std::filesystem::path& path) {
    Imf::StdISStream stream;
    stream.str(os::read_file(path));
    try {
        Imf::RgbaInputFile file(stream);
        const Imath::Box2i window = file.dataWindow();
        if (window.min != Imath::V2i(0)) os::fail_to_read(path, "its pixels do not start at (0, 0)");
        ImageHalf image{static_cast<uint32_t>(window.max.x) + 1, static_cast<uint32_t>(window.max.y) + 1, {}};
        const uint64_t pixels = uint64_t{image.width} * image.height;
        if (pixels > os::max_input_bytes / sizeof(Imf::Rgba)) {
            os::fail_to_read(path, fmt::format("{}x{} pixels are too many", image.width, image.height));
        }
        image.rgba.resize(pixels * 4);
        file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(image.rgba.data()), 1, image.width);
        file.readPixels(0, window.max.y);
        return image;
    } catch (const Iex::BaseExc& error) {
        os::fail_to_read(path, error.what());
    }
}

}  // namespace brasa::formats
