// The calls that only liquids have.
#include "api/context.hpp"
#include "brasa/brasa_particles.h"
#include "liquid/liquid_solver.hpp"

using brasa::import_def;
using brasa::api::provide_or;
using brasa::api::with_context;
using brasa::liquid::LiquidSolver;

namespace {

LiquidSolver& solver_of(brasa_context& context, brasa_liquid liquid) {
    LiquidSolver* solver = context.simulation.liquid_of(context.objects().fluids.at(liquid));
    if (solver == nullptr) brasa::fail(BRASA_ERROR_ARGUMENT, "the handle is a gas's, not a liquid's");
    return *solver;
}

}  // namespace

brasa_result brasa_create_liquid(brasa_context* context, const brasa_liquid_def* def, brasa_liquid* liquid) {
    return with_context(context, [&](brasa_context& self) {
        brasa_liquid& result = brasa::required(liquid, "the place for the handle");
        // A pool leaves the rest of a memory_budget for the renderer and for later effects.
        constexpr double pool_share = 0.4;
        const brasa_liquid made = self.simulation.create_liquid(import_def(def), pool_share);
        provide_or(self, [&] { self.simulation.destroy_gas(made); });
        result = made;
    });
}

brasa_result brasa_set_liquid(brasa_context* context, brasa_liquid liquid, const brasa_liquid_def* def) {
    return with_context(context, [&](brasa_context& self) {
        LiquidSolver& solver = solver_of(self, liquid);
        const brasa_liquid_def ours = import_def(def);
        const brasa_liquid_def before = solver.def();
        brasa::check_fixed_params(BRASA_KIND_LIQUID, &before, &ours);
        brasa::fluid::Fluid& fluid = self.objects().fluids.at(liquid);
        self.simulation.set_liquid(fluid, ours);
        if (brasa::makes_steam(ours) != brasa::makes_steam(before))
            provide_or(self, [&] { self.simulation.set_liquid(fluid, before); });
    });
}

brasa_result brasa_teleport_liquid(brasa_context* context, brasa_liquid liquid) {
    return with_context(context, [&](brasa_context& self) {
        solver_of(self, liquid);
        self.objects().fluids.at(liquid).carriage.teleport();
    });
}

brasa_result brasa_get_liquid_status(brasa_context* context, brasa_liquid liquid, brasa_liquid_status* status) {
    return with_context(context, [&](brasa_context& self) {
        brasa::export_struct(solver_of(self, liquid).status(), status, "the status",
                             SIZE_THROUGH(brasa_liquid_status, starved_substeps));
    });
}

brasa_result brasa_cmd_list_white_water(brasa_context* context, brasa_commands commands, brasa_liquid liquid,
                                        brasa_particle_storage* storage) {
    return with_context(context, [&](brasa_context& self) {
        constexpr size_t least_size = SIZE_THROUGH(brasa_particle_storage, capacity);
        LiquidSolver& solver = solver_of(self, liquid);
        brasa::export_struct(brasa_particle_storage{}, storage, "the storage", least_size);
        const brasa::vec3 origin(self.objects().fluids.at(liquid).origin);
        brasa::export_struct(solver.list_white_water(brasa::api::recorder(self, commands), origin), storage,
                             "the storage", least_size);
    });
}
