// The calls of brasa_assets.h.
#include "assets/store.hpp"
#include "base/structs.hpp"
#include "brasa/brasa_assets.h"
#include "host/catalogue.hpp"

struct brasa_assets {
    brasa::assets::Store store;
};

namespace {

thread_local brasa::Message last_error{};

}  // namespace

const char* brasa_assets_last_error() {
    return last_error.data();
}

brasa_result brasa_assets_load_scene(const brasa_scene_def* def, brasa_scene** scene, brasa_assets** assets) {
    return brasa::guarded(last_error, [&] {
        brasa_assets*& result = brasa::required(assets, "the place for the assets");
        brasa_scene_def ours = brasa::import_struct(def, "the def", SIZE_THROUGH(brasa_scene_def, user));
        ours.struct_size = sizeof ours;
        auto made = std::make_unique<brasa_assets>();
        made->store.serve(ours);

        brasa::scene::SceneSource source;
        if (ours.text == nullptr && ours.path != nullptr) {
            source = brasa::host::find_scene(ours.path);
            if (!source.lone_volume.empty())
                brasa::fail(BRASA_ERROR_ARGUMENT, "{}: name a VDB file as the source of a scene's [volume.NAME]",
                            ours.path);
            ours.text = source.text.data();
            ours.text_size = source.text.size();
        }
        const brasa_result loaded = brasa_scene_load(&ours, scene);
        if (loaded != BRASA_OK) throw brasa::Error(loaded, brasa_scene_last_error());
        result = made.release();
    });
}

void brasa_assets_free(brasa_assets* assets) {
    delete assets;
}

const char* brasa_assets_warning(const brasa_assets* assets, uint32_t index) {
    if (assets == nullptr || index >= assets->store.warnings().size()) return nullptr;
    return assets->store.warnings()[index].c_str();
}

const char* brasa_assets_preset_name(uint32_t index) {
    const char* name = nullptr;
    brasa::guarded(last_error, [&] {
        static const std::vector<brasa::host::BuiltInScene> presets = brasa::host::presets();
        if (index < presets.size()) name = presets[index].name.c_str();
    });
    return name;
}
