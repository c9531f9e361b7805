#include "sprite/sheet_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "brasa/brasa.h"
#include "formats/image/animation.hpp"

namespace brasa::sprite {
namespace {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Godot's parser takes the same escapes as JSON.
std::string godot_text(const std::string& text) {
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

void copy_enlarged(const Sheet& sheet, glm::ivec2 slot, int scale, formats::Image8& to, glm::ivec2 place) {
    const glm::ivec2 size = sheet.frame_size * scale;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec<2, size_t> source(slot * sheet.frame_size + glm::ivec2(x, y) / scale);
            const glm::vec<2, size_t> target(place * size + glm::ivec2(x, y));
            std::copy_n(&sheet.image.rgba[4 * (source.y * sheet.image.width + source.x)], 4,
                        &to.rgba[4 * (target.y * to.width + target.x)]);
        }
    }
}

}  // namespace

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
    for (const Rgb colour : sheet.palette)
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
        animations +=
            fmt::format("{}{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {:.4f}\n}}",
                        animations.empty() ? "" : ", ", frames, row.loops, godot_text(row.name), 1 / row.frame_seconds);
    }
    return fmt::format(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=3]\n\n"
        "[ext_resource type=\"Texture2D\" path={} id=\"1\"]\n\n{}[resource]\nanimations = [{}]\n",
        count + 2, godot_text(image), textures, animations);
}

void write_preview(const std::filesystem::path& path, const Sheet& sheet) {
    const int scale = std::clamp(128 / sheet.frame_size.y, 1, 8);
    const int across = sheet.directions <= 4 ? sheet.directions : std::min((sheet.directions + 1) / 2, 8);
    const glm::uvec2 size(glm::ivec2(across, (sheet.directions + across - 1) / across) * sheet.frame_size * scale);
    std::vector<glm::ivec2> slots;  // a frame, and the row of its first direction
    for (int row = 0; row < std::ssize(sheet.rows); row += sheet.directions) {
        for (int frame = 0; frame < sheet.rows[static_cast<size_t>(row)].frames; ++frame)
            slots.emplace_back(frame, row);
    }
    formats::write_gif(path, slots.size(), [&](size_t index) {
        formats::TimedFrame frame{{size.x, size.y, std::vector<uint8_t>(size_t{4} * size.x * size.y)},
                                  sheet.rows[static_cast<size_t>(slots[index].y)].frame_seconds};
        for (int direction = 0; direction < sheet.directions; ++direction) {
            const Row& row = sheet.rows[static_cast<size_t>(slots[index].y) + static_cast<size_t>(direction)];
            copy_enlarged(sheet, sheet.cell_of(row, slots[index].x), scale, frame.picture,
                          {direction % across, direction / across});
        }
        return frame;
    });
}

}  // namespace brasa::sprite
