// The calls that make, change and destroy objects.
#include "api/context.hpp"
#include "gas/gas_step.hpp"
#include "world/sizing.hpp"

namespace fluid = brasa::fluid;
namespace grid = brasa::grid;
using brasa::check_fixed_params;
using brasa::fail;
using brasa::import_def;
using brasa::is_none;
using brasa::required;
using brasa::same;
using brasa::SlotMap;
using brasa::api::provide_or;
using brasa::api::with_context;

namespace {

template <typename Def>
void check_shape_handles(const fluid::Objects& objects, const Def& def) {
    if constexpr (requires { def.mesh; }) {
        if (def.shape == BRASA_SHAPE_MESH) static_cast<void>(objects.meshes.at(def.mesh));
    }
    if constexpr (requires { def.shader; }) {
        if (def.shape == BRASA_SHAPE_SHADER) static_cast<void>(objects.shaders.at(def.shader));
    }
}

/// An object may outlive its target, and then acts on nothing; but it cannot be given a dead one.
template <typename Handle, typename Object>
void check_link(const brasa::SlotMap<Handle, Object>& objects, Handle link, Handle before = {}) {
    if (!is_none(link) && !same(link, before)) static_cast<void>(objects.at(link));
}

template <typename Def>
bool has_same_needs(const Def& a, const Def& b) {
    if constexpr (requires { a.mesh; }) {
        if (!same(a.mesh, b.mesh)) return false;
    }
    if constexpr (requires { a.own_smoke_colour; }) {
        if (a.own_smoke_colour != b.own_smoke_colour) return false;
    }
    if constexpr (std::is_same_v<Def, brasa_collider_def>) {
        if ((a.fuel > 0) != (b.fuel > 0)) return false;
    }
    if constexpr (requires { a.casts_shadow; }) {
        if (a.casts_shadow != b.casts_shadow) return false;
    }
    return a.shape == b.shape && same(a.target, b.target);
}

template <typename Handle, typename Def>
using PlacedMap = SlotMap<Handle, fluid::Placed<Def>> fluid::Objects::*;

template <typename Handle, typename Def>
brasa_result create_placed(brasa_context* context, PlacedMap<Handle, Def> map, const Def* def, Handle* handle) {
    return with_context(context, [&](brasa_context& self) {
        Handle& result = required(handle, "the place for the handle");
        const Def ours = import_def(def);
        fluid::Objects& objects = self.objects();
        check_shape_handles(objects, ours);
        check_link(objects.fluids, ours.target);
        const Handle made = (objects.*map).insert(fluid::Placed<Def>(ours));
        provide_or(self, [&] { (objects.*map).erase(made); });
        result = made;
    });
}

template <typename Handle, typename Def>
brasa_result set_placed(brasa_context* context, PlacedMap<Handle, Def> map, Handle handle, const Def* def) {
    return with_context(context, [&](brasa_context& self) {
        fluid::Objects& objects = self.objects();
        Def& current = (objects.*map).at(handle).def;
        const Def ours = import_def(def);
        check_shape_handles(objects, ours);
        check_link(objects.fluids, ours.target, current.target);
        const Def before = std::exchange(current, ours);
        if (!has_same_needs(before, ours)) provide_or(self, [&] { current = before; });
        // Another shape is no growth.
        if (ours.shape != before.shape) (objects.*map).at(handle).before.extent = grid::pose_of(ours).extent;
    });
}

template <typename Handle, typename Def>
brasa_result teleport_placed(brasa_context* context, PlacedMap<Handle, Def> map, Handle handle) {
    return with_context(
        context, [&](brasa_context& self) { fluid::teleport(self.objects(), (self.objects().*map).at(handle)); });
}

template <typename Handle, typename Def>
brasa_result destroy_placed(brasa_context* context, PlacedMap<Handle, Def> map, Handle handle) {
    return with_context(context, [&](brasa_context& self) { (self.objects().*map).erase(handle); });
}

brasa_gas create_gas(brasa_context& context, const brasa_gas_def& def, double pool_share) {
    const brasa_gas made = context.simulation.create_gas(def, pool_share);
    provide_or(context, [&] { context.simulation.destroy_gas(made); });
    return made;
}

/// The pool leaves half of the budget for the renderer and for later gases. The renderer's needs depend on all that
/// exists, so if they still do not fit, smaller pools are tried.
brasa_gas create_gas_with_fitted_pool(brasa_context& context, const brasa_gas_def& def) {
    constexpr int attempts = 10;
    constexpr double shrinkage = 0.7;
    for (int attempt = 0;; ++attempt) {
        try {
            const brasa_gas made = create_gas(context, def, 0.5 * std::pow(shrinkage, attempt));
            const fluid::Objects& objects = context.objects();
            brasa::world::warn_if_capped(context.device, objects.fluids.at(made).solver->grid().shape(),
                                         objects.world.brick_budget);
            return made;
        } catch (const brasa::Error& error) {
            if (error.code() != BRASA_ERROR_LIMIT || attempt + 1 == attempts) throw;
        }
    }
}

std::span<const float> position_span(const float* positions, uint32_t vertex_count) {
    return {&required(positions, "positions"), size_t{3} * vertex_count};
}

}  // namespace

