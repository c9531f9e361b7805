// From defs to what the render kernels are told of the scene.
#pragma once

#include <array>

#include "fluid/objects.hpp"
#include "render/environment.hpp"
#include "render/render_data.h"
#include "render/volume.hpp"

namespace brasa::render {

/// The slots that a grid or a volume has, in the atlas or among the fire lights.
struct Slots {
    uint32_t first, end;
};

class Description {
public:
    void begin(const brasa_renderer_def& renderer, const brasa_world_def& world, const Lens& lens, glm::vec2 shutter);
    void add(const Light& light);
    void add(const fluid::Fluid& fluid, const brasa_liquid_def* liquid, Slots slots);
    void add(const fluid::Copy& copy, const fluid::Fluid& original);  ///< after the original
    void add(const Volume& volume, Slots slots);

    /// Between transfer barriers. `carries` says that the kernels of shutter.glsl are switched on.
    void upload(const gpu::Commands& commands, const gpu::Buffer& scene, const gpu::Buffer& medium_of_region,
                bool carries) const;

    [[nodiscard]] bool is_same_as(const Description& other) const;

    /// Whether its media have the same places in the atlas and among the fire lights. The next three need that.
    [[nodiscard]] bool has_same_media(const Description& other) const;

    /// Whether so little time has passed that light which was found for `before` may still serve.
    [[nodiscard]] bool closely_follows(const Description& before) const;

    /// Whether its lamps, its sky and its media's places are nearly the same, and all its settings and looks are.
    [[nodiscard]] bool has_like_lights(const Description& before) const;

    /// Leaves a gas's voxels out, if the fire lights that it had before still serve.
    void hide(const fluid::Fluid& fluid, const Description& before);

    [[nodiscard]] bool has_fire_lights() const { return fire_light_count_ > 0; }
    [[nodiscard]] bool has_copies() const { return has_copies_; }
    [[nodiscard]] Slots fire_lights_of(uint32_t region) const;

    BrasaSettings settings{};

private:
    [[nodiscard]] std::span<const BrasaLamp> lamps() const { return std::span(lamps_).first(settings.lamp_count); }
    [[nodiscard]] std::span<const BrasaSkyLobe> sky_lobes() const {
        return std::span(sky_lobes_).first(settings.sky_lobe_count);
    }
    [[nodiscard]] std::span<const BrasaMedium> media() const { return std::span(media_).first(settings.medium_count); }

    void add_lamp(const brasa_light_def& light);
    void add_environment(const Light& light);

    template <typename Def>
    BrasaMedium& add_medium(const Def& def, const glm::dmat4& to_world, Slots slots, bool is_dyed);

    brasa_renderer_def renderer_{};
    uint32_t fire_light_count_ = 0;
    bool has_copies_ = false;
    std::array<BrasaLamp, BRASA_SCENE_LAMPS> lamps_{};
    std::array<BrasaSkyLobe, BRASA_SCENE_SKY_LOBES> sky_lobes_{};
    std::array<BrasaMedium, BRASA_SCENE_MEDIA> media_{};
    std::array<brasa_ramp, BRASA_SCENE_MEDIA> ramps_{};
    std::array<double, BRASA_SCENE_MEDIA> ages_{};
    std::array<uint32_t, MAX_REGIONS> medium_of_region_{};
    glm::vec2 shutter_{0};
    std::array<glm::vec2, MAX_REGIONS> shutter_of_region_{};  ///< as in shutter.glsl
};

/// The bytes of the buffer that trace.glsl calls the scene.
constexpr uint64_t scene_bytes = sizeof(BrasaScene) + sizeof(uvec4) * BRASA_GLOW_ENTRIES * (BRASA_SCENE_MEDIA + 1);

/// The black body's table, which never changes.
void upload_black_body(const gpu::Commands& commands, const gpu::Buffer& scene);

}  // namespace brasa::render
