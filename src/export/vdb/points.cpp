#include "export/vdb/points.hpp"

#include "formats/frame_name.hpp"
#include "host/particle_copy.hpp"
#include "host/read_back.hpp"
#include "os/atomic_file.hpp"

namespace brasa::exports {

std::vector<size_t> choose_systems(const scene::Scene& scene, const VolumeJob& job,
                                   const std::filesystem::path& output) {
    const std::vector<size_t> gases = scene.gases();
    const bool is_ply = formats::extension_of(output) == ".ply";
    const bool has_liquid =
        std::ranges::any_of(gases, [&](size_t node) { return scene.nodes[node].is<brasa_liquid_def>(); });
    const bool takes_all = job.gas.empty() && (gases.empty() || (is_ply && !has_liquid));
    std::vector<size_t> systems = scene.particles();
    std::erase_if(systems, [&](size_t node) { return !takes_all && scene.nodes[node].name != job.gas; });
    if (job.white_water) {
        systems = gases;
        std::erase_if(systems, [&](size_t node) {
            return !scene.nodes[node].is<brasa_liquid_def>() || (!job.gas.empty() && scene.nodes[node].name != job.gas);
        });
        if (systems.empty()) fail(BRASA_ERROR_ARGUMENT, "{}: --white-water needs a liquid to bake", scene.label);
    }
    if (systems.empty()) return systems;

    if (!is_ply) os::fail_to_write(output, "particles bake to points, so the name must end in .ply");
    if (job.loop != 0) os::fail_to_write(output, "--loop cannot fade points; `brasa flipbook --loop` fades pictures");
    if (!job.vdb.grids.empty() || job.vdb.half || job.vdb.staggered)
        os::fail_to_write(output, "points have no grids, so --grids, --bits and --staggered do not apply");
    return systems;
}

std::vector<formats::Point> read_points(host::Runner& runner, std::span<const size_t> systems,
                                        const formats::VdbOptions& options, double pace) {
    const scene::Scene& scene = runner.scene();
    const std::vector<size_t> all = scene.particles();
    const auto unit = static_cast<float>(options.scale), length = unit * scene.settings().scale;
    const auto seconds = static_cast<float>(scene.time_stretch());
    std::vector<formats::Point> points;
    for (const size_t node : systems) {
        const auto system = static_cast<uint32_t>(std::ranges::find(all, node) - all.begin());
        const bool is_liquid = scene.nodes[node].is<brasa_liquid_def>();
        const glm::mat4 motion(host::box_motion(runner, node).value_or(glm::dmat4(1)));
        const auto turned = [&](const float* xyz, float is_point) {
            const glm::vec3 moved(motion * glm::vec4(glm::make_vec3(xyz), is_point));
            return options.up == formats::UpAxis::z ? glm::vec3(moved.x, -moved.z, moved.y) : moved;
        };
        constexpr uint32_t kind_bits = 3;
        for (const brasa_particle& one :
             is_liquid ? host::read_white_water(runner.device(), runner.context(), runner.player().gas(node))
                       : host::read_particles(runner, node)) {
            points.push_back({.position = turned(one.position, 1) * length,
                              .velocity = turned(one.velocity, 0) * (unit * static_cast<float>(pace)),
                              .temperature = one.temperature,
                              .size = one.size * length,
                              .age = one.age * seconds,
                              .life = one.life * seconds,
                              .id = is_liquid ? one.id & ~kind_bits : one.id,
                              .system = is_liquid ? one.id & kind_bits : system});
        }
    }
    return points;
}

}  // namespace brasa::exports