brasa_result brasa_set_world(brasa_context* context, const brasa_world_def* def) {
    return with_context(context, [&](brasa_context& self) { self.objects().world = import_def(def); });
}

brasa_result brasa_create_gas(brasa_context* context, const brasa_gas_def* def, brasa_gas* gas) {
    return with_context(context, [&](brasa_context& self) {
        brasa_gas& result = required(gas, "the place for the handle");
        const brasa_gas_def ours = import_def(def);
        result =
            self.simulation.needs_new_pool(ours) ? create_gas_with_fitted_pool(self, ours) : create_gas(self, ours, 1);
    });
}

brasa_result brasa_set_gas(brasa_context* context, brasa_gas gas, const brasa_gas_def* def) {
    return with_context(context, [&](brasa_context& self) {
        brasa_gas_def& current = self.objects().fluids.at(gas).def;
        const brasa_gas_def ours = import_def(def);
        if (self.objects().fluids.at(gas).is_liquid())
            fail(BRASA_ERROR_ARGUMENT, "the handle is a liquid's: use brasa_set_liquid()");
        check_fixed_params(BRASA_KIND_GAS, &current, &ours);
        const brasa_gas_def before = std::exchange(current, ours);
        const auto needs_of = [](const brasa_gas_def& of) {
            return std::tuple(of.pressure_cycles, of.advection, of.vorticity, of.step_rate > 0,
                              brasa::gas::is_rich(of));
        };
        if (needs_of(ours) != needs_of(before)) provide_or(self, [&] { current = before; });
    });
}

brasa_result brasa_destroy_gas(brasa_context* context, brasa_gas gas) {
    return with_context(context, [&](brasa_context& self) {
        self.simulation.destroy_gas(gas);
        // The gas is gone either way, and what the renderer has still serves.
        static_cast<void>(brasa::api::guarded([&] { self.renderer.provide(); }));
    });
}

brasa_result brasa_pause_gas(brasa_context* context, brasa_gas gas, int32_t paused) {
    return with_context(context, [&](brasa_context& self) { self.objects().fluids.at(gas).paused = paused != 0; });
}

brasa_result brasa_set_gas_speed(brasa_context* context, brasa_gas gas, float speed) {
    return with_context(context, [&](brasa_context& self) {
        brasa::api::check_speed(speed);
        self.objects().fluids.at(gas).speed = speed;
    });
}

brasa_result brasa_reset_gas(brasa_context* context, brasa_gas gas) {
    return with_context(context, [&](brasa_context& self) { self.simulation.reset_gas(gas); });
}

brasa_result brasa_create_emitter(brasa_context* context, const brasa_emitter_def* def, brasa_emitter* emitter) {
    return create_placed(context, &fluid::Objects::emitters, def, emitter);
}

brasa_result brasa_set_emitter(brasa_context* context, brasa_emitter emitter, const brasa_emitter_def* def) {
    return set_placed(context, &fluid::Objects::emitters, emitter, def);
}

brasa_result brasa_destroy_emitter(brasa_context* context, brasa_emitter emitter) {
    return destroy_placed(context, &fluid::Objects::emitters, emitter);
}

brasa_result brasa_create_collider(brasa_context* context, const brasa_collider_def* def, brasa_collider* collider) {
    return create_placed(context, &fluid::Objects::colliders, def, collider);
}

brasa_result brasa_set_collider(brasa_context* context, brasa_collider collider, const brasa_collider_def* def) {
    return set_placed(context, &fluid::Objects::colliders, collider, def);
}

brasa_result brasa_destroy_collider(brasa_context* context, brasa_collider collider) {
    return with_context(context, [&](brasa_context& self) {
        self.objects().colliders.erase(collider);
        self.simulation.fuel_beds().prune();
        // The collider is gone either way, and what the renderer has still serves.
        static_cast<void>(brasa::api::guarded([&] { self.renderer.provide(); }));
    });
}

