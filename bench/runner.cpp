#include "bench/runner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <future>

#include "base/param.hpp"
#include "bench/leak.hpp"
#include "bench/painter.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/png.hpp"
#include "host/read_back.hpp"
#include "scene/fitting.hpp"

namespace brasa::bench {
namespace {

constexpr double step_seconds = 1.0 / 60;
constexpr std::string_view sparks_case = "sparks-1m";

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void record_step(host::Runner& runner, brasa_commands commands) {
    runner.player().record_steps_to(commands, runner.player().time() + step_seconds);
}

/// One of the things that are timed, again and again.
class Workload {
public:
    Workload(host::Runner& runner, Work work) : runner_(runner), work_(work) {
        if (work != Work::step) painter_.emplace(runner);
    }

    [[nodiscard]] Painter* painter() { return painter_ ? &*painter_ : nullptr; }

    void step(brasa_commands commands) {
        if (work_ != Work::frame) return record_step(runner_, commands);
        scene::Player& player = runner_.player();
        player.move_to(player.time() + step_seconds, player.placement());
        check(brasa_begin_frame(runner_.context()));
        painter_->set_viewer();
        check(brasa_cmd_step_frame(runner_.context(), commands, static_cast<float>(step_seconds), 1));
    }

    std::vector<host::StepTime> time(host::PassTimer& timer, int count) {
        repeat(count, [&](brasa_commands commands) {
            if (work_ == Work::picture) step(commands);
            timer.begin_step(commands);
            if (work_ != Work::picture) step(commands);
            if (painter_) painter_->record(commands);
            timer.end_step(commands);
        });
        return timer.collect();
    }

    /// The median, or of frames the 95th percentile.
    double typical_time(host::PassTimer& timer, int count) {
        std::vector<double> times;
        for (const host::StepTime& one : time(timer, count)) times.push_back(one.ms);
        std::ranges::sort(times);
        return work_ == Work::frame ? times[(times.size() - 1) * 95 / 100] : median(times);
    }

    /// The means of the time to record one, and of that from its submission to its end.
    glm::dvec2 wall_times(int count) {
        const glm::dvec2 steps_alone =
            work_ == Work::picture ? repeat(count, [&](brasa_commands commands) { step(commands); }) : glm::dvec2(0);
        const glm::dvec2 whole = repeat(count, [&](brasa_commands commands) {
            step(commands);
            if (painter_) painter_->record(commands);
        });
        return glm::max(whole - steps_alone, 0.0) / static_cast<double>(count);
    }

    /// Of the next picture.
    std::vector<glm::vec4> step_and_read() {
        runner_.device().run([&](brasa_commands commands) {
            step(commands);
            painter_->record(commands);
        });
        return painter_->read();
    }

private:
    /// All in one submit, but for frames. It returns the milliseconds spent recording, and waiting.
    glm::dvec2 repeat(int count, const std::function<void(brasa_commands)>& record) {
        using Clock = std::chrono::steady_clock;
        using Milliseconds = std::chrono::duration<double, std::milli>;
        const int at_once = work_ == Work::frame ? 1 : count;
        glm::dvec2 spent(0);
        for (int done = 0; done < count; done += at_once) {
            const Clock::time_point start = Clock::now();
            Clock::time_point recorded;
            runner_.device().run([&](brasa_commands commands) {
                for (int i = 0; i < at_once; ++i) record(commands);
                recorded = Clock::now();
            });
            spent += glm::dvec2(Milliseconds(recorded - start).count(), Milliseconds(Clock::now() - recorded).count());
        }
        return spent;
    }

