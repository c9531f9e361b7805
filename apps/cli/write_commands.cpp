// The commands that write files: render and bake.
#include "commands.hpp"
#include "export/output.hpp"
#include "host/catalogue.hpp"
#include "interrupt.hpp"
#include "terminal.hpp"
#include "volume_report.hpp"

namespace brasa::cli {
namespace {

int write_with_progress(exports::Output& output, host::Runner& runner, const char* activity) {
    ProgressLine line(activity);
    return output.write(runner, [&](double share) {
        throw_if_interrupted();
        line.show(share);
    });
}

void run(const Arguments& arguments, bool draws,
         const std::function<std::unique_ptr<exports::Output>(const scene::Scene&, const host::Inputs&)>& open_output) {
    const auto start = std::chrono::steady_clock::now();
    const host::Inputs inputs;
    scene::Scene scene = host::open_scene(host::find_scene(arguments.scene), arguments.overrides,
                                          draws ? host::Needs::gas_or_volume : host::Needs::gas);
    if (draws) report_volumes(scene);
    if (arguments.bake.loop > 0) exports::warm_up_for_loop(scene);
    defer_interrupts();
    const std::unique_ptr<exports::Output> output = open_output(scene, inputs);
    host::Device device({.choice = arguments.device});
    print(fmt::format("Device: {}\n", device.info().name));
    brasa_context_def context = device.context_def();
    if (!draws) context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(device, scene, context);
    const int frames = write_with_progress(*output, runner, draws ? "Rendering" : "Baking");
    for (const std::string& warning : runner.warnings()) report("warning: " + warning);
    const exports::Remarks remarks = output->remarks();
    for (const std::string& warning : remarks.warnings) report("warning: " + warning);
    for (const std::string& note : remarks.notes) print(note + '\n');
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    print(fmt::format("Wrote {}: {} frame{} in {:.1f} s\n", arguments.output, frames, frames == 1 ? "" : "s",
                      taken.count()));
    throw_if_interrupted();
}

void tell(const std::string& message) {
    wipe_progress_line();
    print(message + '\n');
}

void warn(const std::string& message) {
    wipe_progress_line();
    report("warning: " + message);
}

exports::VolumeJob job_of(const BakeArguments& flags) {
    exports::VolumeJob job{.gas = flags.gas,
                           .vdb = {.up = flags.up == "z" ? formats::UpAxis::z : formats::UpAxis::y,
                                   .staggered = flags.staggered,
                                   .grids = {flags.grids.begin(), flags.grids.end()},
                                   .scale = flags.scale},
                           .loop = flags.loop,
                           .checkpoints = {.enabled = true, .resume = flags.resume, .tell = tell, .warn = warn}};
    if (flags.bits) job.vdb.half = *flags.bits == 16;
    if (flags.range) job.range = {flags.range->first, flags.range->second};
    if (flags.checkpoint_seconds) job.checkpoints.seconds = *flags.checkpoint_seconds;
    return job;
}

}  // namespace

void render(const Arguments& arguments) {
    run(arguments, /*draws=*/true, [&](const scene::Scene& scene, const host::Inputs& inputs) {
        return exports::open_pictures(arguments.output, scene, inputs);
    });
}

void bake(const Arguments& arguments) {
    run(arguments, /*draws=*/false, [&](const scene::Scene& scene, const host::Inputs& inputs) {
        return exports::open_volumes(arguments.output, scene, job_of(arguments.bake), inputs);
    });
}

}  // namespace brasa::cli
