#include "effects.hpp"

#include <algorithm>
#include <cstdio>

using brasa::check;

namespace {

void check_scene(brasa_result result) {
    if (result != BRASA_OK) throw brasa::Error(result, brasa_scene_last_error());
}

void put(float* xyz, glm::vec3 value) {
    for (int i = 0; i < 3; ++i) xyz[i] = value[i];
}

void print_warning(void* /*user*/, brasa_severity severity, const char* message) {
    if (severity == BRASA_SEVERITY_WARNING) std::fprintf(stderr, "Brasa: %s\n", message);
}

brasa_context_def describe_host(const Gpu& gpu) {
    return {.struct_size = sizeof(brasa_context_def),
            .features = gpu.has_minmax != 0 ? uint32_t{BRASA_FEATURE_SAMPLER_FILTER_MINMAX} : 0,
            .get_instance_proc_addr = vkGetInstanceProcAddr,
            .instance = gpu.instance,
            .physical_device = gpu.physical_device,
            .device = gpu.device,
            .frames_in_flight = frames_in_flight,
            .on_message = print_warning,
            .reader_stages = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT};
}

brasa_collider_def describe_upright(glm::vec3 foot, float radius, float height) {
    brasa_collider_def solid = brasa_default_collider_def();
    solid.shape = BRASA_SHAPE_CAPSULE;
    put(solid.position, foot + glm::vec3(0, height / 2, 0));
    solid.radius = radius;
    solid.height = height;
    return solid;
}

brasa_collider_def describe_body(const Player& player, brasa_gas smoke) {
    brasa_collider_def body = describe_upright(player.feet, player_radius, 1.2F);
    body.target = smoke;
    return body;
}

brasa_light_def describe_alarm(bool on) {
    brasa_light_def lamp = brasa_default_light_def();
    lamp.enabled = on ? 1 : 0;
    lamp.type = BRASA_LIGHT_POINT;
    put(lamp.position, sensor_position);
    put(lamp.colour, {1, 0.02F, 0.02F});
    lamp.radius = 0.5F;
    lamp.intensity = 1.5F;
    return lamp;
}

}  // namespace

Effects::Effects(const Gpu& gpu, const EffectOptions& options, const Player& player)
    : context_(brasa::make_context(describe_host(gpu))) {
    const float torch_warm_up = add_torch(options, player);
    add_smoke(options.smoke_voxel);
    add_solids(player);
    add_lamps();
    add_sensor();

    VkCommandBuffer commands = gpu_begin(&gpu);
    check_scene(brasa_scene_cmd_warm_up(torch_.get(), commands, torch_warm_up));
    check(brasa_cmd_warm_up(context_.get(), commands, smoke_, options.smoke_warm_up));
    gpu_finish(&gpu, commands);
}

float Effects::add_torch(const EffectOptions& options, const Player& player) {
    const brasa_scene_def file{.struct_size = sizeof file,
                               .override_count = static_cast<uint32_t>(options.torch_overrides.size()),
                               .overrides = options.torch_overrides.data(),
                               .path = options.torch_file};
    brasa_scene* loaded = nullptr;
    check_scene(brasa_scene_load(&file, &loaded));
    const std::unique_ptr<brasa_scene, void (*)(brasa_scene*)> scene(loaded, brasa_scene_free);

    // This game has no opinion on gravity or steps, so it takes the file's.
    brasa_scene_instance_def place{.struct_size = sizeof place,
                                   .flags = BRASA_SCENE_SET_WORLD | BRASA_SCENE_SET_RENDERER};
    put(place.position, player.torch_position());
    put(place.rotation, player.torch_rotation());
    brasa_scene_instance* torch = nullptr;
    check_scene(brasa_scene_create_instance(scene.get(), context_.get(), &place, &torch));
    torch_.reset(torch);

    brasa_scene_timing timing{.struct_size = sizeof timing};
    check_scene(brasa_scene_get_timing(scene.get(), &timing));
    return timing.warm_up;
}

