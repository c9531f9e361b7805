#include "bake/background_jobs.hpp"
#include "bake/frame_files.hpp"
#include "bake/output.hpp"
#include "formats/level_set.hpp"
#include "formats/vdb_look.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"
#include "stage/gas_snapshot.hpp"

namespace brasa::bake {
namespace {

bool is_mesh(const std::filesystem::path& path) {
    const std::string type = scene::lower_case(path.extension().string());
    return type == ".ply" || type == ".obj";
}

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

class VolumesOutput final : public Output {
public:
    VolumesOutput(std::filesystem::path pattern, int frames, size_t gas, formats::VdbOptions options)
        : pattern_(std::move(pattern)),
          first_(check_frame_files(pattern_, frames)),
          gas_(gas),
          options_(std::move(options)) {}

    int write(Simulation& simulation, const Progress& progress) override {
        const int frames = simulation.scene().settings().frames;
        BackgroundJobs jobs(BackgroundJobs::width_for_separate_files());
        for (int frame = first_; frame <= frames; ++frame) {
            simulation.run_to_frame(frame, progress);
            jobs.add([this, frame,
                      gas = stage::read_gas(simulation.device(), simulation.context(), simulation.player().gas(gas_))] {
                const std::filesystem::path path = formats::frame_path(pattern_, frame);
                if (is_mesh(path)) return formats::write_surface_mesh(path, formats::view_gas(gas), options_.up);
                formats::write_vdb(path, formats::view_gas(gas), options_);
            });
        }
        jobs.finish();
        return frames - first_ + 1;
    }

private:
    std::filesystem::path pattern_;
    int first_;
    size_t gas_;
    formats::VdbOptions options_;
};

}  // namespace

std::unique_ptr<Output> open_volumes(const std::filesystem::path& path, const scene::Scene& scene,
                                     const std::string& gas, const formats::VdbOptions& options) {
    if (scene::lower_case(path.extension().string()) != ".vdb" && !is_mesh(path)) {
        formats::fail_to_write(
            path, "the name must end in .vdb, or for a liquid .ply or .obj; pictures come from `brasa render`");
    }
    const size_t node = choose_gas(scene, gas);
    formats::VdbOptions with_look = options;
    with_look.liquid = scene.nodes[node].is<brasa_liquid_def>();
    if (const auto* def = std::get_if<brasa_gas_def>(&scene.nodes[node].record)) {
        if (is_mesh(path)) formats::fail_to_write(path, "only a liquid has a mesh; a gas bakes to .vdb");
        with_look.metadata = formats::look_metadata(*def, scene.settings().world.ambient_temperature);
    }
    return std::make_unique<VolumesOutput>(path, scene.settings().frames, node, std::move(with_look));
}

}  // namespace brasa::bake
