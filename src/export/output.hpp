// Outputs that take a simulation frame by frame. Opening one checks its name and its files, and needs no device.
#pragma once

#include "formats/vdb/vdb.hpp"
#include "host/inputs.hpp"
#include "host/runner.hpp"

namespace brasa::exports {

/// Messages for the user at the end of a run.
struct Remarks {
    std::vector<std::string> notes, warnings;
};

class Output {
public:
    Output() = default;
    virtual ~Output() = default;
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    /// Runs a new simulation to its last frame, and returns how many frames it wrote. If it throws, every file that
    /// is left once the output is destroyed is whole.
    virtual int write(host::Runner& runner, const host::Progress& progress) = 0;

    /// After write().
    virtual Remarks remarks() { return {}; }
};

/// a.gif, a.mp4, a_####.png or a_####.exr; or a.png or a.exr for the last frame.
std::unique_ptr<Output> open_pictures(const std::filesystem::path& path, const scene::Scene& scene,
                                      const host::Inputs& inputs = {});

struct FrameRange {
    int first, last;
};

/// The checkpoint lies beside the output, and goes when the bake is finished. Cancelling saves one.
struct CheckpointOptions {
    using Listener = std::function<void(const std::string& message)>;

    bool enabled = false;
    bool resume = false;
    double seconds = 30;  ///< of wall time between checkpoints
    Listener tell = [](const std::string&) {};
    Listener warn = [](const std::string&) {};
};

struct VolumeJob {
    std::string gas;  ///< may be empty if the scene has only one
    formats::VdbOptions vdb;
    std::optional<FrameRange> range;  ///< of the files
    int loop = 0;                     ///< the last frames, which fade into the first
    CheckpointOptions checkpoints;
};

/// A loop needs a flame that has stopped growing, so this adds a warm-up unless the scene sets its own.
void warm_up_for_loop(scene::Scene& scene);

/// a_####.vdb, or a.vdb for the last frame; for a liquid also .ply or .obj.
std::unique_ptr<Output> open_volumes(const std::filesystem::path& path, const scene::Scene& scene, VolumeJob job,
                                     const host::Inputs& inputs);

}  // namespace brasa::exports
