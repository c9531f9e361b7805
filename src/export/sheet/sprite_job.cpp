// The job that draws a sprite sheet and writes its files.
#include <algorithm>

#include "export/job_run.hpp"
#include "export/metadata.hpp"
#include "export/sheet/assets.hpp"
#include "export/sheet/builder.hpp"
#include "export/side_files.hpp"
#include "export/thumbnails.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/png.hpp"
#include "host/catalogue.hpp"
#include "os/atomic_file.hpp"
#include "scene/names.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;

void refuse_empty(const sheet::Builder& builder, const scene::Scene& scene) {
    if (!builder.is_empty()) return;
    throw host::EmptyScene(scene.label + " has nothing to draw; give it a model, a --volume or an --effect");
}

sprite::Sheet draw(JobRun& run, sheet::Builder& builder, bool splits = false) {
    run.warn(builder.warnings());
    host::Device* device = builder.needs_device() ? &run.device() : nullptr;
    const double simulating = device != nullptr ? 0.8 : 0;  // its share of the work
    const std::vector<sprite::Action> actions =
        builder.actions(device, device != nullptr ? run.begin("Simulating", 0, simulating) : host::Progress());
    run.warn(builder.warnings());  // now with those of the simulations
    for (const std::string& note : builder.notes()) run.note(note);
    sprite::Style style = builder.style();
    style.splits = splits;
    sprite::Sheet sheet = sprite::draw_sheet(actions, style, run.begin("Drawing", simulating, 1));
    const auto is_clear = [](const formats::Image8& image) {
        return std::ranges::count(image.rgba, 0) == std::ssize(image.rgba);
    };
    if (is_clear(sheet.image) && is_clear(sheet.effects)) {
        run.warn("every frame is empty: all is too thin or too small to draw, or is out of the camera's view");
        return sheet;
    }
    for (const std::string& name : sheet.unseen)
        run.warn(
            fmt::format("{} draws no pixel: it is too thin or too small, or is out of the view", scene::quote(name)));
    return sheet;
}

}  // namespace

sprite::Sheet preview_sprites(const Job& job, Listener& listener) {
    JobRun run(job, listener);
    const scene::Scene scene = sheet::read_sprite_scene(job.source, job.overrides);
    sheet::Builder builder(scene);
    refuse_empty(builder, scene);
    return draw(run, builder);
}

void run_sprite_job(JobRun& run, const SpriteOptions& options) {
    const scene::Scene scene = sheet::read_sprite_scene(run.job().source, run.job().overrides);
    sheet::Builder builder(scene);
    refuse_empty(builder, scene);
    host::note_as_input(scene);
    const fs::path& image = run.job().output;
    if (formats::extension_of(image) != ".png")
        os::fail_to_write(image, "a sheet's name must end in .png; --gif adds a preview");
    run.announce(scene);

    const auto beside = [&](const char* extension) { return fs::path(image).replace_extension(extension); };
    SideFiles files(run);
    std::vector<fs::path> companions{beside(".json")};  // these must always match the image
    if (options.gif) companions.push_back(beside(".gif"));
    const fs::path effects = fs::path(image).replace_filename(image.stem().string() + "_effects.png");
    if (options.split) companions.push_back(effects);
    for (const fs::path& path : companions) files.reserve(path);
    if (options.godot) {
        files.reserve_editable(beside(".tres"));
        SideFiles::check_godot_import(image, GodotAsset::sprite_sheet);
    }

    const sprite::Sheet sheet = draw(run, builder, options.split);
    const std::string name = image.filename().string();
    if (options.godot) files.write_godot_import(image, GodotAsset::sprite_sheet);
    files.write(companions, [&] {
        // The preview is the likeliest to fail, and an old sheet should not be left with new frames in its JSON.
        if (options.gif) sprite::write_preview(beside(".gif"), sheet);
        os::AtomicFile json(beside(".json"));
        json.write(aseprite_json(sheet, name));
        if (options.split) formats::write_png(effects, sheet.effects);
        formats::write_png(image, sheet.image);
        json.commit();
    });
    if (options.godot) files.write_editable(beside(".tres"), godot_sprite_frames(sheet, name));
    if (run.listener().wants_thumbnails()) {
        for (const formats::Image8& frame : thumbnails_of(sheet)) run.listener().on_thumbnail(frame);
    }
    run.wrote(image,
              fmt::format(": {} of {}x{} frames, at {:.4g} pixels a metre,", count_of(sheet.rows.size(), "row"),
                          sheet.frame_size.x, sheet.frame_size.y, sheet.pixels_per_metre),
              files.take_written());
}

}  // namespace brasa::exports
