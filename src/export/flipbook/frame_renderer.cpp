#include "export/flipbook/frame_renderer.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "base/error.hpp"
#include "export/flipbook/capture_data.h"
#include "export/flipbook/lighting.hpp"
#include "flipbook_kernels.hpp"
#include "host/particle_copy.hpp"
#include "host/read_back.hpp"
#include "stage/lit_scene.hpp"
#include "stage/picture.hpp"

namespace brasa::flipbook {
namespace {

/// A window holds what is this much fainter than the cutoff, since a tile may have room for it.
constexpr float faintest_kept = 1.F / 16;

constexpr int longest_picture = 4096;
constexpr size_t pixel_bytes = 8;

/// Pixels of a capture along one of its tile. Further rays are averaged on the device.
int density_of(const Options& options) {
    return std::min(options.supersample, 2);
}

size_t area_of(glm::ivec2 size) {
    return static_cast<size_t>(size.x) * size.y;
}

/// How one frame is drawn.
struct Shot {
    scene::View view;
    Viewpoint viewpoint;
    double nearest = 0;  ///< a depth with nothing before it
    brasa_camera_def camera{};
    CaptureArgs args{};

    void aim(const brasa_camera_def& from, glm::ivec2 size) {
        camera = from;
        args.lens = render::make_lens(from, size.x, size.y, 0);
    }

    /// Returns the window, grown to whole pixels of that side.
    Window aim(const Window& window, double pixel, glm::ivec2 most) {
        pixel = std::max(pixel, window.pixel_for(most));
        const glm::ivec2 size = glm::clamp(glm::ivec2(glm::ceil(window.size() / pixel)), glm::ivec2(1), most);
        const Window whole = Window::around(window.centre(), glm::dvec2(size) * pixel);
        aim(viewpoint.camera_for(whole, nearest), size);
        return whole;
    }

    [[nodiscard]] glm::ivec2 size() const { return {args.lens.width, args.lens.height}; }
};

}  // namespace

struct FrameRenderer::State {
    State(const Plan& planned, host::Runner& running, stage::AfterSubmit listener)
        : plan(planned),
          runner(running),
          after_submit(std::move(listener)),
          lighting(running),
          device(running.device().gpu()),
          most(glm::min(plan.options.tile * density_of(plan.options) * 3 / 2, longest_picture)),
          picture(running.device(), glm::uvec3(most, 0)),
          layer(device, area_of(most) * pixel_bytes),
          numbers(device, area_of(most) * sizeof(float)),
          copies(device, layer.size() * plan.layers.count(), BRASA_BUFFER_READ_BACK) {
        features[CAPTURE_NORMALS] = plan.layers[surface_layer] ? 1 : 0;
    }

    void dispatch(brasa_commands raw, gpu::Spirv kernel, const CaptureArgs& args,
                  std::initializer_list<gpu::Binding> own = {});
    void in_bands(stage::BandedPass& pass, CaptureArgs args,
                  const std::function<void(brasa_commands, const CaptureArgs&)>& record);
    void march(stage::BandedPass& pass, gpu::Spirv kernel, const CaptureArgs& args);
    void copy_out(const gpu::Buffer& source, size_t bytes, size_t offset = 0);
    scene::Bounds find_bounds(const Shot& shot);
    void add_particles(const Shot& shot, scene::Bounds& bounds);
    std::vector<float> survey(const Shot& shot);
    Window frame_tightly(Shot& shot, const Window& box);
    void draw_velocity(const Shot& shot);
    void draw_light(const Shot& shot, float gain);
    void draw(const Shot& shot, Layer which);
    void draw_layers(const Shot& shot, Capture& capture);

