#include "export/vdb/vat_job.hpp"

#include <deque>

#include "export/background_jobs.hpp"
#include "export/metadata.hpp"
#include "export/side_files.hpp"
#include "export/thumbnails.hpp"
#include "export/vdb/volume_sequence.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/exr.hpp"
#include "formats/vdb/level_set.hpp"
#include "host/read_back.hpp"
#include "os/atomic_file.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;
using formats::SurfaceMesh;

constexpr int usual_triangles = 20000;

struct Paths {
    explicit Paths(const fs::path& output)
        : baked{output},
          shader(fs::path(output).replace_extension(".gdshader")),
          scene(fs::path(output).replace_extension(".tscn")) {
        for (const char* map : VertexAnimation::map_names)
            baked.push_back(fs::path(output).replace_extension() += fmt::format("_{}.exr", map));
        baked.push_back(fs::path(output).replace_extension(".json"));
    }

    [[nodiscard]] std::span<const fs::path> maps() const { return std::span(baked).subspan(1, baked.size() - 2); }

    std::vector<fs::path> baked;  ///< the mesh, the maps and the JSON
    fs::path shader, scene;
};

std::vector<SurfaceMesh> simulate(JobRun& run, const scene::Scene& scene, size_t liquid, const VolumeJob& job,
                                  FrameRange range) {
    brasa_host_def context = run.device().host_def();
    if (!run.listener().wants_thumbnails()) context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(run.device(), scene, context);
    ThumbnailPainter thumbnails(run.listener(), runner, range);
    const host::Progress progress = run.begin("Baking");
    const double share_of_scene = scene.frame_time(range.last) / scene.frame_time(scene.settings().frames);
    std::vector<SurfaceMesh> meshes(static_cast<size_t>(range.last - range.first + 1));
    BackgroundJobs jobs(std::max(std::thread::hardware_concurrency(), 1U));
    for (int frame = range.first; frame <= range.last; ++frame) {
        runner.run_to_frame(frame, [&](double share) { progress(share / share_of_scene); });
        thumbnails.paint(frame);
        voxels::VoxelFrame taken = host::read_gas(runner, liquid);
        voxels::rescale(taken, scene.settings().scale, pace_of(scene, frame));
        jobs.add([&job, &mesh = meshes[static_cast<size_t>(frame - range.first)], taken = std::move(taken)] {
            mesh = formats::surface_mesh(taken, job.vdb);
        });
    }
    jobs.finish();
    run.warn(runner.warnings());
    return meshes;
}

/// No older file is replaced until all the new ones are ready.
void write_files(const Paths& paths, const VertexAnimation& animation, SideFiles& output) {
    std::deque<os::AtomicFile> files;
    std::vector<std::string> names;
    for (const fs::path& path : paths.baked) {
        files.emplace_back(path);
        names.push_back(path.filename().string());
    }
    files.front().write(formats::encode_glb(animation.mesh, animation.coordinates));
    for (size_t i = 0; i < animation.maps.size(); ++i) {
        const auto channels = i == 0 ? formats::ExrChannels::rg : formats::ExrChannels::rgba;
        files[i + 1].write(formats::encode_exr(paths.maps()[i], animation.maps[i], channels));
    }
    files.back().write(vat_json(animation, names));
    output.write_godot_import(paths.baked.front(), GodotAsset::animated_mesh);
    for (const fs::path& map : paths.maps()) output.write_godot_import(map, GodotAsset::map);
    output.write(paths.baked, [&] {
        for (os::AtomicFile& file : files) file.commit();
    });
    output.write_editable(paths.shader, godot_shader("liquid"));
    output.write_editable(paths.scene, godot_scene(animation, names, paths.shader.filename().string()));
}

}  // namespace

void run_vat_job(JobRun& run, const scene::Scene& scene, size_t liquid, const VolumeJob& asked) {
    const fs::path& output = run.job().output;
    if (formats::extension_of(output) != ".glb" || formats::has_frame_number(output))
        os::fail_to_write(output, "--vat writes one mesh for all frames, so the name must end in .glb and have no #");
    if (asked.checkpoints.resume) os::fail_to_write(output, "--vat keeps no checkpoint, so --resume does not apply");
    const int count = scene.settings().frames;
    const FrameRange range = asked.range.value_or(FrameRange{1, count});
    check_range(range, count, "scene");
    VolumeJob job = asked;
    job.vdb.triangles = job.vdb.triangles.value_or(usual_triangles);
    const int frames = range.last - range.first + 1;
    VertexAnimation::check_size(static_cast<size_t>(frames), static_cast<size_t>(*job.vdb.triangles));

    const Paths paths(output);
    SideFiles files(run);
    for (const fs::path& path : paths.baked) files.reserve(path);
    for (const fs::path& path : {paths.shader, paths.scene}) files.reserve_editable(path);
    SideFiles::check_godot_import(output, GodotAsset::animated_mesh);
    for (const fs::path& map : paths.maps()) SideFiles::check_godot_import(map, GodotAsset::map);

    const std::vector<SurfaceMesh> meshes = simulate(run, scene, liquid, job, range);
    if (std::ranges::all_of(meshes, [](const SurfaceMesh& mesh) { return mesh.indices.empty(); }))
        fail(BRASA_ERROR_ARGUMENT, "{}: no frame has a surface to bake", scene.nodes[liquid].label());
    VertexAnimation animation(meshes);
    const auto& def = std::get<brasa_liquid_def>(scene.nodes[liquid].record);
    constexpr float clearest = 0.45F;
    animation.fps = scene.settings().fps;
    animation.colour = glm::make_vec3(def.colour);
    animation.opacity = std::lerp(clearest, 1.0F, def.cloudiness);
    write_files(paths, animation, files);
    run.wrote(output,
              fmt::format(": {} of up to {}", count_of(meshes.size(), "frame"),
                          count_of(animation.mesh.indices.size() / 3, "triangle")),
              files.take_written());
}

}  // namespace brasa::exports