void Effects::add_smoke(float voxel_size) {
    brasa_gas_def air = brasa_default_gas_def();
    put(air.size, {2 * ROOM_HALF_WIDTH, 1.5F, 2});
    put(air.position, {0, 0.75F, vent_position.z});
    put(air.wind, {0.8F, 0, 0});  // across the room, onto the far pillars
    put(air.smoke_colour, glm::vec3(0.85F));
    air.voxel_size = voxel_size;
    air.detail = 2;
    air.walls = BRASA_WALL_NEG_Y;
    air.cooling = 0.8F;
    air.smoke_decay = 0.25F;
    air.vorticity = 4;
    air.fire_lights = 0;
    check(brasa_create_gas(context_.get(), &air, &smoke_));

    brasa_emitter_def vent = brasa_default_emitter_def();
    vent.target = smoke_;
    put(vent.position, vent_position);
    put(vent.velocity, {0.3F, 0.8F, 0});
    vent.radius = 0.22F;
    vent.fuel = 0;
    vent.smoke = 1.5F;
    vent.temperature = 370;
    vent.noise = 0.9F;
    vent.noise_size = 0.2F;
    brasa_emitter emitter{};
    check(brasa_create_emitter(context_.get(), &vent, &emitter));
}

void Effects::add_solids(const Player& player) {
    // With no target, these stand in the way of the torch's gas too.
    for (int i = 0; i < PILLAR_COUNT; ++i) {
        const brasa_collider_def pillar = describe_upright({PILLAR_X(i), 0, PILLAR_Z(i)}, PILLAR_RADIUS, ROOM_HEIGHT);
        brasa_collider collider{};
        check(brasa_create_collider(context_.get(), &pillar, &collider));
    }
    const brasa_collider_def body = describe_body(player, smoke_);
    check(brasa_create_collider(context_.get(), &body, &body_));
}

void Effects::add_lamps() {
    brasa_light_def night = brasa_default_light_def();
    night.type = BRASA_LIGHT_AMBIENT;
    put(night.colour, {0.45F, 0.6F, 1});
    night.intensity = 0.025F;

    brasa_light_def moon = night;
    moon.type = BRASA_LIGHT_SPOT;
    put(moon.position, {-0.3F, ROOM_HEIGHT, -1.5F});
    put(moon.direction, {-0.15F, -1, -0.3F});
    moon.angle = 95;
    moon.softness = 0.8F;
    moon.intensity = 3;

    brasa_light light{};
    for (const brasa_light_def& lamp : {night, moon}) check(brasa_create_light(context_.get(), &lamp, &light));
    const brasa_light_def alarm = describe_alarm(false);
    check(brasa_create_light(context_.get(), &alarm, &alarm_));
}

void Effects::add_sensor() {
    brasa_probe_def around = brasa_default_probe_def();
    put(around.position, sensor_position);
    put(around.size, glm::vec3(0.3F));
    check(brasa_create_probe(context_.get(), &around, &sensor_));
}

void Effects::begin_frame() {
    check(brasa_begin_frame(context_.get()));
}

float Effects::sensor_temperature() const {
    brasa_reading reading{.struct_size = sizeof reading};
    check(brasa_read_probe(context_.get(), sensor_, &reading));
    return reading.peak_temperature;
}

void Effects::set_alarm(bool on) {
    const brasa_light_def alarm = describe_alarm(on);
    check(brasa_set_light(context_.get(), alarm_, &alarm));
}

void Effects::step(VkCommandBuffer commands, const Player& player, float seconds) {
    const glm::vec3 position = player.torch_position();
    const glm::vec3 rotation = player.torch_rotation();
    check_scene(brasa_scene_place(torch_.get(), &position.x, &rotation.x));
    check_scene(brasa_scene_update(torch_.get(), seconds));
    const brasa_collider_def body = describe_body(player, smoke_);
    check(brasa_set_collider(context_.get(), body_, &body));

    check(brasa_cmd_step(context_.get(), commands, seconds));
    check(brasa_cmd_probe(context_.get(), commands));
}

brasa_lit_scene Effects::light(VkCommandBuffer commands, const Player& player) {
    brasa_camera_def camera = brasa_default_camera_def();
    put(camera.position, player.eye());
    check(brasa_cmd_light(context_.get(), commands, &camera));
    brasa_lit_scene lit{.struct_size = sizeof lit};
    check(brasa_get_lit_scene(context_.get(), &lit));
    return lit;
}

void Effects::draw(VkCommandBuffer commands, const Player& player, const Raster& room, const Image& picture) {
    brasa_view view{.struct_size = sizeof view};
    std::copy_n(value_ptr(player.view()), 16, view.view);
    std::copy_n(value_ptr(room.projection()), 16, view.projection);
    const brasa_draw_target target = room.target(picture);
    check(brasa_cmd_draw(context_.get(), commands, &view, &target));
}
