#include "liquid/tank.hpp"

#include "formats/vdb/level_set.hpp"

#include "support/device.hpp"

namespace brasa::test {
namespace {

size_t index_of(const voxels::Block& block, ivec3 voxel) {
    voxel = glm::clamp(voxel, ivec3(0), block.size - 1);
    const int index = voxel.x + block.size.x * (voxel.y + block.size.y * voxel.z);
    return static_cast<size_t>(index);
}

}  // namespace

brasa_liquid_def closed_box(ivec3 voxels, float voxel_size) {
    brasa_liquid_def def = brasa_default_liquid_def();
    put(def.size, vec3(voxels) * voxel_size);
    put(def.position, vec3(voxels) * (voxel_size / 2));
    def.voxel_size = voxel_size;
    def.walls = BRASA_WALL_ALL;
    def.particle_budget = 1;
    return def;
}

brasa_liquid_def no_box(float voxel_size) {
    brasa_liquid_def def = brasa_default_liquid_def();
    put(def.size, vec3(0));
    def.voxel_size = voxel_size;
    return def;
}

brasa_emitter_def block_between(vec3 low, vec3 high) {
    brasa_emitter_def def = brasa_default_emitter_def();
    def.shape = BRASA_SHAPE_BOX;
    put(def.position, (low + high) / 2.0F);
    put(def.size, high - low);
    def.once = 1;
    return def;
}

float Surface::at(vec3 point) const {
    const voxels::Block& block = snapshot.blocks.front();
    const vec3 place = (point - vec3(snapshot.origin)) / snapshot.voxel_size - 0.5F;
    float total = 0;
    for (int i = 0; i < 8; ++i) {
        const ivec3 corner(i & 1, i >> 1 & 1, i >> 2);
        const vec3 shares = glm::mix(1.0F - glm::fract(place), glm::fract(place), vec3(corner));
        total += shares.x * shares.y * shares.z *
                 voxels::unpack(block.scalars[index_of(block, ivec3(glm::floor(place)) + corner)]).z;
    }
    return total;
}

double Surface::volume(const std::function<bool(vec3)>& where) const {
    // Points in an even spread, which no flat surface lines up with.
    constexpr int points_per_voxel = 6;
    const voxels::Block& block = snapshot.blocks.front();
    int inside = 0;
    double count = 0;
    for (int i = 0; i < static_cast<int>(block.scalars.size()); ++i) {
        if (voxels::unpack(block.scalars[static_cast<size_t>(i)]).z < 0.02F) continue;
        const vec3 voxel(i % block.size.x, i / block.size.x % block.size.y, i / block.size.x / block.size.y);
        for (int k = 0; k < points_per_voxel; ++k) {
            const vec3 offset = glm::fract(++count * glm::dvec3(0.8191725134, 0.6710436067, 0.5497004779));
            const vec3 point = vec3(snapshot.origin) + (voxel + offset) * snapshot.voxel_size;
            inside += at(point) > 0.5F && (!where || where(point)) ? 1 : 0;
        }
    }
    return inside * std::pow(snapshot.voxel_size, 3) / points_per_voxel;
}

float Surface::reach(vec3 from, vec3 way) const {
    constexpr int per_voxel = 50;
    const float stride = snapshot.voxel_size / per_voxel;
    const float length = glm::dot(glm::abs(way), vec3(snapshot.blocks.front().size)) * snapshot.voxel_size;
    int steps = static_cast<int>((length - glm::dot(from, way)) / stride);
    while (steps > 0 && at(from + way * (static_cast<float>(steps) * stride)) <= 0.5F) --steps;
    return static_cast<float>(steps) * stride;
}

double Surface::level_set_volume() const {
    double inside = 0;
    formats::find_level_set(snapshot).for_each(
        [&](ivec3 /*voxel*/, float level) { inside += std::clamp(0.5 - level, 0.0, 1.0); });
    return inside * std::pow(snapshot.voxel_size, 3);
}

float Surface::top_speed() const {
    const voxels::Block& block = snapshot.blocks.front();
    float top = 0;
    for (size_t i = 0; i < block.scalars.size(); ++i) {
        const float speed = glm::length(vec3(voxels::unpack(block.velocity[i])));
        if (std::isnan(speed)) return INFINITY;
        if (voxels::unpack(block.scalars[i]).z > 0.5F) top = std::max(top, speed);
    }
    return top;
}

Tank::Tank(const brasa_liquid_def& def, vec3 gravity, Rig host) : rig(std::move(host)) {
    set_gravity(gravity);
    check(brasa_create_liquid(context(), &def, &liquid_));
}

void Tank::set_gravity(vec3 gravity) const {
    rig.change_world([&](brasa_world_def& world) { put(world.gravity, gravity); });
}

void Tank::set(const brasa_liquid_def& def) const {
    check(brasa_set_liquid(context(), liquid_, &def));
}

brasa_emitter Tank::add(const brasa_emitter_def& def) const {
    return rig.add(def);
}

brasa_collider Tank::add(const brasa_collider_def& def) const {
    return rig.add(def);
}

void Tank::step(int count) const {
    rig.step(count);
}

double Tank::volume() const {
    return status().particles * std::pow(rig.status(liquid_).voxel_size, 3) / 8;
}

Surface Tank::read() const {
    return Surface(host::read_gas(device(), context(), liquid_));
}

brasa_liquid_status Tank::status() const {
    brasa_liquid_status status{.struct_size = sizeof status};
    check(brasa_get_liquid_status(context(), liquid_, &status));
    return status;
}

brasa_reading Tank::probe(vec3 position, vec3 size) const {
    brasa_probe_def def = brasa_default_probe_def();
    put(def.position, position);
    put(def.size, size);
    def.target = liquid_;
    brasa_probe made{};
    check(brasa_create_probe(context(), &def, &made));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_probe(context(), commands)); });
    check(brasa_begin_frame(context()));
    brasa_reading reading{.struct_size = sizeof reading};
    check(brasa_read_probe(context(), made, &reading));
    check(brasa_destroy_probe(context(), made));
    return reading;
}

}  // namespace brasa::test
