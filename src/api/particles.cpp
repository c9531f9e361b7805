// The calls of brasa_particles.h.
#include "api/context.hpp"

using brasa::fail, brasa::import_def, brasa::is_none, brasa::required, brasa::same;
using brasa::api::with_context;
using brasa::particles::System;

namespace {

System& system_of(brasa_context& context, brasa_particles handle) {
    return context.simulation.particles().all().at(handle);
}

System& lone_system(brasa_context& context, brasa_particles handle) {
    System& system = system_of(context, handle);
    if (!is_none(system.def().target))
        fail(BRASA_ERROR_ARGUMENT, "the particles have a target, and keep that gas's time");
    return system;
}

/// A system may outlive its target, but cannot be given a dead one.
void check_target(brasa_context& context, const brasa_particles_def& def, brasa_gas before = {}) {
    if (is_none(def.target)) {
        if (def.from_fire != 0) fail(BRASA_ERROR_ARGUMENT, "from_fire needs a gas as the target");
        if (brasa::has_trails(def)) fail(BRASA_ERROR_ARGUMENT, "trail_smoke and trail_fuel need a gas as the target");
    } else if (!same(def.target, before) && context.objects().fluids.at(def.target).is_liquid()) {
        fail(BRASA_ERROR_ARGUMENT, "target is a liquid, and particles can ride only a gas");
    }
}

void destroy(brasa_context& context, brasa_particles handle) {
    context.simulation.particles().destroy(handle);
    if (context.simulation.particles().all().all().empty()) context.streaks.provide();
}

}  // namespace

brasa_result brasa_create_particles(brasa_context* context, const brasa_particles_def* def,
                                    brasa_particles* particles) {
    return with_context(context, [&](brasa_context& self) {
        brasa_particles& result = required(particles, "the place for the handle");
        const brasa_particles_def ours = import_def(def);
        check_target(self, ours);
        const brasa_particles made = self.simulation.particles().create(ours);
        try {
            self.simulation.particles().provide();
            self.streaks.provide();
        } catch (...) {
            destroy(self, made);
            throw;
        }
        result = made;
    });
}

brasa_result brasa_set_particles(brasa_context* context, brasa_particles particles, const brasa_particles_def* def) {
    return with_context(context, [&](brasa_context& self) {
        System& system = system_of(self, particles);
        const brasa_particles_def ours = import_def(def);
        check_target(self, ours, system.def().target);
        const brasa_particles_def before = std::exchange(system.def(), ours);
        try {
            if (!same(ours.target, before.target) || ours.from_fire != before.from_fire ||
                brasa::has_trails(ours) != brasa::has_trails(before))
                self.simulation.particles().provide();
            system.fit_ring();
        } catch (...) {
            system.def() = before;
            throw;
        }
    });
}

brasa_result brasa_destroy_particles(brasa_context* context, brasa_particles particles) {
    return with_context(context, [&](brasa_context& self) { destroy(self, particles); });
}

brasa_result brasa_teleport_particles(brasa_context* context, brasa_particles particles) {
    return with_context(context, [&](brasa_context& self) { system_of(self, particles).teleport(); });
}

brasa_result brasa_reset_particles(brasa_context* context, brasa_particles particles) {
    return with_context(context, [&](brasa_context& self) { system_of(self, particles).reset(); });
}

brasa_result brasa_set_particles_speed(brasa_context* context, brasa_particles particles, float speed) {
    return with_context(context, [&](brasa_context& self) {
        brasa::api::check_speed(speed);
        lone_system(self, particles).speed = speed;
    });
}

brasa_result brasa_cmd_warm_up_particles(brasa_context* context, brasa_commands commands, brasa_particles particles,
                                         float seconds) {
    return with_context(context, [&](brasa_context& self) {
        self.simulation.warm_up(brasa::api::recorder(self, commands), lone_system(self, particles), seconds);
    });
}

brasa_result brasa_get_particle_storage(brasa_context* context, brasa_particles particles,
                                        brasa_particle_storage* storage) {
    return with_context(context, [&](brasa_context& self) {
        const System& system = system_of(self, particles);
        const brasa::vec3 shift = system.shift();
        brasa::export_struct(brasa_particle_storage{.slot_count = self.simulation.particles().slot_count(system),
                                                    .particles = system.ring().buffer().handle(),
                                                    .born = system.born(),
                                                    .offset = {shift.x, shift.y, shift.z},
                                                    .capacity = system.ring().next_size()},
                             storage, "the storage", SIZE_THROUGH(brasa_particle_storage, capacity));
    });
}
