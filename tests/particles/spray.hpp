// A particle system in a test's context.
#pragma once

#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "gas/rig.hpp"
#include "host/particle_copy.hpp"
#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {

constexpr float gravity = 9.81F;

/// One particle at a point, at once, with nothing left to chance and no drag.
inline brasa_particles_def pellet(vec3 position, vec3 velocity = {}) {
    brasa_particles_def def = brasa_default_particles_def();
    put(def.position, position);
    put(def.velocity, velocity);
    def.shape = BRASA_SHAPE_BOX;
    put(def.sides, vec3(0));
    def.count = 1;
    def.life = 10;
    def.size = 0.003F;
    def.rate = def.drag = def.flutter = def.scatter = def.cooling = 0;
    def.life_variation = def.speed_variation = def.size_variation = 0;
    return def;
}

inline vec3 place_of(const brasa_particle& one) {
    return glm::make_vec3(one.position);
}

inline vec3 velocity_of(const brasa_particle& one) {
    return glm::make_vec3(one.velocity);
}

using Particles = std::vector<brasa_particle>;

inline bool same_bits(const Particles& one, const Particles& other) {
    return !one.empty() && std::ranges::equal(std::as_bytes(std::span(one)), std::as_bytes(std::span(other)));
}

template <typename Value>
double mean_of(const Particles& all, const Value& value) {
    double total = 0;
    for (const brasa_particle& one : all) total += value(one);
    return total / static_cast<double>(all.size());
}

inline void copy_state(const Rig& from, const Rig& to) {
    uint64_t bytes = 0;
    check(brasa_get_state_size(from.context(), &bytes));
    const HostBuffer buffer(device(), bytes);
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_save_state(from.context(), commands, buffer.handle(), buffer.bytes().data(), bytes));
    });
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_restore_state(to.context(), commands, buffer.handle(), buffer.bytes().data(), bytes));
    });
}

class Spray {
public:
    Spray(brasa_context* context, const brasa_particles_def& initial) : def(initial), context_(context) {
        check(brasa_create_particles(context, &def, &handle));
    }

    void send() const { check(brasa_set_particles(context_, handle, &def)); }
    [[nodiscard]] Particles read() const { return host::read_particles(device(), context_, handle); }
    [[nodiscard]] brasa_particle first() const { return read().at(0); }

    brasa_particles_def def;
    brasa_particles handle{};

private:
    brasa_context* context_;
};

}  // namespace brasa::test
