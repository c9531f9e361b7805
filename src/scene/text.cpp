#include "scene/text.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <locale>
#include <system_error>

#include "base/error.hpp"

namespace brasa::scene {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

template <typename Unit>
const auto& utf8_codec() {
    return std::use_facet<std::codecvt<Unit, char8_t, std::mbstate_t>>(std::locale::classic());
}

std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) == "\r\n" || text.substr(i, 3) == "\r\r\n") continue;
        plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

[[noreturn]] void refuse_after(std::string_view good_part, std::string_view label, std::string_view cause) {
    fail(BRASA_ERROR_ARGUMENT, "{}:{}: {}; save the file as UTF-8", label,
         1 + std::ranges::count(with_plain_line_ends(good_part), '\n'), cause);
}

std::string from_utf16(std::string_view bytes, std::string_view label) {
    const size_t high_byte = bytes.starts_with("\xff") ? 1 : 0;
    const auto byte = [&](size_t index) { return static_cast<unsigned char>(bytes[index]); };
    std::u16string units;
    for (size_t i = 0; i + 1 < bytes.size(); i += 2)
        units += static_cast<char16_t>(byte(i + high_byte) << 8U | byte(i + 1 - high_byte));
    std::u8string utf8(3 * units.size(), 0);
    std::mbstate_t state{};
    const char16_t* read = nullptr;
    char8_t* written = nullptr;
    utf8_codec<char16_t>().out(state, units.data(), units.data() + units.size(), read, utf8.data(),
                               utf8.data() + utf8.size(), written);
    std::string text(utf8.data(), written);
    if (2 * static_cast<size_t>(read - units.data()) != bytes.size()) refuse_after(text, label, "damaged UTF-16");
    return text;
}

size_t length_of_valid_utf8(std::string_view bytes) {
    const std::u8string text(bytes.begin(), bytes.end());
    std::mbstate_t state{};
    return static_cast<size_t>(
        utf8_codec<char32_t>().length(state, text.data(), text.data() + text.size(), text.size()));
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view label) {
    const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    const std::string utf8 = is_utf16 ? from_utf16(bytes, label) : std::string(bytes);
    std::string_view rest = utf8;
    while (rest.starts_with(utf8_mark)) rest.remove_prefix(utf8_mark.size());
    if (rest.ends_with('\x1a')) rest.remove_suffix(1);  // the end-of-file mark that Windows' `copy` adds
    if (const size_t zero = rest.find('\0'); zero != std::string_view::npos)
        refuse_after(rest.substr(0, zero), label, "not a text file: it holds zero bytes");
    if (const size_t valid = length_of_valid_utf8(rest); valid < rest.size())
        refuse_after(rest.substr(0, valid), label, "not UTF-8");
    return with_plain_line_ends(rest);
}

std::string read_text_file(const std::filesystem::path& path) {
    const std::string label = path.string();
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail(BRASA_ERROR_ARGUMENT, "{}: is a folder, not a file", label);
    std::ifstream file(path, std::ios::binary);
    std::string bytes(largest_text_file + 1, '\0');
    if (!file || file.read(bytes.data(), std::ssize(bytes)).bad()) {
        const bool has_escape = label.find_first_of("\b\t\n\f\r") != std::string::npos;
        fail(BRASA_ERROR_ARGUMENT, "{}: cannot be read: {}{}", label, std::generic_category().message(errno),
             has_escape ? backslash_hint : "");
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
