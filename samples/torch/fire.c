/* Every call that torch-vulkan and torch-opengl make to Brasa. Only fire_open() and the clip space differ. */
#include "fire.h"

#include <brasa/brasa_assets.h>
#include <string.h>

#include "common/die.h"

#define CHECK(call) ((call) == BRASA_OK ? (void)0 : die("Brasa", brasa_last_error()))
#define CHECK_IN(library, call) ((call) == BRASA_OK ? (void)0 : die("Brasa", brasa_##library##_last_error()))

enum { night, torch, scene_count };
static brasa_context* context;
static brasa_scene* scenes[scene_count];
static brasa_assets* assets[scene_count];
static brasa_scene_instance* instances[scene_count];

#ifdef TORCH_OPENGL
#include <brasa/brasa_opengl.h>
#include <epoxy/egl.h>
static const uint32_t clip_space = BRASA_VIEW_DEPTH_FROM_MINUS_ONE;
void fire_open(const struct Gpu* gpu) {
    (void)gpu;
    brasa_backend backend = {.struct_size = sizeof backend};
    CHECK_IN(opengl, brasa_opengl_create_backend(eglGetProcAddress, &backend));
    const brasa_host_def host = {.struct_size = sizeof host, .backend = &backend, .frames_in_flight = 3};
    CHECK(brasa_create_backend_context(&host, &context));
}
#else
#include "common/gpu.h"
static const uint32_t clip_space = 0;
void fire_open(const Gpu* gpu) {
    brasa_context_def host = {sizeof host, 0, vkGetInstanceProcAddr, gpu->instance, gpu->physical_device, gpu->device};
    host.frames_in_flight = 1;
    host.reader_stages = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT; /* for the room's shader */
    CHECK(brasa_create_context(&host, &context));
}
#endif

static void spawn(int which, const char* path, uint32_t flags, const double* transform) {
    const brasa_scene_def file = {.struct_size = sizeof file, .path = path};
    CHECK_IN(assets, brasa_assets_load_scene(&file, &scenes[which], &assets[which]));
    const brasa_scene_instance_def place = {.struct_size = sizeof place, .flags = flags, .transform = transform};
    CHECK_IN(scene, brasa_scene_create_instance(scenes[which], context, &place, &instances[which]));
}

brasa_light_def fire_load(brasa_commands commands, const char* night_file, const char* torch_file, const double* hand) {
    spawn(night, night_file, BRASA_SCENE_ADD_LIGHTS, NULL);
    spawn(torch, torch_file, BRASA_SCENE_SET_WORLD | BRASA_SCENE_SET_RENDERER, hand);
    CHECK_IN(scene, brasa_scene_cmd_warm_up(instances[torch], commands, 0.5));
    brasa_light_def moon = brasa_default_light_def();
    CHECK_IN(scene, brasa_scene_get_def(scenes[night], "moon", BRASA_KIND_LIGHT, &moon));
    return moon;
}

void fire_set_shadows(brasa_resource depth, const float* world_to_image) {
    brasa_scene_node moon = {.struct_size = sizeof moon};
    CHECK_IN(scene, brasa_scene_find(instances[night], "moon", &moon));
    brasa_shadow_map map = {.struct_size = sizeof map, .cascade_count = 1, .light = moon.light, .image = depth};
    memcpy(map.to_image[0], world_to_image, sizeof map.to_image[0]);
    CHECK(brasa_set_shadow_map(context, &map));
}

void fire_set_fog(const float* colour, float density) {
    CHECK(brasa_set_fog(context, &(brasa_fog){sizeof(brasa_fog), {colour[0], colour[1], colour[2]}, density}));
}

brasa_lit_scene fire_step(brasa_commands commands, const double* hand, const float* eye, float seconds) {
    CHECK(brasa_begin_frame(context));
    CHECK_IN(scene, brasa_scene_set_transform(instances[torch], hand));
    CHECK_IN(scene, brasa_scene_update(instances[torch], seconds));
    CHECK(brasa_cmd_step_frame(context, commands, seconds, 2));
    brasa_camera_def camera = brasa_default_camera_def();
    memcpy(camera.position, eye, sizeof camera.position);
    CHECK(brasa_cmd_light(context, commands, &camera));
    brasa_lit_scene lit = {.struct_size = sizeof lit};
    CHECK(brasa_get_lit_scene(context, &lit));
    return lit;
}

void fire_draw(brasa_commands commands, const float* view, const float* projection, const brasa_draw_target* target) {
    brasa_view from = {.struct_size = sizeof from, .flags = clip_space};
    memcpy(from.view, view, sizeof from.view);
    memcpy(from.projection, projection, sizeof from.projection);
    CHECK(brasa_cmd_draw(context, commands, &from, target));
}

void fire_close(void) {
    for (int i = 0; i < scene_count; ++i) {
        brasa_scene_destroy_instance(instances[i]);
        brasa_scene_free(scenes[i]);
        brasa_assets_free(assets[i]);
    }
    brasa_destroy_context(context);
}
