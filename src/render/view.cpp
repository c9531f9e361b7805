#include "render/view.hpp"

#include "base/error.hpp"
#include "render/lens.hpp"

namespace brasa::render {
namespace {

using glm::dvec3, glm::dvec4;

void check_target(const gpu::Device& device, const brasa_draw_target& target) {
    if (target.colour == 0) fail(BRASA_ERROR_ARGUMENT, "the target's colour view is null");
    if (target.half_colour == target.colour) fail(BRASA_ERROR_ARGUMENT, "half_colour is the same view as colour");
    if ((target.gas_depth != 0 || target.motion != 0) && (device.def().flags & BRASA_CONTEXT_GAS_DEPTH) == 0)
        fail(BRASA_ERROR_ARGUMENT, "gas_depth and motion need a context made with BRASA_CONTEXT_GAS_DEPTH");
    if (target.gas_depth != 0 && target.gas_depth == target.depth)
        fail(BRASA_ERROR_ARGUMENT, "gas_depth is the same image as depth");
    const uint32_t longest = device.backend().max_image_2d;
    if (target.width == 0 || target.height == 0 || target.width > longest || target.height > longest) {
        fail(BRASA_ERROR_ARGUMENT, "the target is {} x {} pixels, and each side needs 1 to {}", target.width,
             target.height, longest);
    }
    if (target.x > longest - target.width || target.y > longest - target.height) {
        fail(BRASA_ERROR_ARGUMENT, "the viewport at {}, {} ends beyond the {} pixels that an image can have", target.x,
             target.y, longest);
    }
    if (target.first_row >= target.height || target.row_count > target.height - target.first_row) {
        fail(BRASA_ERROR_ARGUMENT, "first_row is {} and row_count is {}, but the target has {} rows", target.first_row,
             target.row_count, target.height);
    }
}

/// A depth buffer is linear in depth when orthographic, and in its inverse in perspective.
void set_depth_range(double at_zero, double at_one, MarchArgs& args) {
    args.depth = DEPTH_BUFFER;
    args.depth_base = static_cast<float>(at_zero);
    args.depth_slope = static_cast<float>(at_one - at_zero);
}

void describe_camera(const brasa_view& view, const brasa_draw_target& target, MarchArgs& args) {
    if (view.depth_kind < BRASA_DEPTH_DISTANCE || view.depth_kind > BRASA_DEPTH_REVERSED)
        fail(BRASA_ERROR_ARGUMENT, "depth_kind is {}, which is no brasa_depth_kind", view.depth_kind);
    if (!std::isfinite(view.pixel_offset[0] + view.pixel_offset[1]))
        fail(BRASA_ERROR_ARGUMENT, "pixel_offset holds a value that is not a finite number");
    args.lens = make_lens(*view.camera, target.width, target.height, target.frame);
    args.offset_x = view.pixel_offset[0];
    args.offset_y = view.pixel_offset[1];
    args.near_plane = view.near_plane;
    args.depth = DEPTH_DISTANCE;
    const double near = view.near_plane;
    const double far = view.far_plane;
    const bool flat = args.lens.orthographic != 0;
    if (!std::isfinite(near) || (near < 0 && !flat))
        fail(BRASA_ERROR_ARGUMENT, "near_plane is {}, but it must be finite, and 0 or more in perspective",
             view.near_plane);
    if ((target.depth == 0 && target.gas_depth == 0) || view.depth_kind == BRASA_DEPTH_DISTANCE) return;

    if (!std::isfinite(far) || !(flat ? far > near : near > 0 && (far > near || far == 0))) {
        fail(BRASA_ERROR_ARGUMENT, "near_plane is {} and far_plane is {}, but a depth buffer needs {}", near, far,
             flat ? "near < far" : "0 < near < far, or a far_plane of 0");
    }
    double at_zero = flat ? near : 1 / near;
    double at_one = flat || far == 0 ? far : 1 / far;
    if (view.depth_kind == BRASA_DEPTH_REVERSED) std::swap(at_zero, at_one);
    set_depth_range(at_zero, at_one, args);
}

/// The rows of a matrix from the world to x and y from -1 to 1, with y rising toward an image's first row; to the depth
/// that a buffer holds; and to w, by which those three are divided.
struct Clip {
    dvec4 x, y, depth, w;
};

Clip clip_of(const brasa_view& view, const float* to_eye, const float* projection, glm::dmat4 to_host) {
    to_host[3] -= dvec4(glm::make_vec3(view.origin), 0);
    const glm::dmat4 rows =
        glm::transpose(glm::dmat4(glm::make_mat4(projection)) * glm::dmat4(glm::make_mat4(to_eye)) * to_host);
    const double determinant = glm::determinant(rows);
    if (!std::isfinite(determinant) || determinant == 0)
        fail(BRASA_ERROR_ARGUMENT, "the view has no camera, and its matrices are not finite or have no inverse");
    return {.x = rows[0],
            .y = (view.flags & BRASA_VIEW_TOP_ROW_FIRST) != 0 ? rows[1] : -rows[1],
            .depth = (view.flags & BRASA_VIEW_DEPTH_FROM_MINUS_ONE) != 0 ? (rows[2] + rows[3]) / 2.0 : rows[2],
            .w = rows[3]};
}

/// Its columns are the moves that each raise one of the three by 1, and leave the other two.
glm::dmat3 moves_along(dvec4 a, dvec4 b, dvec4 c) {
    return glm::inverse(glm::transpose(glm::dmat3(dvec3(a), dvec3(b), dvec3(c))));
}

void describe_parallel(const Clip& clip, bool is_reversed, MarchArgs& args) {
    const glm::dmat3 moves = moves_along(clip.x, clip.y, clip.depth) * clip.w.w;
    const dvec3 at_zero = moves * -dvec3(clip.x.w, clip.y.w, clip.depth.w) / clip.w.w;
    const double length = glm::length(moves[2]);
    args.lens.orthographic = 1;
    args.lens.origin = is_reversed ? at_zero + moves[2] : at_zero;
    args.lens.forward = moves[2] / (is_reversed ? -length : length);
    args.lens.right = moves[0];
    args.lens.up = moves[1];
    set_depth_range(is_reversed ? length : 0, is_reversed ? 0 : length, args);
}

void describe_perspective(const Clip& clip, MarchArgs& args) {
    const double w_per_metre = glm::length(dvec3(clip.w));
    const dvec3 forward = dvec3(clip.w) / w_per_metre;
    const glm::dmat3 moves = moves_along(clip.x, clip.y, clip.w);
    const dvec3 eye = moves * -dvec3(clip.x.w, clip.y.w, clip.w.w);
    args.lens.origin = eye;
    args.lens.forward = forward;
    args.lens.right = moves[0] * w_per_metre;
    args.lens.up = moves[1] * w_per_metre;
    // Where the lens's own axis meets the picture. That is off its centre in an off-axis or jittered projection.
    const auto at_infinity = [&](dvec4 row) { return glm::dot(dvec3(row), forward) / w_per_metre; };
    args.offset_x = static_cast<float>(-at_infinity(clip.x) * args.lens.width / 2);
    args.offset_y = static_cast<float>(at_infinity(clip.y) * args.lens.height / 2);

    // The depth at a distance d is at_infinity + reach / d.
    const double reach = glm::dot(clip.depth, dvec4(eye, 1)) / w_per_metre;
    const double tilt =
        std::abs(glm::dot(dvec3(clip.depth), moves[0])) + std::abs(glm::dot(dvec3(clip.depth), moves[1]));
    const double at_zero = -at_infinity(clip.depth) / reach;
    const double at_one = at_zero + 1 / reach;
    if (tilt > 1e-5 || std::max(at_zero, at_one) <= 0)
        fail(BRASA_ERROR_ARGUMENT, "the projection's near plane is oblique, or lies behind the eye");
    args.near_plane = static_cast<float>(1 / std::max(at_zero, at_one));
    set_depth_range(at_zero, at_one, args);
}

glm::dmat4 to_previous_picture(const brasa_view& view, const brasa_draw_target& target, const glm::dmat4& to_host) {
    if (view.camera != nullptr || target.gas_depth == 0)
        fail(BRASA_ERROR_ARGUMENT, "motion needs gas_depth, and a view with matrices");
    if (!std::isfinite(view.seconds)) fail(BRASA_ERROR_ARGUMENT, "the view's seconds are not a finite number");
    const auto unless_zero = [](const float* previous, const float* now) {
        return glm::make_mat4(previous) != glm::mat4(0) ? previous : now;
    };
    const Clip clip = clip_of(view, unless_zero(view.previous_view, view.view),
                              unless_zero(view.previous_projection, view.projection), to_host);
    return glm::transpose(glm::dmat4((clip.w + clip.x) / 2.0, (clip.w - clip.y) / 2.0, clip.w, dvec4(0, 0, 0, 1)));
}

}  // namespace

View describe_view(const gpu::Device& device, const brasa_view& view, const brasa_draw_target& target,
                   const glm::dmat4& to_host) {
    check_target(device, target);
    if (view.flags >= 2 * BRASA_VIEW_UNLIT)
        fail(BRASA_ERROR_ARGUMENT, "the view's flags are {}, which holds a flag that this library lacks", view.flags);
    MarchArgs args{.lens = {.width = target.width, .height = target.height, .frame = target.frame},
                   .pixel_size = 1,
                   .has_reactive = target.reactive != 0 ? 1U : 0U,
                   .first_row = target.first_row,
                   .end_row = target.row_count == 0 ? target.height : target.first_row + target.row_count,
                   .corner_x = target.x,
                   .corner_y = target.y};
    if (view.camera != nullptr) {
        describe_camera(view, target, args);
    } else if (const Clip clip = clip_of(view, view.view, view.projection, to_host); dvec3(clip.w) == dvec3(0)) {
        describe_parallel(clip, (view.flags & BRASA_VIEW_REVERSED_DEPTH) != 0, args);
    } else {
        describe_perspective(clip, args);
    }
    if (target.background != 0) args.behind = target.background == target.colour ? BEHIND_TARGET : BEHIND_IMAGE;
    if (target.gas_depth != 0) args.gas_depth = args.depth;
    if (target.depth == 0) args.depth = DEPTH_NONE;
    return {.args = args,
            .shares_light = view.camera == nullptr && (view.flags & BRASA_VIEW_OWN_LIGHT) == 0,
            .is_unlit = (view.flags & BRASA_VIEW_UNLIT) != 0,
            .to_previous = target.motion != 0 ? to_previous_picture(view, target, to_host) : glm::dmat4(1),
            .seconds = view.seconds};
}

world::Viewer viewer_of(const MarchArgs& args) {
    const Lens& lens = args.lens;
    world::Viewer viewer{.eye = lens.origin,
                         .pixel_width = 2 * glm::length(lens.up) / static_cast<float>(lens.height),
                         .is_flat = lens.orthographic != 0};
    const std::array axes{lens.right, -lens.up};
    const glm::vec2 shift = 2.0F * glm::vec2(args.offset_x, args.offset_y) / glm::vec2(lens.width, lens.height);
    for (size_t side = 0; side < viewer.sides.size(); ++side) {
        const float outward = side % 2 == 0 ? -1 : 1;
        const vec3 offset = (outward + shift[static_cast<int>(side / 2)]) * axes[side / 2];
        vec3 normal =
            glm::normalize(glm::cross(axes[1 - side / 2], viewer.is_flat ? lens.forward : lens.forward + offset));
        if (outward * glm::dot(normal, axes[side / 2]) > 0) normal = -normal;
        viewer.sides[side] = {normal, -glm::dot(normal, viewer.is_flat ? lens.origin + offset : lens.origin)};
    }
    return viewer;
}

world::Viewer describe_viewer(const gpu::Device& device, const brasa_view& view, glm::uvec2 pixels,
                              const glm::dmat4& to_host) {
    constexpr brasa_resource any_image = 1;
    return viewer_of(
        describe_view(device, view, {.width = pixels.x, .height = pixels.y, .colour = any_image}, to_host).args);
}

}  // namespace brasa::render
