#include "export/sheet/volume_spec.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "base/error.hpp"
#include "formats/words.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::sheet {
namespace {

using formats::split;

/// Where ".vdb" or ".nvdb" could end the source more than once, the first that is a file does.
size_t source_length(std::string_view text) {
    constexpr std::string_view extension = "vdb";
    const std::string lower = scene::lower_case(text);
    std::optional<size_t> first;
    for (size_t at = lower.find(extension); at != std::string::npos; at = lower.find(extension, at + 1)) {
        const size_t end = at + extension.size();
        const std::string_view before = std::string_view(lower).substr(0, at);
        if (!before.ends_with('.') && !before.ends_with(".n")) continue;
        if (end < text.size() && text[end] != ':' && text[end] != '@') continue;
        std::error_code missing;
        if (std::filesystem::is_regular_file(text.substr(0, end), missing)) return end;
        first = first.value_or(end);
    }
    return first.value_or(std::min(text.find_first_of(":@"), text.size()));
}

class SpecParser {
public:
    explicit SpecParser(std::string_view text) : text_(text) {}

    [[nodiscard]] VolumeSpec parse() const {
        VolumeSpec spec{.source = std::string(text_.substr(0, source_length(text_)))};
        if (spec.source.empty()) refuse("SOURCE", "a built-in volume or a .vdb file", "");
        const std::string_view rest = text_.substr(spec.source.size());
        const size_t at = rest.find('@');
        if (at != std::string_view::npos) read_parent(rest.substr(at + 1), spec);

        std::vector<std::string_view> parts = split(rest.substr(0, at), ':');  // the first is empty
        if (parts.size() > 4) refuse("what follows FRAMES", "@BONE or @effect:N", parts[4]);
        parts.resize(4);
        spec.size = numbers(parts[1]);
        const bool positive = std::ranges::all_of(spec.size, [](double side) { return side > 0; });
        const bool is_size = positive && (spec.size.size() == 1 || spec.size.size() == 3);
        if (!parts[1].empty() && !is_size) {
            refuse("SIZE", "one or three numbers above 0, in metres", parts[1]);
        }
        spec.position = numbers(parts[2]);
        if (!parts[2].empty() && spec.position.size() != 3) refuse("POSITION", "three numbers, in metres", parts[2]);
        read_frames(parts[3], spec);
        return spec;
    }

private:
    [[noreturn]] void refuse(std::string_view part, std::string_view wanted, std::string_view found) const {
        fail(BRASA_ERROR_ARGUMENT, "--volume {}: {} must be {}, but is {}", scene::quote(text_), part, wanted,
             found.empty() ? "empty" : scene::quote(found));
    }

    /// None, unless all are good.
    static std::vector<double> numbers(std::string_view part) {
        std::vector<double> found;
        for (const std::string_view word : split(part, ',')) {
            if (!formats::parse_number(word, found.emplace_back()) || !std::isfinite(found.back())) return {};
        }
        return found;
    }

    [[nodiscard]] int whole_number(std::string_view word, std::string_view part, int least) const {
        int number = 0;
        if (formats::parse_number(word, number) && number >= least) return number;
        refuse(part, fmt::format("a whole number, {} or more", least), word);
    }

    void read_frames(std::string_view part, VolumeSpec& spec) const {
        std::vector<std::string_view> words = split(part, ',');
        if (words.size() > 3) refuse("the part after POSITION", "FRAMES,EVERY,FADE at most", part);
        words.resize(3);
        if (!words[0].empty()) spec.frames = whole_number(words[0], "FRAMES", 1);
        if (!words[1].empty()) spec.every = whole_number(words[1], "EVERY", 1);
        if (!words[2].empty()) spec.fade = whole_number(words[2], "FADE", 0);
        if (spec.frames && spec.fade && *spec.fade > *spec.frames / 2)
            refuse("FADE", "at most half of FRAMES", words[2]);
    }

    void read_parent(std::string_view name, VolumeSpec& spec) const {
        constexpr std::string_view effect = "effect:";
        if (name.empty()) refuse("what follows @", "a bone's name or effect:N", name);
        if (name.starts_with(effect)) {
            spec.effect = whole_number(name.substr(effect.size()), "N in @effect:N", 1);
        } else {
            spec.bone = name;
        }
    }

    std::string_view text_;
};

}  // namespace

VolumeSpec parse_volume_spec(std::string_view text) {
    return SpecParser(text).parse();
}

}  // namespace brasa::sheet
