#include "fluid/sources.hpp"

#include <cstring>

#include "fluid/timing.hpp"
#include "library_kernels.hpp"

namespace brasa::fluid {
namespace {

static_assert(FORCE_WIND == BRASA_FORCE_WIND && FORCE_TURBULENCE == BRASA_FORCE_TURBULENCE &&
              FORCE_RADIAL == BRASA_FORCE_RADIAL && FORCE_VORTEX == BRASA_FORCE_VORTEX &&
              FORCE_DRAG == BRASA_FORCE_DRAG);

constexpr size_t most_mesh_shapes = BRASA_MAX_EMITTERS + BRASA_MAX_COLLIDERS;
constexpr uint64_t run_bytes = 2 * sizeof(vec4) + sizeof(float) * 18 * TRIANGLE_RUN;

// A dose that pulls the gas all the way.
constexpr float full_dose = 1e4F;

// Gas rises through a still emitter at about this speed, in m/s.
constexpr float usual_passing_speed = 1.5F;

template <typename Def>
uint32_t salt_of(const Objects& objects, const Placed<Def>& placed) {
    return static_cast<uint32_t>(objects.world.seed) * 7919U + 1031U * kind_of<Def> + placed.noise_key;
}

/// In a warm-up, the noise of one that grows no older scrolls up to where it now is.
template <typename Def>
vec3 drift_of(const Objects& objects, const Placed<Def>& placed, const Substep& substep) {
    const double age = placed.age + substep.elapsed() - (is_none(placed.def.target) ? substep.early : 0);
    return noise_drift(age * placed.def.noise_speed, salt_of(objects, placed));
}

bool is_special(const brasa_emitter_def& def) {
    return def.shape == BRASA_SHAPE_MESH || def.shape == BRASA_SHAPE_SHADER;
}

}  // namespace

void age_sources(Objects& objects, const Substep& step) {
    const auto age = [&](auto& placed) {
        const Fluid* target = objects.fluids.find(placed.def.target);
        if (!keeps_time(objects, placed.def, step) && (target == nullptr || !step.passes_over(*target))) return;
        placed.has_fired = placed.has_fired || time_on(objects, placed, step) > 0;
        placed.age += step.dt;
    };
    for (auto& placed : objects.emitters.all()) age(placed);
    for (auto& placed : objects.forces.all()) age(placed);
}

Sources::Sources(gpu::Device& device)
    : device_(device),
      emitter_buffer_(device, gpu::scratch("emitters"), sizeof(Emitter) * BRASA_MAX_EMITTERS),
      force_buffer_(device, gpu::scratch("forces"), sizeof(Force) * BRASA_MAX_FORCES),
      collider_buffer_(device, gpu::persistent("colliders"), sizeof(Shape) * BRASA_MAX_COLLIDERS),
      mesh_shape_buffer_(device, gpu::scratch("mesh shapes"), sizeof(Shape) * most_mesh_shapes),
      triangles_(device, gpu::scratch("placed triangles"), run_bytes) {
    emitters_.reserve(BRASA_MAX_EMITTERS);
    specials_.reserve(BRASA_MAX_EMITTERS);
    forces_.reserve(BRASA_MAX_FORCES);
    colliders_.reserve(BRASA_MAX_COLLIDERS);
    collider_handles_.reserve(BRASA_MAX_COLLIDERS);
    old_colliders_.reserve(BRASA_MAX_COLLIDERS);
    mesh_shapes_.reserve(most_mesh_shapes);
    placements_.reserve(most_mesh_shapes);
    carried_.reserve(MAX_REGIONS);
}

gpu::Buffer Sources::prepare(uint64_t runs) {
    if (runs > 0) place_mesh_ = device_.kernel(spirv::place_mesh);
    if (runs * run_bytes <= triangles_.size()) return {};
    const uint64_t most = device_.backend().max_buffer_bytes / run_bytes;
    if (runs > most) {
        fail(BRASA_ERROR_LIMIT, "the meshes in use have {} triangles, and {} holds {}", runs * TRIANGLE_RUN,
             device_.name(), most * TRIANGLE_RUN);
    }
    return {device_, gpu::scratch("placed triangles"),
            run_bytes * std::min(most, std::max(runs, 2 * triangles_.size() / run_bytes))};
}

void Sources::commit(gpu::Buffer& triangles) noexcept {
    if (triangles) triangles_ = std::move(triangles);
}

template <typename Def, typename Add>
void Sources::for_each_shape(const Objects& objects, const Placed<Def>& placed, const Substep& substep, float margin,
                             const auto& list, const Add& add) {
    const auto add_shape = [&](const Shape& shape) {
        if (list.size() == list.capacity()) {
            fail(BRASA_ERROR_LIMIT,
                 "a step holds {} objects of a kind, and each counts again for each moving liquid near it",
                 list.size());
        }
        add(with_mesh(shape, objects, placed, substep));
    };
    add_shape(sweep_of(objects, placed, substep, margin));
    if (!is_none(placed.def.target)) return;
    for (const Fluid* liquid : carried_) {
        const Shape shape = sweep_of(objects, placed, substep, margin, liquid);
        const vec3 half = 0.5F * glm::make_vec3(liquid->def.size) + 2 * liquid->voxel_size();
        if (grid::overlap({liquid->first_position - half, liquid->first_position + half}, {shape.low, shape.high}))
            add_shape(shape);
    }
}

template <typename Def>
Shape Sources::with_mesh(Shape shape, const Objects& objects, const Placed<Def>& placed, const Substep& substep) {
    const grid::Mesh* mesh = mesh_of(objects, placed.def);
    if (mesh == nullptr) return shape;

    shape.first_run = runs_;
    shape.run_count = mesh->run_count();
    if constexpr (requires { placed.def.mesh; }) {
        shape.mesh_slot = placed.def.mesh.slot;
        shape.mesh_generation = placed.def.mesh.generation;
    }
    runs_ += shape.run_count;
    const auto [before, after] = poses_in(placed, substep);
    const bool deforms = mesh->travel() > 0;
    placements_.push_back({mesh,
                           {.shape = static_cast<uint>(mesh_shapes_.size()),
                            .vertex_count = mesh->vertex_count(),
                            .triangle_count = mesh->triangle_count(),
                            .scale = after.scale,
                            .old_scale = before.scale,
                            .blend = deforms ? substep.to : 1,
                            .old_blend = deforms ? substep.from : 1}});
    mesh_shapes_.push_back(shape);
    return shape;
}

void Sources::add_emitter(const Objects& objects, const Placed<brasa_emitter_def>& placed, const Substep& substep,
                          const Shape& shape) {
    const brasa_emitter_def& def = placed.def;
    const float on = time_on(objects, placed, substep);

    // One that fires once fills its shape in its first substep, and expands through all those of the step.
    const bool once = def.once != 0;
    const bool fills = once && time_on_between(placed, 0, substep.elapsed()) <= step_slack * substep.dt;
    const float expanding =
        once ? once_seconds * on / static_cast<float>(time_on_between(placed, 0, substep.step_seconds())) : on;
    const float once_dose = fills ? full_dose : 0;
    const float ambient = objects.world.ambient_temperature;
    emitters_.push_back(
        {.shape = shape,
         .amounts = def.drain != 0 ? vec3(0) : vec3((def.temperature - ambient) / 1000, def.fuel, def.smoke),
         .dose = once ? once_dose : def.rate * on,
         .velocity = grid::to_quat(shape.rotation) * glm::make_vec3(def.velocity),
         .outward_speed = def.outward_speed,
         .noise_drift = drift_of(objects, placed, substep),
         .noise = def.noise,
         .noise_frequency = 1 / def.noise_size,
         .softness = def.softness,
         .inherit_velocity = def.inherit_velocity,
         .expansion = def.expansion * expanding / substep.dt,
         .liquid_marks = def.drain != 0 ? vec3(1, 0, 0) : vec3(0, !once, fills),
         .passing_speed = std::max(jet_speed_of(def), usual_passing_speed),
         .dye = def.own_smoke_colour != 0 ? vec4(glm::make_vec3(def.smoke_colour), 1) : vec4(0),
         .gusts = def.gusts});
    if (!is_special(def)) return;

    SpecialEmitter& special = specials_.emplace_back();
    special.index = static_cast<uint32_t>(emitters_.size() - 1);
    special.stream = salt_of(objects, placed) & 0xffffU;
    if (def.shape != BRASA_SHAPE_SHADER) return;
    special.shader = objects.shaders.at(def.shader).kernel();
    special.args = {.position = shape.position,
                    .time = static_cast<float>(placed.age + substep.elapsed() + substep.dt - def.start),
                    .rotation = shape.rotation,
                    .half_size = shape.half_size,
                    .dt = on,
                    .ambient_temperature = ambient,
                    .parameters = std::to_array(def.parameters)};
}

void Sources::add_force(const Objects& objects, const Placed<brasa_force_def>& placed, const Substep& substep,
                        const Shape& shape) {
    const brasa_force_def& def = placed.def;
    const float on = time_on(objects, placed, substep);
    const glm::quat rotation = grid::to_quat(shape.rotation);
    forces_.push_back({.shape = shape,
                       .velocity = def.type == BRASA_FORCE_WIND ? rotation * glm::make_vec3(def.velocity) : vec3(0),
                       .impulse = def.strength * on,
                       .noise_drift = drift_of(objects, placed, substep),
                       .noise_frequency = 1 / def.noise_size,
                       .falloff = def.falloff,
                       .type = static_cast<uint>(def.type)});
}

void Sources::gather_colliders(const Objects& objects, const Substep& substep) {
    colliders_.swap(old_colliders_);
    colliders_.clear();
    collider_handles_.clear();
    for (const brasa_collider handle : objects.colliders.handles()) {
        const auto& placed = objects.colliders.at(handle);
        if (!is_active(objects, placed.def)) continue;
        for_each_shape(objects, placed, substep, 0, colliders_, [&](const Shape& shape) {
            colliders_.push_back(shape);
            collider_handles_.push_back(handle);
        });
    }
    const bool any_moves = std::ranges::any_of(colliders_, [](const Shape& shape) { return shape.travel > 0; });
    const bool changed = any_moves || !std::ranges::equal(std::as_bytes(std::span(colliders_)),
                                                          std::as_bytes(std::span(old_colliders_)));
    if (changed) ++collider_revision_;
}

void Sources::gather(const Objects& objects, const Substep& substep) {
    emitters_.clear();
    specials_.clear();
    forces_.clear();
    mesh_shapes_.clear();
    placements_.clear();
    runs_ = 0;
    carried_.clear();
    for (const Fluid& fluid : objects.fluids.all()) {
        if (is_carried_in_world(fluid)) carried_.push_back(&fluid);
    }
    gather_colliders(objects, substep);
    for (const bool special : {false, true}) {
        for (const auto& placed : objects.emitters.all()) {
            if (is_special(placed.def) != special || time_on(objects, placed, substep) == 0) continue;
            for_each_shape(objects, placed, substep, placed.def.softness / 2, emitters_,
                           [&](const Shape& shape) { add_emitter(objects, placed, substep, shape); });
        }
    }
    for (const auto& placed : objects.forces.all()) {
        if (time_on(objects, placed, substep) == 0) continue;
        for_each_shape(objects, placed, substep, placed.def.falloff, forces_,
                       [&](const Shape& shape) { add_force(objects, placed, substep, shape); });
    }
}

void Sources::upload(const gpu::Commands& commands) {
    commands.upload_items(emitter_buffer_, emitters_);
    commands.upload_items(force_buffer_, forces_);
    commands.upload_items(mesh_shape_buffer_, mesh_shapes_);
    if (std::exchange(revision_sent_, collider_revision_) != collider_revision_) {
        commands.upload_items(collider_buffer_, colliders_);
    }
}

void Sources::place(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(SLOT_EMITTERS, emitter_buffer_), gpu::buffer(SLOT_FORCES, force_buffer_)});
    if (!placements_.empty()) commands.pass("place_meshes");
    for (const MeshPlacement& placement : placements_) {
        commands.bind(
            {gpu::buffer(0, mesh_shape_buffer_), gpu::buffer(1, triangles_), gpu::buffer(2, placement.mesh->buffer())});
        commands.push(placement.args);
        commands.dispatch(place_mesh_, {placement.mesh->run_count(), 1, 1});
    }
}

std::array<uint32_t, 2> Sources::range_of(brasa_collider collider) const {
    const auto is_it = [&](brasa_collider one) { return same(one, collider); };
    const auto first = std::ranges::find_if(collider_handles_, is_it);
    const auto end = std::find_if_not(first, collider_handles_.end(), is_it);
    return {static_cast<uint32_t>(first - collider_handles_.begin()),
            static_cast<uint32_t>(end - collider_handles_.begin())};
}

SourceArgs Sources::args() const {
    return {static_cast<uint>(emitters_.size() - specials_.size()), static_cast<uint>(specials_.size()),
            static_cast<uint>(forces_.size()), 0, 0};
}

}  // namespace brasa::fluid
