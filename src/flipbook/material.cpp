#include "flipbook/material.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bake/embedded.hpp"
#include "flipbook/packing.hpp"
#include "flipbook/variations.hpp"

namespace brasa::flipbook {
namespace {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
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
    return dump(json, 2) + '\n';
}

std::string describe_as_json(std::span<const Variation> variations, std::span<const std::string> files) {
    Json list = Json::array();
    for (size_t i = 0; i < files.size(); ++i) list.push_back({{"file", files[i]}, {"set", variations[i].overrides}});
    return dump({{"format", 1}, {"variations", list}}, 2) + '\n';
}

std::string godot_scene(const Flipbook& book, std::span<const std::string> files, const std::string& shader_file) {
    // Godot's parser takes the same escapes as JSON.
    std::string resources =
        fmt::format("[ext_resource type=\"Shader\" path={} id=\"shader\"]\n", dump(shader_file, -1));
    std::string uniforms;
    const auto set = [&](std::string_view name, const auto& value) {
        uniforms += fmt::format("shader_parameter/{} = {}\n", name, value);
    };
    for (size_t i = 0; i < files.size(); ++i) {
        const std::string& name = book.textures[i].name;
        if (godot_shader().find("uniform sampler2D " + name + "_map") == std::string::npos) continue;
        resources += fmt::format("[ext_resource type=\"Texture2D\" path={} id=\"{}\"]\n", dump(files[i], -1), name);
        set(name + "_map", fmt::format("ExtResource(\"{}\")", name));
    }
    const glm::vec3& smoke = book.six_way_colour;
    set("grid", fmt::format("Vector2({}, {})", book.grid.x, book.grid.y));
    set("frames", fmt::format("{}.0", book.frames));
    set("fps", fmt::format("{:.6f}", book.fps));
    set("loops", book.options.loop > 0);
    set("premultiplied", !book.options.straight_alpha);
    set("motion_scale",
        fmt::format("Vector2({0:.8f}, {0:.8f})", book.find("motion") != nullptr ? book.motion_scale : 0));
    set("relights", book.find("sixway_a") != nullptr);
    set("sixway_colour", fmt::format("Vector3({:.6f}, {:.6f}, {:.6f})", smoke.r, smoke.g, smoke.b));
    const glm::vec2 centre = (0.5F - book.pivot) * book.size;
    return fmt::format(
        "[gd_scene format=3]\n\n{}\n"
        "[sub_resource type=\"ShaderMaterial\" id=\"material\"]\nshader = ExtResource(\"shader\")\n{}\n"
        "[sub_resource type=\"QuadMesh\" id=\"quad\"]\nmaterial = SubResource(\"material\")\n"
        "size = Vector2({:.6f}, {:.6f})\ncenter_offset = Vector3({:.6f}, {:.6f}, 0)\n\n"
        "[node name=\"Flipbook\" type=\"MeshInstance3D\"]\ncast_shadow = 0\nextra_cull_margin = {:.6f}\nmesh = "
        "SubResource(\"quad\")\n",
        resources, uniforms, book.size.x, book.size.y, centre.x, centre.y,
        glm::length(centre) + glm::length(book.size) / 2);
}

std::string godot_shader() {
    const std::span files = bake::embedded_files();
    return std::string(std::ranges::find(files, "shaders/flipbook.gdshader", &bake::EmbeddedFile::path)->text);
}

}  // namespace brasa::flipbook
