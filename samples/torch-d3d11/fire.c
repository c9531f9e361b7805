/* Every call that torch-d3d11 makes to Brasa. */
#include "fire.h"

#include <string.h>

#include "common/die.h"

#define CHECK(call) ((call) == BRASA_OK ? (void)0 : die("Brasa", brasa_last_error()))

static brasa_context* context;
static brasa_gas_def gas_def;
static brasa_emitter_def head_def;
static brasa_gas gas;
static brasa_emitter head;

static void place(const float* hand) {
    memcpy(gas_def.position, hand, sizeof gas_def.position);
    memcpy(head_def.position, hand, sizeof head_def.position);
    gas_def.position[1] += 0.36F;
    head_def.position[1] += 0.03F;
}

/* The values are those of room/torch.toml. */
static void describe_torch(void) {
    gas_def = brasa_default_gas_def();
    memcpy(gas_def.size, (float[]){0.64F, 0.96F, 0.64F}, sizeof gas_def.size);
    gas_def.voxel_size = 0.02F;
    gas_def.detail = 2;
    gas_def.detail_noise = gas_def.turbulence_size = 0.08F;
    gas_def.buoyancy = gas_def.multiple_scattering = 0.3F;
    gas_def.burn_rate = gas_def.cooling = 7;
    gas_def.burn_smoke = 0.4F;
    gas_def.smoke_decay = 4;
    gas_def.vorticity = 1;
    gas_def.turbulence = 9;
    gas_def.flame_edge = 0.05F;
    gas_def.brightness = 2.5F;
    gas_def.firelight = 40;
    gas_def.fire_lights = 4;
    head_def = brasa_default_emitter_def();
    head_def.shape = BRASA_SHAPE_CAPSULE;
    head_def.radius = 0.055F;
    head_def.height = 0.05F;
    head_def.temperature = 1850;
    head_def.rate = 120;
    head_def.noise = 0.9F;
    head_def.noise_size = 0.04F;
    head_def.inherit_velocity = 0.8F;
}

void fire_open(struct ID3D11Device* device, const float* hand) {
    const brasa_d3d11_def def = {.struct_size = sizeof def, .device = device};
    brasa_backend backend = {.struct_size = sizeof backend};
    if (brasa_d3d11_create_backend(&def, &backend) != BRASA_OK) die("Brasa", brasa_d3d11_last_error());
    const brasa_host_def host = {.struct_size = sizeof host, .backend = &backend, .frames_in_flight = 3};
    CHECK(brasa_create_backend_context(&host, &context));
    brasa_renderer_def renderer = brasa_default_renderer_def();
    renderer.ray_step = 0.5F;
    CHECK(brasa_set_renderer(context, &renderer));
    describe_torch();
    place(hand);
    CHECK(brasa_create_gas(context, &gas_def, &gas));
    head_def.target = gas;
    CHECK(brasa_create_emitter(context, &head_def, &head));
    CHECK(brasa_cmd_warm_up(context, NULL, gas, 0.5F));
}

void fire_step(const float* hand, const float* eye, float seconds, const brasa_light_grid* grid) {
    CHECK(brasa_begin_frame(context));
    place(hand);
    CHECK(brasa_set_gas(context, gas, &gas_def));
    CHECK(brasa_set_emitter(context, head, &head_def));
    CHECK(brasa_cmd_step_frame(context, NULL, seconds, 2));
    brasa_camera_def camera = brasa_default_camera_def();
    memcpy(camera.position, eye, sizeof camera.position);
    CHECK(brasa_cmd_light(context, NULL, &camera));
    CHECK(brasa_cmd_fill_light_grid(context, NULL, grid));
}

void fire_draw(const float* view, const float* projection, const brasa_draw_target* target) {
    brasa_view from = {.struct_size = sizeof from, .flags = BRASA_VIEW_TOP_ROW_FIRST};
    memcpy(from.view, view, sizeof from.view);
    memcpy(from.projection, projection, sizeof from.projection);
    CHECK(brasa_cmd_draw(context, NULL, &from, target));
}

void fire_close(void) {
    brasa_destroy_context(context);
}
