#include "formats/image/exr.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <half.h>

#include "formats/image/image_checks.hpp"

namespace brasa::formats {

void write_exr(const std::filesystem::path& path, const ImageHalf& image, std::span<const ExrChannel> more) {
    os::write_file(path, encode_exr(path, image, ExrChannels::rgba, more));
}

std::string encode_exr(const std::filesystem::path& path, const ImageHalf& image, ExrChannels channels,
                       std::span<const ExrChannel> more) {
    check_image(path, image);
    // Encoded in memory: OpenEXR finishes a file in a destructor, which hides a failed write.
    Imf::StdOSStream stream;
    try {
        Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
        header.compression() = Imf::ZIP_COMPRESSION;
        Imf::FrameBuffer sources;
        const auto add = [&](const std::string& name, Imf::PixelType type, const void* first, size_t stride) {
            header.channels().insert(name, Imf::Channel(type));
            sources.insert(name, Imf::Slice::Make(type, first, header.dataWindow(), stride));
        };
        for (size_t i = 0; i < (channels == ExrChannels::rg ? 2 : 4); ++i)
            add({"RGBA"[i]}, Imf::HALF, &image.rgba[i], 4 * sizeof(uint16_t));
        std::vector<std::vector<Imath::half>> halves;
        halves.reserve(more.size());
        for (const ExrChannel& channel : more) {
            if (channel.is_half) {
                const auto& own = halves.emplace_back(channel.values.begin(), channel.values.end());
                add(channel.name, Imf::HALF, own.data(), sizeof(Imath::half));
            } else {
                add(channel.name, Imf::FLOAT, channel.values.data(), sizeof(float));
            }
        }
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(sources);
        file.writePixels(static_cast<int>(image.height));
    } catch (const Iex::BaseExc& error) {
        os::fail_to_write(path, error.what());
    }
    return stream.str();
}

}  // namespace brasa::formats
