// The commands that write files: render and bake.
#include "bake/catalogue.hpp"
#include "bake/output.hpp"
#include "commands.hpp"
#include "interrupt.hpp"
#include "terminal.hpp"
#include "volume_report.hpp"

namespace brasa::cli {
namespace {

int write_with_progress(bake::Output& output, bake::Simulation& simulation, const char* activity) {
    ProgressLine line(activity);
    return output.write(simulation, [&](double share) {
        throw_if_interrupted();
        line.show(share);
    });
}

void run(const Arguments& arguments, bool draws,
         const std::function<std::unique_ptr<bake::Output>(const scene::Scene&, const bake::Inputs&)>& open_output) {
    const auto start = std::chrono::steady_clock::now();
    const bake::Inputs inputs;
    scene::Scene scene = bake::open_scene(bake::find_scene(arguments.scene), arguments.overrides,
                                          draws ? bake::Needs::gas_or_volume : bake::Needs::gas);
    if (draws) report_volumes(scene);
    if (arguments.bake.loop > 0) bake::warm_up_for_loop(scene);
    defer_interrupts();
    const std::unique_ptr<bake::Output> output = open_output(scene, inputs);
    stage::Device device({.choice = arguments.device});
    print(fmt::format("Device: {}\n", device.info().name));
    brasa_context_def context = device.context_def();
    if (!draws) context.flags |= BRASA_CONTEXT_NO_RENDERER;
    bake::Simulation simulation(device, scene, context);
    const int frames = write_with_progress(*output, simulation, draws ? "Rendering" : "Baking");
    for (const std::string& warning : simulation.warnings()) report("warning: " + warning);
    const bake::Remarks remarks = output->remarks();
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

bake::VolumeJob job_of(const BakeArguments& flags) {
    bake::VolumeJob job{.gas = flags.gas,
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
    run(arguments, /*draws=*/true, [&](const scene::Scene& scene, const bake::Inputs& inputs) {
        return bake::open_pictures(arguments.output, scene, inputs);
    });
}

void bake(const Arguments& arguments) {
    run(arguments, /*draws=*/false, [&](const scene::Scene& scene, const bake::Inputs& inputs) {
        return bake::open_volumes(arguments.output, scene, job_of(arguments.bake), inputs);
    });
}

}  // namespace brasa::cli
