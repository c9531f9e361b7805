// `brasa flipbook`.
#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "commands.hpp"
#include "export/flipbook/contact_sheet.hpp"
#include "export/flipbook/files.hpp"
#include "export/flipbook/material.hpp"
#include "formats/checksum.hpp"
#include "formats/image/png.hpp"
#include "host/catalogue.hpp"
#include "interrupt.hpp"
#include "os/atomic_file.hpp"
#include "terminal.hpp"
#include "volume_report.hpp"

namespace brasa::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// One flipbook to make.
struct Take {
    scene::Scene scene;
    fs::path path;
    fs::path preview;  ///< or empty
};

flipbook::Options options_of(const Arguments& arguments) {
    const FlipbookArguments& flags = arguments.flipbook;
    const auto size = [](const std::pair<int, int>& sides) { return glm::ivec2(sides.first, sides.second); };
    const auto* engine = std::ranges::find(flipbook::engine_names, flags.engine);
    flipbook::Options options{.fps = flags.fps,
                              .loop = flags.loop,
                              .fade_out = flags.fade_out,
                              .fit = flags.fit == "camera" ? flipbook::Fit::camera : flipbook::Fit::tight,
                              .border = flags.border,
                              .engine = static_cast<flipbook::Engine>(engine - flipbook::engine_names.begin()),
                              .format = flipbook::format_of(arguments.output),
                              .straight_alpha = flags.alpha == "straight",
                              .emission = flags.emission || flags.all_maps,
                              .normals = flags.normals || flags.all_maps,
                              .depth = flags.depth || flags.all_maps,
                              .motion = flags.motion || flags.all_maps,
                              .six_way = flags.six_way || flags.all_maps,
                              .packs = flags.packs};
    if (flags.grid) options.grid = size(*flags.grid);
    if (flags.tile) options.tile = size(*flags.tile);
    options.cutoff = flags.cutoff.value_or(options.cutoff);
    options.supersample = flags.supersample.value_or(options.supersample);
    if (flags.bits == 16 && options.format == flipbook::Format::png) options.format = flipbook::Format::png16;
    return options;
}

/// Empty if there is just one take.
std::vector<flipbook::Variation> variations_of(const FlipbookArguments& flags) {
    std::vector<std::string> varied = flags.varied;
    if (flags.seeds) varied.push_back(fmt::format("scene.seed=1..{}", *flags.seeds));
    return varied.empty() ? std::vector<flipbook::Variation>() : flipbook::variations_of(varied);
}

Take prepare(const Arguments& arguments, const scene::SceneSource& source, const flipbook::Options& options,
             const flipbook::Variation& variation) {
    std::vector<std::string> overrides = arguments.overrides;
    overrides.insert(overrides.end(), variation.overrides.begin(), variation.overrides.end());
    const auto own = [&](const fs::path& path) {
        return path.empty() || variation.name.empty() ? path : flipbook::with_suffix(path, variation.name);
    };
    Take take{host::open_scene(source, overrides, host::Needs::gas_or_volume), own(arguments.output),
              own(arguments.flipbook.preview)};
    flipbook::check_options(take.scene, options);
    return take;
}

/// A variation's preview has a name that the user never gave.
bool has_side_preview(const Take& take, const Arguments& arguments) {
    return take.preview != arguments.flipbook.preview;
}

void reserve_files(const Take& take, const Arguments& arguments, const flipbook::Options& options,
                   const host::Inputs& inputs, exports::SideFiles& output) {
    flipbook::reserve_files(take.path, options, output);
    if (take.preview.empty()) return;
    inputs.protect(take.preview);
    flipbook::check_preview(take.preview, options);
    if (has_side_preview(take, arguments)) output.reserve(take.preview);
}

template <typename Work>
auto with_progress(const std::string& activity, const Work& work) {
    ProgressLine line(activity);
    return work([&](double share) {
        throw_if_interrupted();
        line.show(share);
    });
}

