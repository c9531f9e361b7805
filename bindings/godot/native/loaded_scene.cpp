#include "loaded_scene.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/guard.hpp"
#include "base/param.hpp"
#include "base/srgb.hpp"
#include "host/embedded.hpp"
#include "scene/text.hpp"

namespace brasa::godot {
namespace {

using Model = SceneFile::Model;

constexpr std::string_view preset_folder = "presets/", preset_ending = ".toml";

const char* read_model(void* user, const char* path, brasa_scene_model* described) {
    SceneFile& file = *static_cast<SceneFile*>(user);
    Message message{};
    const brasa_result result = guarded(message, [&] {
        const Variant answer = file.read_model.call("call", path);
        if (answer.is<String>()) fail(BRASA_ERROR_ARGUMENT, "{}", answer.as<String>().utf8());
        Model& model = file.models.emplace_back(answer);
        *described = {.struct_size = described->struct_size,
                      .vertex_count = static_cast<uint32_t>(model.at_rest.size()),
                      .triangle_count = static_cast<uint32_t>(model.skin.indices().size() / 3),
                      .clip_count = static_cast<uint32_t>(model.clip_seconds.size()),
                      .bone_count = static_cast<uint32_t>(model.bone_count),
                      .positions = reinterpret_cast<const float*>(model.at_rest.data()),
                      .indices = model.skin.indices().data(),
                      .clip_names = model.name_pointers.data() + model.bone_count,
                      .clip_seconds = model.clip_seconds.data(),
                      .bone_names = model.name_pointers.data(),
                      .asset = &model};
    });
    file.refusal = message.data();
    return result == BRASA_OK ? nullptr : file.refusal.c_str();
}

void pose_skin(void* /*user*/, void* asset, int32_t clip, double time, float* positions) {
    Model& model = *static_cast<Model*>(asset);
    printing_errors([&] {
        model.skin.pose([&](size_t bone) { return model.bone_at(clip, time, bone); },
                        {reinterpret_cast<glm::vec3*>(positions), model.at_rest.size()});
    });
}

void pose_bone(void* /*user*/, void* asset, int32_t clip, double time, uint32_t bone, float* matrix) {
    printing_errors([&] {
        const glm::mat4 posed = static_cast<Model*>(asset)->bone_at(clip, time, bone);
        std::copy_n(glm::value_ptr(posed), 16, matrix);
    });
}

/// Calls `visit` with the name and the def of each node of that kind.
template <typename Def>
void for_each_node(const brasa_scene* scene, brasa_kind kind, Def def, const auto& visit) {
    for (uint32_t i = 0; const char* name = brasa_scene_node_name(scene, i); ++i) {
        if (brasa_scene_get_def(scene, name, kind, &def) == BRASA_OK) visit(name, def);
    }
}

}  // namespace

void check_scene(brasa_result result) {
    if (result != BRASA_OK) throw Error(result, brasa_scene_last_error());
}

Model::Model(const Variant& given)
    : script(given), skin(given.call("get", "triangles")), at_rest(skin.at_rest().size()) {
    for (const Variant& name : given.call("get", "bone_names").items()) names.push_back(name.as<String>().utf8());
    bone_count = names.size();
    for (const Variant& name : given.call("get", "clip_names").items()) names.push_back(name.as<String>().utf8());
    for (const std::string& name : names) name_pointers.push_back(name.c_str());
    for (const Variant& seconds : given.call("get", "clip_seconds").items())
        clip_seconds.push_back(seconds.as<double>());
    skin.pose([&](size_t bone) { return bone_at(-1, 0, bone); }, at_rest);
}

glm::mat4 Model::bone_at(int32_t clip, double time, size_t bone) {
    std::vector<Affine>& all = samples[clip];
    if (all.empty()) {
        const auto bytes = script.call("sample", clip).call("to_byte_array").as<Bytes>();
        all.assign(bytes.as<Affine>().begin(), bytes.as<Affine>().end());
    }
    if (bone >= bone_count || all.size() < bone_count) fail(BRASA_ERROR_ARGUMENT, "the model has no bone {}", bone);
    const size_t last = all.size() / bone_count - 1;
    const double seconds = clip < 0 ? 0 : clip_seconds.at(clip);
    const double place = seconds > 0 ? std::clamp(time / seconds, 0.0, 1.0) * static_cast<double>(last) : 0;
    const auto before = static_cast<size_t>(place);
    const auto share = static_cast<float>(glm::fract(place));
    return {all[before * bone_count + bone] * (1 - share) +
            all[std::min(before + 1, last) * bone_count + bone] * share};
}

String LoadedScene::get_preset_names() {
    std::string names;
    for (auto [path, text] : host::embedded_files()) {
        path.remove_suffix(preset_ending.size());
        names.append(names.empty() ? "" : ",").append(path.substr(preset_folder.size()));
    }
    return String(names);
}

Bytes LoadedScene::get_preset_text(const String& name) {
    const auto files = host::embedded_files();
    const std::string path = fmt::format("{}{}{}", preset_folder, name.utf8(), preset_ending);
    const auto found = std::ranges::find(files, path, &host::EmbeddedFile::path);
    return found == files.end() ? Bytes() : Bytes(std::as_bytes(std::span(found->text)));
}

String LoadedScene::decode_text(const Bytes& bytes) {
    try {
        return String(scene::decode_text({bytes.as<char>().data(), bytes.view().size()}, ""));
    } catch (const Error&) {
        return {};
    }
}

String LoadedScene::load(const Bytes& text, const String& path, const Variant& overrides, const Variant& reader) {
    std::vector<std::string> settings;
    for (const Variant& setting : overrides.items()) settings.push_back(setting.as<String>().utf8());
    std::vector<const char*> setting_pointers(settings.size());
    std::ranges::transform(settings, setting_pointers.begin(), &std::string::c_str);
    const std::string label = path.utf8();
    const auto made = std::make_shared<SceneFile>();
    made->read_model = reader;
    const brasa_scene_def def{
        .struct_size = sizeof def,
        .override_count = static_cast<uint32_t>(settings.size()),
        .overrides = setting_pointers.data(),
        .path = label.c_str(),
        .text = text.view().empty() ? "" : text.as<char>().data(),
        .text_size = text.view().size(),
        .on_model = read_model,
        .on_skin = pose_skin,
        .on_bone = pose_bone,
        .on_volume = [](auto...) { return "the Godot add-on draws no volumes; bake this one to a flipbook"; },
        .on_voxels = [](auto...) { return "the Godot add-on draws no volumes"; },
        .on_shader = [](auto...) { return "the Godot add-on runs no shader emitters"; },
        .user = made.get()};
    brasa_scene* scene = nullptr;
    if (brasa_scene_load(&def, &scene) != BRASA_OK) return String(brasa_scene_last_error());
    made->scene.reset(scene);
    made->read_model = Variant();
    const auto note_fluid = [&](const char* name, const auto& /*def*/) { made->fluids.emplace_back(name); };
    for_each_node(scene, BRASA_KIND_LIQUID, brasa_default_liquid_def(), note_fluid);
    made->has_liquid = !made->fluids.empty();
    for_each_node(scene, BRASA_KIND_GAS, brasa_default_gas_def(), note_fluid);
    for_each_node(scene, BRASA_KIND_PARTICLES, brasa_default_particles_def(),
                  [&](const char* /*name*/, const auto& /*def*/) { made->has_particles = true; });
    if (made->fluids.empty() && !made->has_particles)
        return String(fmt::format("{}: the scene has no gas or liquid to simulate", label));
    file_ = made;
    return {};
}

std::shared_ptr<const SceneFile> LoadedScene::file() const {
    if (!file_) fail(BRASA_ERROR_ARGUMENT, "no scene has been loaded");
    return file_;
}

Variant LoadedScene::get_values(const String& node, bool is_gas) const {
    brasa_gas_def gas = brasa_default_gas_def();
    brasa_emitter_def emitter = brasa_default_emitter_def();
    void* def = is_gas ? static_cast<void*>(&gas) : &emitter;
    const brasa_kind kind = is_gas ? BRASA_KIND_GAS : BRASA_KIND_EMITTER;
    check_scene(brasa_scene_get_def(file()->scene.get(), node.utf8().c_str(), kind, def));
    const Variant values{Array()};
    for (uint32_t i = 0; const brasa_param* param = brasa_get_param(kind, i); ++i) {
        if (param->type == BRASA_PARAM_VECTOR || param->type == BRASA_PARAM_RAMP) continue;
        const auto channel = [&](size_t index) { return encode_srgb(param::read(*param, def, index)); };
        const double number = param::read(*param, def);
        Variant value = param->type == BRASA_PARAM_FLOAT ? Variant(number) : Variant(static_cast<int64_t>(number));
        if (param->type == BRASA_PARAM_COLOUR) value = Variant(Colour{{channel(0), channel(1), channel(2), 1}});
        const Variant pair{Array()};
        pair.call("push_back", param->name);
        pair.call("push_back", value);
        values.call("push_back", pair);
    }
    return values;
}

double LoadedScene::get_duration() const {
    brasa_scene_timing timing{.struct_size = sizeof timing};
    check_scene(brasa_scene_get_timing(file()->scene.get(), &timing));
    return timing.warm_up + timing.frames / static_cast<double>(timing.fps);
}

bool LoadedScene::is_steady() const {
    bool steady = file()->has_liquid;
    for_each_node(file()->scene.get(), BRASA_KIND_EMITTER, brasa_default_emitter_def(),
                  [&](const char* /*name*/, const brasa_emitter_def& emitter) {
                      steady = steady || (emitter.enabled != 0 && emitter.once == 0 && emitter.stop > get_duration());
                  });
    return steady;
}

}  // namespace brasa::godot
