#include "export/metadata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "export/flipbook/packing.hpp"
#include "host/embedded.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;
using flipbook::Flipbook, sprite::Row, sprite::Sheet;
using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Godot's parser takes the same escapes as JSON.
std::string godot_string(const std::string& text) {
    return dump(text, -1);
}

Json rectangle(glm::ivec2 corner, glm::ivec2 size) {
    return {{"x", corner.x}, {"y", corner.y}, {"w", size.x}, {"h", size.y}};
}

/// Each frame's end is rounded, not its length, so that a row keeps its pace.
int64_t milliseconds(const Row& row, int frame) {
    const auto end_of = [&](int frames) { return std::llround(1000 * row.frame_seconds * frames); };
    return std::max<int64_t>(1, end_of(frame + 1) - end_of(frame));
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
    const flipbook::Layers layers = layers_of(packings_for(book.options));
    json["motion_scale"] = number(book.motion_scale);
    if (layers[flipbook::motion_layer]) json["motion_y"] = up_or_down(motion_points_up(book.options.engine));
    if (layers[flipbook::surface_layer]) {
        json["normal_y"] = up_or_down(normals_point_up(book.options.engine));
        json["depth_range"] = numbers(book.depth_range);
    }
    if (layers[flipbook::thickness_layer]) json["thickness_range"] = number(book.thickness_range);
    if (layers[flipbook::six_way_a_layer]) json["sixway_colour"] = numbers(book.six_way_colour);
    for (const glm::vec3& stop : book.emission_ramp) json["emission_ramp"].push_back(numbers(stop));
}

}  // namespace

std::string flipbook_json(const Flipbook& book, std::span<const std::string> files) {
    const flipbook::Options& options = book.options;
    Json json{{"format", 1},
              {"engine", flipbook::engine_names[static_cast<size_t>(options.engine)]},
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
              {"tone_mapped", options.format != flipbook::Format::exr}};
    add_decoding(book, json);
    for (size_t i = 0; i < files.size(); ++i) {
        const flipbook::Texture& texture = book.textures[i];
        json["textures"][texture.name] = {{"file", files[i]},
                                          {"channels", texture.channels},
                                          {"bits", bits_of(texture.encoding)},
                                          {"srgb", is_srgb(texture.encoding)}};
    }
    return dump(json, 2) + '\n';
}

std::string variations_json(std::span<const sweep::Variation> variations, std::span<const std::string> files) {
    Json list = Json::array();
    for (size_t i = 0; i < files.size(); ++i) list.push_back({{"file", files[i]}, {"set", variations[i]}});
    return dump({{"format", 1}, {"variations", list}}, 2) + '\n';
}

