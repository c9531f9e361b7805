// The calls of brasa_space.h.
#include "api/context.hpp"

using brasa::fail, brasa::Placement, brasa::required;
using brasa::api::with_context;
using glm::dmat4, glm::dvec3;

namespace {

dvec3 finite_point(const double* xyz, const char* name) {
    const dvec3 point = glm::make_vec3(&required(xyz, name));
    if (!std::isfinite(glm::length(point))) fail(BRASA_ERROR_ARGUMENT, "{} is not finite", name);
    return point;
}

dmat4 to_world_of(const brasa_space& space) {
    // Where the host's y and z lead.
    constexpr std::array<std::array<dvec3, 2>, 4> axes{
        {{{{0, 1, 0}, {0, 0, 1}}}, {{{0, 1, 0}, {0, 0, -1}}}, {{{0, 0, -1}, {0, 1, 0}}}, {{{0, 0, 1}, {0, 1, 0}}}}};
    if (space.axes < 0 || space.axes > BRASA_AXES_Z_UP_LEFT_HANDED)
        fail(BRASA_ERROR_ARGUMENT, "axes is {}, which is no brasa_axes", space.axes);
    const double unit = space.metres_per_unit == 0 ? 1 : space.metres_per_unit;
    if (std::isnan(unit) || unit < 1e-6 || unit > 1e6)
        fail(BRASA_ERROR_ARGUMENT, "metres_per_unit is {}, outside its range of 1e-06 to 1e+06", unit);
    const auto& [y, z] = axes[static_cast<size_t>(space.axes)];
    dmat4 to_world(glm::dmat3(dvec3(1, 0, 0), y, z) * unit);
    to_world[3] -= to_world * glm::dvec4(finite_point(space.origin, "origin"), 0);
    return to_world;
}

void move_all(brasa_context& context, const dvec3& by) {
    if (by == dvec3(0)) return;
    context.simulation.move_all(by);
    for (auto& probe : context.probes.objects().all()) {
        if (brasa::fluid::is_in_world(context.objects(), probe.def)) Placement{.position = by}.place(probe.def);
    }
    context.renderer.move_all(by);
    context.moved -= by;
}

template <typename Def>
void place(const Placement& placement, void* theirs) {
    Def ours = brasa::import_def(static_cast<const Def*>(theirs));
    placement.place(ours);
    brasa::export_struct(brasa::import_def(&ours), static_cast<Def*>(theirs), "the def", sizeof ours.struct_size);
}

}  // namespace

brasa_result brasa_set_space(brasa_context* context, const brasa_space* space) {
    return with_context(context, [&](brasa_context& self) {
        const brasa_space ours = brasa::import_struct(space, "the space", SIZE_THROUGH(brasa_space, origin));
        const dmat4 to_world = to_world_of(ours);
        const dvec3 old_origin(glm::inverse(self.to_world)[3]);
        // Rounding must not make a move of an origin that is stated again.
        if (to_world != self.to_world) move_all(self, dvec3(to_world * glm::dvec4(old_origin, 1)));
        self.to_world = to_world;
    });
}

brasa_result brasa_move_origin(brasa_context* context, const double* shift) {
    return with_context(context, [&](brasa_context& self) {
        move_all(self, glm::dmat3(self.to_world) * -finite_point(shift, "shift"));
    });
}

brasa_result brasa_get_space_matrices(brasa_context* context, brasa_space_matrices* matrices) {
    return with_context(context, [&](brasa_context& self) {
        brasa_space_matrices ours{.moved = {self.moved.x, self.moved.y, self.moved.z}};
        const dmat4 to_host = glm::inverse(self.to_world);
        std::copy_n(glm::value_ptr(self.to_world), 16, ours.to_world);
        std::copy_n(glm::value_ptr(to_host), 16, ours.to_host);
        brasa::export_struct(ours, matrices, "the matrices", SIZE_THROUGH(brasa_space_matrices, moved));
    });
}

brasa_result brasa_place_def(brasa_context* context, brasa_kind kind, void* def, const double* transform) {
    return with_context(context, [&](brasa_context& self) {
        const Placement placement = Placement::from_host(transform, self.to_world);
        const auto place_one_of = [&]<typename... Defs>() {
            return ((kind == brasa::kind_of<Defs> && (place<Defs>(placement, def), true)) || ...);
        };
        if (!place_one_of.
             operator()<brasa_gas_def, brasa_liquid_def, brasa_emitter_def, brasa_collider_def, brasa_force_def,
                        brasa_particles_def, brasa_probe_def, brasa_light_def, brasa_volume_def, brasa_camera_def>())
            fail(BRASA_ERROR_ARGUMENT, "a def of kind {} has no place", static_cast<int>(kind));
    });
}

brasa_result brasa_set_gas_transform(brasa_context* context, brasa_gas gas, const double* transform) {
    return with_context(context, [&](brasa_context& self) {
        brasa::fluid::Fluid& fluid = self.objects().fluids.at(gas);
        const auto old = fluid.own_space;
        if (transform == nullptr) {
            self.simulation.set_own_space(fluid, std::nullopt);
            // The world's colliders may need solids.
            return brasa::api::provide_or(self, [&] { self.simulation.set_own_space(fluid, old); });
        }
        const Placement now = Placement::from_host(transform, self.to_world);
        const uint64_t frame = self.device.memory().frame();
        const Placement& before = !old ? now : old->set_in == frame ? old->before : old->now;
        self.simulation.set_own_space(fluid, {{now, before, frame}});
    });
}
