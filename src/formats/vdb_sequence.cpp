#include "formats/vdb_sequence.hpp"

#include <fmt/format.h>

#include <optional>
#include <set>

#include "formats/read_file.hpp"

namespace brasa::formats {
namespace {

constexpr size_t most_digits = 15;
constexpr const char* digits = "0123456789";

struct Naming {
    std::string prefix;
    size_t width = 0;
    std::string suffix;

    [[nodiscard]] std::string name(int64_t number) const {
        return fmt::format("{}{:0{}}{}", prefix, number, width, suffix);
    }

    [[nodiscard]] std::optional<int64_t> number(const std::string& file) const {
        if (!file.starts_with(prefix) || file.size() <= prefix.size() + suffix.size()) return std::nullopt;
        const std::string text = file.substr(prefix.size(), file.size() - prefix.size() - suffix.size());
        if (text.size() > most_digits || text.find_first_not_of(digits) != std::string::npos) return std::nullopt;
        const int64_t value = std::stoll(text);
        return name(value) == file ? std::optional(value) : std::nullopt;  // a_01 and a_001 are of two sequences
    }
};

std::set<int64_t> numbers_in(const std::filesystem::path& folder, const Naming& naming) {
    std::set<int64_t> numbers;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (const auto number = naming.number(entry->path().filename().string())) numbers.insert(*number);
    }
    return numbers;
}

}  // namespace

VdbSequence find_vdb_sequence(const std::filesystem::path& first, int most_files, int every) {
    const std::string stem = first.stem().string();
    std::error_code ignored;
    const bool is_pattern = stem.ends_with('#') && !std::filesystem::exists(first, ignored);
    const size_t start = stem.find_last_not_of(is_pattern ? "#" : digits) + 1;
    const Naming naming{stem.substr(0, start), stem.size() - start, first.extension().string()};
    if (naming.width == 0 || naming.width > most_digits) return {.files = {first}};

    std::set<int64_t> numbers = numbers_in(first.parent_path(), naming);
    if (!is_pattern) {
        const int64_t own = std::stoll(stem.substr(start));
        numbers.insert(own);  // if it is absent, reading it says so
        numbers.erase(numbers.begin(), numbers.find(own));
    }
    if (numbers.empty()) fail_to_read(first, "no file has a number in place of the #");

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