std::string godot_scene(const Flipbook& book, std::span<const std::string> files, const std::string& shader_file) {
    std::string resources =
        fmt::format("[ext_resource type=\"Shader\" path={} id=\"shader\"]\n", godot_string(shader_file));
    std::string uniforms;
    const auto set = [&](std::string_view name, const auto& value) {
        uniforms += fmt::format("shader_parameter/{} = {}\n", name, value);
    };
    for (size_t i = 0; i < files.size(); ++i) {
        const std::string& name = book.textures[i].name;
        if (godot_shader("flipbook").find("uniform sampler2D " + name + "_map") == std::string::npos) continue;
        resources += fmt::format("[ext_resource type=\"Texture2D\" path={} id=\"{}\"]\n", godot_string(files[i]), name);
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
    // The material and its mesh are local to the scene, so that each instance has an age of its own.
    return fmt::format(
        "[gd_scene format=3]\n\n{}\n"
        "[sub_resource type=\"ShaderMaterial\" id=\"material\"]\nresource_local_to_scene = true\n"
        "shader = ExtResource(\"shader\")\n{}\n"
        "[sub_resource type=\"QuadMesh\" id=\"quad\"]\nresource_local_to_scene = true\n"
        "material = SubResource(\"material\")\n"
        "size = Vector2({:.6f}, {:.6f})\ncenter_offset = Vector3({:.6f}, {:.6f}, 0)\n\n"
        "[node name=\"Flipbook\" type=\"MeshInstance3D\"]\ncast_shadow = 0\nextra_cull_margin = {:.6f}\nmesh = "
        "SubResource(\"quad\")\n",
        resources, uniforms, book.size.x, book.size.y, centre.x, centre.y,
        glm::length(centre) + glm::length(book.size) / 2);
}

std::string vat_json(const VertexAnimation& animation, std::span<const std::string> files) {
    Json textures = Json::object();
    for (size_t i = 0; i < animation.maps.size(); ++i)
        textures[VertexAnimation::map_names[i]] = {{"file", files[i + 1]},
                                                   {"frame_rows", animation.maps[i].height / animation.frames}};
    return dump({{"mesh", files[0]},
                 {"triangles", animation.mesh.indices.size() / 3},
                 {"frames", animation.frames},
                 {"fps", number(animation.fps)},
                 {"centre", numbers(animation.centre)},
                 {"half_size", numbers(animation.half_size)},
                 {"colour", numbers(animation.colour)},
                 {"textures", textures}},
                2) +
           '\n';
}

std::string godot_scene(const VertexAnimation& animation, std::span<const std::string> files,
                        const std::string& shader_file) {
    std::string resources = fmt::format(
        "[ext_resource type=\"PackedScene\" path={} id=\"mesh\"]\n[ext_resource type=\"Shader\" path={} "
        "id=\"shader\"]\n",
        godot_string(files[0]), godot_string(shader_file));
    std::string uniforms;
    for (size_t i = 0; i < animation.maps.size(); ++i) {
        const char* name = VertexAnimation::map_names[i];
        resources +=
            fmt::format("[ext_resource type=\"Texture2D\" path={} id=\"{}\"]\n", godot_string(files[i + 1]), name);
        uniforms += fmt::format("shader_parameter/{0}_map = ExtResource(\"{0}\")\n", name);
    }
    const auto list = [](glm::vec3 v) { return fmt::format("{:.6f}, {:.6f}, {:.6f}", v.x, v.y, v.z); };
    uniforms += fmt::format(
        "shader_parameter/frames = {}\nshader_parameter/fps = {:.6f}\nshader_parameter/centre = Vector3({})\n"
        "shader_parameter/half_size = Vector3({})\nshader_parameter/colour = Vector3({})\n"
        "shader_parameter/opacity = {:.3f}\n",
        animation.frames, animation.fps, list(animation.centre), list(animation.half_size), list(animation.colour),
        animation.opacity);
    return fmt::format(
        "[gd_scene format=3]\n\n{}\n"
        "[sub_resource type=\"ShaderMaterial\" id=\"material\"]\nresource_local_to_scene = true\n"
        "shader = ExtResource(\"shader\")\n{}\n"
        "[node name=\"BakedLiquid\" instance=ExtResource(\"mesh\")]\n\n"
        "[node name=\"Liquid\" parent=\".\" index=\"0\"]\nmaterial_override = SubResource(\"material\")\n"
        "custom_aabb = AABB({}, {})\n",
        resources, uniforms, list(animation.centre - animation.half_size), list(2.0F * animation.half_size));
}

std::string godot_shader(std::string_view name) {
    return std::string(host::embedded_file(fmt::format("shaders/{}.gdshader", name)));
}

std::string aseprite_json(const Sheet& sheet, const std::string& image) {
    const glm::ivec2 size = sheet.frame_size;
    Json frames = Json::array();
    Json tags = Json::array();
    for (const Row& row : sheet.rows) {
        const size_t first = frames.size();
        for (int x = 0; x < row.frames; ++x) {
            // Phaser finds a tag's frames by these names.
            frames.push_back({{"filename", std::to_string(frames.size())},
                              {"frame", rectangle(sheet.cell_of(row, x) * size, size)},
                              {"rotated", false},
                              {"trimmed", false},
                              {"spriteSourceSize", rectangle({0, 0}, size)},
                              {"sourceSize", {{"w", size.x}, {"h", size.y}}},
                              {"duration", milliseconds(row, x)}});
        }
        tags.push_back({{"name", row.name}, {"from", first}, {"to", frames.size() - 1}, {"direction", "forward"}});
        if (!row.loops) tags.back()["repeat"] = "1";
    }
    const Json pivot{
        {"frame", 0}, {"bounds", rectangle({0, 0}, size)}, {"pivot", {{"x", sheet.pivot.x}, {"y", sheet.pivot.y}}}};
    Json palette = Json::array();
    for (const sprite::Rgb colour : sheet.palette)
        palette.push_back(fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]));
    const Json meta{
        {"app", "Brasa"},
        {"version", fmt::format("{}.{}.{}", BRASA_VERSION_MAJOR, BRASA_VERSION_MINOR, BRASA_VERSION_PATCH)},
        {"image", image},
        {"format", "RGBA8888"},
        {"size", {{"w", sheet.image.width}, {"h", sheet.image.height}}},
        {"scale", "1"},
        {"frameTags", tags},
        {"slices", Json::array({{{"name", "pivot"}, {"color", "#0000ffff"}, {"keys", Json::array({pivot})}}})},
        {"pixelsPerMetre", std::round(1e4 * sheet.pixels_per_metre) / 1e4},
        {"palette", palette}};
    return dump({{"frames", std::move(frames)}, {"meta", meta}}, 1) + '\n';
}

