// Gathers gases and volumes into one atlas, lights them there, and marches rays through them.
#pragma once

#include "render/description.hpp"
#include "render/tile_atlas.hpp"
#include "world/simulation.hpp"

namespace brasa::render {

class Renderer {
public:
    Renderer(gpu::Device& device, const world::Simulation& simulation);

    SlotMap<brasa_light, brasa_light_def>& lights() { return lights_; }
    SlotMap<brasa_volume, Volume>& volumes() { return volumes_; }
    brasa_renderer_def& def() { return def_; }

    /// Throws if the context was made without one.
    void require() const;

    /// Call after gases, voxels or the def have changed. It fails only where they need more than before.
    void provide();

    /// The next light() runs even if the scene looks the same.
    void forget_light() { lit_ = false; }

    /// After commands were discarded: the next light() sends everything again.
    void forget_uploads();

    void light(const gpu::Commands& commands, const brasa_camera_def& camera);
    void draw(const gpu::Commands& commands, const brasa_camera_def& camera, const brasa_render_target& target);
    void fill_light_volume(const gpu::Commands& commands, const brasa_light_volume& volume) const;
    [[nodiscard]] brasa_trace_resources trace_resources() const;

private:
    [[nodiscard]] uint32_t count_liquids() const;
    void provide_atlas(uint32_t light_side);
    void describe(Description& description, const brasa_camera_def& camera) const;
    void upload(const gpu::Commands& commands);
    void bind_traced(const gpu::Commands& commands) const;
    void gather(const gpu::Commands& commands) const;
    void light_tiles(const gpu::Commands& commands) const;

    gpu::Device& device_;
    const world::Simulation& simulation_;
    brasa_renderer_def def_ = brasa_default_renderer_def();
    SlotMap<brasa_light, brasa_light_def> lights_{"light", BRASA_MAX_LIGHTS};
    SlotMap<brasa_volume, Volume> volumes_{"volume", BRASA_MAX_VOLUMES};

    gpu::Buffer scene_, medium_of_region_;
    gpu::Image placeholder_;  ///< for the slots of images that a target lacks
    std::optional<TileAtlas> atlas_;
    struct Kernels {
        gpu::Kernel gather_volume, spread_glow, find_fire_lights, light_softly, light_directly, blur_light;
        gpu::Kernel march, enlarge, add_background, fill_light_volume;
    } kernels_{};

    /// What the atlas was last lit for, and room to describe the scene anew.
    Description lit_scene_, scene_now_;
    uint32_t lit_revision_ = 0;
    bool lit_ = false;  ///< the atlas holds the light of `lit_scene_`
    bool atlas_is_new_ = true;
};

}  // namespace brasa::render
