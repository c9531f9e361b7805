// The calls of brasa_level.h.
#include "api/context.hpp"

using brasa::fail, brasa::import_struct, brasa::Placement, brasa::required;
using brasa::api::provide_or, brasa::api::with_context;
using brasa::world::Viewer;

namespace {

Viewer viewer_of(brasa_context& context, const brasa_viewer* theirs) {
    const auto viewer = import_struct(theirs, "a viewer", SIZE_THROUGH(brasa_viewer, view));
    brasa_view view = import_struct(viewer.view, "a viewer's view", SIZE_THROUGH(brasa_view, pixel_offset));
    brasa_camera_def camera{};
    if (view.camera != nullptr) view.camera = &(camera = brasa::import_def(view.camera));
    return brasa::render::describe_viewer(context.device, view, {viewer.width, viewer.height},
                                          glm::inverse(context.to_world));
}

}  // namespace

brasa_result brasa_set_viewers(brasa_context* context, const brasa_viewer* viewers, uint32_t count) {
    return with_context(context, [&](brasa_context& self) {
        if (count > BRASA_MAX_VIEWERS)
            fail(BRASA_ERROR_LIMIT, "there are {} viewers, and a context has room for {}", count, BRASA_MAX_VIEWERS);
        std::array<Viewer, BRASA_MAX_VIEWERS> ours{};
        for (size_t i = 0; i < count; ++i) {
            const uint32_t stride = required(viewers, "the list of viewers").struct_size;
            ours[i] = viewer_of(
                self, reinterpret_cast<const brasa_viewer*>(reinterpret_cast<const std::byte*>(viewers) + i * stride));
        }
        brasa::world::Schedule& schedule = self.simulation.schedule();
        const bool had_none = schedule.viewers().empty();
        schedule.set_viewers(std::span(ours).first(count));
        if (had_none && count > 0) provide_or(self, [&] { schedule.set_viewers({}); });
    });
}

brasa_result brasa_set_time_budget(brasa_context* context, float milliseconds) {
    return with_context(context, [&](brasa_context& self) {
        self.time_budget.set(milliseconds);
        self.follow_budget();
    });
}

brasa_result brasa_get_time_report(brasa_context* context, brasa_time_report* report) {
    return with_context(context, [&](brasa_context& self) {
        brasa::export_struct(
            brasa_time_report{.milliseconds = self.time_budget.milliseconds(), .strain = self.time_budget.strain()},
            report, "the report", SIZE_THROUGH(brasa_time_report, strain));
    });
}

brasa_result brasa_create_copy(brasa_context* context, brasa_gas gas, const double* transform, brasa_copy* copy) {
    return with_context(context, [&](brasa_context& self) {
        brasa_copy& result = required(copy, "the place for the handle");
        self.renderer.require();
        static_cast<void>(self.objects().fluids.at(gas));
        const brasa_copy made = self.objects().copies.insert({gas, Placement::from_host(transform, self.to_world)});
        provide_or(self, [&] { self.objects().copies.erase(made); });
        result = made;
    });
}

brasa_result brasa_set_copy_transform(brasa_context* context, brasa_copy copy, const double* transform) {
    return with_context(context, [&](brasa_context& self) {
        self.objects().copies.at(copy).place = Placement::from_host(transform, self.to_world);
    });
}

brasa_result brasa_destroy_copy(brasa_context* context, brasa_copy copy) {
    return with_context(context, [&](brasa_context& self) { self.objects().copies.erase(copy); });
}