brasa_result brasa_create_force(brasa_context* context, const brasa_force_def* def, brasa_force* force) {
    return create_placed(context, &fluid::Objects::forces, def, force);
}

brasa_result brasa_set_force(brasa_context* context, brasa_force force, const brasa_force_def* def) {
    return set_placed(context, &fluid::Objects::forces, force, def);
}

brasa_result brasa_destroy_force(brasa_context* context, brasa_force force) {
    return destroy_placed(context, &fluid::Objects::forces, force);
}

brasa_result brasa_teleport_emitter(brasa_context* context, brasa_emitter emitter) {
    return teleport_placed(context, &fluid::Objects::emitters, emitter);
}

brasa_result brasa_teleport_collider(brasa_context* context, brasa_collider collider) {
    return teleport_placed(context, &fluid::Objects::colliders, collider);
}

brasa_result brasa_teleport_force(brasa_context* context, brasa_force force) {
    return teleport_placed(context, &fluid::Objects::forces, force);
}

brasa_result brasa_create_probe(brasa_context* context, const brasa_probe_def* def, brasa_probe* probe) {
    return with_context(context, [&](brasa_context& self) {
        brasa_probe& result = required(probe, "the place for the handle");
        const brasa_probe_def ours = import_def(def);
        check_link(self.objects().fluids, ours.target);
        check_link(self.objects().colliders, ours.collider);
        result = self.probes.create(ours);
    });
}

brasa_result brasa_set_probe(brasa_context* context, brasa_probe probe, const brasa_probe_def* def) {
    return with_context(context, [&](brasa_context& self) {
        brasa_probe_def& current = self.probes.objects().at(probe).def;
        const brasa_probe_def ours = import_def(def);
        check_link(self.objects().fluids, ours.target, current.target);
        check_link(self.objects().colliders, ours.collider, current.collider);
        current = ours;
    });
}

brasa_result brasa_destroy_probe(brasa_context* context, brasa_probe probe) {
    return with_context(context, [&](brasa_context& self) { self.probes.objects().erase(probe); });
}

brasa_result brasa_create_mesh(brasa_context* context, const float* positions, uint32_t vertex_count,
                               const uint32_t* indices, uint32_t triangle_count, brasa_mesh* mesh) {
    return with_context(context, [&](brasa_context& self) {
        brasa_mesh& result = required(mesh, "the place for the handle");
        const std::span corners(&required(indices, "indices"), size_t{3} * triangle_count);
        result = self.objects().meshes.insert(grid::Mesh(self.device, position_span(positions, vertex_count), corners));
    });
}

brasa_result brasa_set_mesh_positions(brasa_context* context, brasa_mesh mesh, const float* positions,
                                      uint32_t vertex_count) {
    return with_context(context, [&](brasa_context& self) {
        self.objects().meshes.at(mesh).move_to(position_span(positions, vertex_count));
    });
}

brasa_result brasa_destroy_mesh(brasa_context* context, brasa_mesh mesh) {
    return with_context(context, [&](brasa_context& self) {
        fluid::Objects& objects = self.objects();
        const auto uses = [&](const auto& placed) {
            return placed.def.shape == BRASA_SHAPE_MESH && same(placed.def.mesh, mesh);
        };
        if (std::ranges::any_of(objects.emitters.all(), uses) || std::ranges::any_of(objects.colliders.all(), uses)) {
            fail(BRASA_ERROR_ARGUMENT, "an emitter or a collider still uses the mesh");
        }
        objects.meshes.erase(mesh);
    });
}

brasa_result brasa_create_shader(brasa_context* context, const uint32_t* spirv, size_t word_count,
                                 brasa_shader* shader) {
    return with_context(context, [&](brasa_context& self) {
        brasa_shader& result = required(shader, "the place for the handle");
        result =
            self.objects().shaders.insert(fluid::EmitterShader(self.device, {&required(spirv, "spirv"), word_count}));
    });
}

brasa_result brasa_destroy_shader(brasa_context* context, brasa_shader shader) {
    return with_context(context, [&](brasa_context& self) {
        const auto uses = [&](const auto& placed) {
            return placed.def.shape == BRASA_SHAPE_SHADER && same(placed.def.shader, shader);
        };
        if (std::ranges::any_of(self.objects().emitters.all(), uses))
            fail(BRASA_ERROR_ARGUMENT, "an emitter still uses the shader");
        self.objects().shaders.erase(shader);
    });
}
