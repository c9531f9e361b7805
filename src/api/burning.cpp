// The calls for colliders that burn.
#include "api/context.hpp"

using brasa::api::with_context;
using brasa::burning::FuelBed;

namespace {

/// Null if the collider has never had fuel.
FuelBed* bed_of(brasa_context& context, brasa_collider collider) {
    static_cast<void>(context.objects().colliders.at(collider));
    return context.simulation.fuel_beds().find(collider);
}

}  // namespace

brasa_result brasa_get_burn_status(brasa_context* context, brasa_collider collider, brasa_burn_status* status) {
    return with_context(context, [&](brasa_context& self) {
        const FuelBed* bed = bed_of(self, collider);
        brasa::export_struct(bed != nullptr ? bed->status() : brasa_burn_status{}, status, "the status",
                             SIZE_THROUGH(brasa_burn_status, wet));
    });
}

brasa_result brasa_refuel_collider(brasa_context* context, brasa_collider collider) {
    return with_context(context, [&](brasa_context& self) {
        if (FuelBed* bed = bed_of(self, collider)) bed->refuel();
    });
}
