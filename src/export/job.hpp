// One export, from a scene's text to files. The command line and the studio only fill in a Job and show its reports.
#pragma once

#include <variant>

#include "export/flipbook/flipbook.hpp"
#include "formats/vdb/vdb.hpp"

namespace brasa::sprite {
struct Sheet;
}

namespace brasa::exports {

/// Receives a job's reports. Any of its functions may throw, which cancels the job.
class Listener {
public:
    Listener() = default;
    virtual ~Listener() = default;
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// The scene and its assets have been read. The job has not yet touched any file.
    virtual void on_scene(const scene::Scene& /*scene*/) {}
    virtual void on_device(const host::DeviceInfo& /*device*/) {}

    /// An activity, such as "Rendering", begins.
    virtual void on_activity(const std::string& /*name*/) {}

    /// The shares that are done, from 0 to 1. It is called often, so this is the place to cancel.
    virtual void on_progress(double of_activity, double of_job) = 0;

    virtual void on_note(const std::string& /*note*/) {}
    virtual void on_warning(const std::string& /*warning*/) {}

    /// If it wants them, it gets a few of the job's frames, in order and at any size.
    [[nodiscard]] virtual bool wants_thumbnails() const { return false; }
    virtual void on_thumbnail(const formats::Image8& /*frame*/) {}

    /// `summary` starts with "Wrote". `side_files` were written too, under names that the user did not give.
    virtual void on_written(const std::string& /*summary*/, std::span<const std::string> /*side_files*/) {}
};

/// The output is a.gif, a.mp4, a_####.png or a_####.exr; or a.png or a.exr for the last frame.
struct AnimationOptions {
    bool passes = false;  ///< more layers in each EXR file
};

struct FrameRange {
    int first, last;
};

/// The checkpoint lies beside the output, and is removed when the bake is finished. Cancelling saves one.
struct CheckpointOptions {
    bool enabled = false;
    bool resume = false;
    double seconds = 30;  ///< of wall time between checkpoints
};

/// The output is a_####.vdb, or a.vdb for the last frame; for a liquid also .ply, .obj or .glb.
struct VolumeJob {
    std::string gas;  ///< may be empty if the scene has only one
    formats::VdbOptions vdb;
    std::optional<FrameRange> range;  ///< of the files
    int loop = 0;                     ///< the last frames, which fade into the first
    CheckpointOptions checkpoints;
    bool vat = false;          ///< the output is a.glb, with vertex animation textures beside it
    bool white_water = false;  ///< the output holds the points of a liquid's spray, foam and bubbles
};

struct FlipbookOptions {
    flipbook::Options textures;     ///< an output named .exr overrides their format
    std::filesystem::path preview;  ///< a.gif, a.mp4, or empty for none
    double preview_speed = 0.5;
    bool has_loop = false, has_fade_out = false;  ///< the user gave them, if only as 0
    std::vector<std::string> varied;              ///< each NODE.KEY=A,B,C; every combination becomes a flipbook
};

struct SpriteOptions {
    bool gif = false;    ///< also write a.gif, an enlarged preview
    bool godot = false;  ///< also write a.tres
    bool split = false;  ///< volumes and effects go to a_effects.png, which lies over a.png
};

struct Job {
    scene::SceneSource source;
    std::vector<std::string> overrides;  ///< each NODE.KEY=VALUE
    std::filesystem::path output;
    std::string device;  ///< as in host::DeviceOptions
    std::variant<AnimationOptions, VolumeJob, FlipbookOptions, SpriteOptions> options;
    host::Api api = host::Api::vulkan;
    bool draft = false;  ///< of an animation or a flipbook: see draft_of()

    /// Checks all that it can before it opens a device. After an error or a cancel, every file that is left is whole.
    void run(Listener& listener) const;
};

/// Bakes the flipbook that a job would write for that scene, and writes nothing.
flipbook::Flipbook preview_flipbook(host::Device& device, const scene::Scene& scene, const FlipbookOptions& options,
                                    const host::Progress& progress);

/// Draws the sheet that a sprite job would write, and writes nothing.
sprite::Sheet preview_sprites(const Job& job, Listener& listener);

}  // namespace brasa::exports
