#include "formats/png.hpp"

#include <png.h>

#include <memory>

#include "formats/image_checks.hpp"
#include "formats/read_file.hpp"

namespace brasa::formats {

void write_png(const std::filesystem::path& path, const Image8& image) {
    check_image(path, image);
    png_image png{
        .version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height, .format = PNG_FORMAT_RGBA};
    // Room for pixels that do not compress, and for each row's filter byte.
    png_alloc_size_t size = (image.rgba.size() + image.height) * 5 / 4 + 4096;
    // Not zeroed, so that the room which goes unused takes no memory.
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&png, bytes.get(), &size, 0, image.rgba.data(), 0, nullptr) == 0) {
        fail_to_write(path, png.message);
    }
    write_file(path, {bytes.get(), size});
}

Image8 read_png(const std::filesystem::path& path) {
    return decode_png(path, read_file(path));
}

Image8 decode_png(const std::filesystem::path& path, std::string_view bytes) {
    png_image png{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) fail_to_read(path, png.message);
    const uint64_t size = uint64_t{png.width} * png.height * 4;
    if (size > max_input_bytes) {
        png_image_free(&png);
        fail_to_read(path, fmt::format("{}x{} pixels are too many", png.width, png.height));
    }
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Image8 image{png.width, png.height, std::vector<uint8_t>(size)};
    if (png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr) == 0) fail_to_read(path, png.message);
    return image;
}

}  // namespace brasa::formats
