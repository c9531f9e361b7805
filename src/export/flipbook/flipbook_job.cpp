// The job that writes a flipbook, or one for each variation and a contact sheet.
#include <fmt/ranges.h>

#include <deque>
#include <map>

#include "export/draft.hpp"
#include "export/flipbook/packing.hpp"
#include "export/flipbook/plan.hpp"
#include "export/metadata.hpp"
#include "export/nature.hpp"
#include "export/side_files.hpp"
#include "export/sweep/contact_sheet.hpp"
#include "export/sweep/share_out.hpp"
#include "export/thumbnails.hpp"
#include "formats/checksum.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/png.hpp"
#include "host/catalogue.hpp"
#include "os/atomic_file.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;

/// One of the job's flipbooks.
struct Target {
    scene::Scene scene;
    fs::path path;
    fs::path preview;  ///< or empty
};

/// ("a.png", "motion") gives "a_motion.png".
fs::path with_suffix(const fs::path& path, const std::string& suffix) {
    return fs::path(path).replace_filename(path.stem().string() + '_' + suffix + path.extension().string());
}

FlipbookOptions checked(FlipbookOptions options, const fs::path& output) {
    const bool is_playable = options.preview_speed >= 0.01 && options.preview_speed <= 100;
    if (!is_playable) fail(BRASA_ERROR_ARGUMENT, "--preview-speed is {}, not from 0.01 to 100", options.preview_speed);
    const std::string type = formats::extension_of(output);
    if (type != ".png" && type != ".exr")
        os::fail_to_write(output, "a flipbook's name must end in .png or .exr; --preview adds a .gif or an .mp4");
    if (formats::has_frame_number(output))
        os::fail_to_write(output, "# stands for a frame number, but a flipbook holds every frame");
    if (type == ".png" && options.textures.format == flipbook::Format::exr)
        os::fail_to_write(output, "the flipbook was made for .exr");
    if (type == ".exr") options.textures.format = flipbook::Format::exr;
    return options;
}

Target open_target(const Job& job, const FlipbookOptions& options, const sweep::Variation& variation,
                   const std::string& number) {
    std::vector<std::string> overrides = job.overrides;
    overrides.insert(overrides.end(), variation.begin(), variation.end());
    const auto numbered = [&](const fs::path& path) {
        return path.empty() || number.empty() ? path : with_suffix(path, number);
    };
    Target target{host::open_scene(job.source, overrides, host::Needs::gas_or_volume), numbered(job.output),
                  numbered(options.preview)};
    if (job.draft) target.scene = draft_simulation_of(std::move(target.scene));
    flipbook::check_options(target.scene, options.textures);
    return target;
}

/// A variation's preview is a side file, since the user did not give its numbered name.
bool has_side_preview(const Target& target, const FlipbookOptions& options) {
    return target.preview != options.preview;
}

/// The textures' paths, and then the JSON's. `path` is the colour's.
std::vector<fs::path> paths_for(const fs::path& path, const flipbook::Options& options) {
    std::vector<fs::path> paths;
    for (const flipbook::Packing& packing : packings_for(options)) {
        paths.push_back(paths.empty() ? path : with_suffix(path, packing.name));
        if (packing.encoding == flipbook::Encoding::half && options.format != flipbook::Format::exr)
            paths.back().replace_extension(".exr");
    }
    paths.push_back(fs::path(path).replace_extension(".json"));
    return paths;
}

/// The shader and the scene.
std::array<fs::path, 2> godot_paths_for(const fs::path& path) {
    return {fs::path(path).replace_extension(".gdshader"), fs::path(path).replace_extension(".tscn")};
}

