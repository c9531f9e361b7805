// Depth, normals and motion come from the flipbook's kernels, so they mean what its maps do.
#include "export/animation/passes.hpp"

#include <cstring>

#include "export/flipbook/capture_data.h"
#include "flipbook_kernels.hpp"
#include "scene/view.hpp"
#include "stage/lit_scene.hpp"
#include "voxels/frame.hpp"

namespace brasa::exports {
namespace {

using formats::ExrChannel;

// The share of a pixel that gas must fill for its depth and motion to be the pixel's, as for the library's `gas_depth`.
constexpr float least_presence = 0.02F;

// The stage's distance to nothing.
constexpr float far = 1e20F;

/// A channel for each of `letters`, from the components of `value_at(pixel)`.
template <typename ValueAt>
void add_layer(std::vector<ExrChannel>& channels, const std::string& name, std::string_view letters, size_t pixels,
               const ValueAt& value_at) {
    const size_t first = channels.size();
    for (const char letter : letters) channels.push_back({name + '.' + letter, std::vector<float>(pixels)});
    for (size_t pixel = 0; pixel < pixels; ++pixel) {
        const auto value = value_at(pixel);
        for (size_t i = 0; i < letters.size(); ++i) channels[first + i].values[pixel] = value[static_cast<int>(i)];
    }
}

void add_light(stage::Stage& stage, const scene::RenderSettings& settings, std::vector<ExrChannel>& channels) {
    const stage::Layers& layers = stage.layers();
    const formats::ImageHalf whole = stage.linear_image();
    const vec3 background = settings.transparent != 0 ? vec3(0) : glm::make_vec3(settings.background.data());
    const auto before_bloom = [&](size_t i) { return vec3(layers.all[i]) + (1 - layers.all[i].a) * background; };
    const size_t count = layers.all.size();
    add_layer(channels, "emission", "RGB", count, [&](size_t i) { return layers.emission[i]; });
    add_layer(channels, "scatter", "RGBA", count,
              [&](size_t i) { return layers.gas[i] - vec4(vec3(layers.emission[i]), 0); });
    add_layer(channels, "behind", "RGB", count, [&](size_t i) { return before_bloom(i) - vec3(layers.gas[i]); });
    add_layer(channels, "bloom", "RGB", count, [&](size_t i) {
        const auto light = [&](size_t channel) { return voxels::half_values[whole.rgba[4 * i + channel]]; };
        return settings.bloom > 0 ? vec3(light(0), light(1), light(2)) - before_bloom(i) : vec3(0);
    });
}

/// From -1 to 1, right and up.
glm::vec2 place_in(const Lens& lens, glm::dvec3 point) {
    glm::dvec3 offset = point - glm::dvec3(lens.origin);
    if (lens.orthographic == 0) offset /= std::max(glm::dot(offset, glm::dvec3(lens.forward)), 1e-9);
    const auto along = [&](glm::dvec3 axis) { return glm::dot(offset, axis) / glm::dot(axis, axis); };
    return {along(lens.right), along(lens.up)};
}

/// A pixel's ray, whose stride goes a metre along the view.
struct PixelRay {
    PixelRay(const Lens& lens, size_t pixel) : origin(lens.origin), stride(lens.forward) {
        const glm::dvec2 centre = glm::dvec2(glm::uvec2(pixel % lens.width, pixel / lens.width)) + 0.5;
        const glm::dvec2 place = 2.0 * centre / glm::dvec2(lens.width, lens.height) - 1.0;
        (lens.orthographic != 0 ? origin : stride) += place.x * glm::dvec3(lens.right) - place.y * glm::dvec3(lens.up);
    }

    glm::dvec3 origin, stride;
};

}  // namespace

struct Passes::Shot {
    CaptureArgs args;
    Lens next_lens;
    const stage::AfterSubmit& after_submit;
};

Passes::Passes(host::Runner& runner, glm::uvec2 size)
    : runner_(runner),
      size_(size),
      layer_(runner.device().gpu(), sizeof(voxels::Texel) * size.x * size.y),
      numbers_(runner.device().gpu(), sizeof(float) * size.x * size.y),
      copy_(runner.device().gpu(), layer_.size(), BRASA_BUFFER_READ_BACK) {}

void Passes::dispatch(const Shot& shot, stage::BandedPass& pass, gpu::Spirv kernel, std::optional<size_t> gas_node,
                      uint32_t pictures_held) {
    const auto record = [&](brasa_commands raw, stage::Rows rows) {
        brasa_shared_fields gas{.struct_size = sizeof gas};
        if (gas_node) check(brasa_cmd_share_fields(runner_.context(), raw, runner_.player().gas(*gas_node), &gas));
        CaptureArgs args = shot.args;
        args.lens.frame = pictures_held;
        args.gas = gas.gas_index;
        args.first_row = rows.first;
        args.end_row = rows.end();
        gpu::Device& device = runner_.device().gpu();
        const gpu::Commands commands(device, raw);
        gpu::Constants features{};
        features[CAPTURE_LIQUIDS] = stage::bind_lit_scene(commands, runner_.context()) ? 1 : 0;
        features[CAPTURE_NORMALS] = features[CAPTURE_STOPS] = 1;
        commands.bind({gpu::buffer(SLOT_LAYER, layer_),
                       gpu::buffer(SLOT_NUMBERS, numbers_),
                       {SLOT_GAS_MAP, gas.map},
                       gpu::sampled(0, gas.scalars),
                       gpu::sampled(1, gas.velocity)});
        commands.push(args);
        commands.full_barrier();
        commands.dispatch(device.kernel(kernel, features),
                          {gpu::groups_for(size_.x, 8), gpu::groups_for(rows.count, 8), 1});
    };
    pass.run(runner_.device(), size_, record, shot.after_submit);
}

void Passes::write_numbers(std::span<const float> numbers) const {
    runner_.device().run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.upload_items(numbers_, numbers);
    });
}

