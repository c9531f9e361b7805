// The job that renders a scene to a video or to pictures.
#include "export/animation/moving_volumes.hpp"
#include "export/animation/passes.hpp"
#include "export/background_jobs.hpp"
#include "export/draft.hpp"
#include "export/frame_files.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/animation.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/png.hpp"
#include "host/catalogue.hpp"
#include "host/job_facts.hpp"
#include "os/atomic_file.hpp"
#include "scene/view.hpp"
#include "stage/stage.hpp"

namespace brasa::exports {
namespace {

std::unique_ptr<stage::Stage> make_stage(host::Runner& runner, const formats::AnimationFormat& format) {
    try {
        return std::make_unique<stage::Stage>(runner.device(), runner.context(), format.width, format.height);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", runner.scene().nodes[scene::Scene::render_node].label(), error.what());
    }
}

/// Frames of two renders belong together unless this differs.
uint32_t identity_of_frames(const scene::Scene& scene, const JobRun& run, const AnimationOptions& options) {
    host::JobFacts facts = host::facts_of(scene);
    facts["inputs"] = run.inputs().stamps();  // pictures also show volumes, which the scene's facts leave out
    if (options.passes) facts["--passes"] = "true";
    if (run.job().draft) facts["--draft"] = "true";
    return host::checksum_of(facts);
}

/// In the scene's own seconds, at the speed that it has in that frame.
float shutter_seconds(const scene::Scene& scene, int frame, float share) {
    constexpr double longest = 20;  // that the library takes
    const double speed = scene.mean_speed(scene.frame_clock(frame), 0);
    return static_cast<float>(std::clamp(share * speed / scene.settings().fps / scene.time_stretch(), 0.0, longest));
}

void check_name(const std::filesystem::path& path, bool is_video, const AnimationOptions& options) {
    const std::string type = formats::extension_of(path);
    if (!is_video && type != ".png" && type != ".exr") {
        os::fail_to_write(path, type == ".vdb" ? "VDB files come from `brasa bake`"
                                               : "the name must end in .gif, .mp4, .png or .exr");
    }
    if (is_video && formats::has_frame_number(path))
        os::fail_to_write(path, "# stands for a frame number, but this one file holds every frame");
    if (options.passes && type != ".exr") os::fail_to_write(path, "--passes needs a name that ends in .exr");
}

}  // namespace

void run_animation_job(JobRun& run, const AnimationOptions& options) {
    scene::Scene scene = host::open_scene(run.job().source, run.job().overrides, host::Needs::gas_or_volume);
    if (run.job().draft) scene = draft_of(std::move(scene));
    const MovingVolumes moving(scene);
    run.announce(scene);
    const std::filesystem::path& path = run.job().output;
    const std::string type = formats::extension_of(path);
    const bool is_video = type == ".gif" || type == ".mp4", is_numbered = formats::has_frame_number(path);
    check_name(path, is_video, options);

    const int last = scene.settings().frames, first = is_video || is_numbered ? 1 : last;
    FrameFiles files(run, {.range = {first, last}, .count = last, .job = identity_of_frames(scene, run, options)});
    const auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    const formats::AnimationFormat format{static_cast<uint32_t>(picture.width), static_cast<uint32_t>(picture.height),
                                          scene.settings().fps};
    std::unique_ptr<formats::AnimationWriter> video;
    if (is_video) video = type == ".gif" ? formats::open_gif(path, format) : formats::open_mp4(path, format);

    files.run(scene, /*draws=*/true, [&](host::Runner& runner, const host::Progress& progress) {
        const std::unique_ptr<stage::Stage> stage = make_stage(runner, format);
        const scene::View opening = scene::view_at(scene, scene.frame_time(first));
        stage->prepare({.settings = opening.settings, .props = opening.props, .surroundings = opening.surroundings()});
        std::optional<Passes> passes;
        if (options.passes) passes.emplace(runner, glm::uvec2(format.width, format.height));
        const auto move_volumes = [&](float from, float to) {
            moving.send(runner.context(), runner.player(), from, to);
        };
        BackgroundJobs jobs(is_video ? 1 : BackgroundJobs::width_for_separate_files());
        double done = 0;
        for (int frame = first; frame <= last; ++frame) {
            runner.run_to_frame(frame, [&](double share) { progress(done = share); });
            runner.player().update_volumes();
            const scene::View view = scene::view_at(scene, scene.frame_time(frame));
            const stage::StageView staged{.camera = view.camera,
                                          .settings = view.settings,
                                          .props = view.props,
                                          .surroundings = view.surroundings(),
                                          .shutter = shutter_seconds(scene, frame, view.settings.motion_blur),
                                          .on_exposure = move_volumes,
                                          .has_layers = options.passes};
            const stage::AfterSubmit report = [&] { progress(done); };
            stage->draw(staged, report);
            const std::filesystem::path file = formats::frame_path(path, frame);
            if (is_video) {
                jobs.add([&video, image = stage->display_image()] { video->add(image); });
            } else if (type == ".exr") {
                std::vector<formats::ExrChannel> more;
                if (passes) more = passes->make(*stage, staged, frame, report);
                jobs.add([&files, file, image = stage->linear_image(), more = std::move(more)] {
                    files.write([&] { formats::write_exr(file, image, more); });
                });
            } else {
                jobs.add([&files, file, image = stage->display_image()] {
                    files.write([&] { formats::write_png(file, image); });
                });
            }
        }
        jobs.finish();
        if (is_video) {
            progress(1);  // the last chance to cancel, and keep an older file
            video->finish();
        }
        return last - first + 1;
    });
}

}  // namespace brasa::exports
