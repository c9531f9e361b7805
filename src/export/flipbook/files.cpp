#include "export/flipbook/files.hpp"

#include <deque>

#include "export/flipbook/godot.hpp"
#include "export/flipbook/material.hpp"
#include "export/flipbook/packing.hpp"
#include "export/flipbook/parallel.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/png.hpp"
#include "os/atomic_file.hpp"
#include "scene/text.hpp"

namespace brasa::flipbook {
namespace {

namespace fs = std::filesystem;

/// The textures' first, and then the JSON.
std::vector<fs::path> paths_for(const fs::path& path, const Options& options) {
    if ((format_of(path) == Format::exr) != (options.format == Format::exr)) {
        os::fail_to_write(
            path, options.format == Format::exr ? "the flipbook was made for .exr" : "the flipbook was made for .png");
    }
    std::vector<fs::path> paths;
    for (const Packing& packing : packings_for(options))
        paths.push_back(paths.empty() ? path : with_suffix(path, packing.name));
    paths.push_back(fs::path(path).replace_extension(".json"));
    return paths;
}

/// The shader and the scene.
std::array<fs::path, 2> godot_paths_for(const fs::path& path) {
    return {fs::path(path).replace_extension(".gdshader"), fs::path(path).replace_extension(".tscn")};
}

std::string encode(const fs::path& path, const Texture& texture) {
    if (texture.encoding == Encoding::half) return formats::encode_exr(path, texture.image);
    const auto& [red, green, blue, alpha] = texture.channels;
    const bool is_grey = green == red && blue == red && alpha == "1";
    return formats::encode_png(
        path, texture.image,
        {.bits = bits_of(texture.encoding), .is_srgb = is_srgb(texture.encoding), .is_grey = is_grey});
}

}  // namespace

fs::path with_suffix(const fs::path& path, const std::string& suffix) {
    return fs::path(path).replace_filename(path.stem().string() + '_' + suffix + path.extension().string());
}

Format format_of(const fs::path& path) {
    const std::string type = scene::lower_case(path.extension().string());
    if (type != ".png" && type != ".exr") {
        os::fail_to_write(path, "a flipbook's name must end in .png or .exr; --preview adds a .gif or an .mp4");
    }
    if (formats::has_frame_number(path))
        os::fail_to_write(path, "# stands for a frame number, but a flipbook holds every frame");
    return type == ".exr" ? Format::exr : Format::png;
}

void reserve_files(const fs::path& path, const Options& options, exports::SideFiles& output) {
    for (const fs::path& file : paths_for(path, options)) output.reserve(file);
    if (options.engine != Engine::godot) return;
    for (const fs::path& file : godot_paths_for(path)) output.reserve_editable(file);
}

void write_files(const fs::path& path, const Flipbook& book, exports::SideFiles& output) {
    const std::vector<fs::path> paths = paths_for(path, book.options);
    std::deque<os::AtomicFile> files;
    std::vector<std::string> names;
    for (const fs::path& own : paths) {
        files.emplace_back(own);
        names.push_back(own.filename().string());
    }
    const size_t count = book.textures.size();
    in_parallel(count, [&](size_t i) { files[i].write(encode(paths[i], book.textures[i])); });
    const auto textures = std::span<const std::string>(names).first(count);
    files[count].write(describe_as_json(book, textures));
    output.write(paths, [&] {
        for (os::AtomicFile& file : files) file.commit();
    });
    if (book.options.engine != Engine::godot) return;
    const auto [shader, scene] = godot_paths_for(path);
    output.write_editable(shader, godot_shader());
    output.write_editable(scene, godot_scene(book, textures, shader.filename().string()));
}

}  // namespace brasa::flipbook
