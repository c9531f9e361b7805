#include "bake/background_jobs.hpp"
#include "bake/frame_files.hpp"
#include "bake/output.hpp"
#include "formats/animation.hpp"
#include "formats/exr.hpp"
#include "formats/png.hpp"
#include "scene/text.hpp"
#include "scene/view.hpp"
#include "stage/stage.hpp"

namespace brasa::bake {
namespace {

const scene::Node& render_node(const scene::Scene& scene) {
    return scene.nodes[scene::Scene::render_node];
}

std::pair<uint32_t, uint32_t> picture_size(const scene::Scene& scene) {
    const auto& settings = std::get<scene::RenderSettings>(render_node(scene).record);
    return {static_cast<uint32_t>(settings.width), static_cast<uint32_t>(settings.height)};
}

std::unique_ptr<stage::Stage> make_stage(Simulation& simulation) {
    const auto [width, height] = picture_size(simulation.scene());
    try {
        return std::make_unique<stage::Stage>(simulation.device(), simulation.context(), width, height);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", render_node(simulation.scene()).label(), error.what());
    }
}

// Returns how many frames it drew.
int draw_frames(Simulation& simulation, int first, const Progress& progress,
                const std::function<void(stage::Stage&, int frame)>& take) {
    const scene::Scene& scene = simulation.scene();
    const std::unique_ptr<stage::Stage> stage = make_stage(simulation);
    for (int frame = first; frame <= scene.settings().frames; ++frame) {
        simulation.run_to_frame(frame, progress);
        simulation.player().update_volumes();
        const scene::View view = scene::view_at(scene, scene.frame_time(frame));
        stage->draw({.camera = view.camera, .settings = view.settings, .props = view.props});
        take(*stage, frame);
    }
    return scene.settings().frames - first + 1;
}

class AnimationOutput final : public Output {
public:
    explicit AnimationOutput(std::unique_ptr<formats::AnimationWriter> writer) : writer_(std::move(writer)) {}

    int write(Simulation& simulation, const Progress& progress) override {
        BackgroundJobs jobs(1);
        const int frames = draw_frames(simulation, 1, progress, [&](stage::Stage& stage, int /*frame*/) {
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
    StillsOutput(std::filesystem::path pattern, int frames, bool linear)
        : pattern_(std::move(pattern)), first_(formats::has_frame_number(pattern_) ? 1 : frames), linear_(linear) {
        check_frame_files(pattern_, first_, frames);
    }

    int write(Simulation& simulation, const Progress& progress) override {
        BackgroundJobs jobs(BackgroundJobs::width_for_separate_files());
        const int frames = draw_frames(simulation, first_, progress, [&](stage::Stage& stage, int frame) {
            const std::filesystem::path path = formats::frame_path(pattern_, frame);
            if (linear_) {
                jobs.add([path, image = stage.linear_image()] { formats::write_exr(path, image); });
            } else {
                jobs.add([path, image = stage.display_image()] { formats::write_png(path, image); });
            }
        });
        jobs.finish();
        return frames;
    }

private:
    std::filesystem::path pattern_;
    int first_;
    bool linear_;
};

}  // namespace

std::unique_ptr<Output> open_pictures(const std::filesystem::path& path, const scene::Scene& scene) {
    const std::string type = scene::lower_case(path.extension().string());
    if (type == ".png" || type == ".exr") {
        return std::make_unique<StillsOutput>(path, scene.settings().frames, type == ".exr");
    }
    if (type != ".gif" && type != ".mp4") {
        formats::fail_to_write(path, type == ".vdb" ? "VDB files come from `brasa bake`"
                                                    : "the name must end in .gif, .mp4, .png or .exr");
    }
    if (formats::has_frame_number(path)) {
        formats::fail_to_write(path, "# stands for a frame number, but this one file holds every frame");
    }
    const auto [width, height] = picture_size(scene);
    const formats::AnimationFormat format{.width = width, .height = height, .fps = scene.settings().fps};
    return std::make_unique<AnimationOutput>(type == ".gif" ? formats::open_gif(path, format)
                                                            : formats::open_mp4(path, format));
}

}  // namespace brasa::bake
