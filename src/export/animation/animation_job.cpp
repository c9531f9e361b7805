// The job that renders a scene to a video or to pictures.
#include "export/animation/passes.hpp"
#include "export/background_jobs.hpp"
#include "export/draft.hpp"
#include "export/frame_files.hpp"
#include "export/thumbnails.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/animation.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/png.hpp"
#include "host/catalogue.hpp"
#include "host/job_facts.hpp"
#include "os/atomic_file.hpp"

namespace brasa::exports {
namespace {

/// Frames of two renders belong together unless this differs.
uint32_t identity_of_frames(const scene::Scene& scene, const JobRun& run, const AnimationOptions& options) {
    host::JobFacts facts = host::facts_of(scene);
    facts["inputs"] = run.inputs().stamps();  // pictures also show volumes, which the scene's facts leave out
    if (options.passes) facts["--passes"] = "true";
    if (run.job().draft) facts["--draft"] = "true";
    return host::checksum_of(facts);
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
    const std::filesystem::path& path = run.job().output;
    const std::string type = formats::extension_of(path);
    const bool is_video = type == ".gif" || type == ".mp4", is_numbered = formats::has_frame_number(path);
    check_name(path, is_video, options);
    run.announce(scene);

    const int last = scene.settings().frames, first = is_video || is_numbered ? 1 : last;
    FrameFiles files(run, {.range = {first, last}, .count = last, .job = identity_of_frames(scene, run, options)});
    const glm::uvec2 size = picture_size_of(scene);
    const formats::AnimationFormat format{size.x, size.y, scene.settings().fps};
    std::unique_ptr<formats::AnimationWriter> video;
    if (is_video) video = type == ".gif" ? formats::open_gif(path, format) : formats::open_mp4(path, format);

    files.run(scene, /*draws=*/true, [&](host::Runner& runner, const host::Progress& progress) {
        FramePainter painter(runner, size, &moving);
        painter.prepare(first);
        stage::Stage& stage = painter.stage();
        std::optional<Passes> passes;
        if (options.passes) passes.emplace(runner, size);
        BackgroundJobs jobs(is_video ? 1 : BackgroundJobs::width_for_separate_files());
        double done = 0;
        for (int frame = first; frame <= last; ++frame) {
            runner.run_to_frame(frame, [&](double share) { progress(done = share); });
            const stage::AfterSubmit report = [&] { progress(done); };
            const stage::StageView& staged = painter.draw(frame, report, options.passes);
            if (run.listener().wants_thumbnails() && has_thumbnail(frame - first, last - first + 1))
                run.listener().on_thumbnail(stage.display_image());
            const std::filesystem::path file = formats::frame_path(path, frame);
            if (is_video) {
                jobs.add([&video, image = stage.display_image()] { video->add(image); });
            } else if (type == ".exr") {
                std::vector<formats::ExrChannel> more;
                if (passes) more = passes->make(stage, staged, frame, report);
                jobs.add([&files, file, image = stage.linear_image(), more = std::move(more)] {
                    files.write([&] { formats::write_exr(file, image, more); });
                });
            } else {
                jobs.add([&files, file, image = stage.display_image()] {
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
