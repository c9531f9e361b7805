// The job that bakes a gas or a liquid to VDB files or meshes, or particles to points.
#include <mutex>

#include "export/thumbnails.hpp"
#include "export/vdb/checkpoint_keeper.hpp"
#include "export/vdb/points.hpp"
#include "export/vdb/vat_job.hpp"
#include "formats/frame_name.hpp"
#include "formats/vdb/vdb_look.hpp"
#include "host/catalogue.hpp"
#include "host/read_back.hpp"
#include "os/atomic_file.hpp"
#include "scene/names.hpp"
#include "scene/scaling.hpp"
#include "voxels/fade.hpp"

namespace brasa::exports {
namespace {

/// The nodes that a bake writes.
struct Subject {
    std::vector<size_t> systems;
    size_t gas = 0;  ///< or liquid, if there are no particle systems
};

size_t choose_gas(const scene::Scene& scene, const std::string& name) {
    const std::vector<size_t> gases = scene.gases();
    std::vector<std::string> names;
    for (const size_t gas : gases) {
        if (scene.nodes[gas].name == name || (name.empty() && gases.size() == 1)) return gas;
        names.push_back(scene.nodes[gas].name);
    }
    const std::string cause =
        name.empty() ? "a VDB file holds one gas, so pick it with --gas NAME" : "unknown gas " + scene::quote(name);
    fail(BRASA_ERROR_ARGUMENT, "{}: {}; {}", scene.label, cause, scene::suggest(name, names, "gases"));
}

void check_grids(const std::filesystem::path& path, const formats::VdbOptions& options) {
    if (is_mesh_file(path) && (!options.grids.empty() || options.half)) {
        os::fail_to_write(path, "a mesh has no grids, so --grids and --bits do not apply");
    }
    const std::vector<std::string> known = formats::baked_grids(options.liquid);
    for (const std::string& name : options.grids) {
        if (std::ranges::find(known, name) != known.end()) continue;
        fail(BRASA_ERROR_ARGUMENT, "--grids: a {} has no grid {}; {}", options.liquid ? "liquid" : "gas",
             scene::quote(name), scene::suggest(name, known, "grids"));
    }
}

void check_mesh_flags(const std::filesystem::path& path, const VolumeJob& job, bool is_mesh) {
    constexpr int fewest_triangles = 100;
    if (!is_mesh && (job.vdb.triangles || job.vat))
        os::fail_to_write(path, "--triangles and --vat apply only to a liquid's mesh");
    if (job.vdb.triangles.value_or(fewest_triangles) < fewest_triangles)
        fail(BRASA_ERROR_ARGUMENT, "--triangles is {}, and must be {} or more", *job.vdb.triangles, fewest_triangles);
    if (formats::extension_of(path) == ".glb" && job.vdb.up != formats::UpAxis::y)
        os::fail_to_write(path, "in glTF, Y is always up, and importers turn it; leave out --up");
}

void describe_gas(const scene::Scene& scene, size_t gas, const std::filesystem::path& path, VolumeJob& job) {
    const scene::Node& node = scene.nodes[gas];
    scene::Record scaled = node.record;
    scene::scale_def(scaled, scene.settings().scale);
    if (const auto* def = std::get_if<brasa_gas_def>(&scaled)) {
        if (is_mesh_file(path)) os::fail_to_write(path, "only a liquid has a mesh; a gas bakes to .vdb");
        job.vdb.metadata = formats::look_metadata(*def, scene.settings().world.ambient_temperature);
    } else if (job.loop == 0) {
        job.vdb.metadata = formats::look_metadata(std::get<brasa_liquid_def>(scaled));
    } else {
        fail(BRASA_ERROR_ARGUMENT, "{}: --loop cannot fade a liquid's surface; `brasa flipbook --loop` fades pictures",
             node.label());
    }
    job.vdb.liquid = node.is<brasa_liquid_def>();
    job.vdb.coloured = scene.is_coloured(gas);
    check_grids(path, job.vdb);
}

host::JobFacts facts_of_job(const scene::Scene& scene, const Subject& subject, const VolumeJob& job) {
    host::JobFacts facts = host::facts_of(scene);
    const formats::VdbOptions& vdb = job.vdb;
    if (subject.systems.empty() && scene.gases().size() > 1) facts["--gas"] = scene.nodes[subject.gas].name;
    if (!subject.systems.empty() && !job.gas.empty()) facts["--gas"] = job.gas;
    if (job.white_water) facts["--white-water"] = "on";
    if (vdb.up == formats::UpAxis::z) facts["--up"] = "z";
    if (vdb.staggered) facts["--staggered"] = "on";
    if (!vdb.grids.empty()) facts["--grids"] = fmt::format("{}", fmt::join(vdb.grids, ","));
    if (vdb.half) facts["--bits"] = *vdb.half ? "16" : "32";
    if (vdb.scale != 1) facts["--scale"] = fmt::format("{}", vdb.scale);
    if (vdb.triangles) facts["--triangles"] = fmt::format("{}", *vdb.triangles);
    if (job.loop > 0) facts["--loop"] = fmt::format("{}", job.loop);
    return facts;
}

/// Frames of two runs belong together unless these differ. A longer scene only adds frames, unless it loops.
uint32_t identity_of_frames(host::JobFacts facts) {
    if (!facts.contains("--loop")) facts.erase("scene.frames");
    std::erase_if(
        facts, [](const auto& fact) { return fact.first.starts_with("render.") || fact.first.starts_with("sprite."); });
    return host::checksum_of(facts);
}

/// One for each core, while their frames, grids and encoded files fit in a few GiB.
size_t frames_at_once(size_t frame_bytes) {
    constexpr size_t most_bytes = size_t{6} << 30U;
    constexpr size_t copies_of_a_frame = 3;
    const size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    return std::clamp<size_t>(most_bytes / (copies_of_a_frame * frame_bytes + 1), 1, cores);
}

/// Buffers for read-back are slow to make, so each is used again once its frame has been taken out.
class CopyPool {
public:
    std::unique_ptr<host::GasCopy> take(host::Device& device) {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) return std::make_unique<host::GasCopy>(device);
        std::unique_ptr<host::GasCopy> copy = std::move(idle_.back());
        idle_.pop_back();
        return copy;
    }