std::string encode(const fs::path& path, const flipbook::Texture& texture, bool is_for_godot) {
    const auto& [red, green, blue, alpha] = texture.channels;
    if (texture.encoding == flipbook::Encoding::half) {
        // Godot then keeps two channels in place of four, and a shader reads the same.
        const bool has_two = is_for_godot && blue == "0" && alpha == "1";
        return formats::encode_exr(path, texture.image,
                                   has_two ? formats::ExrChannels::rg : formats::ExrChannels::rgba);
    }
    const bool is_grey = green == red && blue == red && alpha == "1";
    return formats::encode_png(
        path, texture.image,
        {.bits = bits_of(texture.encoding), .is_srgb = is_srgb(texture.encoding), .is_grey = is_grey});
}

/// No older texture or JSON is replaced until all the new ones are ready.
void write_files(const fs::path& path, const flipbook::Flipbook& book, SideFiles& output) {
    const std::vector<fs::path> paths = paths_for(path, book.options);
    std::deque<os::AtomicFile> files;
    std::vector<std::string> names;
    for (const fs::path& own : paths) {
        files.emplace_back(own);
        names.push_back(own.filename().string());
    }
    const size_t count = book.textures.size();
    const bool is_for_godot = book.options.engine == flipbook::Engine::godot;
    formats::in_parallel(count, [&](size_t i) { files[i].write(encode(paths[i], book.textures[i], is_for_godot)); });
    const auto textures = std::span<const std::string>(names).first(count);
    files[count].write(flipbook_json(book, textures));
    for (size_t i = 0; is_for_godot && i < count; ++i) output.write_godot_import(paths[i], GodotAsset::map);
    output.write(paths, [&] {
        for (os::AtomicFile& file : files) file.commit();
    });
    if (!is_for_godot) return;
    const auto [shader, scene] = godot_paths_for(path);
    output.write_editable(shader, godot_shader("flipbook"));
    output.write_editable(scene, godot_scene(book, textures, shader.filename().string()));
}

/// Throws now what writing the target would throw after long work.
void reserve_files(const Target& target, const FlipbookOptions& options, const host::Inputs& inputs, SideFiles& files) {
    const std::vector<fs::path> paths = paths_for(target.path, options.textures);
    for (const fs::path& file : paths) files.reserve(file);
    if (options.textures.engine == flipbook::Engine::godot) {
        for (const fs::path& file : godot_paths_for(target.path)) files.reserve_editable(file);
        for (const fs::path& texture : std::span(paths).first(paths.size() - 1))
            SideFiles::check_godot_import(texture, GodotAsset::map);
    }
    if (target.preview.empty()) return;
    inputs.protect(target.preview);
    flipbook::check_preview(target.preview, options.textures);
    if (has_side_preview(target, options)) files.reserve(target.preview);
}

/// Whether most of its light lies in pixels that are nearly clear.
bool looks_empty(const flipbook::Flipbook& book) {
    const flipbook::Texture& colour = book.textures.front();
    if (book.options.straight_alpha || colour.encoding == flipbook::Encoding::half) return false;
    const int top = (1 << bits_of(colour.encoding)) - 1;
    double all = 0, hidden = 0;
    for (auto pixel = colour.image.rgba.begin(); pixel != colour.image.rgba.end(); pixel += 4) {
        const double light = *std::max_element(pixel, pixel + 3);
        all += light;
        if (light > 0.4 * top && pixel[3] < 0.2 * top) hidden += light;
    }
    return hidden > 0.5 * all;
}

/// Looks straight across, as a cut at one height needs.
void level_camera(scene::Scene& scene) {
    scene::Node& node = scene.nodes[scene::Scene::camera_node];
    auto& camera = std::get<brasa_camera_def>(node.record);
    node.channels.clear();
    camera.position[1] = camera.target[1];
    if (std::ranges::equal(camera.position, camera.target)) camera.position[2] += 1;
    scene::store_vector({0, 1, 0}, camera.up);
}

/// The share of a target's work that comes before its preview.
double baked_share(const Target& target) {
    return target.preview.empty() ? 1 : 0.9;
}

flipbook::Flipbook bake_target(JobRun& run, const Target& target, const FlipbookOptions& options) {
    host::Device& device = run.device();
    return preview_flipbook(device, target.scene, options,
                            run.begin("Baking " + target.path.filename().string(), 0, baked_share(target)));
}

