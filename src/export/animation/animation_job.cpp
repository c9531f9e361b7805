// The job that renders a scene to a video or to pictures.
#include "export/background_jobs.hpp"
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
uint32_t identity_of_frames(const scene::Scene& scene, const host::Inputs& inputs) {
    host::JobFacts facts = host::facts_of(scene);
    facts["inputs"] = inputs.stamps();  // pictures also show volumes, which the scene's facts leave out
    return host::checksum_of(facts);
}

}  // namespace

void run_animation_job(JobRun& run) {
    const scene::Scene scene = host::open_scene(run.job().source, run.job().overrides, host::Needs::gas_or_volume);
    run.announce(scene);
    const std::filesystem::path& path = run.job().output;
    const std::string type = formats::extension_of(path);
    const bool is_video = type == ".gif" || type == ".mp4", is_numbered = formats::has_frame_number(path);
    if (!is_video && type != ".png" && type != ".exr") {
        os::fail_to_write(path, type == ".vdb" ? "VDB files come from `brasa bake`"
                                               : "the name must end in .gif, .mp4, .png or .exr");
    }
    if (is_video && is_numbered)
        os::fail_to_write(path, "# stands for a frame number, but this one file holds every frame");

    const int last = scene.settings().frames, first = is_video || is_numbered ? 1 : last;
    FrameFiles files(run, {.range = {first, last}, .count = last, .job = identity_of_frames(scene, run.inputs())});
    const auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    const formats::AnimationFormat format{static_cast<uint32_t>(picture.width), static_cast<uint32_t>(picture.height),
                                          scene.settings().fps};
    std::unique_ptr<formats::AnimationWriter> video;
    if (is_video) video = type == ".gif" ? formats::open_gif(path, format) : formats::open_mp4(path, format);

    files.run(scene, /*draws=*/true, [&](host::Runner& runner, const host::Progress& progress) {
        const std::unique_ptr<stage::Stage> stage = make_stage(runner, format);
        BackgroundJobs jobs(is_video ? 1 : BackgroundJobs::width_for_separate_files());
        double done = 0;
        for (int frame = first; frame <= last; ++frame) {
            runner.run_to_frame(frame, [&](double share) { progress(done = share); });
            runner.player().update_volumes();
            const scene::View view = scene::view_at(scene, scene.frame_time(frame));
            stage->draw({.camera = view.camera, .settings = view.settings, .props = view.props},
                        [&] { progress(done); });
            const std::filesystem::path file = formats::frame_path(path, frame);
            if (is_video) {
                jobs.add([&video, image = stage->display_image()] { video->add(image); });
            } else if (type == ".exr") {
                jobs.add([&files, file, image = stage->linear_image()] {
                    files.write([&] { formats::write_exr(file, image); });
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
