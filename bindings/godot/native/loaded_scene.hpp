// A scene file that has been read, with the models that it names. It needs no device.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "brasa/brasa_scene.h"
#include "skin.hpp"

namespace brasa::godot {

void check_scene(brasa_result result);

struct SceneFile {
    /// What a script's BrasaModel holds, and the clips that it has sampled so far.
    struct Model {
        explicit Model(const Variant& given);
        [[nodiscard]] glm::mat4 bone_at(int32_t clip, double time, size_t bone);

        Variant script;
        Skin skin;
        std::vector<glm::vec3> at_rest;
        std::vector<std::string> names;  ///< of the bones, then of the clips
        std::vector<const char*> name_pointers;
        size_t bone_count = 0;
        std::vector<double> clip_seconds;
        std::map<int32_t, std::vector<Affine>> samples;  ///< every bone, at even times from a clip's start to its end
    };

    Variant read_model;  ///< a Callable, from a path to a BrasaModel or to why there is none
    std::string refusal;
    std::deque<Model> models;
    std::unique_ptr<brasa_scene, decltype(&brasa_scene_free)> scene{nullptr, brasa_scene_free};
    std::vector<std::string> fluids;
    bool has_liquid = false, has_particles = false;
};

class LoadedScene {
public:
    static constexpr const char* class_name = "BrasaLoadedScene";
    static constexpr const char* base_name = "RefCounted";

    /// With commas between them.
    static String get_preset_names();

    /// Empty if there is no such preset.
    static Bytes get_preset_text(const String& name);

    /// As load() would read it; empty if it is not text.
    static String decode_text(const Bytes& bytes);

    /// `overrides` is an array of NODE.KEY=VALUE. It returns the fault, or an empty string.
    String load(const Bytes& text, const String& path, const Variant& overrides, const Variant& reader);

    /// An array of [name, value] for each number, switch and colour of a gas or an emitter.
    [[nodiscard]] Variant get_values(const String& node, bool is_gas) const;

    /// The seconds that the tools would simulate.
    [[nodiscard]] double get_duration() const;

    /// Whether an emitter is still on after those.
    [[nodiscard]] bool is_steady() const;

    [[nodiscard]] std::shared_ptr<const SceneFile> file() const;

private:
    std::shared_ptr<SceneFile> file_;
};

}  // namespace brasa::godot
