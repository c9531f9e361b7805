#include "export/background_jobs.hpp"
#include "export/frame_files.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/animation.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/png.hpp"
#include "host/job_facts.hpp"
#include "os/atomic_file.hpp"
#include "scene/text.hpp"
#include "scene/view.hpp"
#include "stage/stage.hpp"

namespace brasa::exports {
namespace {

const scene::Node& render_node(const scene::Scene& scene) {
    return scene.nodes[scene::Scene::render_node];
}

std::pair<uint32_t, uint32_t> picture_size(const scene::Scene& scene) {
    const auto& settings = std::get<scene::RenderSettings>(render_node(scene).record);
    return {static_cast<uint32_t>(settings.width), static_cast<uint32_t>(settings.height)};
}

std::unique_ptr<stage::Stage> make_stage(host::Runner& runner) {
    const auto [width, height] = picture_size(runner.scene());
    try {
        return std::make_unique<stage::Stage>(runner.device(), runner.context(), width, height);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", render_node(runner.scene()).label(), error.what());
    }
}

// Returns how many frames it drew.
int draw_frames(host::Runner& runner, int first, const host::Progress& progress,
                const std::function<void(stage::Stage&, int frame)>& take) {
    const scene::Scene& scene = runner.scene();
    const std::unique_ptr<stage::Stage> stage = make_stage(runner);
    double done = 0;
    for (int frame = first; frame <= scene.settings().frames; ++frame) {
        runner.run_to_frame(frame, [&](double share) { progress(done = share); });
        runner.player().update_volumes();
        const scene::View view = scene::view_at(scene, scene.frame_time(frame));
        stage->draw({.camera = view.camera, .settings = view.settings, .props = view.props}, [&] { progress(done); });
        take(*stage, frame);
    }
    return scene.settings().frames - first + 1;
}

class AnimationOutput final : public Output {
public:
    explicit AnimationOutput(std::unique_ptr<formats::AnimationWriter> writer) : writer_(std::move(writer)) {}

    int write(host::Runner& runner, const host::Progress& progress) override {
        BackgroundJobs jobs(1);
        const int frames = draw_frames(runner, 1, progress, [&](stage::Stage& stage, int /*frame*/) {
            jobs.add([this, image = stage.display_image()] { writer_->add(image); });
        });
        jobs.finish();
        progress(1);
        writer_->finish();
        return frames;
    }

private:
    std::unique_ptr<formats::AnimationWriter> writer_;
};

class StillsOutput final : public Output {
public:
    StillsOutput(std::filesystem::path pattern, int frames, bool linear, uint32_t job, const host::Inputs& inputs)
        : pattern_(std::move(pattern)),
          first_(formats::has_frame_number(pattern_) ? 1 : frames),
          linear_(linear),
          files_(pattern_, {.range = {first_, frames}, .count = frames, .job = job}, inputs) {}

    Remarks remarks() override { return files_.remarks(); }

    int write(host::Runner& runner, const host::Progress& progress) override {
        files_.set_device(runner.device());
        BackgroundJobs jobs(BackgroundJobs::width_for_separate_files());
        const int frames = draw_frames(runner, first_, progress, [&](stage::Stage& stage, int frame) {
            const std::filesystem::path path = formats::frame_path(pattern_, frame);
            if (linear_) {
                jobs.add([this, path, image = stage.linear_image()] {
                    files_.write([&] { formats::write_exr(path, image); });
                });
            } else {
                jobs.add([this, path, image = stage.display_image()] {
                    files_.write([&] { formats::write_png(path, image); });
                });
            }
        });
        jobs.finish();
        return frames;
    }

private:
    std::filesystem::path pattern_;
    int first_;
    bool linear_;
    FrameFiles files_;
};

}  // namespace

std::unique_ptr<Output> open_pictures(const std::filesystem::path& path, const scene::Scene& scene,
                                      const host::Inputs& inputs) {
    const std::string type = scene::lower_case(path.extension().string());
    if (type == ".png" || type == ".exr") {
        host::JobFacts facts = host::facts_of(scene);
        facts["inputs"] = inputs.stamps();  // pictures also show volumes, which the scene's facts leave out
        return std::make_unique<StillsOutput>(path, scene.settings().frames, type == ".exr", host::checksum_of(facts),
                                              inputs);
    }
    if (type != ".gif" && type != ".mp4") {
        os::fail_to_write(path, type == ".vdb" ? "VDB files come from `brasa bake`"
                                               : "the name must end in .gif, .mp4, .png or .exr");
    }
    if (formats::has_frame_number(path)) {
        os::fail_to_write(path, "# stands for a frame number, but this one file holds every frame");
    }
    inputs.protect(path);
    const auto [width, height] = picture_size(scene);
    const formats::AnimationFormat format{.width = width, .height = height, .fps = scene.settings().fps};
    return std::make_unique<AnimationOutput>(type == ".gif" ? formats::open_gif(path, format)
                                                            : formats::open_mp4(path, format));
}

}  // namespace brasa::exports