    const Plan& plan;
    host::Runner& runner;
    stage::AfterSubmit after_submit;
    stage::BandedPass survey_pass, surface_pass, velocity_pass, thickness_pass, light_pass;
    Lighting lighting;
    gpu::Device& device;
    gpu::Constants features{};
    glm::ivec2 most;
    stage::Picture picture;
    gpu::Buffer layer, numbers, copies;
    Window reach;  ///< of the frames so far
};

void FrameRenderer::State::dispatch(brasa_commands raw, gpu::Spirv kernel, const CaptureArgs& args,
                                    std::initializer_list<gpu::Binding> own) {
    const gpu::Commands commands(device, raw);
    features[CAPTURE_LIQUIDS] = stage::bind_lit_scene(commands, runner.context()) ? 1 : 0;
    commands.bind({gpu::buffer(SLOT_LAYER, layer), gpu::buffer(SLOT_NUMBERS, numbers)});
    commands.bind(own);
    commands.push(args);
    commands.full_barrier();
    commands.dispatch(device.kernel(kernel, features),
                      {gpu::groups_for(args.lens.width, 8), gpu::groups_for(args.end_row - args.first_row, 8), 1});
}

void FrameRenderer::State::in_bands(stage::BandedPass& pass, CaptureArgs args,
                                    const std::function<void(brasa_commands, const CaptureArgs&)>& record) {
    const auto record_rows = [&](brasa_commands raw, stage::Rows rows) {
        args.first_row = rows.first;
        args.end_row = rows.end();
        record(raw, args);
    };
    pass.run(runner.device(), {args.lens.width, args.lens.height}, record_rows, after_submit);
}

void FrameRenderer::State::march(stage::BandedPass& pass, gpu::Spirv kernel, const CaptureArgs& args) {
    in_bands(pass, args, [&](brasa_commands raw, const CaptureArgs& band) { dispatch(raw, kernel, band); });
}

void FrameRenderer::State::copy_out(const gpu::Buffer& source, size_t bytes, size_t offset) {
    runner.device().run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.read_back(source.handle(), copies.handle(), gpu::BufferCopy{0, offset, bytes});
    });
}

/// Right, up and forward from the viewpoint's origin.
scene::Bounds FrameRenderer::State::find_bounds(const Shot& shot) {
    SeenBounds seen{};
    runner.device().run([&](brasa_commands raw) {
        check(brasa_cmd_light(runner.context(), raw, &shot.viewpoint.camera));
        dispatch(raw, spirv::find_seen_bounds, {.lens = {.width = 1}, .end_row = 1});
    });
    copy_out(numbers, sizeof seen);
    std::memcpy(&seen, copies.bytes().data(), sizeof seen);
    scene::Bounds bounds;
    add_particles(shot, bounds);
    if (seen.is_empty != 0) return bounds;
    for (const glm::dvec3& corner : scene::Bounds{seen.low, seen.high}.corners())
        bounds.add(shot.viewpoint.place_of(corner));
    return bounds;
}

void FrameRenderer::State::add_particles(const Shot& shot, scene::Bounds& bounds) {
    for (const size_t node : plan.scene.particles()) {
        const float streak = std::get<brasa_particles_def>(runner.player().state(node).record).streak;
        for (const brasa_particle& one : host::read_particles(runner, node)) {
            const glm::dvec3 head = scene::load_vector(one.position);
            const glm::dvec3 tail = head - scene::load_vector(one.velocity) * double{std::min(streak, one.flight)};
            for (const glm::dvec3& end : {head, tail})
                bounds.add(scene::Bounds::around(shot.viewpoint.place_of(end), glm::dvec3(one.size)));
        }
    }
}

/// How strongly each pixel shows.
std::vector<float> FrameRenderer::State::survey(const Shot& shot) {
    std::vector<float> strengths(area_of(shot.size()));
    if (plan.scene.particles().empty()) {
        march(survey_pass, spirv::survey_view, shot.args);
        copy_out(numbers, strengths.size() * sizeof(float));
        std::memcpy(strengths.data(), copies.bytes().data(), strengths.size() * sizeof(float));
        return strengths;
    }
    // Rays do not meet particles, so the picture itself is drawn.
    draw_light(shot, shot.args.gain);
    copy_out(layer, strengths.size() * pixel_bytes);
    const auto* pixels = reinterpret_cast<const uint64_t*>(copies.bytes().data());
    std::transform(pixels, pixels + strengths.size(), strengths.begin(), [](uint64_t halves) {
        const glm::vec4 seen = glm::unpackHalf4x16(halves);
        return std::max({seen.r, seen.g, seen.b, seen.a});
    });
    return strengths;
}

