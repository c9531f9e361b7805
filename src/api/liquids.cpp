// The calls that only liquids have.
#include "api/context.hpp"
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
        const brasa_liquid made = self.simulation.create_liquid(import_def(def));
        provide_or(self, [&] { self.simulation.destroy_gas(made); });
        result = made;
    });
}

brasa_result brasa_set_liquid(brasa_context* context, brasa_liquid liquid, const brasa_liquid_def* def) {
    return with_context(context, [&](brasa_context& self) {
        LiquidSolver& solver = solver_of(self, liquid);
        const brasa_liquid_def ours = import_def(def);
        brasa::check_fixed_params(BRASA_KIND_LIQUID, &solver.def, &ours);
        solver.def = ours;
        self.objects().fluids.at(liquid).def = brasa::box_of(ours);
    });
}

brasa_result brasa_get_liquid_status(brasa_context* context, brasa_liquid liquid, brasa_liquid_status* status) {
    return with_context(context, [&](brasa_context& self) {
        brasa::export_struct(solver_of(self, liquid).status(), status, "the status",
                             SIZE_THROUGH(brasa_liquid_status, starved_substeps));
    });
}
