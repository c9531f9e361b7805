#include "bench/runner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/param.hpp"
#include "bench/leak.hpp"
#include "host/read_back.hpp"
#include "scene/view.hpp"
#include "stage/picture.hpp"

namespace brasa::bench {
namespace {

constexpr double step_seconds = 1.0 / 60;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void record_step(host::Runner& runner, brasa_commands commands) {
    runner.player().record_steps_to(commands, runner.player().time() + step_seconds);
}

/// The library's picture of a scene, as a game would ask for it.
class Painter {
public:
    explicit Painter(host::Runner& runner)
        : context_(runner.context()),
          view_(scene::view_at(runner.scene(), runner.player().time())),
          colour_(runner.device(), glm::uvec3(view_.settings.width, view_.settings.height, 0)),
          half_(runner.device(), glm::uvec3(view_.settings.width + 1, view_.settings.height + 1, 0) / 2U) {}

    void record(brasa_commands commands) {
        // A camera that stood quite still before still gas would be spared the lighting.
        brasa_camera_def camera = view_.camera;
        camera.position[0] += 1e-4F * static_cast<float>(++frame_ % 2) * (1 + std::abs(camera.position[0]));
        const brasa_view view{.struct_size = sizeof view, .camera = &camera};
        const brasa_draw_target target{.struct_size = sizeof target,
                                       .frame = frame_,
                                       .width = static_cast<uint32_t>(view_.settings.width),
                                       .height = static_cast<uint32_t>(view_.settings.height),
                                       .colour = colour_.handle(),
                                       .half_colour = view_.settings.half_resolution != 0 ? half_.handle() : 0};
        check(brasa_cmd_draw(context_, commands, &view, &target));
    }

