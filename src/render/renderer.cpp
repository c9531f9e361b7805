#include "render/renderer.hpp"

#include "library_kernels.hpp"
#include "render/black_body.hpp"
#include "render/lens.hpp"

namespace brasa::render {
namespace {

using gpu::buffer;

static_assert(MAX_SUNS == BRASA_MAX_LIGHTS && sizeof(FireLight) == sizeof(brasa_fire_light));

constexpr uint32_t octants = 8;
constexpr float default_ray_step = 0.75F;

Look look_of(const brasa_gas_def& def, const brasa_world_def& world) {
    return {.albedo = glm::make_vec3(def.smoke_colour),
            .extinction = def.extinction,
            .brightness = def.brightness,
            .flame_edge = def.flame_edge,
            .smoke_glow = def.smoke_glow,
            .ambient_temperature = world.ambient_temperature};
}

/// Only the device knows where an unbounded gas is, so its emitters stand in for it.
vec3 middle_of(const gas::Objects& objects, const gas::Gas& gas) {
    vec4 total(0);
    for (const auto& emitter : objects.emitters.all()) {
        const bool feeds = is_none(emitter.def.target) || objects.gases.find(emitter.def.target) == &gas;
        if (feeds && !has_box(gas.def)) total += vec4(glm::make_vec3(emitter.def.position), 1);
    }
    return total.w > 0 ? vec3(total) / total.w : glm::make_vec3(gas.def.position);
}

}  // namespace

Renderer::Renderer(gpu::Device& device, const gas::Simulation& simulation)
    : device_(device),
      simulation_(simulation),
      view_(device, sizeof(View)),
      looks_(device, sizeof(Look) * MAX_REGIONS),
      black_body_(device, sizeof(vec4) * BLACK_BODY_ENTRIES),
      fire_lights_(device, sizeof(uvec4) + sizeof(FireLight) * MAX_FIRE_LIGHTS),
      no_depth_(device, {1, 1, 0}, VK_FORMAT_R32_SFLOAT),
      clear_target_(device.kernel(spirv::clear_target)) {
    order_.reserve(BRASA_MAX_GASES);
}

void Renderer::provide() {
    const auto& solvers = simulation_.solvers();
    std::erase_if(grids_, [&](const auto& entry) {
        return std::ranges::none_of(solvers, [&](const gas::Solver& solver) { return &solver == entry.first; });
    });
    for (const gas::Solver& solver : solvers) {
        if (grids_.contains(&solver)) continue;
        const grid::Grid& grid = solver.grid();
        grids_.emplace(&solver, GridResources{{device_, sizeof(OctantSurvey) * octants * grid.shape().capacity},
                                              grid.kernel(spirv::survey_octants),
                                              grid.kernel(spirv::list_fire_lights),
                                              grid.kernel(spirv::light_smoke),
                                              grid.kernel(spirv::march)});
    }
}

void Renderer::upload(const gpu::Commands& commands, const Lens& lens) {
    View view{.lens = lens};
    for (const brasa_light_def& def : lights_.all()) add_light(view, def);
    commands.upload_items(view_, std::span(&view, 1));

    std::array<Look, MAX_REGIONS> looks{};
    for (const gas::Gas* gas : order_) looks[gas->region] = look_of(gas->def, simulation_.objects().world);
    commands.upload_items(looks_, looks);
    commands.fill(fire_lights_, 0, sizeof(uvec4));

    if (std::exchange(has_drawn_, true)) return;
    commands.adopt(no_depth_);
    std::array<vec4, BLACK_BODY_ENTRIES> table{};
    for (size_t i = 0; i < table.size(); ++i)
        table[i] = vec4(black_body_glow(static_cast<double>(i) * BLACK_BODY_KELVIN_STEP), 0);
    commands.upload_items(black_body_, table);
}

const Renderer::GridResources& Renderer::bind(const gpu::Commands& commands, const gas::Solver& solver) const {
    const GridResources& resources = grids_.at(&solver);
    simulation_.bind(commands, solver);
    commands.bind({buffer(0, resources.surveys), buffer(1, fire_lights_), buffer(2, solver.grid().census()),
                   gpu::sampled(0, solver.scalars())});
    return resources;
}

void Renderer::light(const gpu::Commands& commands) const {
    // Every fire is listed before any smoke is lit.
    for (const gas::Solver& solver : simulation_.solvers()) {
        if (!solver.has_stepped()) continue;
        commands.pass("survey");
        const GridResources& resources = bind(commands, solver);
        solver.grid().for_each_brick(commands, resources.survey, octants);
        commands.dispatch(resources.list_fire_lights, {1, 1, 1});
    }
    for (const gas::Solver& solver : simulation_.solvers()) {
        if (!solver.has_stepped()) continue;
        commands.pass("shadows");
        const GridResources& resources = bind(commands, solver);
        commands.bind({gpu::storage(0, solver.scratch())});
        solver.grid().for_each_brick(commands, resources.light_smoke, octants);
    }
}

void Renderer::sort_far_to_near(const Lens& lens) {
    order_.clear();
    std::array<float, MAX_REGIONS> depths{};
    for (const gas::Gas& gas : simulation_.objects().gases.all()) {
        if (gas.born_at == NOBODY) continue;
        order_.push_back(&gas);
        depths[gas.region] = glm::dot(middle_of(simulation_.objects(), gas) - lens.origin, lens.forward);
    }
    std::ranges::sort(order_, std::greater{},
                      [&](const gas::Gas* gas) { return std::pair(depths[gas->region], gas->region); });
}

void Renderer::draw(const gpu::Commands& commands, const brasa_camera_def& camera, const brasa_render_target& target) {
    const Lens lens = make_lens(camera, target.width, target.height, target.frame);
    sort_far_to_near(lens);
    commands.pass("upload");
    commands.full_barrier();
    upload(commands, lens);
    commands.full_barrier();
    commands.bind({buffer(SLOT_VIEW, view_), buffer(SLOT_LOOKS, looks_), buffer(SLOT_BLACK_BODY, black_body_)});
    light(commands);

    commands.pass("march");
    const glm::uvec3 tiles{gpu::groups_for(target.width, 8), gpu::groups_for(target.height, 8), 1};
    const bool has_depth = target.depth != VK_NULL_HANDLE;
    // With no depth nothing reads that slot, but Vulkan wants something in it.
    commands.bind({gpu::storage(0, target.colour),
                   gpu::sampled(2, has_depth ? target.depth : no_depth_.view(), gpu::Sampler::nearest)});
    if (order_.empty()) {
        commands.push(glm::uvec2(target.width, target.height));
        commands.dispatch(clear_target_, tiles);
    }
    for (const gas::Gas* gas : order_) {
        const GridResources& resources = bind(commands, *gas->solver);
        commands.bind({gpu::sampled(1, gas->solver->scratch())});
        commands.push(RenderArgs{.region = gas->region,
                                 .is_first = gas == order_.front() ? 1U : 0U,
                                 .has_depth = has_depth ? 1U : 0U,
                                 .ray_step = default_ray_step},
                      PASS_ARGS_OFFSET);
        commands.dispatch(resources.march, tiles);
    }
    commands.full_barrier();
}

}  // namespace brasa::render
