#include "streaks/streak_renderer.hpp"

#include "library_kernels.hpp"
#include "streaks/streak_data.h"

namespace brasa::streaks {
namespace {

static_assert(sizeof(StreakLook) <= sizeof(ParticleStep) && std::size(StreakLook{}.ramp) == BRASA_MAX_RAMP_STOPS);

// A larger picture is drawn in bands of rows, and each band visits every particle.
constexpr uint32_t band_pixels = 1920 * 1080;

StreakLook look_of(const particles::System& system, const fluid::Fluid* gas, const Fog& fog) {
    const brasa_particles_def& def = system.def();
    const Placement space = gas != nullptr && gas->own_space ? gas->own_space->now : Placement{};
    const brasa_ramp& ramp = def.flame_ramp.count == 0 && gas != nullptr ? gas->def.flame_ramp : def.flame_ramp;
    StreakLook look{.fog = fog,
                    .colour = glm::make_vec3(def.colour),
                    .brightness = def.brightness,
                    .scale = static_cast<float>(space.scale),
                    .opacity = def.opacity,
                    .seconds = def.streak,
                    .ramp_count = static_cast<uint>(ramp.count),
                    .slot_count = system.slot_count()};
    render::store_rows(space.matrix() * Placement{.position = system.shift()}.matrix(), look.to_world);
    for (int i = 0; i < ramp.count; ++i) look.ramp[i] = {glm::make_vec3(ramp.stops[i].colour), ramp.stops[i].place};
    return look;
}

}  // namespace

StreakRenderer::Workspace::Workspace(gpu::Device& device)
    : sums(device, sizeof(uvec4) * band_pixels),
      no_image(device, {1, 1, 0}, BRASA_FORMAT_R32F),
      splat(device.kernel(spirv::splat_streaks)),
      resolve(device.kernel(spirv::resolve_streaks)) {}

void StreakRenderer::provide() {
    if (systems_.all().all().empty()) {
        work_.reset();
    } else if (!work_ && (device_.def().flags & BRASA_CONTEXT_NO_RENDERER) == 0) {
        work_ = std::make_unique<Workspace>(device_);
    }
}

void StreakRenderer::forget_uploads() {
    if (work_) work_->is_ready = false;
}

bool StreakRenderer::shows(const particles::System& system) const {
    return systems_.slot_count(system) > 0 && system.def().opacity > 0;
}

void StreakRenderer::upload(const gpu::Commands& commands) {
    commands.full_barrier();
    if (!std::exchange(work_->is_ready, true)) {
        commands.fill(work_->sums, 0);
        commands.adopt(work_->no_image);
    }
    for (const particles::System& system : systems_.all().all()) {
        if (!shows(system)) continue;
        commands.upload_items(system.parameters(),
                              std::array{look_of(system, systems_.gas_of(system), renderer_.fog().value_or(Fog{}))});
    }
    commands.full_barrier();
}

void StreakRenderer::splat(const gpu::Commands& commands) const {
    for (const particles::System& system : systems_.all().all()) {
        if (!shows(system)) continue;
        commands.bind(
            {gpu::buffer(SLOT_SPARKS, system.ring().buffer()), gpu::buffer(SLOT_PARTICLE_STEP, system.parameters())});
        const uint32_t groups = gpu::groups_for(system.slot_count(), STREAK_GROUP);
        commands.dispatch(work_->splat,
                          {std::min<uint32_t>(groups, STREAK_ROW), gpu::groups_for(groups, STREAK_ROW), 1});
    }
}

void StreakRenderer::draw(const gpu::Commands& commands, const render::View& view, const brasa_draw_target& target) {
    if (std::ranges::none_of(systems_.all().all(), [&](const particles::System& system) { return shows(system); }))
        return;
    commands.pass("streaks");
    upload(commands);
    const brasa_lit_scene lit = renderer_.lit_scene();
    const brasa_resource none = work_->no_image.handle();
    gpu::Binding depth = gpu::sampled(0, target.depth != 0 ? target.depth : none, gpu::Sampler::nearest);
    if (target.depth != 0) depth.layout = target.depth_layout;
    commands.bind({{SLOT_SCENE, lit.scene},
                   {SLOT_TILE_TABLE, lit.tiles},
                   gpu::sampled(SAMPLED_FIELDS, lit.fields),
                   gpu::sampled(SAMPLED_LIGHT, lit.light),
                   gpu::sampled(SAMPLED_SHADOW, lit.shadow),
                   depth,
                   gpu::buffer(SLOT_STREAK_SUMS, work_->sums),
                   gpu::storage(0, target.colour),
                   gpu::storage(1, target.reactive != 0 ? target.reactive : none)});
    MarchArgs band = view.args;
    for (; band.first_row < view.args.end_row; band.first_row = band.end_row) {
        band.end_row = std::min(band.first_row + band_pixels / target.width, view.args.end_row);
        commands.push(band);
        splat(commands);
        commands.dispatch(work_->resolve,
                          {gpu::groups_for(target.width, 8), gpu::groups_for(band.end_row - band.first_row, 8), 1});
    }
    commands.full_barrier();
}

}  // namespace brasa::streaks