    /// The share of the latest picture's pixels with light or opacity over 1%.
    [[nodiscard]] double coverage() const {
        const std::vector<glm::vec4> pixels = colour_.read();
        const auto shows = [](glm::vec4 pixel) { return glm::any(glm::greaterThan(pixel, glm::vec4(0.01F))); };
        return static_cast<double>(std::ranges::count_if(pixels, shows)) / static_cast<double>(pixels.size());
    }

private:
    brasa_context* context_;
    scene::View view_;
    stage::Picture colour_, half_;
    uint32_t frame_ = 0;
};

/// Records the work that is timed, once.
using Recorder = std::function<void(brasa_commands)>;

std::vector<host::StepTime> time_steps(host::Device& device, const Recorder& record, host::PassTimer& timer,
                                       int steps) {
    device.run([&](brasa_commands commands) {
        for (int i = 0; i < steps; ++i) {
            timer.begin_step(commands);
            record(commands);
            timer.end_step(commands);
        }
    });
    return timer.collect();
}

double median_total(const std::vector<host::StepTime>& steps) {
    std::vector<double> times(steps.size());
    std::ranges::transform(steps, times.begin(), &host::StepTime::ms);
    return median(times);
}

// A pass that a step left out took no time in it.
std::vector<host::PassTime> median_passes(const std::vector<host::StepTime>& steps) {
    std::vector<host::PassTime> passes;
    std::vector<std::vector<double>> times;
    for (size_t step = 0; step < steps.size(); ++step) {
        for (const host::PassTime& pass : steps[step].passes) {
            const auto index =
                static_cast<size_t>(std::ranges::find(passes, pass.name, &host::PassTime::name) - passes.begin());
            if (index == passes.size()) {
                passes.push_back(pass);
                times.emplace_back(steps.size());
            }
            times[index][step] = pass.ms;
        }
    }
    for (size_t i = 0; i < passes.size(); ++i) passes[i].ms = median(times[i]);
    return passes;
}

void time_by_the_wall(host::Device& device, const Recorder& record, int steps, Result& result) {
    using Clock = std::chrono::steady_clock;
    using Milliseconds = std::chrono::duration<double, std::milli>;
    const Clock::time_point start = Clock::now();
    Clock::time_point recorded;
    device.run([&](brasa_commands commands) {
        for (int i = 0; i < steps; ++i) record(commands);
        recorded = Clock::now();
    });
    result.wall_ms = Milliseconds(Clock::now() - recorded).count() / steps;
    result.record_ms = Milliseconds(recorded - start).count() / steps;
}

/// A card that has idled, as it does while kernels compile, runs at a third of its speed until it has worked a while.
void wake_device(host::Device& device, const scene::Scene& scene, const brasa_host_def& context) {
    if (device.info().type == "cpu") return;
    using Clock = std::chrono::steady_clock;
    host::Runner runner(device, scene, context, host::Runner::Mode::game);
    for (const Clock::time_point start = Clock::now(); Clock::now() - start < std::chrono::milliseconds(500);) {
        device.run([&](brasa_commands commands) {
            for (int i = 0; i < 10; ++i) record_step(runner, commands);
        });
    }
}

/// A texel's heat and smoke. Half floats from 0 up sort as their bits do, and the rest sort below them. Converting a
/// billion voxels would take longer than timing them.
glm::i16vec2 heat_and_smoke_bits(voxels::Texel texel) {
    return {static_cast<int16_t>(texel), static_cast<int16_t>(texel >> 32U)};
}

/// The largest half float that is not above 1% of `peak`.
int16_t hundredth_of(int16_t peak) {
    const float exact = 0.01F * glm::unpackHalf1x16(static_cast<uint16_t>(peak));
    const uint16_t nearest = glm::packHalf1x16(exact);
    return static_cast<int16_t>(glm::unpackHalf1x16(nearest) > exact ? nearest - 1 : nearest);
}

// The voxels with heat or smoke above 1% of its peak.
uint64_t count_occupied(const voxels::VoxelFrame& gas) {
    glm::i16vec2 peak(0);
    for (const voxels::Block& block : gas.blocks) {
        for (const voxels::Texel texel : block.scalars) peak = glm::max(peak, heat_and_smoke_bits(texel));
    }
    const glm::i16vec2 faint(hundredth_of(peak.x), hundredth_of(peak.y));
    uint64_t count = 0;
    for (const voxels::Block& block : gas.blocks) {
        count += static_cast<uint64_t>(std::ranges::count_if(block.scalars, [&](voxels::Texel texel) {
            const glm::i16vec2 bits = heat_and_smoke_bits(texel);
            return bits.x > faint.x || bits.y > faint.y;
        }));
    }
    return count;
}

void measure_contents(host::Runner& runner, Result& result) {
    uint64_t occupied = 0;
    for (const size_t node : runner.scene().gases()) {
        const voxels::VoxelFrame gas = read_gas(runner, node);
        const brasa_gas_status status = runner.status(node);
        result.substeps = std::max(result.substeps, status.substeps);
        result.dropped_bricks = result.dropped_bricks || status.dropped_bricks > 0;
        occupied += count_occupied(gas);
        for (const voxels::Block& block : gas.blocks) result.voxels += block.scalars.size();
    }
    result.occupancy = result.voxels == 0 ? 0 : static_cast<double>(occupied) / static_cast<double>(result.voxels);
    result.bytes = brasa_device_bytes(runner.context());
}

scene::Scene without_expansion(scene::Scene scene) {
    for (scene::Node& node : scene.nodes) {
        const brasa_param* expansion = scene::table_of(node.record).find_param("expansion");
        if (expansion == nullptr) continue;
        param::write(*expansion, scene::fields_of(node.record), 0, 0);
        std::erase_if(node.channels,
                      [&](const scene::Channel& keyed) { return keyed.param.offset == expansion->offset; });
    }
    return scene;
}

double measure_leak(host::Device& device, const scene::Scene& original, const host::Progress& progress) {
    const scene::Scene scene = without_expansion(original);
    host::Runner runner(device, scene, device.host_def(), host::Runner::Mode::game);
    runner.run_to_frame(scene.settings().frames, progress);
    device.run([&](brasa_commands commands) { record_step(runner, commands); });
    double worst = 0;
    for (const size_t node : scene.gases()) {
        const double leak = bench::measure_leak(read_gas(runner, node));
        if (std::isnan(leak) || leak > worst) worst = leak;
    }
    return worst;
}

}  // namespace

Work usual_work(const scene::Scene& scene) {
    if (scene.label == "render-1080p") return Work::picture;
    return scene.label == "dragon" ? Work::both : Work::step;
}

Result run_case(host::Device& device, const scene::Scene& scene, const Options& options,
                const host::Progress& progress) {
    const double to_develop = scene.frame_time(scene.settings().frames) / step_seconds;
    const double all_steps = to_develop * (options.leak ? 2 : 1) + 3 * options.steps;
    Result result{.name = scene.label};
    {
        host::PassTimer timer(device);
        brasa_host_def context = device.host_def();
        if (options.work == Work::step) context.flags = BRASA_CONTEXT_NO_RENDERER;
        wake_device(device, scene, context);
        timer.attach(context);
        host::Runner runner(device, scene, context, host::Runner::Mode::game);
        runner.run_to_frame(scene.settings().frames, [&](double share) { progress(share * to_develop / all_steps); });

        std::optional<Painter> painter;
        if (options.work != Work::step) painter.emplace(runner);
        const Recorder record = [&](brasa_commands commands) {
            if (options.work != Work::picture) record_step(runner, commands);
            if (painter) painter->record(commands);
        };

        timer.time_passes(false);
        result.ms = median_total(time_steps(device, record, timer, options.steps));
        progress((to_develop + options.steps) / all_steps);
        time_by_the_wall(device, record, options.steps, result);
        progress((to_develop + 2 * options.steps) / all_steps);
        timer.time_passes(true);
        result.passes = median_passes(time_steps(device, record, timer, options.steps));
        measure_contents(runner, result);
        if (painter) result.coverage = painter->coverage();
    }
    // The reference solve knows no free surface.
    if (options.leak && std::ranges::none_of(scene.nodes, &scene::Node::is<brasa_liquid_def>)) {
        result.leak =
            measure_leak(device, scene, [&](double share) { progress(1 - (1 - share) * to_develop / all_steps); });
    }
    return result;
}

bool suits_a_cpu(const scene::Scene& scene) {
    double voxels = 0;
    for (const size_t node : scene.gases()) {
        const brasa_gas_def gas = scene::simulated_box(scene.nodes[node].record);
        const glm::dvec3 sides =
            glm::round(scene::load_vector(gas.size) / double{gas.voxel_size}) * static_cast<double>(gas.detail);
        if (sides == glm::dvec3(0)) return false;
        voxels += sides.x * sides.y * sides.z;
    }
    return voxels <= 64 * 64 * 64;
}

}  // namespace brasa::bench
