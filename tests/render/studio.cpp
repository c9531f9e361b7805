#include "render/studio.hpp"

#include <cstring>

#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {

Filling block(vec3 size, vec3 values) {
    return [=](vec3 place) { return glm::all(glm::lessThan(2.0F * glm::abs(place), size)) ? values : vec3(0); };
}

Filling ball(float radius, vec3 values) {
    return [=](vec3 place) { return values * glm::clamp(0.5F + 10 * (radius - glm::length(place)), 0.0F, 1.0F); };
}

vec4 Shot::mean() const {
    vec4 total(0);
    for (const vec4 pixel : pixels) total += pixel;
    return total / static_cast<float>(pixels.size());
}

float Shot::largest_difference(const Shot& other) const {
    float largest = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
        const vec4 apart = glm::abs(pixels[i] - other.pixels.at(i));
        if (glm::any(glm::isnan(apart))) return INFINITY;
        largest = std::max({largest, apart.r, apart.g, apart.b, apart.a});
    }
    return largest;
}

Studio::Studio(uint32_t flags) {
    brasa_context_def def = device().context_def();
    def.flags = flags;
    def.user = &gathers;
    def.on_pass = [](void* count, VkCommandBuffer, const char* pass) {
        *static_cast<int*>(count) += std::strcmp(pass, "gather") == 0 ? 1 : 0;
    };
    context_ = make_context(def);
    camera.projection = BRASA_PROJECTION_ORTHOGRAPHIC;
    put(camera.position, {0, 0, 4});
    put(camera.target, vec3(0));
}

brasa_volume_def Studio::plain_volume() {
    brasa_volume_def def = brasa_default_volume_def();
    def.extinction = def.brightness = def.firelight = 1;
    def.smoke_glow = def.anisotropy = 0;
    put(def.smoke_colour, vec3(0));
    return def;
}

brasa_volume Studio::add(const brasa_volume_def& def, const Filling& filling, int voxels, float voxel_size) {
    const int along = voxels / BRASA_TILE_SIDE;
    std::vector<glm::ivec3> tiles;
    std::array<std::vector<float>, 3> fields;
    for (int t = 0; t < along * along * along; ++t) {
        tiles.push_back(glm::ivec3(t % along, t / along % along, t / along / along) - along / 2);
        for (int v = 0; v < BRASA_TILE_VOXELS; ++v) {
            const glm::ivec3 voxel = BRASA_TILE_SIDE * tiles.back() + glm::ivec3(v % 16, v / 16 % 16, v / 256);
            const vec3 values = filling((vec3(voxel) + 0.5F) * voxel_size);
            for (size_t i = 0; i < 3; ++i) fields[i].push_back(values[static_cast<int>(i)]);
        }
    }
    const brasa_voxels given{.struct_size = sizeof given,
                             .tile_count = static_cast<uint32_t>(tiles.size()),
                             .tiles = &tiles[0].x,
                             .smoke = fields[0].data(),
                             .heat = fields[1].data(),
                             .flame = fields[2].data(),
                             .axes = {{voxel_size, 0, 0}, {0, voxel_size, 0}, {0, 0, voxel_size}}};
    brasa_volume volume{};
    check(brasa_create_volume(context(), &def, &volume));
    check(brasa_set_volume_voxels(context(), volume, &given));
    return volume;
}

brasa_light Studio::add(const brasa_light_def& def) {
    brasa_light made{};
    check(brasa_create_light(context(), &def, &made));
    return made;
}

brasa_light Studio::add_sun(vec3 direction) {
    brasa_light_def def = brasa_default_light_def();
    put(def.direction, direction);
    return add(def);
}

void Studio::add_gas_slab(brasa_storage storage, int detail, float extinction,
                          const std::function<void(brasa_gas_def&)>& change) {
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = 8;
    check(brasa_set_world(context(), &world));
    brasa_gas_def gas = brasa_default_gas_def();
    put(gas.size, {1.6, 1.6, 0.8});
    gas.voxel_size = 0.1F;
    gas.storage = storage;
    gas.detail = detail;
    gas.walls = BRASA_WALL_ALL;
    gas.smoke_decay = 0;
    gas.extinction = extinction;
    if (change) change(gas);
    brasa_emitter_def all = brasa_default_emitter_def();
    all.shape = BRASA_SHAPE_BOX;
    put(all.size, vec3(3));
    all.fuel = all.noise = 0;
    all.temperature = world.ambient_temperature;
    all.smoke = 1;
    all.once = 1;
    brasa_emitter emitter{};
    check(brasa_create_gas(context(), &gas, &all.target));
    check(brasa_create_emitter(context(), &all, &emitter));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 1.0F / 60)); });
}

void Studio::add_water(vec3 size, float level) {
    brasa_liquid_def def = brasa_default_liquid_def();
    put(def.size, size);
    put(def.position, vec3(0));
    def.voxel_size = 0.1F;
    def.particle_budget = 1;
    def.pressure_cycles = 2;
    put(def.colour, {1, 0.5, 0.25});
    def.clarity = 0.4F;
    def.cloudiness = 0;
    brasa_emitter_def fill = brasa_default_emitter_def();
    fill.shape = BRASA_SHAPE_BOX;
    put(fill.position, {0, level - 2, 0});
    put(fill.size, {9, 4, 9});
    fill.once = 1;
    brasa_emitter emitter{};
    check(brasa_create_liquid(context(), &def, &fill.target));
    check(brasa_create_emitter(context(), &fill, &emitter));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 1e-3F)); });
}

Picture Studio::picture(int channels, uint32_t pixels) {
    return {device(), {pixels, pixels, 0}, channels};
}

Picture Studio::painted(const std::function<vec4(uint32_t, uint32_t)>& pixel, int channels) {
    std::vector<vec4> pixels(side * side);
    for (uint32_t i = 0; i < pixels.size(); ++i) pixels[i] = pixel(i % side, i / side);
    Picture made = picture(channels);
    made.write(pixels);
    return made;
}

Shot Studio::draw(uint32_t pixels) {
    const Picture colour = picture(4, pixels);
    brasa_render_target whole = target;
    whole.width = whole.height = pixels;
    whole.colour = colour.view();
    check(brasa_set_renderer(context(), &renderer));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_render(context(), commands, &camera, &whole)); });
    return {pixels, colour.read()};
}

void Studio::light() {
    check(brasa_set_renderer(context(), &renderer));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_light(context(), commands, &camera)); });
}

std::vector<brasa_fire_light> Studio::fire_lights() {
    light();
    brasa_trace_resources resources{.struct_size = sizeof resources};
    check(brasa_get_trace_resources(context(), &resources));
    const HostBuffer copy(device(), 16 + 64 * sizeof(brasa_fire_light));
    const VkBufferCopy region{0, 0, copy.bytes().size()};
    device().run(
        [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, resources.scene, copy.handle(), 1, &region); });
    uint32_t count = 0;
    std::memcpy(&count, copy.bytes().data(), sizeof count);
    std::vector<brasa_fire_light> lights(std::min(count, 64U));
    if (count > 0) std::memcpy(lights.data(), &copy.bytes()[16], lights.size() * sizeof(brasa_fire_light));
    return lights;
}

vec4 Studio::light_at(vec3 point) {
    light();
    const Picture texel(device(), glm::uvec3(1));
    brasa_light_volume volume{.struct_size = sizeof volume, .size = {1, 1, 1}, .image = texel.view()};
    put(volume.low, point - 0.5F);
    put(volume.high, point + 0.5F);
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_fill_light_volume(context(), commands, &volume)); });
    return texel.read().front();
}

}  // namespace brasa::test
