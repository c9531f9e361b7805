#include "formats/image/palette.hpp"

#include <fmt/format.h>

#include <set>

#include "formats/image/png.hpp"
#include "formats/words.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

using Words = std::vector<std::string_view>;

/// Only ASCII means anything in these formats, so UTF-16 is narrowed rather than decoded.
std::string plain_text(std::string_view bytes) {
    const bool big_endian = bytes.starts_with("\xFE\xFF");
    std::string text;
    if (big_endian || bytes.starts_with("\xFF\xFE")) {
        for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
            text += bytes[big_endian ? i : i + 1] == 0 ? bytes[big_endian ? i + 1 : i] : '?';
        }
    } else {
        text = bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    }
    if (text.ends_with('\x1A')) text.pop_back();
    return text;
}

class PaletteReader {
public:
    explicit PaletteReader(const std::filesystem::path& path) : path_(path) {}

    std::vector<Rgb> read(std::string_view bytes) {
        if (is_png(bytes)) {
            read_strip(decode_png(path_, bytes));
        } else {
            read_text(plain_text(bytes));
        }
        if (colours_.empty()) os::fail_to_read(path_, "it holds no colours");
        return std::move(colours_);
    }

private:
    [[noreturn]] void fail_line(std::string_view wanted) const {
        std::string shown(whole_of(words_).substr(0, 40));
        std::ranges::replace_if(
            shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
        os::fail_to_read(path_, fmt::format("line {}: expected {}, not \"{}\"", line_, wanted, shown));
    }

    void add(Rgb colour) {
        if (seen_.insert(colour).second) colours_.push_back(colour);
        if (colours_.size() <= max_palette_colours) return;
        os::fail_to_read(path_, fmt::format("it has more than {} colours", max_palette_colours));
    }

    void read_strip(const Image8& image) {
        for (size_t i = 0; i < image.rgba.size(); i += 4) {
            if (image.rgba[i + 3] >= 128) add({image.rgba[i], image.rgba[i + 1], image.rgba[i + 2]});
        }
    }

    /// Moves to the next line that is not blank.
    bool next_line() {
        for (words_.clear(); words_.empty() && !rest_.empty(); ++line_) split_words(take_line(rest_), words_);
        return !words_.empty();
    }

    void read_text(std::string_view text) {
        if (text.starts_with("RIFF"))
            os::fail_to_read(path_, "it is a binary palette; save it as JASC .pal, .gpl or .hex");
        rest_ = text;
        if (!next_line()) return;
        if (words_[0] == "GIMP") return read_gimp();
        if (words_[0] == "JASC-PAL") return read_jasc();
        if (path_.extension() == ".gpl") fail_line("\"GIMP Palette\"");
        if (path_.extension() == ".pal") fail_line("\"JASC-PAL\"");
        read_hex();
    }

    /// Three levels, and perhaps a fourth for alpha.
    void read_levels(size_t count) {
        std::array<uint8_t, 4> levels{0, 0, 0, 255};
        for (size_t i = 0; i < count; ++i) {
            if (i < words_.size() && parse_number(words_[i], levels[i])) continue;
            fail_line(fmt::format("{} whole numbers from 0 to 255", count));
        }
        if (levels[3] >= 128) add({levels[0], levels[1], levels[2]});
    }

    void read_gimp() {
        size_t channels = 3;
        while (next_line()) {
            const std::string_view first = words_[0];
            if (first.starts_with("Channels:")) {
                channels = words_.back().ends_with("RGBA") ? 4 : 3;
            } else if (!first.starts_with('#') && !first.starts_with("Name:") && !first.starts_with("Columns:")) {
                read_levels(channels);
            }
        }
    }

    void read_jasc() {
        if (!next_line() || words_[0] != "0100") fail_line("the version, 0100");
        size_t count = 0;
        if (!next_line() || words_.size() != 1 || !parse_number(words_[0], count)) fail_line("the number of colours");
        const size_t count_line = line_;
        size_t found = 0;
        for (; next_line(); ++found) read_levels(words_.size() == 4 ? 4 : 3);
        if (found >= count) return;
        os::fail_to_read(path_, fmt::format("line {} promises {} colours, but {} follow", count_line, count, found));
    }

    void read_hex() {
        do {
            std::string_view word = words_[0];
            if (word.starts_with(';') || word.starts_with("//") || word == "#") continue;
            if (word.starts_with('#')) word.remove_prefix(1);
            uint32_t code = 0;
            const char* end = word.data() + word.size();
            if (words_.size() != 1 || word.size() != 6 || std::from_chars(word.data(), end, code, 16).ptr != end) {
                fail_line("a colour, rrggbb");
            }
            add({static_cast<uint8_t>(code >> 16U), static_cast<uint8_t>(code >> 8U), static_cast<uint8_t>(code)});
        } while (next_line());
    }

    const std::filesystem::path& path_;
    std::string_view rest_;
    Words words_;
    size_t line_ = 0;
    std::vector<Rgb> colours_;
    std::set<Rgb> seen_;
};

}  // namespace

std::vector<Rgb> read_palette(const std::filesystem::path& path) {
    return decode_palette(path, os::read_file(path));
}

std::vector<Rgb> decode_palette(const std::filesystem::path& path, std::string_view bytes) {
    return PaletteReader(path).read(bytes);
}

}  // namespace brasa::formats
