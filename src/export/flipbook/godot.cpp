#include "export/flipbook/godot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/embedded.hpp"

namespace brasa::flipbook {
namespace {

/// Godot's parser takes the same escapes as JSON. Bytes that are not UTF-8 become U+FFFD.
std::string godot_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string godot_scene(const Flipbook& book, std::span<const std::string> files, const std::string& shader_file) {
    std::string resources =
        fmt::format("[ext_resource type=\"Shader\" path={} id=\"shader\"]\n", godot_string(shader_file));
    std::string uniforms;
    const auto set = [&](std::string_view name, const auto& value) {
        uniforms += fmt::format("shader_parameter/{} = {}\n", name, value);
    };
    for (size_t i = 0; i < files.size(); ++i) {
        const std::string& name = book.textures[i].name;
        if (godot_shader().find("uniform sampler2D " + name + "_map") == std::string::npos) continue;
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
    const std::span files = host::embedded_files();
    return std::string(std::ranges::find(files, "shaders/flipbook.gdshader", &host::EmbeddedFile::path)->text);
}

}  // namespace brasa::flipbook
