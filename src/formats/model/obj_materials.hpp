// The material libraries (.mtl) of an OBJ file.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <map>

#include "formats/model/model_readers.hpp"
#include "formats/words.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {

using Words = std::span<const std::string_view>;

/// Reads up to three numbers. Those that are missing repeat the first.
inline glm::vec3 read_numbers(Words words, const std::filesystem::path& file, size_t line) {
    if (words.empty()) os::fail_to_read(file, fmt::format("line {}: a number is missing", line));
    glm::vec3 numbers{};
    for (size_t i = 0; i < 3; ++i) {
        const std::string_view word = words[i < words.size() ? i : 0];
        double number = 0;
        const bool valid = parse_number(word, number) && std::abs(number) <= std::numeric_limits<float>::max();
        if (!valid) os::fail_to_read(file, fmt::format("line {}: \"{:.40}\" is not a finite number", line, word));
        numbers[static_cast<int>(i)] = static_cast<float>(number);
    }
    return numbers;
}

/// Colours run from 0 to 1, but some programs write 0 to 255. A little over 1 is only too bright.
inline bool counts_to_255(const glm::vec3& colour) {
    return std::max({colour.r, colour.g, colour.b}) > 2;
}

/// A name as it reads if a # after it starts a comment. One before a digit never does: 3ds Max writes "Material #25".
inline std::string_view before_comment(Words name) {
    if (name.empty()) return {};
    const auto comment = std::find_if(name.begin() + 1, name.end(), [](std::string_view word) {
        return word.starts_with('#') && word.find_first_of("0123456789") != 1;
    });
    return whole_of({name.begin(), comment});
}

/// Adds materials, textures and warnings to an appearance.
class ObjMaterials {
public:
    explicit ObjMaterials(Appearance& appearance) : appearance_(appearance) {}

    void read_library(const std::filesystem::path& library) {
        if (std::ranges::find(libraries_, library) != libraries_.end()) return;
        libraries_.push_back(library);
        const std::string bytes = os::read_file(library);
        std::string_view text = bytes;
        if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
        if (text.find('\0') != std::string_view::npos) os::fail_to_read(library, "it is not UTF-8 text");
        Material* material = nullptr;
        for (line_ = 1; !text.empty(); ++line_) {
            std::vector<std::string_view> words;
            split_words(take_line(text), words);
            if (words.empty()) continue;
            const std::string keyword = lower_case(words[0]);
            words.erase(words.begin());
            if (keyword == "newmtl") {
                by_name_[std::string(whole_of(words))] = static_cast<int>(appearance_.materials.size());
                by_loose_name_[lower_case(before_comment(words))] = static_cast<int>(appearance_.materials.size());
                material = &appearance_.materials.emplace_back();
                has_dissolve_ = has_emission_map_ = false;
            } else if (material != nullptr && keyword.starts_with("map_")) {
                read_map_line(keyword, words, *material);
            } else if (material != nullptr) {
                remove_comment(words);
                read_number_line(keyword, words, *material);
            }
        }
    }

    /// -1 if no library has it. Letter case and comments count only between names that differ in nothing else.
    [[nodiscard]] int find(const std::string& name) const {
        if (by_name_.contains(name)) return by_name_.at(name);
        std::vector<std::string_view> words;
        split_words(name, words);
        const auto found = by_loose_name_.find(lower_case(before_comment(words)));
        return found == by_loose_name_.end() ? -1 : found->second;
    }

private:
    void read_number_line(std::string_view keyword, Words words, Material& material) {
        const auto numbers = [&] { return read_numbers(words, libraries_.back(), line_); };
        if (keyword == "kd" && material.colour_map.texture < 0) {
            const glm::vec3 colour = glm::max(numbers(), 0.F);
            const glm::vec3 linear = counts_to_255(colour) ? glm::convertSRGBToLinear(colour / 255.F) : colour;
            material.colour = {glm::min(linear, 1.F), material.colour.a};
        } else if (keyword == "ke" && !has_emission_map_) {
            material.emission = glm::max(numbers(), 0.F);
        } else if (keyword == "ns") {  // as Blender writes it
            material.roughness = 1 - std::sqrt(std::clamp(numbers().x / 1000, 0.F, 1.F));
        } else if (keyword == "d" || (keyword == "tr" && !has_dissolve_)) {
            if (!words.empty() && words[0] == "-halo") words = words.subspan(1);
            has_dissolve_ = keyword == "d";
            const float alpha = has_dissolve_ ? numbers().x : 1 - numbers().x;
            // Exporters confuse d and Tr, so an alpha of 0 is read as opaque.
            material.colour.a = alpha > 0 ? std::min(alpha, 1.F) : 1;
            if (material.colour.a < 1) material.alpha = Material::Alpha::blend;
        }
    }

    void read_map_line(std::string_view keyword, Words words, Material& material) {
        if (keyword == "map_kd") {
            material.colour_map = read_map(words);
            // Exporters leave grey or black in Kd beside a texture.
            if (material.colour_map.texture >= 0) material.colour = {1, 1, 1, material.colour.a};
        } else if (keyword == "map_ke") {
            material.emission_map = read_map(words);
            material.emission = glm::vec3(material.emission_map.texture < 0 ? 0 : 1);
            has_emission_map_ = true;
        } else if (keyword == "map_d") {
            material.alpha_map = read_map(words);
            if (material.alpha_map.texture < 0) return;
            material.alpha = Material::Alpha::blend;
            material.alpha_channel = alpha_channel_of(material, appearance_);
        }
    }

    /// Options such as `-s 2 2 1` and `-clamp on` come before the file's name.
    TextureMap read_map(Words words) {
        TextureMap map;
        glm::vec2 offset(0), scale(1);
        while (words.size() > 1 && words[0].starts_with('-')) {
            const std::string option = lower_case(words[0]);
            const bool is_vector = option == "-o" || option == "-s" || option == "-t";
            const size_t most = is_vector ? 3 : option == "-mm" ? 2 : 1;
            size_t count = 1;
            for (double number = 0; count < most && count + 2 < words.size() && parse_number(words[count + 1], number);)
                ++count;
            if (option == "-o" || option == "-s") {
                const glm::vec3 numbers = read_numbers(words.subspan(1, count), libraries_.back(), line_);
                glm::vec2& pair = option == "-o" ? offset : scale;
                pair = {numbers.x, count > 1 ? numbers.y : pair.y};
            }
            if (option == "-clamp" && lower_case(words[1]) == "on") map.wrap.fill(TextureMap::Wrap::clamp);
            words = words.subspan(count + 1);
        }
        // The file's v runs up, and ours down.
        map.transform = {{scale.x, 0, 0}, {0, scale.y, 0}, {offset.x, 1 - scale.y - offset.y, 1}};
        if (!words.empty()) map.texture = texture_named(words);
        return map;
    }

    int texture_named(Words words) {
        const std::filesystem::path& library = libraries_.back();
        std::string name(whole_of(words));
        if (!find_companion(library, name)) name = before_comment(words);
        if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
        const std::string key = (library.parent_path() / name).string();
        if (!textures_.contains(key)) textures_[key] = add_texture_file(appearance_, library, name);
        return textures_[key];
    }

    Appearance& appearance_;
    std::vector<std::filesystem::path> libraries_;  ///< the last is being read
    size_t line_ = 0;
    bool has_dissolve_ = false, has_emission_map_ = false;  ///< of the material that is being read
    std::map<std::string, int> by_name_, by_loose_name_;
    std::map<std::string, int> textures_;
};

}  // namespace brasa::formats
