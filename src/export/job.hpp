// One export, from a scene's text to files. The command line and the studio only fill in a Job and show its reports.
#pragma once

#include <variant>

#include "export/flipbook/flipbook.hpp"
#include "export/output.hpp"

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

    /// `summary` starts with "Wrote". `side_files` were written too, under names that the user did not give.
    virtual void on_written(const std::string& /*summary*/, std::span<const std::string> /*side_files*/) {}
};

/// The output's name chooses the format.
struct AnimationOptions {};

struct FlipbookOptions {
    flipbook::Options textures;     ///< an output named .exr overrides their format
    std::filesystem::path preview;  ///< a.gif, a.mp4, or empty for none
    double preview_speed = 0.5;
    std::vector<std::string> varied;  ///< each NODE.KEY=A,B,C; every combination becomes a flipbook
};

struct SpriteOptions {
    bool gif = false;    ///< also write a.gif, an enlarged preview
    bool godot = false;  ///< also write a.tres
};

struct Job {
    scene::SceneSource source;
    std::vector<std::string> overrides;  ///< each NODE.KEY=VALUE
    std::filesystem::path output;
    std::string device;  ///< as in host::DeviceOptions
    std::variant<AnimationOptions, VolumeJob, FlipbookOptions, SpriteOptions> options;

    /// Checks all that it can before it opens a device. After an error or a cancel, every file that is left is whole.
    void run(Listener& listener) const;
};

/// Draws the sheet that a sprite job would write, and writes nothing.
sprite::Sheet preview_sprites(const Job& job, Listener& listener);

}  // namespace brasa::exports
