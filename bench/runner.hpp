// Times a scene's steps. docs/cli.md gives the method.
#pragma once

#include <filesystem>

#include "host/pass_timer.hpp"
#include "host/runner.hpp"

namespace brasa::bench {

/// What is timed. A picture is the library's lighting and march, at the size in the scene's [render] table. A frame
/// is both as a game does them, with the camera as its viewer.
enum class Work : uint8_t { step, picture, both, frame };

/// Steps, except in the built-in cases that are about pictures.
Work usual_work(const scene::Scene& scene);

struct Options {
    Work work = Work::step;
    int steps = 100;  ///< in each of the three timed runs
    bool leak = true;
    std::filesystem::path pictures;  ///< PNG files for the judged pictures, each beside the exact march; or empty
};

/// Times are for one step of 1/60 s, one picture, or both.
struct Result {
    std::string name;
    double ms = 0;         ///< by GPU timestamps: the median, or of frames the 95th percentile
    double wall_ms = 0;    ///< mean, from the submission of the queued steps to their end
    double record_ms = 0;  ///< mean, of the CPU's time to record them
    uint64_t voxels = 0;
    uint64_t bytes = 0;
    double occupancy = 0;
    std::optional<double> coverage;        ///< the share of a picture's pixels that show gas
    std::optional<double> psnr;            ///< of the worst picture, against the exact march
    std::optional<double> psnr_after_cut;  ///< of the third
    std::optional<double> exact_ms;        ///< with that march
    std::optional<double> leak;            ///< of the worst gas
    std::vector<host::PassTime> passes;
    uint32_t substeps = 1;  ///< the most that a gas or liquid cut the step into
    bool dropped_bricks = false;
};

Result run_case(host::Device& device, const scene::Scene& written, const Options& options,
                const host::Progress& progress);

/// Whether a CPU device gets through the case in minutes: its gases have boxes, of 64^3 voxels or fewer in all.
bool suits_a_cpu(const scene::Scene& scene);

}  // namespace brasa::bench
