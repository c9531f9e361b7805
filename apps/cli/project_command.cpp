// `brasa project`: starts scene files, and changes them in place.
#include "commands.hpp"
#include "export/sheet/assets.hpp"
#include "export/sheet/builder.hpp"
#include "host/catalogue.hpp"
#include "os/atomic_file.hpp"
#include "os/locked_file.hpp"
#include "os/read_file.hpp"
#include "scene/scene_editor.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

/// Throws what any command would, short of running the scene.
void check(const scene::SceneSource& source, std::span<const std::string> overrides) {
    const scene::Scene scene = sheet::read_sprite_scene(source, overrides);
    const sheet::Builder builder(scene);
}

std::string edited(scene::SceneSource source, std::span<const std::string> overrides) {
    check(source, overrides);  // first as flags, so that an error names the flag
    for (const std::string& assignment : overrides) source.text = scene::with_override(source.text, assignment);
    check(source, {});
    return source.text;
}

}  // namespace

void new_project(const Arguments& arguments) {
    const std::filesystem::path path = arguments.scene;
    std::error_code missing;
    if (std::filesystem::exists(path, missing)) os::fail_to_write(path, "it already exists");
    scene::SceneSource source = host::find_built_in(arguments.name);
    source.folder = path.parent_path();
    os::write_file(path, edited(source, arguments.overrides));
    print(fmt::format("Wrote {}\n", arguments.scene));
}

void edit_project(const Arguments& arguments) {
    if (arguments.overrides.empty()) return inspect(arguments);
    const std::filesystem::path path = arguments.scene;
    // Checking a scene can take seconds, so the lock is held only to write. If the file has changed, the edit is
    // redone.
    for (;;) {
        const std::string original = os::read_file(path);
        const std::string text = edited(scene::SceneSource::from_file(path), arguments.overrides);
        const os::LockedFile file(path, os::LockedFile::IfMissing::fail);
        if (file.read() != original) continue;
        os::write_file(path, scene::in_the_manner_of(original, text));
        break;
    }
    print(fmt::format("Changed {}\n", arguments.scene));
}

}  // namespace brasa::cli