Window FrameRenderer::State::frame_tightly(Shot& shot, const Window& box) {
    const Window surveyed = shot.aim(box, 0, glm::min(most, 192));
    const glm::ivec2 size = shot.size();
    const std::vector<float> strengths = survey(shot);
    const auto part_over = [&](float least) {
        return surveyed.part_where(size, [&](size_t i) { return strengths[i] >= least; });
    };
    // The survey's rays would miss a liquid's drops.
    const Window faint = features[CAPTURE_LIQUIDS] != 0 ? box : part_over(faintest_kept * plan.options.cutoff);
    if (faint.empty()) return {};
    reach.add(part_over(plan.options.cutoff));
    // Something may lie between the last ray that met anything and the next.
    const Window window = Window::around(faint.centre(), faint.size() + 3 * surveyed.pixel_for(size));
    const double pixel = (reach.empty() ? window : reach).pixel_for(plan.room() * density_of(plan.options));
    // A crop enlarges what it keeps.
    return shot.aim(window, plan.options.focus == Focus::none ? pixel : pixel / 1.5, most);
}

void FrameRenderer::State::draw_velocity(const Shot& shot) {
    if (runner.player().gases().empty()) {
        return runner.device().run_own([&](const gpu::Commands& commands) {
            commands.full_barrier();
            commands.fill(layer, 0);
        });
    }
    in_bands(velocity_pass, shot.args, [&](brasa_commands raw, CaptureArgs band) {
        for (const size_t node : runner.player().gases()) {
            brasa_shared_fields gas{.struct_size = sizeof gas};
            check(brasa_cmd_share_fields(runner.context(), raw, runner.player().gas(node), &gas));
            band.gas = gas.gas_index;
            const glm::mat4 motion(host::box_motion(runner, node).value_or(glm::dmat4(1)));
            const glm::quat turn = glm::quat_cast(motion);
            band.box_turn = {turn.x, turn.y, turn.z, turn.w};
            band.box_move = motion[3];
            dispatch(raw, spirv::add_velocity, band,
                     {{SLOT_GAS_MAP, gas.map}, gpu::sampled(0, gas.scalars), gpu::sampled(1, gas.velocity)});
            ++band.lens.frame;
        }
    });
}

void FrameRenderer::State::draw_light(const Shot& shot, float gain) {
    // In a submit of its own, so that its time does not count as the first band's.
    runner.device().run([&](brasa_commands raw) { check(brasa_cmd_light(runner.context(), raw, &shot.camera)); });
    const int density = density_of(plan.options);
    const int side = (plan.options.supersample + density - 1) / density;
    CaptureArgs args = shot.args;
    args.gain = gain;
    for (int ray = 0; ray < side * side; ++ray) {
        const glm::vec2 offset =
            (glm::vec2(glm::ivec2(ray % side, ray / side)) + 0.5F) / static_cast<float>(side) - 0.5F;
        args.lens.frame = static_cast<uint>(ray);
        in_bands(light_pass, args, [&](brasa_commands raw, const CaptureArgs& band) {
            const brasa_view view{
                .struct_size = sizeof view, .camera = &shot.camera, .pixel_offset = {offset.x, offset.y}};
            const brasa_draw_target target{.struct_size = sizeof target,
                                           .frame = band.lens.frame,
                                           .width = band.lens.width,
                                           .height = band.lens.height,
                                           .colour = picture.handle(),
                                           .first_row = band.first_row,
                                           .row_count = band.end_row - band.first_row};
            check(brasa_cmd_draw(runner.context(), raw, &view, &target));
            dispatch(raw, spirv::add_to_layer, band, {gpu::sampled(0, picture.handle())});
        });
    }
}

void FrameRenderer::State::draw(const Shot& shot, Layer which) {
    if (which == surface_layer) return;  // it is there already
    if (which == motion_layer) return draw_velocity(shot);
    if (which == thickness_layer) return march(thickness_pass, spirv::measure_thickness, shot.args);
    const Viewpoint& from = shot.viewpoint;
    if (which == colour_layer) lighting.as_given(shot.view);
    if (which == emission_layer) lighting.by_fire(shot.view);
    if (which == six_way_a_layer) lighting.from_three_sides(shot.view, {from.right, from.up, from.forward});
    if (which == six_way_b_layer) lighting.from_three_sides(shot.view, {-from.right, -from.up, -from.forward});
    draw_light(shot, which <= emission_layer ? shot.args.gain : 1);
}

