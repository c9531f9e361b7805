// A torch in a room, on Vulkan. This is the engine's frame, and fire.c has the calls to Brasa.
#include "fire.h"
#include "room/raster.hpp"
#include "walk.hpp"

int main(int argc, char** argv) {
    flags_begin(argc, argv);
    Walk walk(argv[0]);
    const Player& player = walk.player;
    const Gpu gpu = gpu_open(nullptr, 0);
    const Picture picture = picture_create(&gpu, walk.width, walk.height);
    {
        const Raster room(gpu, walk.width, walk.height);
        fire_open(&gpu);
        VkCommandBuffer loading = gpu_begin(&gpu);
        fire_load(loading, walk.night_file.c_str(), walk.torch_file.c_str(), value_ptr(player.torch_matrix()));
        gpu_finish(&gpu, loading);

        const brasa_draw_target target = room.target(picture.hdr);
        const auto draw = [&](float seconds) {
            VkCommandBuffer commands = gpu_begin(&gpu);
            const brasa_lit_scene lit =
                fire_step(commands, value_ptr(player.torch_matrix()), value_ptr(player.eye()), seconds);
            room.draw(commands, player, false, lit);
            fire_draw(commands, value_ptr(player.view()), value_ptr(room.projection()), &target);
            gpu_finish(&gpu, commands);
        };
        walk.run(draw, [&](const char* path) { picture_save(&gpu, &picture, path); });
        fire_close();
    }
    picture_destroy(&gpu, &picture);
    return gpu_close(&gpu);
}
