#include "scorch/char_renderer.hpp"

#include "fluid/timing.hpp"
#include "library_kernels.hpp"
#include "scorch/scorch_data.h"

namespace brasa::scorch {
namespace {

using glm::vec2;

/// The first pixel and the end of those that may show the lattice.
std::pair<glm::uvec2, glm::uvec2> pixels_over(const Lattice& lattice, const SurfacePose& pose, const MarchArgs& args) {
    const Lens& lens = args.lens;
    const vec2 first(0, args.first_row), end(lens.width, args.end_row);
    vec2 low(INFINITY), high(-INFINITY);
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 local = lattice.low + lattice.cell * vec3(lattice.size * ((corner >> ivec3(0, 1, 2)) & 1));
        vec3 offset = pose.position + grid::to_quat(pose.rotation) * (local * pose.scale) - lens.origin;
        const float depth = lens.orthographic != 0 ? 1 : glm::dot(offset, lens.forward);
        if (depth < 1e-6F) return {first, end};
        offset /= depth;
        const vec2 centred(glm::dot(offset, lens.right) / glm::dot(lens.right, lens.right),
                           -glm::dot(offset, lens.up) / glm::dot(lens.up, lens.up));
        const vec2 pixel = (centred + 1.0F) / 2.0F * vec2(lens.width, lens.height) - vec2(args.offset_x, args.offset_y);
        low = glm::min(low, pixel);
        high = glm::max(high, pixel + 1.0F);
    }
    return {glm::clamp(low, first, end), glm::clamp(high, first, end)};
}

}  // namespace

void CharRenderer::provide() {
    if (parameters_ || (device_.def().flags & BRASA_CONTEXT_NO_RENDERER) != 0) return;
    kernel_ = device_.kernel(spirv::draw_char);
    parameters_ = gpu::Buffer(device_, sizeof(Scorch));
}

void CharRenderer::draw(const gpu::Commands& commands, const render::View& view, const brasa_draw_target& target,
                        bool is_after_gas) {
    const bool is_in_place = view.args.behind == BEHIND_TARGET;
    const auto& beds = simulation_.fuel_beds().all();
    if (is_after_gas == is_in_place || target.depth == 0 || std::ranges::none_of(beds, &burning::FuelBed::has_started))
        return;
    // The embers' colours come with the light.
    if (!is_after_gas) renderer_.light(commands, view);
    commands.pass("char");
    const brasa_lit_scene lit = renderer_.lit_scene();
    const gpu::Binding depth{SLOT_SAMPLED, target.depth, gpu::Sampler::nearest, target.depth_layout};
    // With no background to read, the depth fills its slot.
    const gpu::Binding background = view.args.behind == BEHIND_IMAGE
                                        ? gpu::sampled(1, target.background, gpu::Sampler::nearest)
                                        : gpu::Binding{SLOT_SAMPLED + 1, depth.resource, depth.sampler, depth.layout};
    commands.bind({{SLOT_SCENE, lit.scene},
                   {SLOT_TILE_TABLE, lit.tiles},
                   gpu::sampled(SAMPLED_FIELDS, lit.fields),
                   gpu::sampled(SAMPLED_SHADOW, lit.shadow),
                   depth,
                   background,
                   gpu::buffer(SLOT_SCORCH, parameters_),
                   gpu::storage(0, target.colour)});
    for (const burning::FuelBed& bed : beds) {
        if (bed.has_started()) draw(commands, bed, view.args);
    }
    commands.full_barrier();
}

void CharRenderer::draw(const gpu::Commands& commands, const burning::FuelBed& bed, MarchArgs args) {
    const fluid::Objects& objects = simulation_.objects();
    brasa_collider_def def = objects.colliders.at(bed.collider()).def;
    if (!is_active(objects, def)) return;
    if (const fluid::Fluid* gas = objects.fluids.find(def.target); gas != nullptr && gas->own_space)
        gas->own_space->now.place(def);
    const SurfacePose pose = bed.pose_at(grid::pose_of(def));
    const auto [first, end] = pixels_over(bed.lattice(), pose, args);
    if (first.x >= end.x || first.y >= end.y) return;
    args.first_row = first.y;
    args.end_row = end.y;
    commands.full_barrier();
    commands.upload_items(
        parameters_, std::array{Scorch{.pose = pose, .fog = renderer_.fog().value_or(Fog{}), .first_column = first.x}});
    commands.full_barrier();
    bed.bind(commands);
    commands.push(args);
    commands.dispatch(kernel_, {(end - first + 7U) / 8U, 1});
}

}  // namespace brasa::scorch
