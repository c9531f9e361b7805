// `brasa sprite`.
#include <algorithm>

#include "commands.hpp"
#include "export/sheet/assets.hpp"
#include "export/sheet/flags.hpp"
#include "export/sheet/script.hpp"
#include "export/sheet/sprite_output.hpp"
#include "interrupt.hpp"
#include "terminal.hpp"
#include "volume_report.hpp"

namespace brasa::cli {
namespace {

host::Progress shown_on(ProgressLine& line) {
    return [&line](double share) { line.show(share); };
}

std::vector<sprite::Action> run_script(sheet::Script& script, const std::string& device_choice) {
    if (!script.needs_device()) return script.actions(nullptr, {});
    host::Device device({.choice = device_choice});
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
    const host::Inputs inputs(host::Inputs::Textures::read);
    const scene::Scene scene = sheet::read_sprite_scene(
        sheet::source_for({arguments.scene, flags.size, flags.directions, flags.frames, flags.palette, flags.clips,
                           flags.hidden, flags.volumes, flags.effects}),
        arguments.overrides);
    sheet::Script script(scene);
    if (script.is_empty()) {
        fail(BRASA_ERROR_ARGUMENT, "{} has nothing to draw; give it a model, a --volume or an --effect", scene.label);
    }
    host::note_as_input(scene);
    sheet::SpriteOutput files(arguments.output, {.gif = flags.gif, .godot = flags.godot}, inputs);
    report_grid_choices(scene);
    for (const std::string& warning : script.warnings()) report("warning: " + warning);

    const std::vector<sprite::Action> actions = run_script(script, arguments.device);
    const sprite::Sheet sheet = draw(actions, script.style());
    if (std::ranges::all_of(sheet.image.rgba, [](uint8_t level) { return level == 0; })) {
        report("warning: every frame is empty: all is too thin or too small to draw, or is out of the camera's view");
    }
    defer_interrupts();  // until now, there was nothing to lose
    const sheet::SpriteOutput::Result result = files.write(sheet);
    for (const std::string& warning : result.warnings) report("warning: " + warning);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    print(fmt::format("Wrote {}: {} row{} of {}x{} frames, at {:.4g} pixels a metre, in {:.1f} s\n", arguments.output,
                      sheet.rows.size(), sheet.rows.size() == 1 ? "" : "s", sheet.frame_size.x, sheet.frame_size.y,
                      sheet.pixels_per_metre, taken.count()));
    list_other_files(result.files, arguments.output);
    throw_if_interrupted();
}

}  // namespace brasa::cli
