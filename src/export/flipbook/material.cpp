#include "export/flipbook/material.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "export/flipbook/packing.hpp"
#include "export/flipbook/variations.hpp"

namespace brasa::flipbook {
namespace {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string dump(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// With no more digits than the float has.
double number(float value) {
    return std::stod(fmt::format("{}", value + 0.F));
}

template <int Count>
Json numbers(const glm::vec<Count, float>& vector) {
    Json list = Json::array();
    for (int i = 0; i < Count; ++i) list.push_back(number(vector[i]));
    return list;
}

const char* up_or_down(bool is_up) {
    return is_up ? "up" : "down";
}

void add_decoding(const Flipbook& book, Json& json) {
    const Layers layers = layers_of(packings_for(book.options));
    json["motion_scale"] = number(book.motion_scale);
    if (layers[motion_layer]) json["motion_y"] = up_or_down(motion_points_up(book.options.engine));
    if (layers[surface_layer]) {
        json["normal_y"] = up_or_down(normals_point_up(book.options.engine));
        json["depth_range"] = numbers(book.depth_range);
    }
    if (layers[six_way_a_layer]) json["sixway_colour"] = numbers(book.six_way_colour);
    for (const glm::vec3& stop : book.emission_ramp) json["emission_ramp"].push_back(numbers(stop));
}

}  // namespace

std::string describe_as_json(const Flipbook& book, std::span<const std::string> files) {
    const Options& options = book.options;
    Json json{{"format", 1},
              {"engine", engine_names[static_cast<size_t>(options.engine)]},
              {"columns", book.grid.x},
              {"rows", book.grid.y},
              {"frames", book.frames},
              {"fps", number(static_cast<float>(book.fps))},
              {"seconds", number(static_cast<float>(book.frames / book.fps))},
              {"loops", options.loop > 0},
              {"tile", {options.tile.x, options.tile.y}},
              {"border", book.border},
              {"size", numbers(book.size)},
              {"pivot", numbers(book.pivot)},
              {"premultiplied", !options.straight_alpha},
              {"tone_mapped", options.format != Format::exr}};
    add_decoding(book, json);
    for (size_t i = 0; i < files.size(); ++i) {
        const Texture& texture = book.textures[i];
        json["textures"][texture.name] = {{"file", files[i]},
                                          {"channels", texture.channels},
                                          {"bits", bits_of(texture.encoding)},
                                          {"srgb", is_srgb(texture.encoding)}};
    }
    return dump(json);
}

std::string describe_as_json(std::span<const Variation> variations, std::span<const std::string> files) {
    Json list = Json::array();
    for (size_t i = 0; i < files.size(); ++i) list.push_back({{"file", files[i]}, {"set", variations[i].overrides}});
    return dump({{"format", 1}, {"variations", list}});
}

}  // namespace brasa::flipbook
