#include "formats/image/png.hpp"

#include <png.h>
#include <zlib.h>

#include <memory>

#include "formats/image/image_checks.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

struct PngError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// libpng's handler must not return. It may throw in place of a longjmp, since libpng keeps all that it allocates in
/// its own structs.
[[noreturn]] void throw_error(png_structp /*png*/, png_const_charp message) {
    throw PngError(message);
}

void append_bytes(png_structp png, png_bytep data, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
}

void take_bytes(png_structp png, png_bytep data, size_t size) {
    std::string_view& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > unread.size()) throw PngError("the file is cut short");
    unread.remove_prefix(unread.copy(reinterpret_cast<char*>(data), size));
}

}  // namespace

std::string encode_png(const std::filesystem::path& path, const Image<uint16_t>& image, PngLevels levels) try {
    check_image(path, image);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_error, nullptr);
    png_infop info = png_create_info_struct(png);
    const std::shared_ptr<void> owner(nullptr, [&](void*) { png_destroy_write_struct(&png, &info); });
    if (info == nullptr) throw std::bad_alloc();
    std::string bytes;
    png_set_write_fn(png, &bytes, append_bytes, [](png_structp) {});
    png_set_IHDR(png, info, image.width, image.height, levels.bits,
                 levels.is_grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (levels.is_srgb) png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // Smoke has few repeats for zlib to search for.
    png_set_filter(png, 0, PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    std::vector<png_byte> row(png_get_rowbytes(png, info));
    const uint16_t* level = image.rgba.data();
    for (uint32_t y = 0; y < image.height; ++y) {
        for (size_t i = 0; i < row.size(); level += levels.is_grey ? 4 : 1) {
            if (levels.bits == 16) row[i++] = static_cast<png_byte>(*level >> 8U);
            row[i++] = static_cast<png_byte>(*level);
        }
        png_write_row(png, row.data());
    }
    png_write_end(png, nullptr);
    return bytes;
} catch (const PngError& error) {
    os::fail_to_write(path, error.what());
}

void write_png(const std::filesystem::path& path, const Image8& image) {
    check_image(path, image);
    png_image png{
        .version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height, .format = PNG_FORMAT_RGBA};
    // Room for pixels that do not compress, and for each row's filter byte.
    png_alloc_size_t size = (image.rgba.size() + image.height) * 5 / 4 + 4096;
    // Not zeroed, so that the room which goes unused takes no memory.
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&png, bytes.get(), &size, 0, image.rgba.data(), 0, nullptr) == 0) {
        os::fail_to_write(path, png.message);
    }
    os::write_file(path, {bytes.get(), size});
}

Image8 read_png(const std::filesystem::path& path) {
    return decode_png(path, os::read_file(path));
}

// Not by libpng's simplified API, which always converts from the file's gamma.
Image8 decode_png(const std::filesystem::path& path, std::string_view bytes) try {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_error, [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
    const std::shared_ptr<void> owner(nullptr, [&](void*) { png_destroy_read_struct(&png, &info, nullptr); });
    if (info == nullptr) throw std::bad_alloc();
    png_set_read_fn(png, &bytes, take_bytes);
    png_read_info(png, info);
    Image8 image = allocate_image(path, png_get_image_width(png, info), png_get_image_height(png, info));
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; ++pass) {
        for (size_t y = 0; y < image.height; ++y) png_read_row(png, &image.rgba[4 * y * image.width], nullptr);
    }
    return image;
} catch (const PngError& error) {
    os::fail_to_read(path, error.what());
}

}  // namespace brasa::formats
