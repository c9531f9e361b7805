#include "render/target.hpp"

#include "base/error.hpp"
#include "render/lens.hpp"

namespace brasa::render {
namespace {

void check_images(const gpu::Device& device, const brasa_render_target& target) {
    if (target.colour == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "the target's colour view is null");
    if (target.half_colour == target.colour) fail(BRASA_ERROR_ARGUMENT, "half_colour is the same view as colour");
    const uint32_t longest = device.limits().maxImageDimension2D;
    if (target.width == 0 || target.height == 0 || target.width > longest || target.height > longest) {
        fail(BRASA_ERROR_ARGUMENT, "the target is {} x {} pixels, and each side needs 1 to {}", target.width,
             target.height, longest);
    }
    if (!std::isfinite(target.pixel_offset[0] + target.pixel_offset[1]))
        fail(BRASA_ERROR_ARGUMENT, "pixel_offset holds a value that is not a finite number");
    if (target.first_row >= target.height || target.row_count > target.height - target.first_row) {
        fail(BRASA_ERROR_ARGUMENT, "first_row is {} and row_count is {}, but the target has {} rows", target.first_row,
             target.row_count, target.height);
    }
}

/// A depth buffer is linear in depth when orthographic, and in its inverse in perspective.
void describe_depth_buffer(const brasa_render_target& target, MarchArgs& args) {
    const double near = target.near_plane;
    const double far = target.far_plane;
    const bool flat = args.lens.orthographic != 0;
    const bool usable = std::isfinite(near + far) && (flat ? far > near : near > 0 && (far > near || far == 0));
    if (!usable) {
        fail(BRASA_ERROR_ARGUMENT, "near_plane is {} and far_plane is {}, but a depth buffer needs {}", near, far,
             flat ? "near < far" : "0 < near < far, or a far_plane of 0");
    }
    double at_zero = flat ? near : 1 / near;
    double at_one = flat || far == 0 ? far : 1 / far;
    if (target.depth_kind == BRASA_DEPTH_REVERSED) std::swap(at_zero, at_one);
    args.depth = DEPTH_BUFFER;
    args.depth_base = static_cast<float>(at_zero);
    args.depth_slope = static_cast<float>(at_one - at_zero);
}

}  // namespace

MarchArgs describe_target(const gpu::Device& device, const brasa_camera_def& camera,
                          const brasa_render_target& target) {
    check_images(device, target);
    if (target.depth_kind < BRASA_DEPTH_DISTANCE || target.depth_kind > BRASA_DEPTH_REVERSED)
        fail(BRASA_ERROR_ARGUMENT, "depth_kind is {}, which is no brasa_depth_kind", target.depth_kind);
    MarchArgs args{.lens = make_lens(camera, target.width, target.height, target.frame),
                   .offset_x = target.pixel_offset[0],
                   .offset_y = target.pixel_offset[1],
                   .pixel_size = 1,
                   .has_reactive = target.reactive != VK_NULL_HANDLE ? 1U : 0U,
                   .near_plane = target.near_plane,
                   .first_row = target.first_row,
                   .end_row = target.row_count == 0 ? target.height : target.first_row + target.row_count};
    if (!std::isfinite(target.near_plane) || (target.near_plane < 0 && args.lens.orthographic == 0)) {
        fail(BRASA_ERROR_ARGUMENT, "near_plane is {}, but it must be finite, and 0 or more in perspective",
             target.near_plane);
    }
    if (target.background != VK_NULL_HANDLE)
        args.behind = target.background == target.colour ? BEHIND_TARGET : BEHIND_IMAGE;
    if (target.depth == VK_NULL_HANDLE) return args;
    args.depth = DEPTH_DISTANCE;
    if (target.depth_kind != BRASA_DEPTH_DISTANCE) describe_depth_buffer(target, args);
    return args;
}

}  // namespace brasa::render
