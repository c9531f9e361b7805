// The calls that only liquids have.
#include "api/context.hpp"
#include "api/structs.hpp"
#include "liquid/flip.hpp"

using brasa::import_def;
using brasa::api::provide_or;
using brasa::api::with_context;
using brasa::liquid::Flip;

namespace {

Flip& flip_of(brasa_context& context, brasa_liquid liquid) {
    Flip* flip = brasa::liquid::flip_in(*context.objects().gases.at(liquid).solver);
    if (flip == nullptr) brasa::fail(BRASA_ERROR_ARGUMENT, "the handle is a gas's, not a liquid's");
    return *flip;
}

}  // namespace

brasa_result brasa_create_liquid(brasa_context* context, const brasa_liquid_def* def, brasa_liquid* liquid) {
    return with_context(context, [&](brasa_context& self) {
        brasa_liquid& result = brasa::api::required(liquid, "the place for the handle");
        const brasa_liquid_def ours = import_def(def);
        const brasa_liquid made = self.simulation.create_liquid_box(brasa::box_of(ours));
        const auto undo = [&] { self.simulation.destroy_gas(made); };
        try {
            brasa::gas::Solver& solver = *self.objects().gases.at(made).solver;
            solver.set_carrier(std::make_unique<Flip>(solver, ours));
        } catch (...) {
            undo();
            throw;
        }
        provide_or(self, undo);
        result = made;
    });
}

brasa_result brasa_set_liquid(brasa_context* context, brasa_liquid liquid, const brasa_liquid_def* def) {
    return with_context(context, [&](brasa_context& self) {
        Flip& flip = flip_of(self, liquid);
        const brasa_liquid_def ours = import_def(def);
        brasa::check_fixed_params(BRASA_KIND_LIQUID, &flip.def, &ours);
        flip.def = ours;
        self.objects().gases.at(liquid).def = brasa::box_of(ours);
    });
}

brasa_result brasa_get_liquid_status(brasa_context* context, brasa_liquid liquid, brasa_liquid_status* status) {
    return with_context(context, [&](brasa_context& self) {
        brasa::api::export_struct(flip_of(self, liquid).status(), status, "the status",
                                  SIZE_THROUGH(brasa_liquid_status, starved_substeps));
    });
}
