#include "formats/image/jpeg.hpp"

#include <fmt/format.h>
#include <turbojpeg.h>

#include <memory>

#include "os/read_file.hpp"

namespace brasa::formats {

Image8 decode_jpeg(const std::filesystem::path& path, std::string_view bytes) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    if (!decoder) throw std::bad_alloc();
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int space = 0;
    if (tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &space) != 0) {
        os::fail_to_read(path, tjGetErrorStr2(decoder.get()));
    }
    if (width < 1 || height < 1) os::fail_to_read(path, "it holds no picture");
    Image8 image{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
    const uint64_t size = uint64_t{image.width} * image.height * 4;
    if (size > os::max_input_bytes) os::fail_to_read(path, fmt::format("{}x{} pixels are too many", width, height));
    image.rgba.resize(size);
    if (tjDecompress2(decoder.get(), data, bytes.size(), image.rgba.data(), width, 0, height, TJPF_RGBA,
                      TJFLAG_LIMITSCANS | TJFLAG_STOPONWARNING) != 0) {
        os::fail_to_read(path, tjGetErrorStr2(decoder.get()));
    }
    return image;
}

}  // namespace brasa::formats
