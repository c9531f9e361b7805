#include "export/godot_import.hpp"

#include <fmt/format.h>

namespace brasa::exports {
namespace {

/// It gives clear pixels their neighbours' colour. That spares a filtered sprite a dark rim, but in a flipbook a clear
/// pixel holds flame, or data.
bool fixes_alpha_border(GodotAsset kind) {
    return kind == GodotAsset::sprite_sheet;
}

/// Where `KEY=VALUE` is a whole line, the place of its value.
size_t find_value(const std::string& file, std::string_view key, std::string_view value) {
    const std::string line = fmt::format("\n{}={}", key, value);
    const size_t start = std::min(file.find(line + '\n'), file.find(line + '\r'));
    return start == std::string::npos ? start : start + line.size() - value.size();
}

}  // namespace

std::string godot_import(GodotAsset kind) {
    // Levels of detail would drop triangles that other frames need.
    if (kind == GodotAsset::animated_mesh)
        return "[remap]\n\nimporter=\"scene\"\nimporter_version=1\ntype=\"PackedScene\"\n\n[params]\n\nmeshes/"
               "generate_lods=false\n";
    // Godot fills in the rest. The last two stop it from changing the settings by itself, once it sees how the texture
    // is used.
    return fmt::format(
        "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\n\n"
        "[params]\n\ncompress/mode=0\nprocess/fix_alpha_border={}\nroughness/mode=1\ndetect_3d/compress_to=0\n",
        fixes_alpha_border(kind));
}

std::optional<std::string> mend_godot_import(std::string file, GodotAsset kind) {
    const auto has = [&](std::string_view key, std::string_view value) {
        return find_value(file, key, value) != std::string::npos;
    };
    const auto change = [&](std::string_view key, std::string_view from, std::string_view to) {
        if (has(key, from)) file.replace(find_value(file, key, from), from.size(), to);
    };
    if (kind == GodotAsset::animated_mesh) {
        if (!has("meshes/generate_lods", "true")) return std::nullopt;
        change("meshes/generate_lods", "true", "false");
        return file;
    }
    // Brasa's files differ in the first, and those that users have set up for a flipbook in the second.
    if (!has("roughness/mode", "0") || !has("process/fix_alpha_border", "true")) return std::nullopt;

    const bool was_detected_in_3d = has("detect_3d/compress_to", "0") && has("mipmaps/generate", "true");
    if (was_detected_in_3d) change("compress/mode", "2", "0");
    if (!fixes_alpha_border(kind)) change("process/fix_alpha_border", "true", "false");
    change("roughness/mode", "0", "1");
    change("detect_3d/compress_to", "1", "0");
    return file;
}

}  // namespace brasa::exports
