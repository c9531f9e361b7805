#include "host/inputs.hpp"

#include "formats/model/model.hpp"
#include "os/atomic_file.hpp"
#include "scene/links.hpp"
#include "scene/text.hpp"

namespace brasa::host {

namespace fs = std::filesystem;

void Inputs::check_output(const fs::path& path) const {
    protect(path);
    os::check_writable(path);
}

void Inputs::protect(const fs::path& path) const {
    std::error_code missing;
    if (scene::lower_case(path.extension().string()) == ".png" && fs::exists(path, missing)) read_textures();
    const std::optional<fs::path> input = watch_.find(path);
    if (!input) return;
    const std::string other_name = *input == path ? "" : input->string() + ", ";
    os::fail_to_write(path, fmt::format("it is {}an input of this run; choose another name", other_name));
}

void Inputs::read_textures() const {
    if (std::exchange(textures_, Textures::read) == Textures::read) return;
    for (const auto& [id, path] : watch_.files()) {
        if (!formats::is_model_file(path)) continue;
        try {
            formats::load_model(path, formats::ModelContent::shape_and_appearance);
        } catch (const Error&) {
            // This run needs only the shape, so a faulty material must not stop it.
        }
    }
}

std::string Inputs::stamps() const {
    std::string text;
    for (const auto& [id, path] : watch_.files()) {
        std::error_code missing;
        text += fmt::format("{} {}\n", fs::file_size(path, missing), os::change_time(path).time_since_epoch().count());
    }
    return text;
}

void note_as_input(const scene::Scene& scene) {
    os::ReadWatch::note(scene.folder / fs::path(scene.label).filename());
    if (const scene::Value* palette = scene.sprite_node().written.find("palette"))
        os::ReadWatch::note(scene::path_named_by(*palette, scene.folder));
}

}  // namespace brasa::host