    voxels::VoxelFrame unpack_and_keep(std::unique_ptr<host::GasCopy> copy) {
        voxels::VoxelFrame gas = copy->unpack();
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(copy));
        return gas;
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<host::GasCopy>> idle_;
};

/// Returns how many files it wrote.
int write_frames(JobRun& run, host::Runner& runner, const Subject& subject, VolumeSequence& sequence,
                 CheckpointKeeper& keeper, const host::Progress& progress) {
    const scene::Scene& scene = runner.scene();
    const std::vector<int>& frames = sequence.frames_to_read();
    const double end = scene.frame_time(scene.settings().frames);
    const double share_of_scene = end > 0 ? scene.frame_time(frames.back()) / end : 1;
    ThumbnailPainter thumbnails(run.listener(), runner, {frames.front(), frames.back()});
    CopyPool copies;
    BackgroundJobs jobs(1);
    int written = 0;
    for (auto next = std::ranges::lower_bound(frames, keeper.begin(runner)); next != frames.end(); ++next) {
        const int frame = *next;
        runner.run_to_frame(frame, [&](double share) {
            try {
                progress(share / share_of_scene);
            } catch (...) {
                keeper.save(runner, frame, jobs);
                if (keeper.wait()) run.note(fmt::format("Stopped before frame {}; --resume goes on", frame));
                throw;
            }
            if (keeper.is_due()) keeper.save(runner, frame, jobs);
        });
        thumbnails.paint(frame);
        if (!sequence.is_held(frame)) ++written;
        const double pace = pace_of(scene, frame);
        if (!subject.systems.empty()) {
            jobs.add([&sequence, frame, points = read_points(runner, subject.systems, sequence.options(), pace)] {
                sequence.write(frame, points);
            });
            continue;
        }
        std::unique_ptr<host::GasCopy> copy = copies.take(runner.device());
        copy->fetch(runner, subject.gas);
        if (sequence.starts_fade(frame)) jobs.finish();
        jobs.set_width(frames_at_once(copy->bytes()));
        const double scale = scene.settings().scale;
        jobs.add([&sequence, frame, scale, pace, &copies, copy = std::move(copy)]() mutable {
            voxels::VoxelFrame taken = copies.unpack_and_keep(std::move(copy));
            voxels::rescale(taken, scale, pace);
            sequence.write(frame, taken);
        });
    }
    jobs.finish();
    return written;
}

}  // namespace

void run_bake_job(JobRun& run, VolumeJob job) {
    scene::Scene scene = host::open_scene(run.job().source, run.job().overrides, host::Needs::gas);
    if (job.loop > 0) voxels::warm_up_for_loop(scene);
    const std::filesystem::path& path = run.job().output;
    if (formats::extension_of(path) != ".vdb" && !is_mesh_file(path)) {
        os::fail_to_write(
            path,
            "the name must end in .vdb, or for a liquid .ply, .obj or .glb, or for particles .ply; pictures "
            "come from `brasa render`");
    }
    Subject subject{choose_systems(scene, job, path)};
    if (subject.systems.empty()) {
        subject.gas = choose_gas(scene, job.gas);
        describe_gas(scene, subject.gas, path, job);
    }
    check_mesh_flags(path, job, subject.systems.empty() && is_mesh_file(path));
    run.listener().on_scene(scene);  // a bake leaves volumes out, so their warnings do not matter
    if (job.vat) return run_vat_job(run, scene, subject.gas, job);
    if (subject.systems.empty() && !scene.particles().empty() && !is_mesh_file(path))
        run.note("The scene's particles are not in a VDB file; bake them to a name that ends in .ply");

    const host::JobFacts facts = facts_of_job(scene, subject, job);
    VolumeSequence sequence(run, scene.settings().frames, job, identity_of_frames(facts));
    CheckpointKeeper keeper(run, sequence, facts, job.checkpoints);
    sequence.files().run(scene, /*draws=*/false, [&](host::Runner& runner, const host::Progress& progress) {
        try {
            const int written = write_frames(run, runner, subject, sequence, keeper, progress);
            keeper.remove();
            sequence.remove_held_frames();
            return written;
        } catch (...) {
            keeper.wait();
            throw;
        }
    });
}

}  // namespace brasa::exports