std::vector<float> Passes::read_numbers() const {
    runner_.device().run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.read_back(numbers_, copy_);
    });
    std::vector<float> numbers(size_t{size_.x} * size_.y);
    std::memcpy(numbers.data(), copy_.bytes().data(), numbers_.size());
    return numbers;
}

std::vector<vec4> Passes::read_layer() const {
    runner_.device().run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.read_back(layer_, copy_);
    });
    std::vector<vec4> pixels(size_t{size_.x} * size_.y);
    std::transform(static_cast<const voxels::Texel*>(copy_.mapped()),
                   static_cast<const voxels::Texel*>(copy_.mapped()) + pixels.size(), pixels.begin(), voxels::unpack);
    return pixels;
}

/// The pixels that the gases move in a frame at those distances, times a weight that is in w.
std::vector<vec4> Passes::find_flow(const Shot& shot, std::span<const float> distances) {
    write_numbers(distances);
    uint32_t added = 0;
    for (const size_t node : runner_.player().gases())
        dispatch(shot, velocity_pass_, spirv::add_velocity, node, added++);
    return added > 0 ? read_layer() : std::vector(distances.size(), vec4(0));
}

void Passes::add_geometry(const Shot& shot, std::span<const float> to_solids, std::vector<ExrChannel>& channels) {
    const Lens& lens = shot.args.lens;
    const size_t count = to_solids.size();
    write_numbers(to_solids);
    dispatch(shot, surface_pass_, spirv::march_surface, std::nullopt, 0);
    const std::vector<vec4> surface = read_layer();
    const std::vector<float> to_samples = read_numbers();
    const auto is_gas = [&](size_t i) { return surface[i].w >= least_presence; };

    std::vector<float> depths(count), to_gas(count, -1);
    for (size_t i = 0; i < count; ++i) {
        const auto slant = static_cast<float>(glm::length(PixelRay(lens, i).stride));
        depths[i] = to_solids[i] < far ? to_solids[i] / slant : far;
        if (!is_gas(i)) continue;
        depths[i] = shot.args.plane + surface[i].z / surface[i].w;
        to_gas[i] = depths[i] * slant;
    }
    // The mean depth is free of noise, but may lie in clear air between two wisps.
    const std::vector<vec4> at_mean = find_flow(shot, to_gas), at_samples = find_flow(shot, to_samples);
    add_layer(channels, "motion", "XY", count, [&](size_t i) {
        const PixelRay ray(lens, i);
        const glm::dvec3 point = ray.origin + double{depths[i]} * ray.stride;
        const glm::vec2 by_camera = (place_in(shot.next_lens, point) - place_in(lens, point)) * glm::vec2(size_) / 2.0F;
        const vec4 flow = at_mean[i].w > 1e-3F ? at_mean[i] : at_samples[i];
        return glm::clamp(by_camera + (is_gas(i) && flow.w > 0 ? glm::vec2(flow) / flow.w : glm::vec2(0)), -6e4F, 6e4F);
    });
    add_layer(channels, "normal", "XYZ", count, [&](size_t i) {
        if (!is_gas(i)) return vec3(0);
        const glm::vec2 across = glm::vec2(surface[i]) / surface[i].w;
        return glm::normalize(vec3(across, std::sqrt(std::max(1 - glm::dot(across, across), 0.0F))));
    });
    channels.push_back({"Z", std::move(depths), /*is_half=*/false});
}

std::vector<ExrChannel> Passes::make(stage::Stage& stage, const stage::StageView& view, int frame,
                                     const stage::AfterSubmit& after_submit) {
    const scene::Scene& scene = runner_.scene();
    const double next_time = scene.frame_time(frame + 1);
    const Shot shot{{.lens = render::make_lens(view.camera, size_.x, size_.y, 0),
                     .gain = std::exp2(view.settings.exposure),
                     // Halves are finest near 0.
                     .plane = glm::distance(glm::make_vec3(view.camera.position), glm::make_vec3(view.camera.target)),
                     .seconds = static_cast<float>(next_time - scene.frame_time(frame))},
                    render::make_lens(scene::view_at(scene, next_time).camera, size_.x, size_.y, 0),
                    after_submit};
    std::vector<ExrChannel> channels;
    add_light(stage, view.settings, channels);
    add_geometry(shot, stage.layers().to_solids, channels);
    return channels;
}

}  // namespace brasa::exports
