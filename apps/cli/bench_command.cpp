#include "commands.hpp"
#include "formats/frame_name.hpp"
#include "host/catalogue.hpp"
#include "json.hpp"
#include "os/atomic_file.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

// Here a case comes before a preset of the same name.
scene::SceneSource find_case(const std::string& name) {
    for (const host::BuiltInScene& entry : host::bench_cases()) {
        if (entry.name == name) return {.label = name, .text = entry.text};
    }
    return host::find_scene(name);
}

bench::Work work_for(const scene::Scene& scene, const std::string& asked) {
    if (asked.empty()) return bench::usual_work(scene);
    if (asked == "step") return bench::Work::step;
    if (asked == "frame") return bench::Work::frame;
    return asked == "picture" ? bench::Work::picture : bench::Work::both;
}

// All are read before any runs, so that a mistake in the last does not waste the rest.
std::vector<scene::Scene> open_cases(const Arguments& arguments) {
    std::vector<scene::SceneSource> sources;
    sources.reserve(arguments.cases.size());
    for (const std::string& name : arguments.cases) sources.push_back(find_case(name));
    if (sources.empty()) {
        for (const host::BuiltInScene& entry : host::bench_cases()) sources.push_back(find_case(entry.name));
    }
    std::vector<scene::Scene> scenes;
    scenes.reserve(sources.size());
    for (const scene::SceneSource& source : sources) scenes.push_back(host::open_scene(source, arguments.overrides));
    return scenes;
}

void skip_large_cases(std::vector<scene::Scene>& scenes) {
    std::string names;
    for (const scene::Scene& scene : scenes) {
        if (!bench::suits_a_cpu(scene)) names += (names.empty() ? "" : ", ") + scene.label;
    }
    std::erase_if(scenes, std::not_fn(bench::suits_a_cpu));
    if (!names.empty()) report("this device is a CPU, so these large cases run only when named: " + names);
}

bench::Result run_with_progress(host::Device& device, const scene::Scene& scene, const Arguments& arguments) {
    ProgressLine line("Timing " + scene.label);
    const bench::Options options{.work = work_for(scene, arguments.timed),
                                 .steps = arguments.steps,
                                 .leak = !arguments.no_leak,
                                 .pictures = arguments.output};
    return bench::run_case(device, scene, options, [&](double share) { line.show(share); });
}

void check_pictures(const std::vector<scene::Scene>& scenes, const Arguments& arguments) {
    if (!formats::has_frame_number(arguments.output) || formats::extension_of(arguments.output) != ".png")
        fail(BRASA_ERROR_ARGUMENT, "-o needs the name of a PNG sequence, such as a_##.png");
    if (scenes.size() != 1) fail(BRASA_ERROR_ARGUMENT, "-o takes the pictures of one case");
    if (work_for(scenes.front(), arguments.timed) == bench::Work::step)
        fail(BRASA_ERROR_ARGUMENT, "-o needs a case that draws; add --time both");
    os::check_writable(formats::frame_path(arguments.output, 1));
}

std::string result_text(const bench::Result& result) {
    std::string text = fmt::format("\n{}: {:.3f} ms ({:.3f} by the wall clock, {:.3f} to record)\n", result.name,
                                   result.ms, result.wall_ms, result.record_ms);
    text += fmt::format("  {} voxels, {:.1f} MiB, occupancy {:.2f}", result.voxels,
                        static_cast<double>(result.bytes) / (1024 * 1024), result.occupancy);
    if (result.substeps > 1) text += fmt::format(", {} substeps", result.substeps);
    if (result.coverage) text += fmt::format(", {:.0f}% of pixels", 100 * *result.coverage);
    if (result.psnr) text += fmt::format(", {:.1f} dB of the exact march's {:.3f} ms", *result.psnr, *result.exact_ms);
    text += result.leak ? fmt::format(", leak {:.2f}%\n", 100 * *result.leak) : "\n";
    for (const host::PassTime& pass : result.passes) text += fmt::format("  {:<24}{:9.3f} ms\n", pass.name, pass.ms);
    return text;
}

}  // namespace

void bench(const Arguments& arguments) {
    std::vector<scene::Scene> scenes = open_cases(arguments);
    if (!arguments.output.empty()) check_pictures(scenes, arguments);
    const auto opened = host::open_device({.choice = arguments.device, .api = arguments.api, .cuts_submits = false});
    host::Device& device = *opened;
    if (arguments.style == Style::text) print(fmt::format("Device: {}\n", device.info().name));
    if (arguments.cases.empty() && device.info().type == "cpu") skip_large_cases(scenes);
    std::vector<bench::Result> results;
    for (const scene::Scene& scene : scenes) {
        results.push_back(run_with_progress(device, scene, arguments));
        if (results.back().dropped_bricks) {
            report("warning: " + scene.label +
                   " filled its pool, and lost gas as a game would; raise scene.brick_budget");
        }
        if (arguments.style == Style::text) print(result_text(results.back()));
    }
    if (arguments.style == Style::json) print(bench_json(device.info(), results));
}

}  // namespace brasa::cli
