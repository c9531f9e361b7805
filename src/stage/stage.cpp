#include "stage/stage.hpp"

#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "base/error.hpp"
#include "host/device.hpp"
#include "stage/lit_scene.hpp"
#include "stage/panorama.hpp"
#include "stage/picture.hpp"
#include "stage/props.hpp"
#include "stage_kernels.hpp"

namespace brasa::stage {
namespace {

using gpu::sampled;
using gpu::storage;

constexpr size_t most_bloom_levels = 7;

// On the way up, each level keeps this much of its own blur beside the wider ones.
constexpr float bloom_kept = 0.35F;

// With fewer, a fast flame shows as several copies of itself.
constexpr int fewest_blurred_samples = 8;

/// What one march of the gas is for.
enum class Part : uint8_t { all, gas, emission };

int samples_of(const StageView& view) {
    return std::max(view.settings.samples, view.shutter > 0 ? fewest_blurred_samples : 1);
}

glm::uvec3 tiles_of(const gpu::Image& image) {
    return {gpu::groups_for(image.size().x, 8), gpu::groups_for(image.size().y, 8), 1};
}

Setting describe(const StageView& view, glm::uvec3 size, const Props& props) {
    const scene::RenderSettings& settings = view.settings;
    const Lens lens = render::make_lens(view.camera, size.x, size.y, 0);
    const vec3 target = glm::make_vec3(view.camera.target);
    const float half_view = std::max(glm::length(lens.right), glm::length(lens.up));
    const bool flat = lens.orthographic != 0;
    const float samples = static_cast<float>(samples_of(view));
    return {.lens = lens,
            .floor = {.colour = glm::make_vec3(settings.floor_colour.data()),
                      .roughness = settings.floor_roughness,
                      .metallic = settings.floor_metallic,
                      .grain = settings.floor_grain},
            .floor_centre = target,
            .floor_reach = flat ? 0.7F * half_view : glm::distance(target, lens.origin) * std::max(half_view, 1.0F),
            .background = glm::make_vec3(settings.background.data()),
            .background_alpha = settings.transparent != 0 ? 0.0F : 1.0F,
            .has_floor = settings.floor != 0 ? 1U : 0U,
            .floor_tiles = settings.floor_tiles,
            .sky = settings.transparent != 0 ? 0 : settings.sky,
            .surface_shadows = settings.surface_shadows != 0 ? 1U : 0U,
            .prop_count = props.count(),
            .exposure = std::exp2(settings.exposure),
            .bloom = settings.bloom,
            .sample_spacing = 1 / std::sqrt(samples),
            .bounces = static_cast<uint>(settings.reflections)};
}

/// Leaves out of the shading kernel whatever the picture lacks.
gpu::Constants features_of(const StageView& view) {
    const scene::RenderSettings& settings = view.settings;
    float smoothest = settings.floor != 0 ? settings.floor_roughness : 1;
    bool patterns = settings.floor != 0 && (settings.floor_grain > 0 || settings.floor_tiles > 0);
    bool meshes = false;
    for (const scene::Prop& prop : view.props) {
        smoothest = std::min(smoothest, prop.roughness);
        patterns = patterns || prop.grain > 0 || prop.embers > 0;
        meshes = meshes || prop.model != nullptr;
    }
    const bool reflects = smoothest < ROUGHEST_TRACED && settings.reflections > 0;
    gpu::Constants features{};
    features[STAGE_PROPS] = view.props.empty() ? 0 : 1;
    features[STAGE_MESHES] = meshes ? 1 : 0;
    features[STAGE_PATTERNS] = patterns ? 1 : 0;
    features[STAGE_GLOSS] = smoothest < 1 ? 1 : 0;
    features[STAGE_REFLECTS] = reflects ? 1 : 0;
    features[STAGE_CUBIC] = reflects && settings.renderer.filter == BRASA_FILTER_CUBIC ? 1 : 0;
    features[STAGE_PANORAMA] = view.surroundings.map ? 1 : 0;
    return features;
}

/// Spread evenly over a pixel, starting at its centre: the R2 sequence.
SampleArgs sample_args(int sample, Rows rows) {
    const glm::vec2 place = glm::fract(0.5F + static_cast<float>(sample) * glm::vec2(0.7548777F, 0.5698403F));
    return {place.x, place.y, static_cast<uint>(sample), rows.first, rows.end()};
}

template <typename Channel>
formats::Image<Channel> copy_out(const gpu::Buffer& buffer, glm::uvec3 size) {
    formats::Image<Channel> image{size.x, size.y, std::vector<Channel>(size_t{4} * size.x * size.y)};
    std::memcpy(image.rgba.data(), buffer.bytes().data(), sizeof(Channel) * image.rgba.size());
    return image;
}

}  // namespace

struct Stage::State {
    State(host::Device& owner, brasa_context* drawn, glm::uvec3 extent)
        : host(owner),
          context(drawn),
          device(owner.gpu()),
          size(extent),
          depth(device, size, BRASA_FORMAT_R32F),
          surfaces(device, size),
          gas(device, size),
          picture(device, size),
          no_guide(device, {1, 1, 0}),
          setting(device, sizeof(Setting)),
          props(device),
          panorama(device),
          display(device, uint64_t{4} * size.x * size.y),
          linear(device, 2 * display.size()) {
        glm::uvec3 level = size;
        do {
            level = (level + glm::uvec3(1, 1, 0)) / 2U;
            bloom.emplace_back(device, level);
        } while (bloom.size() < most_bloom_levels && std::min(level.x, level.y) > 8);
    }

