/* A game as the first release's docs/integration.md has it, with that page's one #include. It must go on building with
 * no change. It is never run: host.c and the samples make these calls on a device. */
#include <brasa/brasa_scene.h>

int play(PFN_vkGetInstanceProcAddr loader, VkInstance instance, VkPhysicalDevice physical_device, VkDevice device,
         VkCommandBuffer commands, VkImageView result_view, VkImageView scene_view, VkImageView depth_view) {
    brasa_context_def host = {.struct_size = sizeof host,
                              .get_instance_proc_addr = loader,
                              .instance = instance,
                              .physical_device = physical_device,
                              .device = device,
                              .frames_in_flight = 2,
                              .reader_stages = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT};
    brasa_context* context;
    brasa_create_context(&host, &context);

    brasa_scene_def file = {.struct_size = sizeof file, .path = "torch.toml"};
    brasa_scene* scene;
    brasa_scene_load(&file, &scene);
    brasa_scene_instance_def place = {
        .struct_size = sizeof place, .flags = BRASA_SCENE_SET_WORLD, .position = {0, 1.3f, 0}};
    brasa_scene_instance* torch;
    brasa_scene_create_instance(scene, context, &place, &torch);
    brasa_scene_timing timing = {.struct_size = sizeof timing};
    brasa_scene_get_timing(scene, &timing);
    brasa_scene_cmd_warm_up(torch, commands, timing.warm_up);

    brasa_collider_def pillar = brasa_default_collider_def();
    brasa_collider collider;
    brasa_create_collider(context, &pillar, &collider);
    brasa_probe_def around = brasa_default_probe_def();
    brasa_probe sensor;
    brasa_create_probe(context, &around, &sensor);

    brasa_begin_frame(context);
    brasa_scene_place(torch, place.position, place.rotation);
    brasa_scene_update(torch, 0.01);
    brasa_cmd_step(context, commands, 0.01f);
    brasa_cmd_probe(context, commands);
    brasa_reading reading = {.struct_size = sizeof reading};
    brasa_read_probe(context, sensor, &reading);

    brasa_camera_def camera = brasa_default_camera_def();
    brasa_cmd_light(context, commands, &camera);
    brasa_trace_resources resources = {.struct_size = sizeof resources};
    brasa_get_trace_resources(context, &resources);
    brasa_render_target target = {.struct_size = sizeof target,
                                  .width = 1920,
                                  .height = 1080,
                                  .colour = result_view,
                                  .background = scene_view,
                                  .depth = depth_view,
                                  .depth_kind = BRASA_DEPTH_REVERSED,
                                  .depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
                                  .near_plane = 0.05f};
    brasa_cmd_render(context, commands, &camera, &target);

    brasa_scene_destroy_instance(torch);
    brasa_scene_free(scene);
    brasa_destroy_context(context);
    return reading.peak_temperature > 400;
}

int main(void) {
    return 0;
}
