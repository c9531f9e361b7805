/* Reads a scene through libbrasa_scene, which needs no device for that. */
#include <brasa/brasa_scene.h>
#include <stdio.h>

int main(void) {
    static const char text[] = "format = 1\ngas.fire.cooling = 2.5\n";
    const brasa_scene_def def = {.struct_size = sizeof def, .text = text, .text_size = sizeof text};
    brasa_gas_def fire = brasa_default_gas_def();
    brasa_scene* scene = NULL;
    if (brasa_scene_load(&def, &scene) || brasa_scene_get_def(scene, "fire", BRASA_KIND_GAS, &fire)) {
        fprintf(stderr, "%s\n", brasa_scene_last_error());
    }
    brasa_scene_free(scene);
    return fire.cooling == 2.5f ? 0 : 1;
}
