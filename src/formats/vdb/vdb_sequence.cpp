#include "formats/vdb/vdb_sequence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "formats/frame_name.hpp"
#include "formats/words.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

constexpr size_t most_digits = 15;
constexpr const char* digits = "0123456789";

struct Naming {
    std::string prefix;
    size_t width = 0;
    std::string suffix;
    bool sign_is_padding = true;  ///< -003 and 0003, as printf has it; else -0003

    [[nodiscard]] std::string name(int64_t number) const {
        return fmt::format("{}{:0{}}{}", prefix, number, width + (number < 0 && !sign_is_padding ? 1 : 0), suffix);
    }

    [[nodiscard]] std::optional<int64_t> number(const std::string& file) const {
        if (!file.starts_with(prefix) || file.size() <= prefix.size() + suffix.size()) return std::nullopt;
        const std::string text = file.substr(prefix.size(), file.size() - prefix.size() - suffix.size());
        int64_t value = 0;
        if (text.size() > most_digits + 1 || !parse_number(text, value)) return std::nullopt;
        return name(value) == file ? std::optional(value) : std::nullopt;  // a_01 and a_001 are of two sequences
    }

    [[nodiscard]] std::set<int64_t> numbers(const std::set<std::string>& files) const {
        std::set<int64_t> found;
        for (const std::string& file : files) {
            if (const auto value = number(file)) found.insert(*value);
        }
        return found;
    }
};

/// The ways in which `own` may be named, if the dash that ends `plain`'s prefix is a minus sign. It is one in a.-003
/// and a_-003. In a-003 it only separates the name from the number, unless a0000 follows a-001.
std::vector<Naming> negative_namings(const Naming& plain, const std::string& own, const std::set<std::string>& files) {
    if (!plain.prefix.ends_with('-') || files.contains(plain.name(0))) return {};
    const std::string prefix = plain.prefix.substr(0, plain.prefix.size() - 1);
    const bool is_parted = prefix.empty() || std::string_view("._-").find(prefix.back()) != std::string_view::npos;
    std::vector<Naming> namings;
    for (size_t width = plain.width + 1; width > 0; --width) {
        for (const bool sign_is_padding : {true, false}) {
            const Naming naming{prefix, width, plain.suffix, sign_is_padding};
            if (naming.number(own) && (is_parted || files.contains(naming.name(0)))) namings.push_back(naming);
        }
    }
    return namings;
}

}  // namespace

VdbSequence find_vdb_sequence(const std::filesystem::path& first, int most_files, int every) {
    const std::string stem = first.stem().string();
    std::error_code ignored;
    const bool is_pattern = stem.ends_with('#') && !std::filesystem::exists(first, ignored);
    const size_t start = stem.find_last_not_of(is_pattern ? "#" : digits) + 1;
    const Naming plain{stem.substr(0, start), stem.size() - start, first.extension().string()};
    if (plain.width == 0 || plain.width > most_digits) return {.files = {first}};

    const std::string own = first.filename().string();
    std::set<std::string> files = names_in(first.parent_path());
    files.insert(own);  // if it is absent, reading it says so
    std::vector<Naming> namings = is_pattern
                                      ? std::vector<Naming>{plain, {plain.prefix, plain.width, plain.suffix, false}}
                                      : negative_namings(plain, own, files);
    if (namings.empty()) namings.push_back(plain);
    const Naming naming = std::ranges::max(namings, {}, [&](const Naming& way) { return way.numbers(files).size(); });
    std::set<int64_t> numbers = naming.numbers(files);
    if (!is_pattern) numbers.erase(numbers.begin(), numbers.find(*naming.number(own)));
    if (numbers.empty()) os::fail_to_read(first, "no file has a number in place of the #");

    VdbSequence sequence;
    int64_t expected = *numbers.begin();
    for (const int64_t number : numbers) {
        if ((number - *numbers.begin()) % every != 0) continue;
        if (most_files > 0 && sequence.files.size() == static_cast<size_t>(most_files)) break;
        if (number > expected) {
            const int64_t last = number - every;
            sequence.missing.push_back(naming.name(expected) + (last > expected ? " to " + naming.name(last) : ""));
        }
        sequence.files.push_back(first.parent_path() / naming.name(number));
        sequence.numbers.push_back(number);
        expected = number + every;
    }
    return sequence;
}

}  // namespace brasa::formats
