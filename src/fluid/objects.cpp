#include "fluid/objects.hpp"

#include <cmath>

#include "fluid/solver.hpp"

namespace brasa::fluid {
namespace {

static_assert(MAX_REGIONS == BRASA_MAX_GASES && BRICK_SIDE == BRASA_BRICK_SIDE);

uint32_t scramble(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bU;
    x = (x ^ (x >> 13)) * 0xc2b2ae35U;
    return x ^ (x >> 16);
}

}  // namespace

vec3 open_air_wind(const brasa_gas_def& def) {
    return glm::mix(glm::make_vec3(def.wind), vec3(0), walled_axes(def));
}

glm::bvec3 walled_axes(const brasa_gas_def& def) {
    const ivec3 pairs = (ivec3(def.walls) >> ivec3(0, 2, 4)) & 3;
    return glm::equal(pairs, ivec3(3));
}

uint32_t noise_key_at(vec3 position) {
    // To the millimetre, with the rounding's edges away from round figures.
    const glm::uvec3 place(ivec3(glm::floor(glm::dvec3(position) * 1000.0 + 0.37)));
    return scramble(place.x + scramble(place.y + scramble(place.z)));
}

bool Substep::includes(const Fluid& fluid) const {
    const bool is_due =
        warming != nullptr ? &fluid == warming : !fluid.paused && !fluid.turn.skips && fluid.speed == speed;
    return is_due && (count == 0 || count == fluid.pace.substeps);
}

bool Substep::passes_over(const Fluid& fluid) const {
    return warming == nullptr && speed == 1 && !fluid.paused && fluid.turn.skips;
}

float Substep::seconds_for(const Fluid& fluid) const {
    return dt * fluid.turn.stretch;
}

Substep Substep::part(int part_index, int part_count) const {
    const auto share = [&](int done) {
        return std::lerp(from, to, static_cast<float>(done) / static_cast<float>(part_count));
    };
    return {.dt = dt / static_cast<float>(part_count),
            .from = share(part_index),
            .to = share(part_index + 1),
            .warming = warming,
            .early = early,
            .index = part_index,
            .count = part_count,
            .speed = speed};
}

Fluid::Fluid(const brasa_gas_def& initial, uint32_t index, Solver& home)
    : def(initial),
      region(index),
      solver(&home),
      first_position(glm::make_vec3(initial.position)),
      position_before(first_position) {
    if (has_box(def)) origin = glm::dvec3(first_position) - glm::dvec3(box_voxels(def)) * (0.5 * def.voxel_size);
}

void Fluid::advance(const Substep& substep, uint32_t step) {
    const bool first = born_at == NOBODY;
    if (first) born_at = step;
    const float dt = substep.seconds_for(*this);
    age += dt;
    rest = AWAKE;
    // Pressure is kept as a change in velocity, so it scales with the step; but a tiny step's is mostly noise.
    pressure_scale = first ? 0 : std::min(dt / last_dt, 2.0F);
    last_dt = dt;
    wind_change = first ? vec3(0) : open_air_wind(def) - wind;
    wind = open_air_wind(def);
    if (!has_box(def)) return;

    const glm::dvec3 position =
        glm::mix(glm::dvec3(position_before), glm::dvec3(glm::make_vec3(def.position)), substep.to);
    const glm::dvec3 voxels = (position - glm::dvec3(first_position)) / static_cast<double>(voxel_size());
    const ivec3 reached(glm::round(glm::clamp(voxels, -0.5 * NO_BOX, 0.5 * NO_BOX)));
    shift = first ? ivec3(0) : reached - offset;
    offset = reached;
    if (shift != ivec3(0)) moved_at = step;
}

void Fluid::rescale(bool coarse, uint32_t step) {
    is_coarse = coarse;
    if (born_at == NOBODY) return;
    formerly_born_at = std::exchange(born_at, step);
    offset = coarse ? offset / 2 : offset * 2;
    brick_use.scale(coarse ? 1.0 / 8 : 8);
}

void Fluid::undo_rescale() {
    rescale(!is_coarse, formerly_born_at);
    formerly_born_at = NOBODY;
    rescaled_in = {rescaled_in[1], rescaled_in[1]};
}

bool Fluid::is_liquid() const {
    return solver->grid().shape().liquid;
}

void Fluid::place_floor(double height) {
    if (has_box(def) || def.walls == 0 || born_at != NOBODY) return;
    origin.y = own_space ? 0 : height;
    if (def.own_floor != 0) origin.y = def.position[1];
}

vec3 Fluid::gravity(const brasa_world_def& world) const {
    const vec3 pull = glm::make_vec3(world.gravity);
    return carriage.felt_gravity(own_space ? vec3(glm::conjugate(own_space->now.rotation) * glm::dvec3(pull)) : pull);
}

Placement Fluid::to_world() const {
    const Placement space = own_space ? own_space->now : Placement{};
    return carriage.has_moved() ? space * carriage.placement() : space;
}

std::optional<grid::Bounds> Fluid::bounds() const {
    if (has_box(def)) {
        const vec3 centre = glm::make_vec3(def.position), half = 0.5F * glm::make_vec3(def.size);
        return grid::Bounds{centre - half, centre + half};
    }
    const auto between = [&](ivec3 low, ivec3 end, float side) {
        return grid::Bounds{vec3(origin) + vec3(low) * side, vec3(origin) + vec3(end) * side};
    };
    if (solver->grid().device().def().on_wait != nullptr && born_at != NOBODY) {
        const Census census = solver->allocator()->census(region);
        if (census.live > 0) return between(census.low, census.end, voxel_size());
    } else if (turn.extent) {
        return between((*turn.extent)[0], (*turn.extent)[1], def.voxel_size);
    }
    return std::nullopt;
}

void Fluid::sit_out() {
    if (born_at == NOBODY) return;
    rest = rest == AWAKE ? STARTS_RESTING : RESTS;
    ++steps_rested;
}

Region Fluid::region_at(uint32_t step, int32_t seed) const {
    Region described{.box_min = ivec3(-NO_BOX),
                     .walls = static_cast<uint>(def.walls),
                     .box_end = ivec3(NO_BOX),
                     .born_at = born_at,
                     .origin = vec3(origin),
                     .voxel_size = voxel_size(),
                     .ambient_velocity = wind,
                     .random = scramble(step - born_at - steps_rested + scramble(static_cast<uint32_t>(seed))),
                     .moved_at = moved_at,
                     .faintest = def.faintest,
                     .pool = uses_bricks(def) ? (is_liquid() ? LIQUID_POOL : def.detail) : 0,
                     .rest = rest,
                     .pressure_scale = pressure_scale,
                     .priority = def.priority,
                     .also_meets = is_apart() ? region : NOBODY,
                     .stretch = turn.stretch,
                     .coarseness = coarseness()};
    if (formerly_born_at != NOBODY) described.rescale = is_coarse ? 1 : -1;
    if (!has_box(def)) {
        if (def.walls != 0) described.box_min.y = 0;
    } else if (uses_bricks(def)) {
        described.box_min = offset;
        described.box_end = offset + box_voxels(def) / coarseness();
    } else {
        described.box_min = ivec3(0);
        described.box_end = box_voxels(def);
        described.origin = vec3(origin + glm::dvec3(offset) * static_cast<double>(def.voxel_size));
        described.shift = shift;
        described.offset = offset;
    }
    return described;
}

void move_all(Objects& objects, const glm::dvec3& by) {
    const Placement move{.position = by};
    objects.floor_height += by.y;
    const auto move_point = [&](vec3& point) { point = glm::dvec3(point) + by; };
    for (Fluid& fluid : objects.fluids.all()) {
        fluid.carriage.move_origin(by, !fluid.own_space);
        if (fluid.own_space) {
            fluid.own_space->now.position += by;
            fluid.own_space->before.position += by;
            continue;
        }
        move.place(fluid.def);
        fluid.origin += by;
        move_point(fluid.first_position);
        move_point(fluid.position_before);
    }
    for (Copy& copy : objects.copies.all()) {
        const Fluid* gas = objects.fluids.find(copy.gas);
        copy.place.position += by;
        if (gas != nullptr && !gas->own_space) copy.place.position -= copy.place.rotation * by * copy.place.scale;
    }
    for_each_placed(objects, [&](auto& placed) {
        if (!is_in_world(objects, placed.def)) return;
        move.place(placed.def);
        move_point(placed.before.position);
    });
}

vec3 noise_drift(double features, uint32_t salt) {
    // Mostly upward, like the gas; and slanted, so that the texture's repeats do not line up.
    const glm::dvec3 direction(0.31, 0.93, -0.19);
    const glm::dvec3 start(scramble(3 * salt + 1), scramble(3 * salt + 2), scramble(3 * salt + 3));
    return {glm::fract(start / 4294967296.0 + direction * (features / NOISE_FEATURES))};
}

}  // namespace brasa::fluid
