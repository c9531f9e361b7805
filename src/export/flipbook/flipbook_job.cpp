// The job that writes a flipbook, or one for each variation and a contact sheet.
#include <map>

#include "export/flipbook/contact_sheet.hpp"
#include "export/flipbook/files.hpp"
#include "export/flipbook/material.hpp"
#include "export/job_run.hpp"
#include "formats/checksum.hpp"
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

FlipbookOptions checked(FlipbookOptions options, const fs::path& output) {
    const bool is_playable = options.preview_speed >= 0.01 && options.preview_speed <= 100;
    if (!is_playable) fail(BRASA_ERROR_ARGUMENT, "--preview-speed is {}, not from 0.01 to 100", options.preview_speed);
    if (flipbook::format_of(output) == flipbook::Format::exr) options.textures.format = flipbook::Format::exr;
    return options;
}

Target open_target(const Job& job, const FlipbookOptions& options, const flipbook::Variation& variation) {
    std::vector<std::string> overrides = job.overrides;
    overrides.insert(overrides.end(), variation.overrides.begin(), variation.overrides.end());
    const auto numbered = [&](const fs::path& path) {
        return path.empty() || variation.name.empty() ? path : flipbook::with_suffix(path, variation.name);
    };
    Target target{host::open_scene(job.source, overrides, host::Needs::gas_or_volume), numbered(job.output),
                  numbered(options.preview)};
    flipbook::check_options(target.scene, options.textures);
    return target;
}

/// A variation's preview has a name that the user never gave.
bool has_side_preview(const Target& target, const FlipbookOptions& options) {
    return target.preview != options.preview;
}

void reserve_files(const Target& target, const FlipbookOptions& options, const host::Inputs& inputs, SideFiles& files) {
    flipbook::reserve_files(target.path, options.textures, files);
    if (target.preview.empty()) return;
    inputs.protect(target.preview);
    flipbook::check_preview(target.preview, options.textures);
    if (has_side_preview(target, options)) files.reserve(target.preview);
}

/// It takes the job from the share `from` to `until`.
flipbook::Flipbook write_target(JobRun& run, const Target& target, const FlipbookOptions& options, SideFiles& files,
                                double from, double until) {
    const double baked = target.preview.empty() ? until : std::lerp(from, until, 0.9);
    host::Device& device = run.device();
    flipbook::Flipbook book = flipbook::make_flipbook(
        device, target.scene, options.textures, run.begin("Baking " + target.path.filename().string(), from, baked));
    for (const std::string& warning : book.warnings) run.warn(fmt::format("{}: {}", target.scene.label, warning));
    flipbook::write_files(target.path, book, files);
    run.warn(files.take_warnings());
    const std::vector<std::string> written = files.take_written();
    run.wrote(target.path,
              fmt::format(" and {} more: {} at {:.4g} fps, in {}x{} tiles of {:.3g} x {:.3g} m,",
                          std::max<size_t>(written.size(), 1) - 1, count_of(static_cast<size_t>(book.frames), "frame"),
                          book.fps, book.grid.x, book.grid.y, book.size.x, book.size.y),
              written);
    if (target.preview.empty()) return book;

    const auto write_preview = [&] {
        flipbook::write_preview(target.preview, book, options.preview_speed, run.begin("Previewing", baked, until));
    };
    has_side_preview(target, options) ? files.write({&target.preview, 1}, write_preview) : write_preview();
    files.take_written();
    run.listener().on_written("Wrote " + target.preview.string(), {});
    return book;
}

/// Tells flipbooks apart without keeping their pictures. The JSON counts too, since size and pace show only there.
std::string fingerprint_of(const flipbook::Flipbook& book) {
    std::string facts = flipbook::describe_as_json(book, {});
    for (const flipbook::Texture& texture : book.textures)
        facts += fmt::format(" {:08x}", formats::checksum(std::as_bytes(std::span(texture.image.rgba))));
    return facts;
}

void write_variations(JobRun& run, std::span<const Target> targets, std::span<const flipbook::Variation> variations,
                      const FlipbookOptions& options, SideFiles& files) {
    const fs::path contact = flipbook::with_suffix(run.job().output, "contact").replace_extension(".png");
    const fs::path index = fs::path(contact).replace_extension(".json");
    files.reserve(contact);
    files.reserve(index);

    flipbook::ContactSheet sheet;
    std::vector<std::string> descriptions;
    std::map<std::string, fs::path> paths_by_fingerprint;
    const auto share_at = [&](size_t i) { return static_cast<double>(i) / static_cast<double>(targets.size()); };
    for (size_t i = 0; i < targets.size(); ++i, run.restart_clock()) {
        const fs::path& path = targets[i].path;
        const flipbook::Flipbook book = write_target(run, targets[i], options, files, share_at(i), share_at(i + 1));
        if (const auto [first, is_new] = paths_by_fingerprint.emplace(fingerprint_of(book), path); !is_new) {
            run.warn(fmt::format("{} is the same as {}: what was varied does not show in it", path.string(),
                                 first->second.string()));
        }
        sheet.add(variations[i], book);
        descriptions.push_back(path.filename().replace_extension(".json").string());
    }
    files.write(std::array{contact, index}, [&] {
        formats::write_png(contact, sheet.picture());
        os::write_file(index, flipbook::describe_as_json(variations, descriptions));
    });
    run.listener().on_written(fmt::format("Wrote {} and {}", contact.string(), index.string()), {});
}

}  // namespace

void run_flipbook_job(JobRun& run, const FlipbookOptions& options) {
    const FlipbookOptions settled = checked(options, run.job().output);
    const bool varies = !options.varied.empty();
    const std::vector<flipbook::Variation> variations =
        varies ? flipbook::variations_of(options.varied) : std::vector<flipbook::Variation>(1);

    // Every variation is checked before the first is baked.
    const host::Inputs inputs;
    std::vector<Target> targets;
    targets.reserve(variations.size());
    for (const flipbook::Variation& variation : variations)
        targets.push_back(open_target(run.job(), settled, variation));
    run.announce(targets.front().scene);
    SideFiles files(run.job().output, inputs);
    for (const Target& target : targets) reserve_files(target, settled, inputs, files);

    if (varies) return write_variations(run, targets, variations, settled, files);
    write_target(run, targets.front(), settled, files, 0, 1);
}

}  // namespace brasa::exports
