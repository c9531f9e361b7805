#include "scene/text.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.hpp"

namespace brasa::scene {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

uint32_t byte_at(std::string_view bytes, size_t index) {
    return static_cast<unsigned char>(bytes[index]);
}

void append_utf8(std::string& text, uint32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    uint32_t tail = 1;
    if (code >= 0x800) ++tail;
    if (code >= 0x10000) ++tail;
    text += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
    while (tail-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3fU));
}

bool looks_like_utf8(std::string_view bytes) {
    int owed = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
        const uint32_t byte = byte_at(bytes, i);
        if (((byte & 0xc0U) == 0x80U) != (owed > 0) || byte == 0xc0 || byte == 0xc1 || byte > 0xf4) return false;
        if (owed > 0) --owed;
        for (const uint32_t lead : {0xc0U, 0xe0U, 0xf0U}) owed += byte >= lead ? 1 : 0;
    }
    return owed == 0;
}

std::string from_windows_1252(std::string_view bytes) {
    // The 32 codes from 0x80, where it departs from Latin-1.
    constexpr std::u16string_view extras = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    static_assert(extras.size() == 32);
    std::string text;
    for (size_t i = 0; i < bytes.size(); ++i) {
        const uint32_t byte = byte_at(bytes, i);
        append_utf8(text, byte >= 0x80 && byte < 0xa0 ? extras[byte - 0x80] : byte);
    }
    return text;
}

std::string from_utf16(std::string_view bytes, bool little_endian, std::string_view label) {
    std::string text;
    uint32_t high = 0;
    bool broken = bytes.size() % 2 != 0;
    for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const uint32_t unit = byte_at(bytes, little_endian ? i : i + 1) | byte_at(bytes, little_endian ? i + 1 : i)
                                                                              << 8U;
        const bool is_high = (unit & 0xfc00U) == 0xd800U;
        const bool is_low = (unit & 0xfc00U) == 0xdc00U;
        broken = broken || is_low != (high != 0);
        if (!is_high) append_utf8(text, is_low ? 0x10000 + ((high & 0x3ffU) << 10U) + (unit & 0x3ffU) : unit);
        high = is_high ? unit : 0;
    }
    if (broken || high != 0) fail(BRASA_ERROR_ARGUMENT, "{}: not a text file, or damaged UTF-16", label);
    return text;
}

std::string to_utf8(std::string_view bytes, std::string_view label) {
    if (bytes.size() >= 2) {
        // With no byte order mark, the first character is ASCII, and its zero byte gives the order.
        if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return from_utf16(bytes, true, label);
        if (bytes.starts_with("\xfe\xff") || bytes[0] == 0) return from_utf16(bytes, false, label);
    }
    if (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
    return looks_like_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view label) {
    const std::string utf8 = to_utf8(bytes, label);
    std::string_view rest = utf8;
    while (rest.starts_with(utf8_mark)) rest.remove_prefix(utf8_mark.size());
    if (rest.ends_with('\x1a')) rest.remove_suffix(1);  // the end-of-file mark that Windows' `copy` adds
    if (rest.find('\0') != std::string_view::npos) {
        fail(BRASA_ERROR_ARGUMENT, "{}: not a text file in UTF-8 or UTF-16: it holds zero bytes", label);
    }
    std::string text;
    for (size_t i = 0; i < rest.size(); ++i) {
        if (rest.substr(i, 2) == "\r\n" || rest.substr(i, 3) == "\r\r\n") continue;
        text += rest[i] == '\r' ? '\n' : rest[i];
    }
    return text;
}

std::string read_text_file(const std::filesystem::path& path) {
    const std::string label = path.string();
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail(BRASA_ERROR_ARGUMENT, "{}: is a folder, not a file", label);
    std::ifstream file(path, std::ios::binary);
    std::string bytes(largest_text_file + 1, '\0');
    if (!file || file.read(bytes.data(), std::ssize(bytes)).bad()) {
        fail(BRASA_ERROR_ARGUMENT, "{}: cannot be read: {}", label, std::generic_category().message(errno));
    }
    bytes.resize(static_cast<size_t>(file.gcount()));
    if (bytes.size() > largest_text_file) {
        fail(BRASA_ERROR_LIMIT, "{}: is larger than the limit of {} MiB", label, largest_text_file >> 20U);
    }
    return decode_text(bytes, label);
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

}  // namespace brasa::scene
