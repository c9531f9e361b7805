#include "formats/image/jpeg.hpp"

#include <turbojpeg.h>

#include <memory>

#include "formats/image/image_checks.hpp"

namespace brasa::formats {

Image8 decode_jpeg(const std::filesystem::path& path, std::string_view bytes) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    if (!decoder) throw std::bad_alloc();
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    int width = 0, height = 0, subsampling = 0, space = 0;
    if (tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &space) != 0) {
        os::fail_to_read(path, tjGetErrorStr2(decoder.get()));
    }
    if (width < 1 || height < 1) os::fail_to_read(path, "it holds no picture");
    Image8 image = allocate_image(path, static_cast<uint32_t>(width), static_cast<uint32_t>(height));
    if (tjDecompress2(decoder.get(), data, bytes.size(), image.rgba.data(), width, 0, height, TJPF_RGBA,
                      TJFLAG_LIMITSCANS | TJFLAG_STOPONWARNING) != 0) {
        os::fail_to_read(path, tjGetErrorStr2(decoder.get()));
    }
    return image;
}

}  // namespace brasa::formats
