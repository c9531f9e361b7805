// Draws a simulation's gases: surveys and lights each grid, then marches rays through each gas.
#pragma once

#include "gas/simulation.hpp"
#include "render/render_data.h"

namespace brasa::render {

class Renderer {
public:
    Renderer(gpu::Device& device, const gas::Simulation& simulation);

    SlotMap<brasa_light, brasa_light_def>& lights() { return lights_; }
    [[nodiscard]] const gpu::Buffer& fire_lights() const { return fire_lights_; }

    /// Call after a gas has been made or destroyed.
    void provide();

    void draw(const gpu::Commands& commands, const brasa_camera_def& camera, const brasa_render_target& target);

private:
    struct GridResources {
        gpu::Buffer surveys;
        gpu::Kernel survey, list_fire_lights, light_smoke, march;
    };

    void upload(const gpu::Commands& commands, const Lens& lens);
    const GridResources& bind(const gpu::Commands& commands, const gas::Solver& solver) const;
    void light(const gpu::Commands& commands) const;
    void sort_far_to_near(const Lens& lens);

    gpu::Device& device_;
    const gas::Simulation& simulation_;
    SlotMap<brasa_light, brasa_light_def> lights_{"light", BRASA_MAX_LIGHTS};
    gpu::Buffer view_, looks_, black_body_, fire_lights_;
    gpu::Image no_depth_;
    gpu::Kernel clear_target_;
    std::map<const gas::Solver*, GridResources> grids_;
    std::vector<const gas::Gas*> order_;
    bool has_drawn_ = false;
};

}  // namespace brasa::render
