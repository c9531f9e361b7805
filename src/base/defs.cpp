#include "base/defs.hpp"

#include <algorithm>
#include <vector>

#include "base/param.hpp"
#include "base/param_table.hpp"

namespace brasa {
namespace {

constexpr size_t largest_plausible_def = 4096;
constexpr int fewest_box_voxels = 4;
constexpr int most_box_voxels = 1 << 18;
constexpr float thinnest_probe = 1e-4F;

void check_relations(const brasa_gas_def& gas) {
    if (!has_box(gas)) {
        if ((gas.walls & ~BRASA_WALL_NEG_Y) != 0) {
            fail(BRASA_ERROR_ARGUMENT, "walls can hold only -y, a floor at height 0, in a gas with no size");
        }
        if (gas.faintest == 0)
            fail(BRASA_ERROR_ARGUMENT, "faintest is 0, so a gas with no size would grow without end");
        return;
    }
    const glm::ivec3 voxels = box_voxels(gas);
    const bool too_thin = glm::any(glm::lessThan(voxels, glm::ivec3(fewest_box_voxels)));
    if (too_thin || glm::any(glm::greaterThan(voxels, glm::ivec3(most_box_voxels)))) {
        fail(BRASA_ERROR_ARGUMENT, "size is {} x {} x {} voxels of {} m, which is too {}: each side needs {} to {}",
             voxels.x, voxels.y, voxels.z, gas.voxel_size, too_thin ? "small" : "large", fewest_box_voxels,
             most_box_voxels);
    }
}

void check_relations(const brasa_liquid_def& liquid) {
    check_relations(box_of(liquid));
}

template <typename Def>
void check_lifetime(const Def& def) {
    if (def.stop < def.start) fail(BRASA_ERROR_ARGUMENT, "stop is {} s, before the start at {} s", def.stop, def.start);
}

void check_relations(const brasa_emitter_def& emitter) {
    check_lifetime(emitter);
    if (!std::ranges::all_of(emitter.parameters, [](float value) { return std::isfinite(value); })) {
        fail(BRASA_ERROR_ARGUMENT, "parameters holds a value that is not a finite number");
    }
}

void check_relations(const brasa_force_def& force) {
    check_lifetime(force);
    if (force.strength < 0 && (force.type == BRASA_FORCE_WIND || force.type == BRASA_FORCE_DRAG)) {
        fail(BRASA_ERROR_ARGUMENT, "strength is {}, but for wind and drag it is a rate, 0 or more", force.strength);
    }
}

void check_relations(const brasa_particles_def& particles) {
    check_lifetime(particles);
    if (particles.capacity > 0 || most_alive(particles) <= most_particles) return;
    fail(BRASA_ERROR_ARGUMENT,
         "rate is {} a second, which with its life and count makes up to {:.0f} particles at once, and a system holds "
         "{}",
         particles.rate, most_alive(particles), most_particles);
}

void check_relations(const brasa_light_def& light) {
    const bool aimed = light.type == BRASA_LIGHT_DIRECTIONAL || light.type == BRASA_LIGHT_SPOT;
    if (aimed && glm::length(glm::make_vec3(light.direction)) < 1e-6F) {
        fail(BRASA_ERROR_ARGUMENT, "direction is zero, so the light points nowhere");
    }
}

void check_relations(const brasa_camera_def& camera) {
    if (glm::distance(glm::make_vec3(camera.target), glm::make_vec3(camera.position)) < 1e-6F) {
        fail(BRASA_ERROR_ARGUMENT, "target is at the camera's own position");
    }
}

void check_relations(const brasa_probe_def& probe) {
    const glm::vec3 size = glm::make_vec3(probe.size);
    if (size != glm::vec3(0) && glm::any(glm::lessThan(size, glm::vec3(thinnest_probe)))) {
        fail(BRASA_ERROR_ARGUMENT, "size is {} x {} x {} m: give all zeros for a point, or {} m or more on each side",
             size.x, size.y, size.z, thinnest_probe);
    }
}

void check_relations(brasa_kind kind, const void* def) {
    switch (kind) {
        case BRASA_KIND_GAS:
            return check_relations(*static_cast<const brasa_gas_def*>(def));
        case BRASA_KIND_EMITTER:
            return check_relations(*static_cast<const brasa_emitter_def*>(def));
        case BRASA_KIND_FORCE:
            return check_relations(*static_cast<const brasa_force_def*>(def));
        case BRASA_KIND_LIGHT:
            return check_relations(*static_cast<const brasa_light_def*>(def));
        case BRASA_KIND_CAMERA:
            return check_relations(*static_cast<const brasa_camera_def*>(def));
        case BRASA_KIND_LIQUID:
            return check_relations(*static_cast<const brasa_liquid_def*>(def));
        case BRASA_KIND_PROBE:
            return check_relations(*static_cast<const brasa_probe_def*>(def));
        case BRASA_KIND_PARTICLES:
            return check_relations(*static_cast<const brasa_particles_def*>(def));
        default:
            return;
    }
}

void store_size(void* def, size_t size) {
    const auto narrow = static_cast<uint32_t>(size);
    std::memcpy(def, &narrow, sizeof narrow);
}

bool plausible_size(size_t size) {
    return size >= 2 * sizeof(uint32_t) && size <= largest_plausible_def && size % sizeof(uint32_t) == 0;
}

}  // namespace

brasa_gas_def box_of(const brasa_liquid_def& liquid) {
    constexpr int32_t usual_cycles = 6;
    brasa_gas_def box;
    init_def(BRASA_KIND_GAS, &box, sizeof box);
    std::ranges::copy(liquid.size, box.size);
    std::ranges::copy(liquid.position, box.position);
    box.voxel_size = liquid.voxel_size;
    box.walls = has_box(box) ? liquid.walls : liquid.walls & BRASA_WALL_NEG_Y;
    box.own_floor = liquid.own_floor;
    // One cycle alone would go without the search, which a free surface needs.
    box.pressure_cycles = liquid.pressure_cycles > 0 ? std::max(liquid.pressure_cycles, 2) : usual_cycles;
    box.burn_rate = box.brightness = box.haze = 0;
    if (liquid.temperature == 0) box.fire_lights = 0;
    return box;
}

void init_def(brasa_kind kind, void* def, size_t size) {
    const DefLayout& layout = def_layout(kind);
    if (def == nullptr) fail(BRASA_ERROR_ARGUMENT, "the {} def is null", layout.name);
    if (!plausible_size(size)) fail(BRASA_ERROR_ARGUMENT, "{} bytes is not the size of a {} def", size, layout.name);
    std::memset(def, 0, size);
    store_size(def, size);
    for (const brasa_param& field : layout.params) {
        if (field.offset + param::components(field) * sizeof(float) <= size) param::write_defaults({&field, 1}, def);
    }
}

void import_def(brasa_kind kind, const void* theirs, void* ours) {
    const DefLayout& layout = def_layout(kind);
    if (theirs == nullptr) fail(BRASA_ERROR_ARGUMENT, "the {} def is null", layout.name);
    uint32_t size = 0;
    std::memcpy(&size, theirs, sizeof size);
    if (!plausible_size(size)) {
        fail(BRASA_ERROR_ARGUMENT, "struct_size is {}: start from brasa_default_{}_def()", size, layout.name);
    }
    if (size < layout.size) init_def(kind, ours, layout.size);
    std::memcpy(ours, theirs, std::min<size_t>(size, layout.size));
    store_size(ours, layout.size);
    for (const brasa_param& field : layout.params) param::check_value(field, ours);
    check_relations(kind, ours);
}

void check_fixed_params(brasa_kind kind, const void* before, const void* after) {
    const DefLayout& layout = def_layout(kind);
    for (const brasa_param& field : layout.params) {
        for (size_t i = 0; field.fixed != 0 && i < param::components(field); ++i) {
            if (param::read(field, before, i) == param::read(field, after, i)) continue;
            fail(BRASA_ERROR_ARGUMENT, "{} cannot change once the {} exists", field.name, layout.name);
        }
    }
}

}  // namespace brasa
