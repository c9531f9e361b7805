/* Loads a preset, and a scene with a built-in volume and a shader, through libbrasa_assets. That needs no device. */
#include <brasa/brasa_assets.h>
#include <stdio.h>

/* Whether it loads, and has that node. */
static int has_node(brasa_scene_def def, const char* node, brasa_kind kind, void* node_def) {
    brasa_scene* scene = NULL;
    brasa_assets* assets = NULL;
    def.struct_size = sizeof def;
    if (brasa_assets_load_scene(&def, &scene, &assets)) fprintf(stderr, "%s\n", brasa_assets_last_error());
    const int has = brasa_scene_get_def(scene, node, kind, node_def) == BRASA_OK;
    brasa_scene_free(scene);
    brasa_assets_free(assets);
    return has;
}

int main(void) {
    static const char text[] =
        "format = 1\nvolume.haze = { source = \"mist\", voxels = 8 }\n"
        "emitter.fill = { shape = \"shader\", source = \"fill.glsl\" }\n";
    FILE* shader = fopen("fill.glsl", "w");
    if (shader == NULL) return 1;
    fputs("void emit(inout Voxel voxel, float time, float dt) { voxel.smoke = 1; }\n", shader);
    fclose(shader);

    brasa_gas_def fire = brasa_default_gas_def();
    brasa_volume_def haze = brasa_default_volume_def();
    return !has_node((brasa_scene_def){.path = "torch"}, "fire", BRASA_KIND_GAS, &fire) ||
           !has_node((brasa_scene_def){.text = text, .text_size = sizeof text}, "haze", BRASA_KIND_VOLUME, &haze);
}
