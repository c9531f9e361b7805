/* Brasa only simulates, and thermal.comp draws: one fire in a dense box on the left, and in bricks on the right. */
#include <brasa/brasa_vulkan.h>
#include <string.h>

#include "common/gpu.h"

static const uint32_t thermal_spirv[] = {
#include "thermal.comp.inc"
};

static void check(brasa_result result) {
    if (result != BRASA_OK) die("Brasa", brasa_last_error());
}

static brasa_gas_def describe_box(brasa_storage storage, float voxel_size) {
    brasa_gas_def air = brasa_default_gas_def();
    memcpy(air.size, (float[]){1.6f, 1.6f, 0.8f}, sizeof air.size);
    air.voxel_size = voxel_size;
    air.storage = (int32_t)storage;
    air.wind[0] = 0.35f;
    air.cooling = 3;
    air.burn_smoke = 0.6f;
    return air;
}

static void draw(const Gpu* gpu, VkCommandBuffer commands, const Kernel* thermal, const Picture* picture,
                 const brasa_sample_resources* fields, uint32_t column) {
    /* sample.glsl's three come first. They take turns from step to step, so they are bound anew each time. */
    const Binding bindings[] = {{.buffer = fields->map},
                                {.view = fields->scalars, .sampler = fields->sampler},
                                {.view = fields->velocity, .sampler = fields->sampler},
                                {.view = picture->hdr.view}};
    const uint32_t constants[] = {fields->gas_index, column};
    vkCmdPushConstants(commands, thermal->layout.pipeline, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, constants);
    kernel_run(gpu, commands, thermal, bindings, picture->hdr.height, picture->hdr.height);
}

int main(int argc, char** argv) {
    flags_begin(argc, argv);
    const char* path = flag_text("--output", "own-renderer.png");
    const uint32_t side = (uint32_t)flag_number("--size", 512, 8, 4096);
    const float voxel_size = (float)flag_number("--voxel", 0.025, 0.002, 0.1);
    const float seconds = (float)flag_number("--seconds", 1.5, 0, 60);
    const Gpu gpu = gpu_open(NULL, 0);
    const Picture picture = picture_create(&gpu, 2 * side, side);
    const VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                      VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    const Kernel thermal = kernel_create(&gpu, thermal_spirv, sizeof thermal_spirv, types, 4);

    const brasa_context_def host = {.struct_size = sizeof host,
                                    .get_instance_proc_addr = vkGetInstanceProcAddr,
                                    .instance = gpu.instance,
                                    .physical_device = gpu.physical_device,
                                    .device = gpu.device,
                                    .flags = BRASA_CONTEXT_NO_RENDERER};
    brasa_context* context = NULL;
    check(brasa_create_context(&host, &context));

    const brasa_gas_def boxes[2] = {describe_box(BRASA_STORAGE_DENSE, voxel_size),
                                    describe_box(BRASA_STORAGE_BRICKS, voxel_size)};
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = 1 + brasa_brick_budget_for(&boxes[1]);
    check(brasa_set_world(context, &world));
    brasa_gas gases[2];
    for (int i = 0; i < 2; ++i) check(brasa_create_gas(context, &boxes[i], &gases[i]));

    /* The two boxes are in the same place, and an emitter with no target feeds both. */
    brasa_emitter_def burner = brasa_default_emitter_def();
    memcpy(burner.position, (float[]){-0.4f, -0.6f, 0}, sizeof burner.position);
    burner.radius = 0.12f;
    brasa_emitter emitter;
    check(brasa_create_emitter(context, &burner, &emitter));

    VkCommandBuffer commands = gpu_begin(&gpu);
    check(brasa_cmd_step(context, commands, seconds));
    for (uint32_t i = 0; i < 2; ++i) {
        brasa_sample_resources fields = {.struct_size = sizeof fields};
        check(brasa_cmd_share_gas(context, commands, gases[i], &fields));
        draw(&gpu, commands, &thermal, &picture, &fields, i);
    }
    gpu_finish(&gpu, commands);

    picture_save(&gpu, &picture, path);
    brasa_destroy_context(context);
    kernel_destroy(&gpu, &thermal);
    picture_destroy(&gpu, &picture);
    return gpu_close(&gpu);
}
