#include "render/renderer.hpp"

#include "library_kernels.hpp"
#include "render/lens.hpp"
#include "render/target.hpp"

namespace brasa::render {
namespace {

using gpu::buffer, gpu::sampled, gpu::storage;

// Of each neighbour of a light's node along an axis, beside 1 for itself.
constexpr float blurred_weight = 0.4F, unblurred_weight = 0.002F;

uint32_t tiles_per_brick(const fluid::Solver& solver) {
    const auto detail = static_cast<uint32_t>(solver.grid().shape().detail);
    return detail * detail * detail;
}

uint32_t tiles_of(const fluid::Solver& solver) {
    return solver.grid().shape().capacity * tiles_per_brick(solver);
}

bool is_drawn(const Volume& volume) {
    return volume.def.enabled != 0 && volume.voxels.tile_count() > 0;
}

gpu::Constants constants(std::initializer_list<std::pair<size_t, uint32_t>> values) {
    gpu::Constants all{};
    for (const auto& [id, value] : values) all[id] = value;
    return all;
}

glm::uvec3 groups_over(const MarchArgs& args) {
    return {gpu::groups_for(args.lens.width, 8 * args.pixel_size), gpu::groups_for(args.end_row - args.first_row, 8),
            1};
}

}  // namespace

Renderer::Renderer(gpu::Device& device, const world::Simulation& simulation)
    : device_(device), simulation_(simulation) {
    if ((device.def().flags & BRASA_CONTEXT_NO_RENDERER) != 0) return;
    scene_ = gpu::Buffer(device, scene_bytes);
    medium_of_region_ = gpu::Buffer(device, sizeof(uint) * MAX_REGIONS);
    placeholder_ = gpu::Image(device, {1, 1, 0}, VK_FORMAT_R32_SFLOAT);
    provide();
}

void Renderer::require() const {
    if (!scene_) fail(BRASA_ERROR_ARGUMENT, "the context was made with BRASA_CONTEXT_NO_RENDERER");
}

void Renderer::provide_atlas(uint32_t light_side) {
    uint64_t needed = 0;
    uint64_t spare = 0;
    for (const fluid::Solver& solver : simulation_.solvers()) needed += tiles_of(solver);
    for (const Volume& volume : volumes_.all()) {
        needed += volume.voxels.tile_count();
        // The next frame of a sequence is often a little larger.
        spare += volume.voxels.tile_count() / 4;
    }
    const bool serves = atlas_ && atlas_->light_side == light_side && atlas_->capacity >= needed;
    if (serves && atlas_->capacity <= 4 * needed + 1) return;
    try {
        atlas_ = TileAtlas(device_, needed + spare, light_side);
        atlas_is_new_ = true;
    } catch (const std::exception&) {
        if (!serves) throw;
    }
}

uint32_t Renderer::count_liquids() const {
    return static_cast<uint32_t>(
        std::ranges::count_if(simulation_.objects().fluids.all(), &fluid::Fluid::is_liquid) +
        std::ranges::count_if(volumes_.all(), [](const Volume& volume) { return volume.def.liquid != 0; }));
}

void Renderer::provide() {
    if (!scene_) return;
    lit_ = false;
    for (const fluid::Solver& solver : simulation_.solvers())
        static_cast<void>(solver.grid().kernel(spirv::gather_gas));
    const auto media =
        std::ranges::distance(simulation_.objects().fluids.all()) + std::ranges::distance(volumes_.all());
    const auto light_side = static_cast<uint32_t>(TILE_SIDE / def_.shadow_resolution);
    const auto march = [&](bool enlarges) {
        return device_.kernel(spirv::march, constants({{CONSTANT_CUBIC, def_.filter == BRASA_FILTER_CUBIC},
                                                       {CONSTANT_MANY, media > 1},
                                                       {CONSTANT_LIQUIDS, count_liquids() > 0},
                                                       {CONSTANT_ENLARGES, enlarges}}));
    };
    const Kernels kernels{
        .gather_volume = device_.kernel(spirv::gather_volume),
        .spread_glow = device_.kernel(spirv::spread_glow),
        .find_fire_lights = device_.kernel(spirv::find_fire_lights),
        .light_softly = device_.kernel(spirv::light_softly),
        .light_directly = device_.kernel(spirv::light_directly, constants({{CONSTANT_LIGHT_SIDE, light_side}})),
        .blur_light = device_.kernel(spirv::blur_light, constants({{CONSTANT_LIGHT_SIDE, light_side}})),
        .march = march(false),
        .enlarge = march(true),
        .add_background = device_.kernel(spirv::add_background),
        .fill_light_volume = device_.kernel(spirv::fill_light_volume)};
    provide_atlas(light_side);
    kernels_ = kernels;
}

void Renderer::describe(Description& description, const brasa_camera_def& camera) const {
    description.begin(def_, simulation_.objects().world, make_lens(camera, 1, 1, 0));
    atlas_->describe(description.settings);
    for (const brasa_light_def& light : lights_.all()) description.add(light);
    Slots slots{};
    for (const fluid::Solver& solver : simulation_.solvers()) {
        slots = {slots.end, slots.end + tiles_of(solver)};
        for (const fluid::Fluid& fluid : simulation_.objects().fluids.all()) {
            if (fluid.solver != &solver || fluid.born_at == NOBODY) continue;
            const liquid::LiquidSolver* liquid = simulation_.liquid_of(fluid);
            description.add(fluid, liquid != nullptr ? &liquid->def : nullptr, slots);
        }
    }
    for (const Volume& volume : volumes_.all()) {
        if (!is_drawn(volume)) continue;
        slots = {slots.end, slots.end + volume.voxels.tile_count()};
        description.add(volume, slots);
    }
}

void Renderer::forget_uploads() {
    atlas_is_new_ = true;
    lit_ = false;
    for (Volume& volume : volumes_.all()) volume.voxels.forget_upload();
}

void Renderer::upload(const gpu::Commands& commands) {
    if (std::exchange(atlas_is_new_, false)) {
        for (const gpu::Image* image :
             {&atlas_->fields, &atlas_->light, &atlas_->raw_light, &atlas_->shadow, &placeholder_})
            commands.adopt(*image);
        upload_black_body(commands, scene_);
    }
    atlas_->clear(commands);
    lit_scene_.upload(commands, scene_, medium_of_region_);
    for (Volume& volume : volumes_.all()) volume.voxels.upload(commands);
}

void Renderer::bind_traced(const gpu::Commands& commands) const {
    commands.bind({buffer(SLOT_SCENE, scene_), buffer(SLOT_TILE_TABLE, atlas_->table),
                   sampled(SAMPLED_FIELDS, atlas_->fields), sampled(SAMPLED_LIGHT, atlas_->light),
                   sampled(SAMPLED_SHADOW, atlas_->shadow)});
}

void Renderer::gather(const gpu::Commands& commands) const {
    commands.bind({buffer(0, atlas_->cells), buffer(1, atlas_->glowing), buffer(2, medium_of_region_),
                   storage(0, atlas_->fields)});
    GatherArgs args{.keeps_empty = def_.skip_empty != 0 ? 0U : 1U};
    for (const fluid::Solver& solver : simulation_.solvers()) {
        if (solver.has_stepped()) {
            simulation_.bind(commands, solver);
            commands.bind({sampled(0, solver.scalars()), sampled(1, solver.velocity())});
            commands.push(args, PASS_ARGS_OFFSET);
            solver.grid().for_each_brick(commands, solver.grid().kernel(spirv::gather_gas), tiles_per_brick(solver));
        }
        args.first_slot += tiles_of(solver);
    }
    args.medium = lit_scene_.settings.medium_count - static_cast<uint>(std::ranges::count_if(volumes_.all(), is_drawn));
    for (const Volume& volume : volumes_.all()) {
        if (!is_drawn(volume)) continue;
        for (const Voxels::Batch& batch : volume.voxels.batches()) {
            commands.bind({buffer(2, batch.on_device)});
            commands.push(args);
            commands.dispatch(kernels_.gather_volume, {batch.tile_count, 1, 1});
            args.first_slot += batch.tile_count;
        }
        ++args.medium;
    }
}

void Renderer::light_tiles(const gpu::Commands& commands) const {
    constexpr VkDeviceSize by_tile = offsetof(TileListHeader, groups),
                           by_block = offsetof(TileListHeader, light_groups);
    commands.pass("glow");
    commands.bind({buffer(1, atlas_->glows), storage(0, atlas_->shadow)});
    commands.dispatch_indirect(kernels_.spread_glow, atlas_->list, by_tile);

    if (lit_scene_.has_fire_lights()) {
        commands.pass("fire_lights");
        commands.bind({buffer(1, atlas_->glowing)});
        commands.dispatch(kernels_.find_fire_lights, {lit_scene_.settings.medium_count, 1, 1});
    }

    commands.pass("soft_light");
    commands.bind({buffer(1, atlas_->glows), storage(0, atlas_->raw_light)});
    commands.dispatch_indirect(kernels_.light_softly, atlas_->list, by_tile);
    commands.pass("shadows");
    commands.dispatch_indirect(kernels_.light_directly, atlas_->list, by_block);

    commands.pass("blur_light");
    commands.bind({sampled(0, atlas_->raw_light), storage(0, atlas_->light)});
    commands.push(def_.shadow_blur != 0 ? blurred_weight : unblurred_weight);
    commands.dispatch_indirect(kernels_.blur_light, atlas_->list, by_block);
}

void Renderer::light(const gpu::Commands& commands, const brasa_camera_def& camera) {
    require();
    describe(scene_now_, camera);
    if (lit_ && lit_revision_ == simulation_.revision() && scene_now_.is_same_as(lit_scene_)) return;
    lit_scene_ = scene_now_;
    lit_revision_ = simulation_.revision();
    lit_ = true;

    commands.pass("gather");
    commands.full_barrier();
    upload(commands);
    commands.full_barrier();
    if (lit_scene_.settings.medium_count == 0) return;
    bind_traced(commands);
    commands.bind({buffer(SLOT_TILE_LIST, atlas_->list), buffer(SLOT_TILE_SURVEYS, atlas_->surveys)});
    gather(commands);
    commands.full_barrier();
    light_tiles(commands);
    commands.full_barrier();
}

void Renderer::draw(const gpu::Commands& commands, const brasa_camera_def& camera, const brasa_render_target& target) {
    require();
    MarchArgs args = describe_target(device_, camera, target);
    args.has_haze = static_cast<uint>(def_.haze);
    light(commands, camera);

    commands.pass("march");
    commands.full_barrier();
    bind_traced(commands);
    const auto optional = [&](uint32_t index, VkImageView view) {
        return sampled(index, view != VK_NULL_HANDLE ? view : placeholder_.view(), gpu::Sampler::nearest);
    };
    gpu::Binding depth = optional(0, target.depth);
    if (args.depth != DEPTH_NONE && target.depth_layout != VK_IMAGE_LAYOUT_UNDEFINED)
        depth.layout = target.depth_layout;
    commands.bind({depth, optional(1, args.behind == BEHIND_IMAGE ? target.background : VK_NULL_HANDLE),
                   optional(2, VK_NULL_HANDLE),
                   storage(1, args.has_reactive != 0 ? target.reactive : placeholder_.view())});
    const bool halves = target.half_colour != VK_NULL_HANDLE;
    if (halves) {
        MarchArgs half = args;
        half.pixel_size = 2;
        half.behind = BEHIND_NOTHING;
        half.has_reactive = 0;
        // Each row is enlarged from the two half-resolution rows around it.
        half.first_row = (std::max(args.first_row, 1U) - 1) / 2;
        half.end_row = std::min(args.end_row, target.height - 1) / 2 + 1;
        commands.bind({storage(0, target.half_colour)});
        commands.push(half);
        commands.dispatch(kernels_.march, groups_over(half));
        commands.pass("enlarge");
    }
    commands.bind({optional(2, target.half_colour), storage(0, target.colour)});
    commands.push(args);
    commands.dispatch(halves ? kernels_.enlarge : kernels_.march, groups_over(args));
    if (args.behind == BEHIND_IMAGE) {
        commands.pass("background");
        commands.dispatch(kernels_.add_background, groups_over(args));
    }
    commands.full_barrier();
}

void Renderer::fill_light_volume(const gpu::Commands& commands, const brasa_light_volume& volume) const {
    require();
    const LightVolumeArgs args{.low = glm::make_vec3(volume.low), .high = glm::make_vec3(volume.high)};
    const glm::uvec3 size = glm::make_vec3(volume.size);
    const uint32_t longest = device_.limits().maxImageDimension3D;
    if (volume.image == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "the light volume's image view is null");
    if (std::min({size.x, size.y, size.z}) == 0 || std::max({size.x, size.y, size.z}) > longest)
        fail(BRASA_ERROR_ARGUMENT, "each side of a light volume needs 1 to {} texels", longest);
    if (!std::isfinite(glm::distance(args.low, args.high)))
        fail(BRASA_ERROR_ARGUMENT, "the light volume's corners must be finite");
    if (atlas_is_new_)
        fail(BRASA_ERROR_ARGUMENT, "a light volume needs brasa_cmd_light() or brasa_cmd_render() before it");
    commands.pass("light_volume");
    commands.full_barrier();
    bind_traced(commands);
    commands.bind({storage(0, volume.image)});
    commands.push(args);
    commands.dispatch(kernels_.fill_light_volume, (size + 3U) / 4U);
    commands.full_barrier();
}

brasa_trace_resources Renderer::trace_resources() const {
    require();
    return {.scene = scene_.handle(),
            .tiles = atlas_->table.handle(),
            .fields = atlas_->fields.view(),
            .light = atlas_->light.view(),
            .shadow = atlas_->shadow.view(),
            .sampler = device_.sampler(gpu::Sampler::linear),
            .liquid_count = count_liquids()};
}

}  // namespace brasa::render