    host::Runner& runner_;
    Work work_;
    std::optional<Painter> painter_;
};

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

double time_of_particles(std::span<const host::PassTime> passes) {
    double total = 0;
    for (const host::PassTime& pass : passes) {
        if (pass.name == "map_fields" || pass.name == "particles" || pass.name == "streaks") total += pass.ms;
    }
    return total;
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

uint64_t bytes_in_use(brasa_context* context) {
    brasa_memory_report report{.struct_size = sizeof report};
    check(brasa_get_memory_report(context, &report));
    return report.total - report.retired;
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
}

/// Against a second run of the scene, since an exact picture in between would leave the first no light to keep.
void measure_psnr(host::Device& device, const scene::Scene& scene, const Options& options, Result& result) {
    constexpr int most_judged = 60;
    const int count = std::min(options.steps, most_judged);
    const Work work = options.work;
    host::Runner judged(device, scene, device.host_def(), host::Runner::Mode::game);
    host::Runner reference(device, scene, device.host_def(), host::Runner::Mode::game);
    for (host::Runner* runner : {&judged, &reference}) runner->run_to_frame(scene.settings().frames, [](double) {});
    Workload ours(judged, work);
    Workload exact(reference, work);
    exact.painter()->set_exact();

    const auto width = static_cast<uint32_t>(scene::view_at(scene, 0).settings.width);
    const auto judge = [&](int frame, const std::vector<glm::vec4>& picture, const std::vector<glm::vec4>& truth) {
        if (!options.pictures.empty())
            formats::write_png(formats::frame_path(options.pictures, frame), side_by_side(picture, truth, width));
        return psnr_of(picture, truth);
    };
    constexpr size_t most_at_once = 8;
    std::deque<std::future<double>> pending;
    double worst = HUGE_VAL;
    for (int i = 0; i < count; ++i) {
        pending.push_back(std::async(std::launch::async, judge, i + 1, ours.step_and_read(), exact.step_and_read()));
        for (; pending.size() > (i + 1 < count ? most_at_once : 0); pending.pop_front())
            worst = std::min(worst, pending.front().get());
    }
    result.psnr = worst;

    if (work == Work::frame) return;
    constexpr int pictures_after_cut = 3;
    for (Workload* workload : {&ours, &exact}) workload->painter()->cut();
    for (int i = 0; i < pictures_after_cut; ++i)
        result.psnr_after_cut = psnr_of(ours.step_and_read(), exact.step_and_read());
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
    if (scene.label.ends_with("-1080p")) return Work::picture;
    if (scene.label == "level-200") return Work::frame;
    return scene.label == "dragon" || scene.label == sparks_case ? Work::both : Work::step;
}

Result run_case(host::Device& device, const scene::Scene& written, const Options& options,
                const host::Progress& progress) {
    scene::Scene scene = written;
    draw_as_in_a_game(scene);
    const double to_develop = scene.frame_time(scene.settings().frames) / step_seconds;
    const double all_steps = to_develop * (options.leak ? 2 : 1) + 3 * options.steps;
    Result result{.name = scene.label};
    {
        host::PassTimer timer(device);
        brasa_host_def context = device.host_def();
        context.frames_in_flight = 2;
        if (options.work == Work::step) context.flags = BRASA_CONTEXT_NO_RENDERER;
        wake_device(device, scene, context);
        timer.attach(context);
        host::Runner runner(device, scene, context, host::Runner::Mode::game);
        runner.run_to_frame(scene.settings().frames, [&](double share) {
            result.bytes = std::max(result.bytes, bytes_in_use(runner.context()));
            progress(share * to_develop / all_steps);
        });

        Workload workload(runner, options.work);
        timer.time_passes(false);
        // Until the gases have fallen into their turns.
        if (options.work == Work::frame) static_cast<void>(workload.time(timer, options.steps / 5));
        result.ms = workload.typical_time(timer, options.steps);
        progress((to_develop + options.steps) / all_steps);
        const glm::dvec2 wall = workload.wall_times(options.steps);
        result.record_ms = wall.x;
        result.wall_ms = wall.y;
        progress((to_develop + 2 * options.steps) / all_steps);
        timer.time_passes(true);
        result.passes = median_passes(workload.time(timer, options.steps));
        if (scene.label == sparks_case) result.ms = time_of_particles(result.passes);
        measure_contents(runner, result);
        if (Painter* painter = workload.painter()) {
            result.coverage = coverage_of(painter->read());
            painter->set_exact();
            wake_device(device, scene, device.host_def());
            timer.time_passes(false);
            result.exact_ms = workload.typical_time(timer, options.steps);
        }
    }
    if (options.work != Work::step) measure_psnr(device, scene, options, result);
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
