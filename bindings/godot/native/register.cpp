// The library's entry point, and all that it offers to scripts.
#include "classes.hpp"
#include "context.hpp"

namespace brasa::godot {
namespace {

/// Starts the add-on's editor script, so that users need not enable a plug-in.
struct EditorStarter {
    static constexpr const char* class_name = "BrasaEditorStarter";
    static constexpr const char* base_name = "EditorPlugin";

    void notify(int32_t what) const {
        constexpr int32_t ready = 13;
        if (what != ready) return;
        const Variant script = singleton("ResourceLoader").call("load", "res://addons/brasa/editor/plugin.gd");
        Variant(object).call("add_child", script.call("new"));
    }

    ObjectPointer object{};
};

#define METHOD(name) method<&Self::name>(#name)

void register_scene() {
    using Self = LoadedScene;
    Class<Self> scene;
    scene.METHOD(get_preset_names).METHOD(get_preset_text).METHOD(decode_text).METHOD(load);
    scene.METHOD(get_values).METHOD(get_duration).METHOD(is_steady);
}

void register_context() {
    using Self = Context;
    Class<Self> context;
    context.METHOD(check_device).METHOD(open).METHOD(add_part).METHOD(add_instance).METHOD(remove);
    context.METHOD(set_parameter)
        .METHOD(set_target)
        .METHOD(set_own_space)
        .METHOD(set_mesh)
        .METHOD(pose_mesh)
        .METHOD(place)
        .METHOD(teleport);
    context.METHOD(set_playback).METHOD(restart).METHOD(follow).METHOD(set_fire_light);
    context.METHOD(get_reading).METHOD(set_fog);
    context.METHOD(advance).METHOD(draw).METHOD(get_device_bytes);
}

#undef METHOD

void initialize(void* /*user*/, GDExtensionInitializationLevel level) {
    printing_errors([&] {
        if (level == GDEXTENSION_INITIALIZATION_SCENE) {
            register_scene();
            register_context();
        }
        if (level != GDEXTENSION_INITIALIZATION_EDITOR) return;
        const Class<EditorStarter> starter;
        const Name name(EditorStarter::class_name);
        engine().editor_add_plugin(&name);
    });
}

void deinitialize(void* /*user*/, GDExtensionInitializationLevel level) {
    printing_errors([&] {
        if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
            const Name name(EditorStarter::class_name);
            engine().editor_remove_plugin(&name);
            Class<EditorStarter>::unregister();
        }
        if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
        Device::release_main();
        Class<Context>::unregister();
        Class<LoadedScene>::unregister();
    });
}

}  // namespace
}  // namespace brasa::godot

extern "C" BRASA_API GDExtensionBool brasa_godot_init(GDExtensionInterfaceGetProcAddress find,
                                                      GDExtensionClassLibraryPtr library,
                                                      GDExtensionInitialization* initialization) {
    brasa::godot::Engine& engine = brasa::godot::engine();
    engine.library = library;
#define FIND(name, Type)                                                     \
    engine.name = reinterpret_cast<GDExtensionInterface##Type>(find(#name)); \
    if (engine.name == nullptr) return 0;
    BRASA_GODOT_FUNCTIONS(FIND)
#undef FIND
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, brasa::godot::initialize, brasa::godot::deinitialize};
    return 1;
}
