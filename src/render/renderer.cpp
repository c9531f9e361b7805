#include "render/renderer.hpp"

#include "library_kernels.hpp"

namespace brasa::render {
namespace {

using gpu::buffer, gpu::sampled, gpu::storage;

// Of each neighbour of a light's node along an axis, beside 1 for itself.
constexpr float blurred_weight = 0.4F, unblurred_weight = 0.002F;

// Lightings in which each tile gets one turn, by quality.
constexpr auto turns_by_quality = std::to_array<uint32_t>({4, 4, 2, 1});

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

}  // namespace

Renderer::Renderer(gpu::Device& device, world::Simulation& simulation) : device_(device), simulation_(simulation) {
    if ((device.def().flags & BRASA_CONTEXT_NO_RENDERER) != 0) return;
    lit_scene_ = std::make_unique<Description>();
    scene_now_ = std::make_unique<Description>();
    scene_ = gpu::Buffer(device, scene_bytes);
    found_lights_ = gpu::Buffer(device, sizeof(BrasaScene::fire_lights));
    medium_of_region_ = gpu::Buffer(device, (sizeof(uint) + sizeof(glm::vec2)) * MAX_REGIONS);
    fog_buffer_ = gpu::Buffer(device, sizeof(Fog));
    shadow_buffer_ = gpu::Buffer(device, sizeof(ShadowMap));
    if ((device.def().flags & BRASA_CONTEXT_GAS_DEPTH) != 0) motion_ = std::make_unique<Motion>(device, simulation);
    for (gpu::Image* image : {&no_input_, &no_reactive_, &no_gas_depth_})
        *image = gpu::Image(device, {1, 1, 0}, BRASA_FORMAT_R32F);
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
    if (device_.memory().is_rehearsal()) {
        rehearsed_tiles_ = std::max(rehearsed_tiles_, needed + spare);
        return;
    }
    const uint64_t prepared = device_.store()->atlas_tiles;
    const bool serves = atlas_ && atlas_->light_side == light_side && atlas_->capacity >= needed;
    if (serves && atlas_->capacity <= std::max(4 * needed + 1, prepared)) return;
    try {
        atlas_ = TileAtlas(device_, needed <= prepared ? prepared : needed + spare, light_side);
        atlas_is_new_ = true;
    } catch (const std::exception&) {
        if (!serves) throw;
    }
}

void Renderer::prepare_atlas() {
    if (rehearsed_tiles_ == 0) return;
    const TileAtlas atlas(device_, rehearsed_tiles_, static_cast<uint32_t>(TILE_SIDE / def_.shadow_resolution));
    device_.store()->atlas_tiles = atlas.capacity;
}

void Renderer::move_all(const glm::dvec3& by) {
    const Placement move{.position = by};
    has_history_ = false;
    for (Light& light : lights_.all()) move.place(light.def);
    for (Volume& volume : volumes_.all()) move.place(volume.def);
    if (fog_) fog_->height += static_cast<float>(by.y);
    if (shadow_) move_shadow(*shadow_, by);
}

uint32_t Renderer::light_side() const {
    // Smoke's own shadows are soft, but a solid's have edges.
    const bool has_edges = Occluders::are_needed(simulation_.objects()) || shadow_ || count_liquids() > 0 ||
                           std::ranges::any_of(volumes_.all(), [](const Volume& one) { return one.def.solid != 0; });
    // Coarser light would leave a box of few voxels flat.
    const bool has_few_voxels = std::ranges::any_of(simulation_.objects().fluids.all(), [](const fluid::Fluid& gas) {
        constexpr float fewest = 24;
        return has_box(gas.def) &&
               std::ranges::max(gas.def.size) * static_cast<float>(gas.def.detail) < fewest * gas.def.voxel_size;
    });
    const bool is_coarser =
        def_.quality == BRASA_QUALITY_LOW || (def_.quality == BRASA_QUALITY_MEDIUM && !has_edges && !has_few_voxels);
    return static_cast<uint32_t>(
        TILE_SIDE / std::min<int>(def_.shadow_resolution * (is_coarser ? 2 : 1), BRASA_RESOLUTION_QUARTER));
}

uint32_t Renderer::count_liquids() const {
    return static_cast<uint32_t>(
        std::ranges::count_if(simulation_.objects().fluids.all(), &fluid::Fluid::is_liquid) +
        std::ranges::count_if(volumes_.all(), [](const Volume& volume) { return volume.def.liquid != 0; }));
}

gpu::Kernel Renderer::gas_kernel(const fluid::Solver& solver, gpu::Spirv code, bool carries) {
    return solver.grid().kernel(code, carries && !solver.grid().shape().liquid ? grid::switched_on : grid::plain);
}

void Renderer::provide() {
    if (!scene_) return;
    lit_ = has_history_ = false;
    const bool carries = shutter_ || simulation_.schedule().is_active();
    for (const fluid::Solver& solver : simulation_.solvers()) {
        static_cast<void>(gas_kernel(solver, spirv::gather_gas, carries));
        if (simulation_.needs_dye(solver)) static_cast<void>(gas_kernel(solver, spirv::paint_gas, carries));
    }
    const bool paints = std::ranges::any_of(volumes_.all(), [](const Volume& one) { return one.voxels.has_colours(); });
    const auto media =
        std::ranges::distance(simulation_.objects().fluids.all()) + std::ranges::distance(volumes_.all());
    const bool has_copies = !simulation_.objects().copies.all().empty();
    const bool occludes = Occluders::are_needed(simulation_.objects());
    const uint32_t side = light_side();
    const gpu::Constants of_light = constants({{CONSTANT_LIGHT_SIDE, side}, {CONSTANT_OCCLUDERS, occludes}});
    const gpu::Spirv with_map = occludes ? spirv::light_with_occluders_and_map : spirv::light_with_shadow_map;
    const gpu::Spirv without_map = occludes ? spirv::light_with_occluders : spirv::light_directly;
    const gpu::Constants of_march = constants({{CONSTANT_CUBIC, def_.filter == BRASA_FILTER_CUBIC},
                                               {CONSTANT_MANY, media > 1 || has_copies},
                                               {CONSTANT_LIQUIDS, count_liquids() > 0},
                                               {CONSTANT_OCCLUDERS, occludes}});
    const Kernels kernels{
        .gather_volume = device_.kernel(spirv::gather_volume),
        .paint_volume = paints ? device_.kernel(spirv::paint_volume) : nullptr,
        .spread_glow = device_.kernel(spirv::spread_glow),
        .find_fire_lights = device_.kernel(spirv::find_fire_lights),
        .light_softly = device_.kernel(spirv::light_softly, constants({{CONSTANT_OCCLUDERS, occludes}})),
        .light_directly = device_.kernel(shadow_ ? with_map : without_map, of_light),
        .blur_light = device_.kernel(spirv::blur_light, of_light),
        .place_fire_lights = device_.kernel(spirv::place_fire_lights),
        .add_background = device_.kernel(spirv::add_background),
        .fill_light_volume = device_.kernel(spirv::fill_light_volume),
        .march = marcher_.compile(of_march, /*finds_depth=*/false),
        .march_with_depth = finds_depth() ? marcher_.compile(of_march, /*finds_depth=*/true) : Marcher::Kernels{},
        .light_side = side,
        .carries = carries};
    std::unique_ptr<Occluders> first = occludes && !occluders_ ? std::make_unique<Occluders>(device_) : nullptr;
    if (occludes) (first ? first : occluders_)->provide(simulation_.objects());
    marcher_.provide(finds_depth());
    provide_atlas(static_cast<uint32_t>(TILE_SIDE / def_.shadow_resolution));
    if (first || !occludes) occluders_ = std::move(first);
    kernels_ = kernels;
}

void Renderer::describe(Description& description, const Lens& lens, bool is_unlit) const {
    brasa_renderer_def def = def_;
    if (is_unlit) def.multiple_scattering = def.fire_light = 0;
    description.begin(def, simulation_.objects().world, lens, shutter_.value_or(glm::vec2(0)));
    atlas_->describe(description.settings, kernels_.light_side);
    for (const Light& light : lights_.all()) {
        if (!is_unlit) description.add(light);
    }
    Slots slots{};
    for (const fluid::Solver& solver : simulation_.solvers()) {
        slots = {slots.end, slots.end + tiles_of(solver)};
        for (const fluid::Fluid& fluid : simulation_.objects().fluids.all()) {
            if (fluid.solver != &solver || fluid.born_at == NOBODY) continue;
            const liquid::LiquidSolver* liquid = simulation_.liquid_of(fluid);
            description.add(fluid, liquid != nullptr ? &liquid->def() : nullptr, slots);
        }
    }
    for (const fluid::Copy& copy : simulation_.objects().copies.all()) {
        const fluid::Fluid* original = simulation_.objects().fluids.find(copy.gas);
        if (original != nullptr && original->born_at != NOBODY) description.add(copy, *original);
    }
    for (const Volume& volume : volumes_.all()) {
        if (!is_drawn(volume)) continue;
        slots = {slots.end, slots.end + volume.voxels.tile_count()};
        description.add(volume, slots);
    }
}

void Renderer::forget_uploads() {
    atlas_is_new_ = true;
    lit_ = has_history_ = false;
    for (Volume& volume : volumes_.all()) volume.voxels.forget_upload();
    marcher_.forget_uploads();
    if (occluders_) occluders_->forget_uploads();
}

void Renderer::upload(const gpu::Commands& commands) {
    if (std::exchange(atlas_is_new_, false)) {
        for (const gpu::Image* image : {&atlas_->fields, &atlas_->light, &atlas_->raw_light, &atlas_->shadow,
                                        &no_input_, &no_reactive_, &no_gas_depth_})
            commands.adopt(*image);
        upload_black_body(commands, scene_);
        commands.fill(atlas_->histories, 0);
    }
    atlas_->clear(commands, kernels_.light_side);
    if (shadow_) upload_shadow_map(commands);
    if (occluders_) occluders_->upload(commands);
    lit_scene_->upload(commands, scene_, medium_of_region_, kernels_.carries);
    for (Volume& volume : volumes_.all()) volume.voxels.upload(commands);
}

void Renderer::upload_shadow_map(const gpu::Commands& commands) {
    // Lamps are numbered as describe() adds them. A light that is off, or gone, is none of them.
    shadow_->map.lamp = NOBODY;
    uint32_t lamp = 0;
    for (const Light& light : lights_.all()) {
        if (!light.has_lamp()) continue;
        if (&light == lights_.find(shadow_->light)) shadow_->map.lamp = lamp;
        ++lamp;
    }
    commands.upload_items(shadow_buffer_, std::span(&shadow_->map, 1));
}

void Renderer::bind_traced(const gpu::Commands& commands) const {
    commands.bind({buffer(SLOT_SCENE, scene_), buffer(SLOT_TILE_TABLE, atlas_->table),
                   sampled(SAMPLED_FIELDS, atlas_->fields), sampled(SAMPLED_LIGHT, atlas_->light),
                   sampled(SAMPLED_SHADOW, atlas_->shadow)});
}

void Renderer::gather(const gpu::Commands& commands) const {
    commands.bind({buffer(0, atlas_->cells), buffer(1, atlas_->glowing), buffer(2, medium_of_region_)});
    GatherArgs args{.keeps_empty = def_.skip_empty != 0 ? 0U : 1U};
    for (const fluid::Solver& solver : simulation_.solvers()) {
        if (solver.has_stepped()) {
            simulation_.bind(commands, solver);
            commands.push(args, PASS_ARGS_OFFSET);
            commands.bind({sampled(0, solver.scalars()), sampled(2, solver.velocity())});
            if (simulation_.has_dye(solver)) {
                commands.bind({sampled(1, solver.dye()->field()), storage(0, atlas_->light)});
                solver.grid().for_each_brick(commands, gas_kernel(solver, spirv::paint_gas, kernels_.carries),
                                             tiles_per_brick(solver));
            }
            commands.bind({storage(0, atlas_->fields)});
            solver.grid().for_each_brick(commands, gas_kernel(solver, spirv::gather_gas, kernels_.carries),
                                         tiles_per_brick(solver));
        }
        args.first_slot += tiles_of(solver);
    }
    args.medium =
        lit_scene_->settings.medium_count - static_cast<uint>(std::ranges::count_if(volumes_.all(), is_drawn));
    for (const Volume& volume : volumes_.all()) {
        if (!is_drawn(volume)) continue;
        for (const Voxels::Batch& batch : volume.voxels.batches()) {
            commands.push(args);
            if (volume.is_dyed()) {
                commands.bind({buffer(2, batch.colours), storage(0, atlas_->light)});
                commands.dispatch(kernels_.paint_volume, {batch.tile_count, 1, 1});
            }
            commands.bind({buffer(2, batch.on_device), storage(0, atlas_->fields)});
            commands.dispatch(kernels_.gather_volume, {batch.tile_count, 1, 1});
            args.first_slot += batch.tile_count;
        }
        ++args.medium;
    }
}

void Renderer::find_fire_lights(const gpu::Commands& commands, gpu::Then then) const {
    commands.bind({buffer(SLOT_FOUND_LIGHTS, found_lights_), buffer(1, atlas_->glowing),
                   buffer(SLOT_TILE_SURVEYS, atlas_->surveys)});
    commands.dispatch(kernels_.find_fire_lights, {lit_scene_->settings.medium_count, 1, 1}, then);
}

void Renderer::place_fire_lights(const gpu::Commands& commands) const {
    commands.dispatch(kernels_.place_fire_lights, {lit_scene_->settings.medium_count, 1, 1});
}

void Renderer::light_tiles(const gpu::Commands& commands) const {
    constexpr uint64_t by_tile = offsetof(TileListHeader, groups), by_block = offsetof(TileListHeader, light_groups);
    commands.pass("glow");
    commands.bind(
        {buffer(1, atlas_->glows), buffer(SLOT_TILE_HISTORIES, atlas_->histories), storage(0, atlas_->shadow)});
    commands.push(TurnArgs{lightings_, def_.quality == BRASA_QUALITY_EXACT ? 0 : reuse_.turns});
    commands.dispatch_indirect(kernels_.spread_glow, atlas_->list, by_tile);

    if ((lit_scene_->has_fire_lights() || lit_scene_->has_copies()) && !reuse_.fire_lights) {
        commands.pass("fire_lights");
        find_fire_lights(commands, gpu::Then::wait);
        place_fire_lights(commands);
    }

    commands.pass("soft_light");
    commands.bind({buffer(1, atlas_->glows), storage(0, atlas_->raw_light)});
    commands.dispatch_indirect(kernels_.light_softly, atlas_->list, by_tile);
    commands.pass("shadows");
    if (shadow_)
        commands.bind(
            {buffer(2, shadow_buffer_), {SLOT_SAMPLED, shadow_->image, gpu::Sampler::nearest, shadow_->layout}});
    if (occluders_) occluders_->bind(commands);
    commands.dispatch_indirect(kernels_.light_directly, atlas_->list, by_block);

    commands.pass("blur_light");
    commands.bind({sampled(0, atlas_->raw_light), storage(0, atlas_->light)});
    commands.push(def_.shadow_blur != 0 ? blurred_weight : unblurred_weight);
    commands.dispatch_indirect(kernels_.blur_light, atlas_->list, by_block);
}

void Renderer::hide_sleepers(const View& view) const {
    if (simulation_.schedule().viewers().empty() || scene_now_->has_copies()) return;
    const world::Viewer viewer = viewer_of(view.args);
    for (const fluid::Fluid& gas : simulation_.objects().fluids.all()) {
        if (gas.turn.sleeps && viewer.distance_outside(gas.turn.ball) > gas.turn.ball.w)
            scene_now_->hide(gas, *lit_scene_);
    }
}

Renderer::Reuse Renderer::reuse_for(const Description& now, bool may_lag, bool occluders_moved) const {
    if (!now.closely_follows(*lit_scene_)) return {};
    // The edge of a shadow that moves would lag in steps from tile to tile, and a host's map may hold such edges.
    const bool takes_turns = !occluders_moved && !shadow_ && now.has_like_lights(*lit_scene_);
    // A copy's bounds come with its lights, and it needs them to cast shadows.
    return {.fire_lights = may_lag && lit_scene_->has_fire_lights() && !now.has_copies(),
            .turns = takes_turns ? turns_by_quality.at(static_cast<size_t>(def_.quality)) : 1};
}

void Renderer::light(const gpu::Commands& commands, const Lens& lens, const View* view) {
    require();
    describe(*scene_now_, lens, view != nullptr && view->is_unlit);
    // A host that never begins a frame stays in frame 0, and its eye must still be followed.
    const uint64_t frame = device_.memory().frame();
    const bool is_same_frame = std::exchange(lit_in_frame_, frame) == frame && frame != 0;
    if (is_same_frame && view != nullptr && view->shares_light) scene_now_->settings.eye = lit_scene_->settings.eye;
    const bool occluders_moved = occluders_ && occluders_->follow(simulation_.objects(), def_.shadows != 0);
    if (occluders_moved) lit_ = false;
    const bool has_history =
        has_history_ && def_.quality != BRASA_QUALITY_EXACT && scene_now_->has_same_media(*lit_scene_);
    const auto is_lit = [&] {
        return lit_ && lit_revision_ == simulation_.revision() && scene_now_->is_same_as(*lit_scene_);
    };
    // Light with the sleepers in it serves a view that could do without them.
    if (has_history && view != nullptr && !is_lit()) hide_sleepers(*view);
    // A scene that has come to rest is lit once more, with nothing reused.
    const bool is_at_rest = is_lit();
    if (is_at_rest && (!reuse_.any() || is_same_frame)) return;
    reuse_ = has_history && !is_at_rest ? reuse_for(*scene_now_, view != nullptr, occluders_moved) : Reuse{};
    owes_fire_lights_ = reuse_.fire_lights;
    ++lightings_;
    lit_lens_ = lens;
    std::swap(lit_scene_, scene_now_);
    lit_revision_ = simulation_.revision();
    lit_ = has_history_ = true;

    commands.pass("gather");
    commands.full_barrier();
    upload(commands);
    commands.full_barrier();
    if (lit_scene_->settings.medium_count == 0) return;
    bind_traced(commands);
    commands.bind({buffer(SLOT_TILE_LIST, atlas_->list), buffer(SLOT_TILE_SURVEYS, atlas_->surveys)});
    gather(commands);
    commands.full_barrier();
    light_tiles(commands);
    commands.full_barrier();
}

void Renderer::draw(const gpu::Commands& commands, const View& view, const brasa_draw_target& target) {
    require();
    MarchArgs args = view.args;
    args.has_haze = static_cast<uint>(def_.haze);
    light(commands, view);
    if (target.motion != 0) simulation_.update_maps(commands);

    commands.full_barrier();
    marcher_.prepare(commands, args, def_.quality, strain_, target.half_colour != 0);
    const bool with_depth = fog_ || target.gas_depth != 0;
    if (with_depth) {
        commands.upload_items(fog_buffer_, std::array{fog_.value_or(Fog{})});
        commands.full_barrier();
        commands.bind({buffer(0, fog_buffer_)});
    }
    bind_traced(commands);
    const auto optional = [&](uint32_t index, brasa_resource image) {
        return sampled(index, image != 0 ? image : no_input_.handle(), gpu::Sampler::nearest);
    };
    gpu::Binding depth = optional(0, target.depth);
    if (args.depth != DEPTH_NONE) depth.layout = target.depth_layout;
    commands.bind({depth, optional(1, args.behind == BEHIND_IMAGE ? target.background : 0),
                   storage(1, args.has_reactive != 0 ? target.reactive : no_reactive_.handle())});
    // It is one long workgroup for each fire, which leaves room for the march beside it.
    if (owes_fire_lights_) find_fire_lights(commands, gpu::Then::go_on);
    marcher_.march(commands, with_depth ? kernels_.march_with_depth : kernels_.march, args, target,
                   target.gas_depth != 0 ? target.gas_depth : no_gas_depth_.handle());
    if (std::exchange(owes_fire_lights_, false)) place_fire_lights(commands);
    if (args.behind == BEHIND_IMAGE) {
        commands.pass("background");
        commands.dispatch(kernels_.add_background, blocks_over(args));
    }
    if (target.motion != 0) motion_->draw(commands, view, target, groups_over(args));
    commands.full_barrier();
}

void Renderer::fill_light_grid(const gpu::Commands& commands, const brasa_light_grid& grid) {
    require();
    const LightVolumeArgs args{
        .low = glm::make_vec3(grid.low), .high = glm::make_vec3(grid.high), .size = glm::make_vec3(grid.size)};
    const glm::uvec3 size = glm::make_vec3(grid.size);
    const uint32_t longest = device_.backend().max_image_3d;
    if (grid.image == 0) fail(BRASA_ERROR_ARGUMENT, "the light volume's image view is null");
    if (std::min({size.x, size.y, size.z}) == 0 || std::max({size.x, size.y, size.z}) > longest)
        fail(BRASA_ERROR_ARGUMENT, "each side of a light volume needs 1 to {} texels", longest);
    if (!std::isfinite(glm::distance(args.low, args.high)))
        fail(BRASA_ERROR_ARGUMENT, "the light volume's corners must be finite");
    if (!lit_lens_) fail(BRASA_ERROR_ARGUMENT, "a light volume needs brasa_cmd_light() or a draw before it");
    // A step may have replaced the atlas since.
    if (atlas_is_new_) light(commands, *lit_lens_);
    commands.pass("light_volume");
    commands.full_barrier();
    bind_traced(commands);
    commands.bind({storage(0, grid.image)});
    commands.push(args);
    commands.dispatch(kernels_.fill_light_volume, (size + 3U) / 4U);
    commands.full_barrier();
}

brasa_lit_scene Renderer::lit_scene() const {
    require();
    return {.liquid_count = count_liquids(),
            .scene = scene_.handle(),
            .tiles = atlas_->table.handle(),
            .fields = atlas_->fields.handle(),
            .light = atlas_->light.handle(),
            .shadow = atlas_->shadow.handle()};
}

}  // namespace brasa::render