    void upload(const gpu::Commands& commands, const StageView& view);
    void dispatch(const gpu::Commands& commands, gpu::Kernel kernel, const SampleArgs& args) const;
    void bind_surfaces(const gpu::Commands& commands) const;
    void draw_solids(const gpu::Commands& commands, const StageView& view, const SampleArgs& args);
    void add_reflections(const gpu::Commands& commands, const SampleArgs& args);
    void march(brasa_commands raw, const StageView& view, const SampleArgs& args, Part part);
    void draw_gas(brasa_commands raw, const StageView& view, const SampleArgs& args, Part part);
    void spread_bloom(const gpu::Commands& commands);
    void develop(const gpu::Commands& commands, Rows rows);
    void read_back(const gpu::Commands& commands, Rows rows);

    host::Device& host;
    brasa_context* context;
    gpu::Device& device;
    glm::uvec3 size;
    gpu::Image depth, surfaces, gas, picture;
    gpu::Image mirror_guide;               ///< made for the first picture that reflects
    gpu::Image no_guide;                   ///< fills its slot until then
    gpu::Image gas_layer, emission_layer;  ///< made for the first picture that has layers
    std::vector<gpu::Image> bloom;
    gpu::Buffer setting;
    Props props;
    Panorama panorama;
    gpu::Buffer display, linear;
    gpu::Buffer display_copy, linear_copy;  ///< made for the first picture that is read back
};

void Stage::State::upload(const gpu::Commands& commands, const StageView& view) {
    if (!mirror_guide && features_of(view)[STAGE_REFLECTS] != 0) mirror_guide = gpu::Image(device, size);
    for (gpu::Image* layer : {&gas_layer, &emission_layer}) {
        if (view.has_layers && !*layer) *layer = gpu::Image(device, size);
    }
    commands.full_barrier();
    for (const gpu::Image* image :
         {&depth, &surfaces, &gas, &picture, &mirror_guide, &no_guide, &gas_layer, &emission_layer}) {
        if (*image) commands.adopt(*image);
    }
    for (const gpu::Image& level : bloom) commands.adopt(level);
    props.upload(commands, view.props);
    panorama.upload(commands, view.surroundings, view.settings.backdrop != 0 && view.settings.transparent == 0);
    commands.upload_items(setting, std::array{describe(view, size, props)});
    commands.full_barrier();
}

void Stage::State::dispatch(const gpu::Commands& commands, gpu::Kernel kernel, const SampleArgs& args) const {
    commands.bind({gpu::buffer(0, setting)});
    commands.push(args);
    commands.dispatch(kernel, {gpu::groups_for(size.x, 8), gpu::groups_for(args.end_row - args.first_row, 8), 1});
}

void Stage::State::bind_surfaces(const gpu::Commands& commands) const {
    // Until the march, `gas` is free to hold the reflections.
    commands.bind(
        {storage(0, surfaces), storage(1, depth), storage(2, gas), storage(3, mirror_guide ? mirror_guide : no_guide)});
}

void Stage::State::draw_solids(const gpu::Commands& commands, const StageView& view, const SampleArgs& args) {
    gpu::Constants features = features_of(view);
    features[STAGE_LIQUIDS] = bind_lit_scene(commands, context) ? 1 : 0;
    bind_surfaces(commands);
    props.bind(commands);
    panorama.bind(commands);
    dispatch(commands, device.kernel(spirv::shade_solids, features), args);
}

void Stage::State::add_reflections(const gpu::Commands& commands, const SampleArgs& args) {
    bind_surfaces(commands);
    dispatch(commands, device.kernel(spirv::add_reflections), args);
}

void Stage::State::march(brasa_commands raw, const StageView& view, const SampleArgs& args, Part part) {
    // The jitter depends on the sample alone: noise that stands still is less seen, and packs smaller.
    const brasa_draw_target target{.struct_size = sizeof target,
                                   .frame = args.index,
                                   .width = size.x,
                                   .height = size.y,
                                   .colour = gas.handle(),
                                   .background = part == Part::all ? surfaces.handle() : 0,
                                   .depth = depth.handle(),
                                   .half_colour = view.settings.half_resolution != 0 ? bloom.front().handle() : 0,
                                   .first_row = args.first_row,
                                   .row_count = args.end_row - args.first_row};
    const brasa_view from{.struct_size = sizeof from,
                          .flags = part == Part::emission ? uint32_t{BRASA_VIEW_UNLIT} : 0,
                          .camera = &view.camera,
                          .pixel_offset = {args.subpixel_x - 0.5F, args.subpixel_y - 0.5F}};
    check(brasa_cmd_draw(context, raw, &from, &target));
}

void Stage::State::draw_gas(brasa_commands raw, const StageView& view, const SampleArgs& args, Part part) {
    march(raw, view, args, part);
    const gpu::Commands commands(device, raw);
    const gpu::Image& layer = part == Part::gas ? gas_layer : emission_layer;
    commands.bind({sampled(0, gas), storage(0, part == Part::all ? picture : layer)});
    dispatch(commands, device.kernel(spirv::add_sample), args);
}

void Stage::State::spread_bloom(const gpu::Commands& commands) {
    const auto blur = [&](const gpu::Image& source, const gpu::Image& level, float kept) {
        commands.bind({sampled(0, source), storage(0, level)});
        commands.push(kept);
        commands.dispatch(device.kernel(spirv::bloom), tiles_of(level));
    };
    for (size_t i = 0; i < bloom.size(); ++i) blur(i == 0 ? picture : bloom[i - 1], bloom[i], 0);
    for (size_t i = bloom.size() - 1; i > 0; --i) blur(bloom[i], bloom[i - 1], bloom_kept);
}

void Stage::State::develop(const gpu::Commands& commands, Rows rows) {
    commands.bind({gpu::buffer(1, display), gpu::buffer(2, linear), sampled(0, picture), sampled(1, bloom.front())});
    dispatch(commands, device.kernel(spirv::develop), sample_args(0, rows));
    commands.full_barrier();
}

void Stage::State::read_back(const gpu::Commands& commands, Rows rows) {
    const auto copy_rows = [&](const gpu::Buffer& source, gpu::Buffer& copy, uint64_t pixel_bytes) {
        if (!copy) copy = gpu::Buffer(device, source.size(), BRASA_BUFFER_READ_BACK);
        const uint64_t start = pixel_bytes * size.x * rows.first;
        commands.read_back(source.handle(), copy.handle(),
                           gpu::BufferCopy{start, start, pixel_bytes * size.x * rows.count});
    };
    copy_rows(display, display_copy, 4);
    copy_rows(linear, linear_copy, 8);
    commands.full_barrier();
}

Stage::Stage(host::Device& device, brasa_context* context, uint32_t width, uint32_t height, double most_band_pixels)
    : state_(std::make_unique<State>(device, context, glm::uvec3(width, height, 0))),
      solids_(most_band_pixels),
      reflections_(most_band_pixels),
      gas_(most_band_pixels),
      gas_layers_(most_band_pixels),
      developing_(most_band_pixels) {}

Stage::~Stage() = default;

void Stage::resize(uint32_t width, uint32_t height) {
    const glm::uvec3 size(width, height, 0);
    if (size != state_->size) state_ = std::make_unique<State>(state_->host, state_->context, size);
}

void Stage::bracket(std::function<void(brasa_commands)> begin, std::function<void(brasa_commands)> end) {
    begin_ = std::move(begin);
    end_ = std::move(end);
}

void Stage::expose(const StageView& view, float from, float to) {
    check(brasa_set_shutter(state_->context, from, to));
    if (view.on_exposure) view.on_exposure(from, to);
}

// Each pass reads the one before it in other rows than its own, so that one must be whole first.
void Stage::draw_sample(const StageView& view, int sample, const AfterSubmit& after_submit) {
    State& state = *state_;
    const auto in_bands = [&](BandedPass& pass, const auto& record) {
        const auto band = [&](brasa_commands raw, Rows rows) { record(raw, sample_args(sample, rows)); };
        pass.run(state.host, state.size, band, after_submit);
    };
    const auto draw_gas = [&](BandedPass& pass, Part part) {
        in_bands(pass, [&](brasa_commands raw, const SampleArgs& args) { state.draw_gas(raw, view, args, part); });
    };
    in_bands(solids_, [&](brasa_commands raw, const SampleArgs& args) {
        state.draw_solids({state.device, raw}, view, args);
    });
    if (features_of(view)[STAGE_REFLECTS] != 0) {
        in_bands(reflections_, [&](brasa_commands raw, const SampleArgs& args) {
            state.add_reflections({state.device, raw}, args);
        });
    }
    draw_gas(gas_, Part::all);
    if (!view.has_layers) return;
    draw_gas(gas_layers_, Part::gas);
    draw_gas(gas_layers_, Part::emission);
    if (sample > 0) return;
    layers_.to_solids.clear();
    for (const vec4& pixel : read_pixels(state.host, state.depth)) layers_.to_solids.push_back(pixel.x);
}

void Stage::finish_layers(const StageView& view) {
    State& state = *state_;
    layers_.all = read_pixels(state.host, state.picture);
    layers_.gas = read_pixels(state.host, state.gas_layer);
    layers_.emission = read_pixels(state.host, state.emission_layer);
    if (view.shutter == 0) return;
    expose(view, 0, 0);
    state.host.run([&](brasa_commands raw) { state.march(raw, view, sample_args(0, {0, 1}), Part::emission); });
}

void Stage::prepare(const StageView& view) {
    brasa_lit_scene lit{.struct_size = sizeof lit};
    check(brasa_get_lit_scene(state_->context, &lit));
    gpu::Constants features = features_of(view);
    features[STAGE_LIQUIDS] = lit.liquid_count > 0 ? 1 : 0;
    state_->device.kernel(spirv::shade_solids, features);
    for (const gpu::Spirv& code : {spirv::add_sample, spirv::bloom, spirv::develop}) state_->device.kernel(code);
}

void Stage::draw(const StageView& view, const AfterSubmit& after_submit) {
    State& state = *state_;
    check(brasa_set_renderer(state.context, &view.settings.renderer));
    const int samples = samples_of(view);
    const auto time_at = [&](int sample) {
        return view.shutter * (static_cast<float>(sample) / static_cast<float>(samples) - 0.5F);
    };
    for (int sample = 0; sample < samples; ++sample) {
        if (sample == 0 || view.shutter > 0) expose(view, time_at(sample), time_at(sample + 1));
        if (sample == 0 || view.shutter > 0 || view.has_layers) {
            state.host.run([&](brasa_commands raw) {
                if (sample == 0 && begin_) begin_(raw);
                if (sample == 0) state.upload({state.device, raw}, view);
                check(brasa_cmd_light(state.context, raw, &view.camera));
            });
        }
        draw_sample(view, sample, after_submit);
    }
    if (view.settings.bloom > 0) state.host.run([&](brasa_commands raw) { state.spread_bloom({state.device, raw}); });
    developing_.run(
        state.host, state.size,
        [&](brasa_commands raw, Rows rows) {
            state.develop({state.device, raw}, rows);
            if (!view.stays_on_device) state.read_back({state.device, raw}, rows);
        },
        after_submit);
    if (view.has_layers) finish_layers(view);
    if (end_) state.host.run(end_);
}

formats::Image8 Stage::display_image() {
    return copy_out<uint8_t>(state_->display_copy, state_->size);
}

brasa_resource Stage::display_buffer() const {
    return state_->display.handle();
}

formats::ImageHalf Stage::linear_image() {
    return copy_out<uint16_t>(state_->linear_copy, state_->size);
}

}  // namespace brasa::stage