std::string godot_sprite_frames(const Sheet& sheet, const std::string& image) {
    const glm::ivec2 size = sheet.frame_size;
    std::string textures;
    std::string animations;
    int count = 0;
    for (const Row& row : sheet.rows) {
        std::string frames;
        for (int x = 0; x < row.frames; ++x, ++count) {
            const glm::ivec2 corner = sheet.cell_of(row, x) * size;
            textures += fmt::format(
                "[sub_resource type=\"AtlasTexture\" id=\"AtlasTexture_{}\"]\natlas = ExtResource(\"1\")\n"
                "region = Rect2({}, {}, {}, {})\n\n",
                count, corner.x, corner.y, size.x, size.y);
            frames += fmt::format("{}{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"AtlasTexture_{}\")\n}}",
                                  x > 0 ? ", " : "", count);
        }
        animations += fmt::format("{}{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {:.4f}\n}}",
                                  animations.empty() ? "" : ", ", frames, row.loops, godot_string(row.name),
                                  1 / row.frame_seconds);
    }
    return fmt::format(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=3]\n\n"
        "[ext_resource type=\"Texture2D\" path={} id=\"1\"]\n\n{}[resource]\nanimations = [{}]\n",
        count + 2, godot_string(image), textures, animations);
}

std::vector<fs::path> recognise_files_of(const fs::path& sheet) try {
    const auto beside = [&](const char* extension) { return fs::path(sheet).replace_extension(extension); };
    if (!fs::is_regular_file(beside(".json"))) return {};
    const Json json = Json::parse(std::ifstream(beside(".json")));
    const std::string name = sheet.filename().string();
    std::vector<fs::path> files{sheet, beside(".json")};
    if (json.contains("meta")) {  // a sprite sheet
        if (json.at("meta").at("app") != "Brasa" || json.at("meta").at("image") != name) return {};
        const Json& size = json.at("frames").at(0).at("sourceSize");
        if (sprite::is_preview(beside(".gif"), {size.at("w").get<int>(), size.at("h").get<int>()}))
            files.push_back(beside(".gif"));
    } else if (json.contains("variations")) {  // a contact sheet
        if (json.size() != 2 || json.at("format") != 1 || !json.at("variations").at(0).contains("set")) return {};
    } else {  // a flipbook
        if (!json.contains("motion_scale") || json.at("textures").at("colour").at("file") != name) return {};
        for (const Json& texture : json.at("textures"))
            files.push_back(fs::path(sheet).replace_filename(texture.at("file").get<std::string>()));
    }
    return files;
} catch (const Json::exception&) {
    return {};
}

}  // namespace brasa::exports