/// The job's progress runs from `from` to `until` meanwhile.
void write_target(JobRun& run, const Target& target, const flipbook::Flipbook& book, const FlipbookOptions& options,
                  SideFiles& files, double from, double until) {
    for (const std::string& warning : book.warnings) {
        const std::string file = target.scene.label + ':';
        run.warn(warning.starts_with(file) ? warning : fmt::format("{} {}", file, warning));
    }
    for (const std::string& note : book.notes) run.note(fmt::format("{} is {}", target.scene.label, note));
    if (looks_empty(book))
        run.note(
            "Its flame adds light and hides nothing, so a picture viewer shows little; --preview a.gif shows it as an "
            "engine does");
    write_files(target.path, book, files);
    const std::vector<std::string> written = files.take_written();
    run.wrote(target.path,
              fmt::format(" and {} more: {} at {:.4g} fps, in {}x{} tiles of {:.3g} x {:.3g} m,",
                          std::max<size_t>(written.size(), 1) - 1, count_of(static_cast<size_t>(book.frames), "frame"),
                          book.fps, book.grid.x, book.grid.y, book.size.x, book.size.y),
              written);
    if (target.preview.empty()) return;

    const auto write_preview = [&] {
        flipbook::write_preview(target.preview, book, options.preview_speed, run.begin("Previewing", from, until));
    };
    has_side_preview(target, options) ? files.write({&target.preview, 1}, write_preview) : write_preview();
    files.take_written();
    run.listener().on_written("Wrote " + target.preview.string(), {});
}

/// Tells flipbooks apart without keeping their pictures. The JSON counts too, since size and pace show only there.
std::string fingerprint_of(const flipbook::Flipbook& book) {
    std::string facts = flipbook_json(book, {});
    for (const flipbook::Texture& texture : book.textures)
        facts += fmt::format(" {:08x}", formats::checksum(std::as_bytes(std::span(texture.image.rgba))));
    return facts;
}

void write_variations(JobRun& run, std::span<const Target> targets, std::span<const sweep::Variation> variations,
                      const FlipbookOptions& options, SideFiles& files) {
    const fs::path contact = with_suffix(run.job().output, "contact").replace_extension(".png");
    const fs::path index = fs::path(contact).replace_extension(".json");
    files.reserve(contact);
    files.reserve(index);

    std::vector<sweep::LabelledStrip> strips(targets.size());
    std::vector<std::string> descriptions(targets.size());
    std::map<std::string, fs::path> paths_by_fingerprint;
    double done = 0;
    const auto finish = [&](size_t i, const flipbook::Flipbook& book) {
        const fs::path& path = targets[i].path;
        done += 1.0 / static_cast<double>(targets.size());
        write_target(run, targets[i], book, options, files, done, done);
        run.restart_clock();
        if (const auto [first, is_new] = paths_by_fingerprint.emplace(fingerprint_of(book), path); !is_new) {
            run.warn(fmt::format("{} is the same as {}: what was varied does not show in it", path.string(),
                                 first->second.string()));
        }
        strips[i] = {fmt::format("{:02}   {}   ({:.3g} m high)", i + 1, fmt::join(variations[i], "   "), book.size.y),
                     sweep::strip_of(thumbnails_of(book))};
        descriptions[i] = path.filename().replace_extension(".json").string();
    };
    const auto work = [&](size_t i, const std::string& device, Listener& listener) -> sweep::Finish {
        Job job = run.job();
        job.device = device;
        JobRun own(job, listener);
        return [&finish, i, book = std::make_shared<flipbook::Flipbook>(bake_target(own, targets[i], options))] {
            finish(i, *book);
        };
    };
    sweep::share_out(targets.size(), sweep::devices_for({run.job().device}, run.job().api), "Baking", run.listener(),
                     work);
    files.write(std::array{contact, index}, [&] {
        formats::write_png(contact, sweep::contact_sheet(strips));
        os::write_file(index, variations_json(variations, descriptions));
    });
    run.listener().on_written(fmt::format("Wrote {} and {}", contact.string(), index.string()), {});
}

}  // namespace

