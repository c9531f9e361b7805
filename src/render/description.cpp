#include "render/description.hpp"

#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>
#include <utility>

#include "render/black_body.hpp"

namespace brasa::render {
namespace {

static_assert(BRASA_SCENE_LAMPS == BRASA_MAX_LIGHTS);
static_assert(BRASA_SCENE_MEDIA == BRASA_MAX_GASES + BRASA_MAX_COPIES + BRASA_MAX_VOLUMES);
static_assert(BRASA_SCENE_FIRE_LIGHTS / BRASA_SCENE_MEDIA == BRASA_MAX_FIRE_LIGHTS);
static_assert(TILE_SIDE == BRASA_TILE_SIDE);
static_assert(2 * sizeof(glm::vec4) == sizeof(brasa_fire_light) && offsetof(BrasaScene, fire_lights) == 16);
static_assert(sizeof(BrasaMedium) % 16 == 0 && sizeof(BrasaSettings) % 16 == 0 && sizeof(BrasaLamp) % 16 == 0);

// That far away, a medium is under 12 degrees wide.
constexpr float near_radii = 10;

vec3 ramp_colour(const brasa_ramp& ramp, float place) {
    const std::span stops = std::span(ramp.stops).first(static_cast<size_t>(ramp.count));
    const auto above = std::ranges::upper_bound(stops, place, {}, &brasa_ramp_stop::place);
    if (above == stops.begin()) return glm::make_vec3(above->colour);
    const brasa_ramp_stop& below = above[-1];
    if (above == stops.end()) return glm::make_vec3(below.colour);
    return glm::mix(glm::make_vec3(below.colour), glm::make_vec3(above->colour),
                    (place - below.place) / (above->place - below.place));
}

void upload_glow_table(const gpu::Commands& commands, const gpu::Buffer& scene, uint32_t first,
                       const brasa_ramp& ramp) {
    const auto glow = [&](size_t entry) {
        const auto kelvin = static_cast<float>(entry * BRASA_GLOW_KELVIN_STEP);
        if (ramp.count == 0) return black_body_glow(kelvin);
        return ramp_colour(ramp, kelvin) * static_cast<float>(glow_brightness(kelvin));
    };
    std::array<uvec4, BRASA_GLOW_ENTRIES> table{};
    vec3 next = glow(0);
    for (size_t i = 0; i < table.size(); ++i) {
        const vec3 colour = std::exchange(next, glow(i + 1));
        for (int c = 0; c < 3; ++c) table[i][c] = glm::packHalf2x16({colour[c], next[c] - colour[c]});
    }
    commands.upload_items(scene, table, sizeof(BrasaScene) + sizeof(uvec4) * first);
}

void look_like_liquid(const brasa_liquid_def& def, BrasaMedium& medium) {
    // The optical depth of a voxel of pure foam, and of one of the cloudiest liquid.
    constexpr float foam_depth = 0.8F, cloud_depth = 3;
    const vec3 colour = glm::max(glm::make_vec3(def.colour), 1e-4F);
    const float cloud = def.cloudiness * def.cloudiness * def.cloudiness;
    medium.extinction = foam_depth;
    medium.cloud = cloud * cloud_depth / foam_depth;
    medium.albedo = 0.95F * glm::mix(vec3(1), colour, std::min(3 * def.cloudiness, 1.0F));
    medium.absorption = -glm::log(colour) / def.clarity;
    medium.flame_scale = medium.edge_fade = medium.flame_brightness = medium.haze = 0;
    medium.smoke_brightness = def.temperature > 0 ? def.brightness : 0;
}

brasa_liquid_def liquid_of(const brasa_volume_def& volume) {
    brasa_liquid_def liquid = brasa_default_liquid_def();
    std::ranges::copy(volume.liquid_colour, liquid.colour);
    liquid.clarity = volume.clarity;
    liquid.cloudiness = volume.cloudiness;
    return liquid;
}

void place(BrasaMedium& medium, const glm::dmat4& to_world) {
    const glm::dmat4 to_world_rows = glm::transpose(to_world);
    const glm::dmat4 to_voxels_rows = glm::transpose(glm::inverse(to_world));
    for (int row = 0; row < 3; ++row) {
        medium.to_world[row] = to_world_rows[row];
        medium.to_voxels[row] = to_voxels_rows[row];
    }
}

/// From a gas's fine voxels to the space that it lives in.
glm::dmat4 to_own_space(const fluid::Fluid& fluid) {
    glm::dmat4 matrix(static_cast<double>(fluid.voxel_size()) / fluid.def.detail);
    matrix[3] = glm::dvec4(fluid.region_at(0, 0).origin, 1);
    return fluid.carriage.has_moved() ? fluid.carriage.placement().matrix() * matrix : matrix;
}

template <typename Items>
bool same_bytes(const Items& a, const Items& b, size_t count) {
    return std::memcmp(std::data(a), std::data(b), count * sizeof a[0]) == 0;
}

}  // namespace

void upload_black_body(const gpu::Commands& commands, const gpu::Buffer& scene) {
    upload_glow_table(commands, scene, 0, {});
}

void Description::begin(const brasa_renderer_def& renderer, const brasa_world_def& world, const Lens& lens,
                        glm::vec2 shutter) {
    // An orthographic camera's rays are those of an eye far behind it.
    const float back = lens.orthographic != 0 ? 1000 * glm::length(lens.up) : 0;
    renderer_ = renderer;
    settings = {.ambient_temperature = world.ambient_temperature,
                .eye = lens.origin - back * lens.forward,
                .ray_step = renderer.ray_step,
                .cubic = renderer.filter == BRASA_FILTER_CUBIC ? 1U : 0U,
                .shadows = static_cast<uint>(renderer.shadows),
                .near_radii = renderer.quality == BRASA_QUALITY_EXACT ? 1e20F : near_radii,
                .is_exact = renderer.quality == BRASA_QUALITY_EXACT ? 1U : 0U};
    fire_light_count_ = 0;
    has_copies_ = false;
    medium_of_region_.fill(NOBODY);
    shutter_ = shutter;
    shutter_of_region_.fill(glm::vec2(0));
}

void Description::add(const Light& light) {
    if (light.def.enabled == 0) return;
    if (!light.is_all_around()) return add_lamp(light.def);
    add_environment(light);
}

void Description::add_environment(const Light& light) {
    const Environment map = light.def.type == BRASA_LIGHT_ENVIRONMENT ? light.environment : Environment{};
    const vec3 tint = glm::make_vec3(light.def.colour) * light.def.intensity;
    const glm::quat turn(glm::radians(glm::make_vec3(light.def.rotation)));
    settings.even_light += tint * map.even;
    settings.ambient_light += tint * map.even;
    for (const BrasaSkyLobe& lobe : map.lobes) {
        if (tint * lobe.light == vec3(0)) continue;
        sky_lobes_[settings.sky_lobe_count++] = {tint * lobe.light, lobe.focus, turn * lobe.toward};
        settings.ambient_light += tint * lobe.light;
    }
    if (!light.has_lamp()) return;
    lamps_[settings.lamp_count++] = {.direction = turn * -map.toward_sun, .light = tint * map.sun};
}

void Description::add_lamp(const brasa_light_def& light) {
    const vec3 colour = glm::make_vec3(light.colour) * light.intensity;
    // Every way lies inside a cone whose cosines are under -1.
    BrasaLamp lamp{.position = glm::make_vec3(light.position), .cos_outer = -3, .light = colour, .cos_inner = -2};
    if (light.type != BRASA_LIGHT_DIRECTIONAL) lamp.radius = light.radius;
    if (light.type != BRASA_LIGHT_POINT) lamp.direction = glm::normalize(glm::make_vec3(light.direction));
    if (light.type == BRASA_LIGHT_SPOT) {
        const float half_angle = glm::radians(light.angle) / 2;
        lamp.cos_outer = std::cos(half_angle);
        lamp.cos_inner = std::max(std::cos(half_angle * (1 - light.softness)), lamp.cos_outer + 1e-6F);
    }
    lamps_[settings.lamp_count++] = lamp;
}

template <typename Def>
BrasaMedium& Description::add_medium(const Def& def, const glm::dmat4& to_world, Slots slots, bool is_dyed) {
    const uint32_t index = settings.medium_count++;
    const vec3 colour = glm::make_vec3(def.smoke_colour);
    const float grey = (colour.r + colour.g + colour.b) / 3;
    // A dyed medium's colours are mixed first, on the device.
    const vec3 albedo = is_dyed ? colour : glm::mix(vec3(grey), colour, renderer_.smoke_saturation);
    const float absorbed = is_dyed ? 1 : 1 - grey;
    const double shortest = std::min({glm::length(to_world[0]), glm::length(to_world[1]), glm::length(to_world[2])});
    BrasaMedium& medium = media_[index];
    medium = {.low = ivec3(INT32_MAX),
              .voxel_size = static_cast<float>(shortest),
              .end = ivec3(INT32_MIN),
              .extinction = static_cast<float>(def.extinction * shortest),
              .albedo = albedo,
              .flame_brightness = static_cast<float>(def.brightness * shortest),
              .flame_scale = def.flame_edge > 0 ? 1 / std::max(def.flame_edge, 1e-3F) : 0,
              .smoke_brightness = def.brightness * def.smoke_glow * absorbed,
              .kelvin_per_heat = 1000,
              .glow_table = def.flame_ramp.count > 0 ? (index + 1) * BRASA_GLOW_ENTRIES : 0,
              .anisotropy = def.anisotropy,
              .multiple_scattering = renderer_.multiple_scattering != 0 ? def.multiple_scattering : 0,
              .haze = renderer_.haze != 0 ? def.haze : 0,
              .first_light = fire_light_count_,
              .light_count = renderer_.fire_light != 0 ? static_cast<uint>(def.fire_lights) : 0,
              .first_slot = slots.first,
              .end_slot = slots.end,
              .firelight = def.firelight,
              .dyed = is_dyed ? 1U : 0U,
              .saturation = renderer_.smoke_saturation,
              .cloud = -1,
              .tiles_of = index};
    place(medium, to_world);
    fire_light_count_ += medium.light_count;
    ramps_[index] = def.flame_ramp;
    ages_[index] = 0;
    return medium;
}

void Description::add(const fluid::Fluid& fluid, const brasa_liquid_def* liquid, Slots slots) {
    glm::dmat4 to_world = to_own_space(fluid);
    if (fluid.own_space) to_world = fluid.own_space->now.matrix() * to_world;
    medium_of_region_[fluid.region] = settings.medium_count;
    const glm::vec2 times = shutter_ * fluid.time_rate() + fluid.turn.owed;
    shutter_of_region_[fluid.region] = times / fluid.voxel_size();
    // A scaled effect looks like a picture of itself, so its smoke is as thick across a voxel as before.
    const auto scale = static_cast<float>(fluid.own_space ? fluid.own_space->now.scale : 1);
    BrasaMedium& medium = add_medium(fluid.def, to_world, slots, fluid.dye != DYE_NONE);
    medium.extinction /= scale;
    medium.flame_brightness /= scale;
    medium.edge_fade = fluid.def.edge_fade;
    ages_[settings.medium_count - 1] = fluid.age;
    if (liquid != nullptr) look_like_liquid(*liquid, medium);
    medium.absorption /= scale;
}

void Description::add(const fluid::Copy& copy, const fluid::Fluid& original) {
    const uint32_t index = settings.medium_count++;
    BrasaMedium& medium = media_[index] = media_[medium_of_region_[original.region]];
    const auto scale = static_cast<float>(copy.place.scale / (original.own_space ? original.own_space->now.scale : 1));
    place(medium, copy.place.matrix() * to_own_space(original));
    medium.voxel_size *= scale;
    medium.absorption /= scale;
    medium.first_light = fire_light_count_;
    fire_light_count_ += medium.light_count;
    ramps_[index] = {};
    ages_[index] = 0;
    has_copies_ = true;
}

void Description::add(const Volume& volume, Slots slots) {
    const grid::Pose pose = grid::pose_of(volume.def);
    glm::dmat4 placed(glm::mat3_cast(glm::dquat(pose.rotation)) * static_cast<double>(pose.scale));
    placed[3] = glm::dvec4(pose.position, 1);
    const glm::dmat4 to_world = placed * volume.voxels.to_own_space();
    if (volume.def.liquid != 0) {
        const brasa_liquid_def liquid = liquid_of(volume.def);
        return look_like_liquid(liquid, add_medium(box_of(liquid), to_world, slots, /*is_dyed=*/false));
    }
    BrasaMedium& medium = add_medium(volume.def, to_world, slots, volume.is_dyed());
    medium.kelvin_per_heat = volume.def.temperature - settings.ambient_temperature;
    if (volume.def.solid == 0) return;
    medium.threshold = 0.5F;
    medium.extinction = SOLID_EXTINCTION;
    medium.smoke_brightness = 0;
}

void Description::upload(const gpu::Commands& commands, const gpu::Buffer& scene, const gpu::Buffer& medium_of_region,
                         bool carries) const {
    commands.upload_items(scene, std::span(&fire_light_count_, 1));
    commands.upload_items(scene, std::span(&settings, 1), offsetof(BrasaScene, settings));
    commands.upload_items(scene, lamps(), offsetof(BrasaScene, lamps));
    commands.upload_items(scene, sky_lobes(), offsetof(BrasaScene, sky_lobes));
    commands.upload_items(scene, media(), offsetof(BrasaScene, media));
    commands.upload_items(medium_of_region, medium_of_region_);
    if (carries) commands.upload_items(medium_of_region, shutter_of_region_, sizeof medium_of_region_);
    for (uint32_t i = 0; i < settings.medium_count; ++i) {
        if (ramps_[i].count > 0) upload_glow_table(commands, scene, media_[i].glow_table, ramps_[i]);
    }
}

bool Description::has_same_media(const Description& other) const {
    const auto is_same = [](const BrasaMedium& a, const BrasaMedium& b) {
        return a.first_light == b.first_light && a.light_count == b.light_count && a.first_slot == b.first_slot;
    };
    return medium_of_region_ == other.medium_of_region_ && std::ranges::equal(media(), other.media(), is_same);
}

bool Description::closely_follows(const Description& before) const {
    constexpr double longest_lag = 0.1;
    for (uint32_t i = 0; i < settings.medium_count; ++i) {
        if (std::abs(ages_[i] - before.ages_[i]) > longest_lag) return false;
    }
    return true;
}

bool Description::has_like_lights(const Description& before) const {
    // Of a lamp's light, in radians, and in metres.
    constexpr float most_change = 0.02F;
    constexpr float most_voxels = 4;
    const auto is_near = [](auto a, auto b) { return glm::distance(a, b) <= most_change; };
    const auto is_like = [](vec3 a, vec3 b) { return glm::distance(a, b) <= most_change * glm::length(b); };
    const auto is_like_lamp = [&](const BrasaLamp& a, const BrasaLamp& b) {
        return is_like(a.light, b.light) && is_near(a.direction, b.direction) &&
               is_near(vec4(a.position, a.radius), vec4(b.position, b.radius)) && a.cos_outer == b.cos_outer &&
               a.cos_inner == b.cos_inner;
    };
    const auto is_like_lobe = [&](const BrasaSkyLobe& a, const BrasaSkyLobe& b) {
        return is_like(a.light, b.light) && is_near(a.toward, b.toward);
    };
    const auto is_like_medium = [](BrasaMedium a, const BrasaMedium& b) {
        for (int row = 0; row < 3; ++row) {
            const vec4 change = a.to_world[row] - b.to_world[row];
            if (glm::length(vec3(change)) > most_change * b.voxel_size ||
                std::abs(change.w) > most_voxels * b.voxel_size)
                return false;
            a.to_world[row] = b.to_world[row];
            a.to_voxels[row] = b.to_voxels[row];
        }
        a.is_hidden = b.is_hidden;
        return same_bytes(std::span(&std::as_const(a), 1), std::span(&b, 1), 1);
    };
    return same_bytes(std::span(&renderer_, 1), std::span(&before.renderer_, 1), 1) &&
           is_like(settings.even_light, before.settings.even_light) &&
           std::ranges::equal(lamps(), before.lamps(), is_like_lamp) &&
           std::ranges::equal(sky_lobes(), before.sky_lobes(), is_like_lobe) &&
           std::ranges::equal(media(), before.media(), is_like_medium);
}

void Description::hide(const fluid::Fluid& fluid, const Description& before) {
    const uint32_t index = medium_of_region_[fluid.region];
    BrasaMedium hidden = media_[index], earlier = before.media_[index];
    hidden.is_hidden = earlier.is_hidden = 1;
    if (ages_[index] == before.ages_[index] && same_bytes(std::span(&hidden, 1), std::span(&earlier, 1), 1))
        media_[index] = hidden;
}

Slots Description::fire_lights_of(uint32_t region) const {
    if (medium_of_region_[region] >= settings.medium_count) return {};
    const BrasaMedium& medium = media_[medium_of_region_[region]];
    return {medium.first_light, medium.first_light + medium.light_count};
}

bool Description::is_same_as(const Description& other) const {
    return same_bytes(std::span(&settings, 1), std::span(&other.settings, 1), 1) &&
           same_bytes(std::span(&renderer_, 1), std::span(&other.renderer_, 1), 1) &&
           same_bytes(lamps_, other.lamps_, settings.lamp_count) &&
           same_bytes(sky_lobes_, other.sky_lobes_, settings.sky_lobe_count) &&
           same_bytes(media_, other.media_, settings.medium_count) &&
           same_bytes(ramps_, other.ramps_, settings.medium_count) && medium_of_region_ == other.medium_of_region_ &&
           shutter_of_region_ == other.shutter_of_region_;
}

}  // namespace brasa::render
