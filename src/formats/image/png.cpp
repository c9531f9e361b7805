#include "formats/image/png.hpp"

#include <png.h>
#include <zlib.h>

#include <memory>

#include "formats/image/image_checks.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

/// The error pointer is a std::string, which gets the message.
void give_up(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
}

/// libpng leaves by longjmp when it fails, so all that has a destructor lives here, outside the frames that it skips.
struct Encoder {
    std::string bytes;
    std::string error = "out of memory";
    std::vector<png_byte> row;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &error, give_up, nullptr);
    png_infop info = png_create_info_struct(png);

    Encoder() = default;
    ~Encoder() { png_destroy_write_struct(&png, &info); }
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;

    static void append(png_structp png, png_bytep data, size_t size) {
        static_cast<Encoder*>(png_get_io_ptr(png))->bytes.append(reinterpret_cast<const char*>(data), size);
    }

    void write(const Image<uint16_t>& image, PngLevels levels) {
        png_set_write_fn(png, this, append, [](png_structp) {});
        png_set_IHDR(png, info, image.width, image.height, levels.bits,
                     levels.is_grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (levels.is_srgb) png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
        // Smoke has few repeats for zlib to search for.
        png_set_filter(png, 0, PNG_FILTER_PAETH);
        png_set_compression_strategy(png, Z_RLE);
        png_write_info(png, info);
        const uint16_t* level = image.rgba.data();
        for (uint32_t y = 0; y < image.height; ++y) {
            for (size_t i = 0; i < row.size(); level += levels.is_grey ? 4 : 1) {
                if (levels.bits == 16) row[i++] = static_cast<png_byte>(*level >> 8U);
                row[i++] = static_cast<png_byte>(*level);
            }
            png_write_row(png, row.data());
        }
        png_write_end(png, nullptr);
    }

    bool try_to_write(const Image<uint16_t>& image, const PngLevels& levels) {
        if (info == nullptr) return false;
        if (setjmp(png_jmpbuf(png)) != 0) return false;
        write(image, levels);
        return true;
    }
};

/// Not libpng's simplified API, which always converts from the file's gamma.
struct Decoder {
    std::string_view unread;
    Image8 image;
    std::string error = "out of memory";
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &error, give_up, [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);

    explicit Decoder(std::string_view bytes) : unread(bytes) {}
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    static void take(png_structp png, png_bytep data, size_t size) {
        std::string_view& unread = static_cast<Decoder*>(png_get_io_ptr(png))->unread;
        if (size > unread.size()) png_error(png, "the file is cut short");
        unread.remove_prefix(unread.copy(reinterpret_cast<char*>(data), size));
    }

    bool read() {
        png_set_read_fn(png, this, take);
        png_read_info(png, info);
        image.width = png_get_image_width(png, info);
        image.height = png_get_image_height(png, info);
        const uint64_t row_size = uint64_t{image.width} * 4;
        if (row_size * image.height > os::max_input_bytes) {
            error = fmt::format("{}x{} pixels are too many", image.width, image.height);
            return false;
        }
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        image.rgba.resize(row_size * image.height);
        for (int pass = 0; pass < passes; ++pass) {
            for (uint32_t y = 0; y < image.height; ++y) png_read_row(png, &image.rgba[y * row_size], nullptr);
        }
        return true;
    }

    bool try_to_read() {
        if (info == nullptr) return false;
        if (setjmp(png_jmpbuf(png)) != 0) return false;
        return read();
    }
};

}  // namespace

std::string encode_png(const std::filesystem::path& path, const Image<uint16_t>& image, PngLevels levels) {
    check_image(path, image);
    Encoder encoder;
    encoder.row.resize(size_t{image.width} * (levels.bits == 16 ? 2 : 1) * (levels.is_grey ? 1 : 4));
    if (!encoder.try_to_write(image, levels)) os::fail_to_write(path, encoder.error);
    return std::move(encoder.bytes);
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

Image8 decode_png(const std::filesystem::path& path, std::string_view bytes) {
    Decoder decoder(bytes);
    if (!decoder.try_to_read()) os::fail_to_read(path, decoder.error);
    return std::move(decoder.image);
}

}  // namespace brasa::formats
