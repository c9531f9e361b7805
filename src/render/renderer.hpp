// Gathers gases and volumes into one atlas, lights them there, and marches rays through them.
#pragma once

#include "render/description.hpp"
#include "render/marcher.hpp"
#include "render/motion.hpp"
#include "render/occluders.hpp"
#include "render/surroundings.hpp"
#include "render/tile_atlas.hpp"
#include "world/simulation.hpp"

namespace brasa::render {

class Renderer {
public:
    Renderer(gpu::Device& device, world::Simulation& simulation);

    SlotMap<brasa_light, Light>& lights() { return lights_; }
    SlotMap<brasa_volume, Volume>& volumes() { return volumes_; }
    brasa_renderer_def& def() { return def_; }
    std::optional<Fog>& fog() { return fog_; }
    std::optional<glm::vec2>& shutter() { return shutter_; }
    std::optional<HostShadow>& shadow() { return shadow_; }

    /// From 0 to 1, as in brasa_time_report.
    void set_strain(float strain) { strain_ = strain; }

    /// Moves the lights, the volumes, the fog and the shadow.
    void move_all(const glm::dvec3& by);

    /// At the end of a rehearsal: makes the largest atlas that it would have needed.
    void prepare_atlas();

    /// Throws if the context was made without one.
    void require() const;

    /// Call after gases, voxels, colliders or the def have changed. It fails only where they need more than before.
    void provide();

    /// The next light() runs even if the scene looks the same.
    void forget_light() { lit_ = false; }

    /// After commands were discarded: the next light() sends everything again.
    void forget_uploads();

    /// For an eye at that lens.
    void light(const gpu::Commands& commands, const Lens& lens) { light(commands, lens, nullptr); }

    /// For a view. It leaves out sleeping gases that are far out of that.
    void light(const gpu::Commands& commands, const View& view) { light(commands, view.args.lens, &view); }

    void draw(const gpu::Commands& commands, const View& view, const brasa_draw_target& target);
    void fill_light_grid(const gpu::Commands& commands, const brasa_light_grid& grid);
    [[nodiscard]] brasa_lit_scene lit_scene() const;

    /// Of that gas, in the latest lighting.
    [[nodiscard]] Slots fire_lights_of(const fluid::Fluid& gas) const {
        return scene_ && gas.born_at != NOBODY ? lit_scene_->fire_lights_of(gas.region) : Slots{};
    }

private:
    /// What a lighting takes from the one before.
    struct Reuse {
        bool fire_lights = false;
        uint32_t turns = 1;  ///< a tile is lit in one lighting of this many

        [[nodiscard]] bool any() const { return fire_lights || turns > 1; }
    };

    [[nodiscard]] uint32_t count_liquids() const;
    [[nodiscard]] bool finds_depth() const { return fog_ || motion_; }
    [[nodiscard]] static gpu::Kernel gas_kernel(const fluid::Solver& solver, gpu::Spirv code, bool carries);
    void provide_atlas(uint32_t light_side);
    void upload_shadow_map(const gpu::Commands& commands);
    void describe(Description& description, const Lens& lens, bool is_unlit) const;

    void light(const gpu::Commands& commands, const Lens& lens, const View* view);
    void hide_sleepers(const View& view) const;
    [[nodiscard]] uint32_t light_side() const;
    void upload(const gpu::Commands& commands);
    void bind_traced(const gpu::Commands& commands) const;
    void gather(const gpu::Commands& commands) const;
    [[nodiscard]] Reuse reuse_for(const Description& now, bool may_lag, bool occluders_moved) const;
    void find_fire_lights(const gpu::Commands& commands, gpu::Then then) const;
    void place_fire_lights(const gpu::Commands& commands) const;
    void light_tiles(const gpu::Commands& commands) const;

    gpu::Device& device_;
    world::Simulation& simulation_;
    brasa_renderer_def def_ = brasa_default_renderer_def();
    SlotMap<brasa_light, Light> lights_{"light", BRASA_MAX_LIGHTS};
    SlotMap<brasa_volume, Volume> volumes_{"volume", BRASA_MAX_VOLUMES};

    std::optional<Fog> fog_;
    std::optional<glm::vec2> shutter_;  ///< seconds from now to its opening and its closing
    std::optional<HostShadow> shadow_;
    std::unique_ptr<Motion> motion_;        ///< with BRASA_CONTEXT_GAS_DEPTH
    std::unique_ptr<Occluders> occluders_;  ///< while some collider casts shadows
    Marcher marcher_{device_};
    float strain_ = 0;
    uint64_t rehearsed_tiles_ = 0;

    gpu::Buffer scene_, found_lights_, medium_of_region_, fog_buffer_, shadow_buffer_;
    gpu::Image no_input_, no_reactive_, no_gas_depth_;  ///< for the slots of images that a target lacks
    std::optional<TileAtlas> atlas_;
    struct Kernels {
        gpu::Kernel gather_volume, paint_volume, spread_glow, find_fire_lights, light_softly, light_directly,
            blur_light;
        gpu::Kernel place_fire_lights, add_background, fill_light_volume;
        Marcher::Kernels march, march_with_depth;
        uint32_t light_side;  ///< which may be under the atlas's
        bool carries;         ///< gases are gathered through shutter.glsl
    } kernels_{};

    /// What the atlas was last lit for, and room to describe the scene anew.
    std::unique_ptr<Description> lit_scene_, scene_now_;
    uint32_t lit_revision_ = 0;
    uint64_t lit_in_frame_ = 0;  ///< the latest in which it was lit, or found to be right for a view
    bool lit_ = false;           ///< the atlas holds the light of `lit_scene_`
    bool has_history_ = false;   ///< the next lighting may reuse parts of that, even if the scene has changed
    std::optional<Lens> lit_lens_;
    Reuse reuse_;                    ///< in the latest
    bool owes_fire_lights_ = false;  ///< it reused them, and the draw that follows finds its own
    uint32_t lightings_ = 0;
    bool atlas_is_new_ = true;
};

}  // namespace brasa::render
