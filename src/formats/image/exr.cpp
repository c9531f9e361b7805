#include "formats/image/exr.hpp"

#include <IexBaseExc.h>
#include <ImfHeader.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include "formats/image/image_checks.hpp"

namespace brasa::formats {

static_assert(sizeof(Imf::Rgba) == 4 * sizeof(uint16_t));

void write_exr(const std::filesystem::path& path, const ImageHalf& image) {
    os::write_file(path, encode_exr(path, image));
}

std::string encode_exr(const std::filesystem::path& path, const ImageHalf& image, ExrChannels channels) {
    check_image(path, image);
    // Encoded in memory: OpenEXR finishes a file in a destructor, which hides a failed write.
    Imf::StdOSStream stream;
    try {
        Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
        header.compression() = Imf::ZIP_COMPRESSION;
        const auto red_and_green = static_cast<Imf::RgbaChannels>(Imf::WRITE_R | Imf::WRITE_G);
        Imf::RgbaOutputFile file(stream, header, channels == ExrChannels::rg ? red_and_green : Imf::WRITE_RGBA);
        file.setFrameBuffer(reinterpret_cast<const Imf::Rgba*>(image.rgba.data()), 1, image.width);
        file.writePixels(static_cast<int>(image.height));
    } catch (const Iex::BaseExc& error) {
        os::fail_to_write(path, error.what());
    }
    return stream.str();
}

}  // namespace brasa::formats