flipbook::Flipbook make(const Take& take, const Arguments& arguments, const flipbook::Options& options,
                        exports::SideFiles& output, host::Device& device, Clock::time_point start) {
    flipbook::Flipbook book = with_progress(
        "Baking " + take.path.filename().string(),
        [&](const host::Progress& progress) { return flipbook::make_flipbook(device, take.scene, options, progress); });
    for (const std::string& warning : book.warnings) report(fmt::format("warning: {}: {}", take.scene.label, warning));
    flipbook::write_files(take.path, book, output);
    for (const std::string& warning : output.take_warnings()) report("warning: " + warning);
    const std::vector<std::string> files = output.take_written();
    print(fmt::format(
        "Wrote {} and {} more: {} frame{} at {:.4g} fps, in {}x{} tiles of {:.3g} x {:.3g} m, in {:.1f} s\n",
        take.path.string(), std::max<size_t>(files.size(), 1) - 1, book.frames, book.frames == 1 ? "" : "s", book.fps,
        book.grid.x, book.grid.y, book.size.x, book.size.y,
        std::chrono::duration<double>(Clock::now() - start).count()));
    list_other_files(files, take.path.string());
    if (take.preview.empty()) return book;
    with_progress("Previewing", [&](const host::Progress& progress) {
        const auto write = [&] {
            flipbook::write_preview(take.preview, book, arguments.flipbook.preview_speed, progress);
        };
        has_side_preview(take, arguments) ? output.write({&take.preview, 1}, write) : write();
    });
    output.take_written();
    print(fmt::format("Wrote {}\n", take.preview.string()));
    return book;
}

/// To tell takes apart without keeping their pictures. A take that is only larger or quicker has other numbers.
std::string fingerprint_of(const flipbook::Flipbook& book) {
    std::string facts = flipbook::describe_as_json(book, {});
    for (const flipbook::Texture& texture : book.textures)
        facts += fmt::format(" {:08x}", formats::checksum(std::as_bytes(std::span(texture.image.rgba))));
    return facts;
}

}  // namespace

void make_flipbooks(const Arguments& arguments) {
    Clock::time_point start = Clock::now();
    const double preview_speed = arguments.flipbook.preview_speed;
    const bool is_playable = preview_speed >= 0.01 && preview_speed <= 100;
    if (!is_playable) fail(BRASA_ERROR_ARGUMENT, "--preview-speed is {}, not from 0.01 to 100", preview_speed);
    const flipbook::Options options = options_of(arguments);
    const std::vector<flipbook::Variation> variations = variations_of(arguments.flipbook);
    const host::Inputs inputs;
    const scene::SceneSource source = host::find_scene(arguments.scene);

    // Every variation is checked before the first is baked.
    std::vector<Take> takes;
    if (variations.empty()) takes.push_back(prepare(arguments, source, options, {}));
    for (const flipbook::Variation& variation : variations)
        takes.push_back(prepare(arguments, source, options, variation));
    const fs::path contact = flipbook::with_suffix(arguments.output, "contact").replace_extension(".png");
    const fs::path index = fs::path(contact).replace_extension(".json");
    exports::SideFiles output(arguments.output, inputs);
    for (const Take& take : takes) reserve_files(take, arguments, options, inputs, output);
    if (!variations.empty()) {
        output.reserve(contact);
        output.reserve(index);
    }
    report_grid_choices(takes.front().scene);

    defer_interrupts();
    host::Device device({.choice = arguments.device});
    print(fmt::format("Device: {}\n", device.info().name));
    flipbook::ContactSheet sheet;
    std::vector<std::string> descriptions;
    std::map<std::string, size_t> takes_by_fingerprint;
    for (size_t i = 0; i < takes.size(); ++i, start = Clock::now()) {
        const flipbook::Flipbook book = make(takes[i], arguments, options, output, device, start);
        if (variations.empty()) break;
        if (const auto [first, is_new] = takes_by_fingerprint.emplace(fingerprint_of(book), i); !is_new) {
            report(fmt::format("warning: {} is the same as {}: what was varied does not show in it",
                               takes[i].path.string(), takes[first->second].path.string()));
        }
        sheet.add(variations[i], book);
        descriptions.push_back(takes[i].path.filename().replace_extension(".json").string());
    }
    if (!variations.empty()) {
        output.write(std::array{contact, index}, [&] {
            formats::write_png(contact, sheet.picture());
            os::write_file(index, flipbook::describe_as_json(variations, descriptions));
        });
        print(fmt::format("Wrote {} and {}\n", contact.string(), index.string()));
    }
    throw_if_interrupted();
}

}  // namespace brasa::cli
