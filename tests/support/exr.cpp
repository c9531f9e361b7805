#include "support/exr.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>

namespace brasa::test {

formats::ImageHalf read_exr(const std::filesystem::path& path) {
    Imf::RgbaInputFile file(path.c_str());
    const Imath::V2i last = file.dataWindow().max;
    formats::ImageHalf image{static_cast<uint32_t>(last.x) + 1, static_cast<uint32_t>(last.y) + 1, {}};
    image.rgba.resize(size_t{4} * image.width * image.height);
    file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(image.rgba.data()), 1, image.width);
    file.readPixels(0, last.y);
    return image;
}

std::vector<float> read_exr_channel(const std::filesystem::path& path, const std::string& name) {
    Imf::InputFile file(path.c_str());
    static_cast<void>(file.header().channels()[name]);
    const Imath::Box2i window = file.header().dataWindow();
    std::vector<float> values(static_cast<size_t>(window.max.x + 1) * static_cast<size_t>(window.max.y + 1));
    Imf::FrameBuffer targets;
    targets.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), window));
    file.setFrameBuffer(targets);
    file.readPixels(0, window.max.y);
    return values;
}

}  // namespace brasa::test
