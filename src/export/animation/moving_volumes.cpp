#include "export/animation/moving_volumes.hpp"

#include <map>

#include "brasa/brasa.hpp"
#include "brasa/brasa_draw.h"
#include "scene/volume_node.hpp"
#include "voxels/advect.hpp"
#include "voxels/sequence.hpp"

namespace brasa::exports {
namespace {

// As in scene::volume_frame(): this share of a file's time from it, a rounded time means that file itself.
constexpr double slack = 1e-3;

bool blurs(const scene::Node& render) {
    return std::get<scene::RenderSettings>(render.record).motion_blur > 0 ||
           std::ranges::any_of(render.channels, [](const scene::Channel& keyed) {
               return keyed.param.offset == offsetof(scene::RenderSettings, motion_blur);
           });
}

}  // namespace

MovingVolumes::MovingVolumes(scene::Scene& scene)
    : scene_(scene), is_retimed_(scene.speed_keys() != nullptr || scene.settings().speed < scene.time_stretch()) {
    if (!is_retimed_ && !blurs(scene.nodes[scene::Scene::render_node])) return;
    std::map<std::shared_ptr<const scene::Volume>, std::shared_ptr<const voxels::Sequence>> shared;
    for (const size_t index : scene.volumes()) {
        scene::Node& node = scene.nodes[index];
        const brasa_volume_def& def = std::get<scene::VolumeSettings>(node.record).volume;
        // A blend of surfaces is no surface.
        if (def.solid != 0 || def.liquid != 0) continue;
        auto& flowing = shared[node.volume.voxels];
        if (!flowing) flowing = dynamic_cast<const voxels::Sequence&>(*node.volume.voxels).with_velocity();
        if (!flowing) continue;
        node.volume.voxels = flowing;
        nodes_.push_back(index);
    }
}

void MovingVolumes::send(brasa_context* context, const scene::Player& player, float from, float to) const {
    for (const size_t index : nodes_) {
        const scene::Node& node = scene_.nodes[index];
        const auto settings = std::get<scene::VolumeSettings>(scene::local_record(node, player.time()));
        if (settings.volume.enabled == 0) continue;
        const auto& sequence = dynamic_cast<const voxels::Sequence&>(*node.volume.voxels);
        const double rate = settings.fps > 0 ? settings.fps : scene_.settings().fps;
        const int shown = scene::volume_frame(scene_, node, player.time());
        const int next = scene::volume_frame(scene_, node, player.time() + 1 / rate);
        const double place = (player.time() - scene_.frame_time(1)) * rate;
        const double beyond = place - std::floor(place + slack);
        const auto share = static_cast<float>(is_retimed_ && next != shown && beyond > slack ? beyond : 0);

        // `files` is the moment's distance from the file's own. Leaving files out speeds the flow up.
        const auto exposure = [&](const voxels::VoxelFrame& frame, float weight, float files) {
            const auto pace = static_cast<float>(settings.every), late = static_cast<float>(files / rate);
            return voxels::Exposure{&frame, weight, pace * (late + from), pace * (late + to)};
        };
        const auto earlier = sequence.frame(shown), later = share > 0 ? sequence.frame(next) : nullptr;
        std::vector exposures{exposure(*earlier, 1 - share, share)};
        if (later) exposures.push_back(exposure(*later, share, share - 1));

        const glm::dmat4& voxel_to_own = sequence.facts().voxel_to_own;
        const glm::dmat4 voxel_to_node = scene::own_to_node(node) * voxel_to_own;
        voxels::view_as_tiles(voxels::advect(exposures, glm::inverse(glm::dmat3(voxel_to_own))),
                              [&](brasa_voxels tiles) {
                                  for (int axis = 0; axis < 3; ++axis)
                                      scene::store_vector(voxel_to_node[axis], tiles.axes[axis]);
                                  scene::store_vector(voxel_to_node[3], tiles.origin);
                                  check(brasa_set_volume_voxels(context, player.objects(index).volume, &tiles));
                              });
    }
}

}  // namespace brasa::exports
