#include "stage/panorama.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "stage/stage_data.h"

namespace brasa::stage {

Panorama::Panorama(gpu::Device& device) : device_(device), buffer_(device, sizeof(PanoramaHeader) + sizeof(uint)) {}

void Panorama::upload(const gpu::Commands& commands, const scene::Surroundings& surroundings, bool is_backdrop) {
    if (!surroundings.map) return;
    const scene::Panorama& picture = surroundings.map->for_show;
    if (sent_ != surroundings.map) {
        // RGB9E5 has a half float's range, and a map may be in any unit.
        constexpr float brightest_stored = 16384;
        unit_ = std::max(std::ranges::max(picture.rgb), 1e-20F) / brightest_stored;
        std::vector<uint> texels(picture.rgb.size() / 3);
        for (size_t i = 0; i < texels.size(); ++i)
            texels[i] = glm::packF3x9_E1x5(glm::make_vec3(&picture.rgb[3 * i]) / unit_);
        buffer_ = gpu::Buffer(device_, sizeof(PanoramaHeader) + sizeof(uint) * texels.size());
        commands.upload_items(buffer_, texels, sizeof(PanoramaHeader));
        sent_ = surroundings.map;
    }
    const brasa_light_def& light = surroundings.light;
    const glm::mat4 turn = glm::mat4_cast(glm::quat(glm::radians(glm::make_vec3(light.rotation))));
    const PanoramaHeader header{.axes = {turn[0], turn[1], turn[2]},
                                .tint = glm::make_vec3(light.colour) * (light.intensity * unit_),
                                .is_backdrop = is_backdrop ? 1U : 0U,
                                .width = picture.width,
                                .height = picture.height};
    commands.upload_items(buffer_, std::array{header});
}

void Panorama::bind(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(SLOT_PANORAMA, buffer_)});
}

}  // namespace brasa::stage