flipbook::Flipbook preview_flipbook(host::Device& device, const scene::Scene& scene, const FlipbookOptions& options,
                                    const host::Progress& progress) {
    flipbook::Options chosen = options.textures;
    const bool is_tight = chosen.fit == flipbook::Fit::tight;
    const bool plays_once = chosen.loop == 0 && (options.has_loop || chosen.fade_out > 0);
    Nature nature(scene);
    // Flags that say how it plays have the last word.
    if (chosen.fps) nature.ignore_period();
    const bool is_steady = nature.kind() == EffectKind::steady;
    if (is_steady ? plays_once || (nature.is_held() && !is_tight) : chosen.loop > 0 || chosen.fps) nature.show_whole();
    constexpr double surveying = 0.1;
    nature.survey(scene, device, [&](double share) { progress(surveying * share); });
    scene::Scene staged = nature.staged(scene);
    const int frames = flipbook::make_plan(staged, chosen).frames;
    if (nature.kind() == EffectKind::steady && chosen.loop == 0) chosen.loop = (frames + 3) / 4;
    if (const auto cycle = nature.loop_near(frames / double{scene.settings().fps}); cycle) chosen.fps = frames / *cycle;
    if (nature.kind() == EffectKind::burst && !options.has_fade_out && chosen.fade_out == 0)
        chosen.fade_out = frames / 4;
    if (nature.kind() != EffectKind::whole) chosen.focus = is_steady ? flipbook::Focus::fire : flipbook::Focus::bulk;
    if (is_tight) chosen.clip_below = nature.clip_below();
    if (chosen.clip_below) level_camera(staged);
    flipbook::Flipbook book = flipbook::make_flipbook(
        device, staged, chosen, [&](double share) { progress(std::lerp(surveying, 1.0, share)); });
    if (nature.kind() == EffectKind::burst) book.first_time += nature.life().from;
    if (!nature.description().empty()) book.notes.push_back(nature.description());
    // A muzzle flash at its own pace would fall between a game's frames.
    constexpr double briefest = 0.2;
    if (nature.kind() == EffectKind::burst && book.frames < briefest * book.fps) {
        book.notes.push_back(
            fmt::format("slowed {:.2g} times, to last {} s", briefest * book.fps / book.frames, briefest));
        book.fps = book.frames / briefest;
    }
    return book;
}

void run_flipbook_job(JobRun& run, const FlipbookOptions& options) {
    const FlipbookOptions settled = checked(options, run.job().output);
    const bool varies = !options.varied.empty();
    constexpr int most_variations = 99;  // their names have two digits
    const std::vector<sweep::Variation> variations = sweep::variations_of(options.varied, most_variations);

    // Every variation is checked before the first is baked.
    std::vector<Target> targets;
    targets.reserve(variations.size());
    for (const sweep::Variation& variation : variations) {
        const std::string number = varies ? fmt::format("{:02}", targets.size() + 1) : "";
        targets.push_back(open_target(run.job(), settled, variation, number));
    }
    run.announce(targets.front().scene);
    if (settled.textures.engine == flipbook::Engine::godot && settled.textures.format == flipbook::Format::png16)
        run.warn("Godot keeps only 8 bits of a 16-bit PNG; for more, give the flipbook a name that ends in .exr");
    SideFiles files(run);
    for (const Target& target : targets) reserve_files(target, settled, run.inputs(), files);

    if (varies) return write_variations(run, targets, variations, settled, files);
    const flipbook::Flipbook book = bake_target(run, targets.front(), settled);
    write_target(run, targets.front(), book, settled, files, baked_share(targets.front()), 1);
    if (!run.listener().wants_thumbnails()) return;
    for (const formats::Image8& frame : thumbnails_of(book)) run.listener().on_thumbnail(frame);
}

}  // namespace brasa::exports
