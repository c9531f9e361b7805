// `brasa sprite`.
#include <algorithm>

#include "commands.hpp"
#include "formats/atomic_file.hpp"
#include "formats/png.hpp"
#include "interrupt.hpp"
#include "scene/text.hpp"
#include "sheet/assets.hpp"
#include "sheet/flags.hpp"
#include "sheet/script.hpp"
#include "sprite/sheet_files.hpp"
#include "terminal.hpp"
#include "volume_report.hpp"

namespace brasa::cli {
namespace {

namespace fs = std::filesystem;

fs::path beside(fs::path image, const char* extension) {
    return image.replace_extension(extension);
}

void check_outputs(const Arguments& arguments) {
    const fs::path image = arguments.output;
    if (scene::lower_case(image.extension().string()) != ".png") {
        formats::fail_to_write(image, "a sheet's name must end in .png; --gif adds a preview");
    }
    std::error_code missing;
    if (fs::equivalent(image, arguments.sprite.palette, missing)) formats::fail_to_write(image, "it is the palette");
    formats::check_writable(image);
    formats::check_writable(beside(image, ".json"));
    if (arguments.sprite.gif) formats::check_writable(beside(image, ".gif"));
    if (arguments.sprite.godot) formats::check_writable(beside(image, ".tres"));
}

void write_outputs(const Arguments& arguments, const sprite::Sheet& sheet) {
    const fs::path image = arguments.output;
    const std::string name = image.filename().string();
    // The preview is the likeliest to fail, and an old sheet should not be left with new frames in its JSON.
    if (arguments.sprite.gif) sprite::write_preview(beside(image, ".gif"), sheet);
    formats::AtomicFile json(beside(image, ".json"));
    json.write(sprite::aseprite_json(sheet, name));
    formats::write_png(image, sheet.image);
    json.commit();
    if (arguments.sprite.godot) formats::write_file(beside(image, ".tres"), sprite::godot_sprite_frames(sheet, name));
}

bake::Progress shown_on(ProgressLine& line) {
    return [&line](double share) { line.show(share); };
}

std::vector<sprite::Action> run_script(sheet::Script& script, const std::string& device_choice) {
    if (!script.needs_device()) return script.actions(nullptr, {});
    stage::Device device({.choice = device_choice});
    print(fmt::format("Device: {}\n", device.info().name));
    ProgressLine line("Simulating");
    return script.actions(&device, shown_on(line));
}

sprite::Sheet draw(std::span<const sprite::Action> actions, const sprite::Style& style) {
    ProgressLine line("Drawing");
    return sprite::draw_sheet(actions, style, shown_on(line));
}

}  // namespace

void make_sprites(const Arguments& arguments) {
    const auto start = std::chrono::steady_clock::now();
    const SpriteArguments& flags = arguments.sprite;
    const scene::Scene scene = sheet::read_sprite_scene(
        sheet::source_for({arguments.scene, flags.size, flags.directions, flags.frames, flags.palette, flags.clips,
                           flags.hidden, flags.volumes, flags.effects}),
        arguments.overrides);
    sheet::Script script(scene);
    if (script.is_empty()) {
        fail(BRASA_ERROR_ARGUMENT, "{} has nothing to draw; give it a model, a --volume or an --effect", scene.label);
    }
    check_outputs(arguments);
    report_grid_choices(scene);
    for (const std::string& warning : script.warnings()) report("warning: " + warning);

    const std::vector<sprite::Action> actions = run_script(script, arguments.device);
    const sprite::Sheet sheet = draw(actions, script.style());
    if (std::ranges::all_of(sheet.image.rgba, [](uint8_t level) { return level == 0; })) {
        report("warning: every frame is empty: all is too thin or too small to draw, or is out of the camera's view");
    }
    defer_interrupts();  // until now, there was nothing to lose
    write_outputs(arguments, sheet);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    print(fmt::format("Wrote {}: {} row{} of {}x{} frames, at {:.4g} pixels a metre, in {:.1f} s\n", arguments.output,
                      sheet.rows.size(), sheet.rows.size() == 1 ? "" : "s", sheet.frame_size.x, sheet.frame_size.y,
                      sheet.pixels_per_metre, taken.count()));
    throw_if_interrupted();
}

}  // namespace brasa::cli
