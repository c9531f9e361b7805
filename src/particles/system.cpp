#include "particles/system.hpp"

#include <bit>
#include <cmath>

#include "brasa/brasa_particles.h"
#include "fluid/timing.hpp"

namespace brasa::particles {
namespace {

static_assert(sizeof(Spark) == sizeof(brasa_particle) && offsetof(Spark, flight) == offsetof(brasa_particle, flight));
static_assert(most_particles <= 65535 * SPARK_GROUP);

// A shape that would have to move faster than this, in m/s, has been put elsewhere.
constexpr float leap_speed = 1000;

uint32_t slots_for(double alive) {
    return static_cast<uint32_t>(std::min<double>(alive + 1, most_particles));
}

/// Embers and ash often share a place, and must not share their random numbers.
fluid::Placed<brasa_particles_def> placed_anew(const brasa_particles_def& def) {
    fluid::Placed placed(def);
    for (const float trait : {def.rate, def.life, def.size, def.temperature, def.drag})
        placed.noise_key = 31 * placed.noise_key + std::bit_cast<uint32_t>(trait);
    return placed;
}

void describe_walls(const brasa_particles_def& def, const Objects& objects, const Fluid* gas, ParticleStep& step) {
    if (gas != nullptr) {
        const Region region = gas->region_at(0, 0);
        step.walls = region.walls;
        step.box_low = region.origin + vec3(has_box(gas->def) ? region.box_min : ivec3(0)) * region.voxel_size;
        step.box_high = region.origin + vec3(has_box(gas->def) ? region.box_end : ivec3(0)) * region.voxel_size;
    }
    if (def.floor == 0 || (step.walls & BRASA_WALL_NEG_Y) != 0) return;
    step.walls |= BRASA_WALL_NEG_Y;
    step.box_low.y = gas != nullptr && gas->own_space ? 0 : static_cast<float>(objects.floor_height);
}

}  // namespace

System::System(gpu::Device& device, const brasa_particles_def& def)
    : placed_(placed_anew(def)),
      ring_(device, def.capacity > 0 ? static_cast<uint32_t>(def.capacity) : slots_for(most_alive(def))),
      parameters_(device, gpu::scratch("particle parameters"), sizeof(ParticleStep)) {}

void System::fit_ring() {
    if (def().capacity > 0) return ring_.resize(static_cast<uint32_t>(def().capacity));
    // With room to spare, so that a rate that keeps rising seldom allocates.
    const uint32_t wanted = slots_for(most_alive(def())), now = ring_.next_size();
    if (wanted > now) ring_.resize(std::max(wanted, slots_for(1.25 * now)));
}

void System::reset() {
    placed_ = placed_anew(def());
    ring_.clear();
    born_ = 0;
    owed_ = alive_for_ = 0;
    shift_ = last_shift_ = {};
}

void System::move(const glm::dvec3& by) {
    Placement{.position = by}.place(def());
    placed_.before.position = glm::dvec3(placed_.before.position) + by;
    if (slot_count() > 0) shift_ = glm::dvec3(shift_) + by;
}

void System::recover_from(uint64_t recording) {
    if (placed_.started_in >= recording) return reset();
    ring_.forget_from(recording);
    if (shifted_in_ >= recording) shift_ += std::exchange(last_shift_, {});
    // The device's particles are younger than was thought.
    alive_for_ = std::max(alive_for_, longest_life(def()));
}

bool System::bursts(float dt) const {
    return def().enabled != 0 && def().count > 0 && !placed_.has_fired && placed_.age <= def().stop + double{dt} &&
           def().start - placed_.age < (1 - fluid::step_slack) * dt;
}

double System::stream_seconds(float dt) const {
    return def().enabled != 0 && def().rate > 0 ? std::max(fluid::time_on_between(placed_, 0, dt), 0.0) : 0;
}

Births System::count_births(float dt) {
    const double from = std::max(def().start - placed_.age, 0.0), interval = 1 / std::max<double>(def().rate, 1e-30);
    const double due = owed_ + def().rate * stream_seconds(dt);
    const uint64_t burst = bursts(dt) ? static_cast<uint64_t>(def().count) : 0, stream = static_cast<uint64_t>(due);
    // Of more than the ring holds, the first would give way at once.
    const auto count = static_cast<uint32_t>(std::min<uint64_t>(burst + stream, ring_.size()));
    const uint64_t skipped = burst + stream - count, skipped_of_burst = std::min(skipped, burst);
    const Births births{.count = count,
                        .burst = static_cast<uint>(burst - skipped_of_burst),
                        .first_slot = ring_.take(count),
                        .first_id = static_cast<uint>(born_ + skipped),
                        .burst_at = static_cast<float>(from),
                        .stream_at = static_cast<float>(
                            from + (static_cast<double>(skipped - skipped_of_burst) + 1 - owed_) * interval),
                        .interval = static_cast<float>(interval),
                        .ring_size = ring_.size()};
    placed_.has_fired = placed_.has_fired || burst > 0;
    owed_ = due - static_cast<double>(stream);
    born_ += burst + stream;
    // With slack for the rounding of the device's ages.
    if (count > 0) alive_for_ = std::max(alive_for_, 1.01 * longest_life(def()) + 2 * double{dt});
    return births;
}

Shape System::sweep(const Substep& substep) const {
    const grid::Outline outline{static_cast<brasa_shape>(def().shape), def().radius, def().height,
                                glm::make_vec3(def().sides)};
    const auto [before, after] = fluid::poses_in(placed_, substep);
    const Shape shape = grid::sweep_shape(outline, before, after, 0);
    if (shape.travel <= leap_speed * substep.dt / substep.speed) return shape;
    return grid::sweep_shape(outline, grid::pose_of(def()), grid::pose_of(def()), 0);
}

uint32_t System::begin_step(const gpu::Commands& commands, const Objects& objects, const Fluid* gas,
                            const Substep& substep, uint32_t collider_count) {
    ring_.ready(commands);
    const brasa_particles_def& own = def();
    const Births births = count_births(substep.dt);
    ParticleStep step{
        .shape = sweep(substep),
        .births = births,
        .velocity = glm::make_vec3(own.velocity),
        .outward_speed = own.outward_speed,
        .gravity = own.weight * (gas != nullptr ? gas->gravity(objects.world) : glm::make_vec3(objects.world.gravity)),
        .dt = substep.dt,
        .shift = shift_,
        .slot_count = slot_count(),
        .gas = gas != nullptr ? gas->region : NOBODY,
        .life = own.life,
        .life_variation = own.life_variation,
        .size = own.size,
        .size_variation = own.size_variation,
        .random_speed = own.random_speed,
        .speed_variation = own.speed_variation,
        .inherit_velocity = own.inherit_velocity,
        .temperature = own.temperature,
        .drag = own.drag,
        .flutter = own.flutter,
        .bounce = own.bounce,
        .scatter = own.scatter,
        .cooling = own.cooling,
        .ambient_temperature = objects.world.ambient_temperature,
        .collider_count = own.collides != 0 ? collider_count : 0,
        .also_meets = gas != nullptr && gas->own_space ? gas->region : NOBODY,
        .seed = static_cast<uint32_t>(objects.world.seed) * 7919U + placed_.noise_key};
    if (own.collides != 0) describe_walls(own, objects, gas, step);
    commands.upload_items(parameters_, std::span(&step, 1));
    if (shift_ != vec3(0)) {
        last_shift_ = std::exchange(shift_, {});
        shifted_in_ = commands.serial();
    }
    return births.count;
}

void System::grow_older(float dt, uint64_t recording) {
    placed_.age += dt;
    alive_for_ = std::max(alive_for_ - dt, 0.0);
    if (placed_.started_in == 0) placed_.started_in = recording;
}

void System::visit_state(gpu::StateVisitor& state, uint32_t slot) {
    placed_.visit_state(state, slot);
    state.value("born", born_);
    state.value("owed", owed_);
    state.value("alive for", alive_for_);
    state.value("shift", shift_);
    ring_.visit_state(state);
    if (!state.restores()) return;
    placed_.started_in = state.restoring()->serial();
    last_shift_ = {};
}

}  // namespace brasa::particles
