#include "support/exr.hpp"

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

}  // namespace brasa::test