void FrameRenderer::State::draw_layers(const Shot& shot, Capture& capture) {
    const size_t bytes = area_of(capture.size) * pixel_bytes;
    std::vector<Layer> wanted;
    // The first three need the gas unlit, as it now is, and the last gives it back its own look before it steps on.
    for (const Layer which : {surface_layer, motion_layer, thickness_layer, six_way_a_layer, six_way_b_layer,
                              emission_layer, colour_layer}) {
        if (plan.layers[which]) wanted.push_back(which);
    }
    const bool has_velocity = plan.layers[motion_layer] && !runner.player().gases().empty();
    if (plan.layers[surface_layer] || has_velocity) march(surface_pass, spirv::march_surface, shot.args);
    for (size_t i = 0; i < wanted.size(); ++i) {
        draw(shot, wanted[i]);
        copy_out(layer, bytes, i * bytes);
    }
    in_parallel(wanted.size(), [&](size_t i) {
        const auto* halves = reinterpret_cast<const uint16_t*>(&copies.bytes()[i * bytes]);
        capture.layers[wanted[i]].assign(halves, halves + 4 * area_of(capture.size));
    });
}

FrameRenderer::FrameRenderer(const Plan& plan, host::Runner& runner, stage::AfterSubmit after_submit)
    : state_(std::make_unique<State>(plan, runner, std::move(after_submit))) {}

FrameRenderer::~FrameRenderer() = default;

Capture FrameRenderer::capture(int frame) {
    const Plan& plan = state_->plan;
    const Options& options = plan.options;
    const double time = plan.scene.frame_time(frame);
    Shot shot{.view = scene::view_at(plan.scene, time), .viewpoint = viewpoint_at(plan.scene, time, options.fit)};
    const double ticks = 1 / plan.fps / plan.scene.time_stretch();
    const double seconds = ticks * plan.scene.mean_speed(plan.scene.frame_clock(frame), ticks);
    const glm::dvec3 next_origin = viewpoint_at(plan.scene, time + seconds, options.fit).origin;
    shot.args = {.drift = (next_origin - shot.viewpoint.origin) / std::max(seconds, 1e-9),
                 .gain = std::exp2(shot.view.settings.exposure),
                 .seconds = static_cast<float>(seconds)};
    state_->runner.player().update_volumes();
    state_->lighting.not_at_all(shot.view);
    scene::Bounds bounds = state_->find_bounds(shot);
    if (options.clip_below && options.fit == Fit::tight)
        bounds.low.y = std::max(bounds.low.y, shot.viewpoint.place_of({0, *options.clip_below, 0}).y);
    if (bounds.empty() || bounds.low.y >= bounds.high.y) return {};
    shot.nearest = bounds.low.z - 0.01 * bounds.size().z;

    Capture capture{.depth = static_cast<float>(bounds.centre().z)};
    if (options.fit == Fit::tight) {
        capture.window = state_->frame_tightly(shot, {bounds.low, bounds.high});
        if (capture.window.empty()) return {};
    } else {
        shot.aim(shot.viewpoint.camera, options.tile * density_of(options));
        capture.window = viewpoint_at(plan.scene, plan.scene.frame_time(1), Fit::camera).own_window(options.tile);
    }
    capture.size = shot.size();
    shot.args.plane = static_cast<float>(capture.depth - shot.viewpoint.place_of(shot.args.lens.origin).z);
    state_->draw_layers(shot, capture);

    // Halves that are not negative sort as their bits do.
    const uint16_t least = glm::packHalf1x16(options.cutoff);
    const uint16_t* colour = capture.layers[colour_layer].data();
    capture.seen = capture.window.part_where(capture.size, [&](size_t i) {
        return std::any_of(colour + 4 * i, colour + 4 * i + 4,
                           [&](uint16_t half) { return half >= least && half < 0x8000; });
    });
    return capture;
}

}  // namespace brasa::flipbook
